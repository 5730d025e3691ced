// Which guards let only one thread of a block through, or only one warp.
#pragma once

#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {

/// For a plan with levels.
class Teams {
public:
  /// Conditions that all hold. Each is made of built-in variables, parameters and constants alone,
  /// so it says the same of a thread wherever it stands.
  using Facts = std::vector<Expr>;

  explicit Teams(const Plan &plan);

  /// Adds what the threads that pass `condition` have in common.
  void learn(const Expr &condition, Facts &facts) const;

  /// Whether a thread that meets `a` and a thread that meets `b` must be the same one.
  bool areOneThread(const Facts &a, const Facts &b) const;
  /// The same for two lanes of one warp.
  static bool areOneLane(const Facts &a, const Facts &b);
  /// Whether they must be of one warp.
  bool areOneWarp(const Facts &a, const Facts &b) const;

private:
  bool expand(Expr &value, unsigned &nodes) const;
  bool isRowStart(std::vector<unsigned> terms) const;
  bool isRank(const Expr &value) const;
  bool isWarpStart(const Expr &value) const;

  Geometry geometry_;
  Constants constants_;
};

} // namespace cu2cpp::plan
