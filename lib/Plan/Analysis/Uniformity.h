// Finds the values that threads agree on, and those that are `base + stride * tx` with such a base.
#pragma once

#include "Plan/Analysis/Intervals.h"

#include <unordered_map>

namespace cu2cpp::plan {

/// With this, and tx below 2^20, an index and its base differ by less than cu2cpp/lowered.h allows.
constexpr int64_t kLargestStride = 64;

/// How a value varies among threads: it is `base + stride * tx`, with one base within `level`.
struct Variation {
  Level level = Level::Block;
  int64_t stride = 0;
  Proof exact = Requirements(); ///< As for Expr::exact.

  bool operator==(const Variation &) const = default;
  bool isAffine() const { return level != Level::Lane && stride != 0; }
  Level agreement() const { return stride != 0 ? Level::Lane : level; }
};

/// Analyses a plan as it is now. The answers hold for the variables that it has now.
class Uniformity {
public:
  explicit Uniformity(Plan &plan);

  Variation variationOf(const Variable &variable) const;
  /// Remembers the answer for each node by its address, until forget() is called.
  Variation variationOf(const Expr &value) const;
  void forget() const { memo_.clear(); }

  /// Whether it is `base + tx`.
  bool countsLanes(const Expr &value) const;
  /// Whether a strip's lanes agree on it.
  bool isUniform(const Expr &value) const;
  bool varies(const Variable &variable) const { return variationOf(variable).level == Level::Lane; }

  /// How a division, a mask or a comparison of `base + tx` turns out in a warp or a run.
  struct PerRun {
    enum { No, Same, Counts } kind = No;
    Requirements needs;
  };
  PerRun perRun(const Expr &value) const;

private:
  bool isAligned(const Expr &value, unsigned depth = 0) const;
  Variation compute(const Expr &value) const;
  Variation ofConversion(const Expr &value, Level level) const;
  Variation ofArithmetic(const Expr &value, Level level) const;
  void join(Variable &variable, Variation variation);
  void visit(const Body &body);
  void visitOwn(const Stmt &stmt);

  Plan &plan_;
  Body original_; ///< What `constants_` points into, since the plan's own body may change.
  Constants constants_;
  bool findsAffine_;
  std::unordered_map<const Variable *, Variation> variations_;
  mutable std::map<const Expr *, Variation> memo_;
  /// For each branch or loop that is being visited, the threads that go the same way through it.
  std::vector<Level> control_;
  std::unordered_map<const Variable *, size_t> depths_; ///< In `control_`, of its declaration.
  bool changed_ = true;
};

} // namespace cu2cpp::plan
