// What cutting at barriers and cutting into lane loops have in common. Both move some statements
// out to a level, and gather the runs between them into loops over the next finer one.
#pragma once

#include "Lowering/Walk.h"

namespace cu2cpp::plan {

class Splitter {
public:
  Splitter(Plan &plan, Level level) : plan_(plan), level_(level) {}
  virtual ~Splitter() = default;

  /// The condition that a thread must meet to take part. Statements at this level run only when at
  /// least one does.
  using Guard = std::optional<Expr>;

  Body split(Body body, const Guard &guard);

protected:
  /// A body under construction, whose last inner loop may still grow.
  class Output {
  public:
    explicit Output(Level level) : level_(level) {}
    void addInner(Stmt stmt, const Guard &guard);
    /// A statement at the outer level, which goes ahead of the open loop if it can.
    void addScalar(Stmt stmt);
    /// Ends the open loop.
    void addOuter(Stmt stmt);
    /// Makes the next guarded statement test the guard again.
    void closeGuard() { guardIsOpen_ = false; }
    Body finish();

  private:
    void close();
    Level level_;
    Body done_, open_;
    bool guardIsOpen_ = false;
  };

  virtual void place(Stmt stmt, const Guard &guard, Output &out);
  /// Whether an If or a Loop moves out to this level.
  virtual bool movesOut(const Stmt &stmt, const Guard &guard) const = 0;
  /// Whether a condition may be evaluated again in each loop, rather than kept in a mask.
  virtual bool canRepeat(const Expr &condition) const = 0;

  bool isScalar(const Stmt &stmt) const;
  /// Whether it changes a variable that lives on at this level.
  bool setsScalar(const Stmt &stmt) const;
  /// For a loop that all threads here leave together.
  void placeUniformLoop(Stmt loop, const Guard &guard, Output &out);

  Plan &plan_;

private:
  void placeDivergentIf(Stmt branch, const Guard &guard, Output &out);
  void placeDivergentLoop(Stmt loop, const Guard &guard, Output &out);
  void placeArm(Body arm, const Expr &active, const Place &place, Output &out);
  Variable &addMask(Expr value, Level level, const Place &place, Output &out);
  Variable &addAny(const Expr &active, const Place &place, Output &out);

  Level level_;
};

} // namespace cu2cpp::plan
