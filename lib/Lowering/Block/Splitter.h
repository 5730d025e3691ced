// What cutting at barriers and cutting into lane loops have in common. Both move some statements
// out to a level, and gather the runs between them into loops over the next finer one.
#pragma once

#include "Plan/Analysis/Lockstep.h"

namespace cu2cpp::plan {

class Splitter {
public:
  Splitter(Plan &plan, Level level, const Aliases &aliases)
      : plan_(plan), aliases_(aliases), level_(level) {}
  virtual ~Splitter() = default;

  /// The condition that a thread must meet to take part. Statements at this level run only when at
  /// least one does.
  using Guard = std::optional<Expr>;

  Body split(Body body, const Guard &guard);

protected:
  /// A body under construction, whose last inner loop may still grow.
  class Output {
  public:
    Output(Level level, const Aliases &aliases)
        : level_(level), aliases_(aliases), shared_(aliases) {}
    void addInner(Stmt stmt, const Guard &guard);
    /// A statement at the outer level, which goes ahead of the open loop if it can.
    void addScalar(Stmt stmt);
    /// Ends the open loop.
    void addOuter(Stmt stmt);
    /// Makes the next guarded statement test the guard again.
    void closeGuard() { guardIsOpen_ = false; }
    Body finish();

  private:
    bool mustWaitForLanes(const Stmt &stmt) const;
    void close();

    Level level_;
    const Aliases &aliases_;
    Body done_, open_;
    Footprint footprint_;   ///< Of `open_`.
    SharedElements shared_; ///< Likewise.
    bool guardIsOpen_ = false;
  };

  virtual void place(Stmt stmt, const Guard &guard, Output &out);
  /// Whether a compound statement moves out to this level.
  virtual bool movesOut(const Stmt &stmt, const Guard &guard) const = 0;
  /// Whether a condition may be evaluated again in each loop, rather than kept in a mask.
  virtual bool canRepeat(const Expr &condition) const = 0;

  /// For a loop that all threads here leave together.
  void placeUniformLoop(Stmt loop, const Guard &guard, Output &out);

  Plan &plan_;
  const Aliases &aliases_;

private:
  bool isScalar(const Stmt &stmt) const;
  void placeDivergentIf(Stmt branch, const Guard &guard, Output &out);
  void placeDivergentLoop(Stmt loop, const Guard &guard, Output &out);
  void placeJammedRounds(const Stmt &loop, Variable &mask, Output &out);
  void placeArm(Body arm, const Expr &active, const Site &site, Output &out);
  Variable &addMask(Expr value, Level level, const Site &site, Output &out);
  Variable &addAny(const Expr &active, const Site &site, Output &out);

  Level level_;
};

} // namespace cu2cpp::plan
