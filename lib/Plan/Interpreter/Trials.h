// Tries a plan on small launches as it was lifted, and again after passes, which must not change
// what it leaves in memory. It needs no host compiler, and cannot see the lifter or the printer.
#pragma once

#include "Plan/Interpreter/Machine.h"

namespace cu2cpp::plan {

class Trials {
public:
  /// Makes up arguments for a plan that has just been lifted, once with all its pointers apart and
  /// once with those of a type to one buffer. A launch is dropped if the plan has a race or a fault
  /// in it, or if its result depends on unset bytes.
  explicit Trials(const Plan &lifted);

  /// How many launches are left.
  size_t count() const { return trials_.size(); }
  /// Why the last one that was dropped was.
  const std::string &obstacle() const { return obstacle_; }
  const Site &obstacleSite() const { return obstacleSite_; }

  /// What the same plan, some passes later, does differently; nothing if it agrees.
  std::optional<std::string> compare(const Plan &plan) const;

private:
  struct Trial {
    interpreter::Launch launch;
    interpreter::Memory result;
  };

  void add(const Plan &lifted, const Shape &block, bool aliased);

  std::vector<Trial> trials_;
  std::string obstacle_;
  Site obstacleSite_;
};

} // namespace cu2cpp::plan
