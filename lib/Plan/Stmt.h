// The statements of a plan. Every effect is one of these, and they happen in order.
#pragma once

#include "Plan/Expr.h"

#include <array>

namespace cu2cpp::plan {

/// Where a statement was written.
struct Site {
  const Text *directive = nullptr; ///< The #line that leads there.
  unsigned location = 0;           ///< As Clang encodes it; 0 if there is none.
};

enum class Kind {
  Declare, ///< `variable`, perhaps with a value.
  Assign,  ///< Stores `value()` in the place `target()`.
  Call,    ///< Makes the call `value()`, and declares `variable`, if any, with its result.
  Combine, ///< Adds or ors `value()` into the one copy that the threads have of `target()`.
  Release, ///< The end of the scope of the object `target()`.
  If,      ///< `condition()`, `body`, `otherwise`
  /// `init`, and then `body` and `step` while the condition, if any, holds. The loop ends before
  /// `step` when one of `exits` has become false.
  Loop,
  Scope,    ///< `body`, which a Leave with the same `label` leaves. `comment` names its flag.
  Leave,    ///< Stands for return, break and continue.
  Barrier,  ///< All earlier statements of the block's threads come before all later ones.
  WarpSync, ///< The same for a warp.

  /// (index, divisor) Runs `body` once for each run of lanes in which the quotient is the same.
  Runs,
  /// (index, low, high) Runs `body` for lanes whose index lies from `low` to `high`, and for the
  /// rest `otherwise`, which would be right for any lane.
  Interior,
  /// (limit, reach) Holds a loop that narrows by the comparison `op`. Runs it for each lane alone
  /// if the limit is within `reach` of where the counter wraps, and else once for all.
  WrapGuard,
  /// An If whose condition compares an Affine with a value that the lanes agree on, so that the
  /// lanes of each arm are neighbours.
  Narrow,

  Strips, ///< Runs `body` for each strip of the block.
  /// Runs `body` for each lane; with the operands (index, divisor), for those whose index is a
  /// multiple of the divisor.
  Lanes,
  SkipRows, ///< The enclosing Strips passes over the next `label` rows, which have been served.
};

/// Which lanes a WarpSync waits for.
enum class Meeting {
  Here,      ///< Those that have come to this very statement.
  Syncwarp,  ///< Those of its mask, which on a GPU may be at another __syncwarp.
  Operation, ///< The same for a shuffle, a vote or their like.
};

/// What the host compiler is told of a loop over lanes.
enum class Vectors {
  Unmarked,
  Avoided, ///< Vectors would be slower.
  Checked, ///< Vectors would pay, and the compiler must show for itself that they are right.
  Proved,  ///< Also, no lane depends on another, and the compiler may take that on trust.
};

/// How many lanes such a loop has, as far as that bears on unrolling it.
enum class Span { Any, Row, Warp, WarpAtOnce };

struct Stmt;
using Body = std::vector<Stmt>;

struct Stmt {
  Kind kind = Kind::Declare;
  Site site;
  std::string comment;
  std::vector<Expr> operands;
  Variable *variable = nullptr;
  Body init, body, step, otherwise;
  std::vector<Variable *> exits;
  int label = 0;
  Op op = Op::Add;         ///< Of a Combine or a WrapGuard.
  bool isVolatile = false; ///< An Assign to volatile memory that other threads can see.
  Meeting meeting = Meeting::Here;
  std::optional<uint32_t>
      mask; ///< Of a WarpSync, if it is a constant. `label` names the primitive.

  // Choices of the passes in Lowering/Schedule. Any of them that verifies gives a right kernel.
  bool outside = false; ///< The loops over lanes should go inside this statement.
  bool unroll = false;
  /// A Loop whose condition is as for Narrow, and which drops lanes as they fail it.
  bool narrows = false;
  bool mayNarrow = false;   ///< It will, if its parents go outside and need no mask.
  unsigned mostLanes = 0;   ///< If not 0, strips should be no wider once this loop is outside.
  unsigned rounds = 1;      ///< Of a loop under a mask: how many each loop over lanes does.
  bool speculative = false; ///< In such a round, lanes that have left the loop may run it too.

  // Block code.
  Level level = Level::Lane; ///< It runs once for each block, strip or lane.
  bool wide = false; ///< A Strips whose strips are whole rows, though the kernel's are warps.
  /// Of a Strips: tx runs on through all the rows if blockDim.x is this, or always if this is 0.
  std::optional<unsigned> mergedAt;
  Vectors vectors = Vectors::Unmarked;
  /// Of Lanes: its lanes may pass each instruction together, as those of a warp do.
  bool inStep = false;
  Span span = Span::Any;
  std::vector<Variable *> storage; ///< Their storage is declared just ahead of the statement.
  /// Of Strips and Lanes: the variables that each round takes from storage, and puts back.
  std::vector<Variable *> loads, stores;

  bool hasValue() const { return !operands.empty(); }
  // clang-format off
  Expr &value() { return operands[0]; }     const Expr &value() const { return operands[0]; }
  Expr &condition() { return operands[0]; } const Expr &condition() const { return operands[0]; }
  Expr &target() { return operands.back(); } const Expr &target() const { return operands.back(); }
  // clang-format on

  /// In the order in which they may run.
  std::array<Body *, 4> parts() { return {&init, &body, &step, &otherwise}; }
  std::array<const Body *, 4> parts() const { return {&init, &body, &step, &otherwise}; }

  /// Whether each thread runs one of `body` and `otherwise`, once.
  bool isBranch() const { return kind == Kind::If || (kind >= Kind::Runs && kind <= Kind::Narrow); }
  bool isCompound() const { return isBranch() || kind == Kind::Loop; }
};

Stmt marker(Kind kind, const Site &site);
Stmt declare(Variable &variable, std::optional<Expr> value, const Site &site);
Stmt assign(Expr target, Expr value, const Site &site);
Stmt invoke(Expr call, Variable *result, const Site &site);
Stmt combine(Op op, Variable &total, Expr value, const Site &site);
Stmt when(Expr condition, Body body, const Site &site);

/// Turns a Runs, an Interior or a WrapGuard into `if (true)`, around what is right for any lane.
void makeUnconditional(Stmt &stmt);

void append(Body &body, Body more);
/// A body of one statement. Braces would copy it.
Body only(Stmt stmt);

} // namespace cu2cpp::plan
