#include "Lowering/Intervals.h"

#include <utility>

namespace cu2cpp::plan {
namespace {

/// Writes a value in the interval arithmetic of cu2cpp/lowered.h. Sums and products wrap in the
/// same way whatever their sign, so only the result must fit, and whatever is widened on the way.
class IntervalWriter {
public:
  explicit IntervalWriter(const Constants &constants) : constants_(constants) {}

  std::optional<Requirements> require(const Expr &value, bool natural) {
    return demand(value, natural) ? std::optional(requirements_) : std::nullopt;
  }

private:
  std::optional<std::string> demand(const Expr &value, bool natural) {
    const bool outer = std::exchange(subtracts_, false);
    std::optional<std::string> text = write(value);
    natural = natural || value.type.kind == Type::Unsigned;
    if (!text || (natural && subtracts_))
      return std::nullopt;
    subtracts_ = subtracts_ || outer;
    if (*text != "launch.threadIdx.x" && *text != "launch.thread" && !value.constant)
      requirements_.insert(std::string("cu2cpp::fits<") + value.type.name +
                           (natural && value.type.kind == Type::Signed ? ", true>(" : ">(") +
                           *text + ')');
    return text;
  }

  std::optional<std::string> write(const Expr &value) {
    constexpr unsigned kLargest = 200;
    if (!value.type.isInteger() || value.type.bytes < 4 || ++size_ > kLargest)
      return std::nullopt;
    if (value.constant) {
      subtracts_ = subtracts_ || *value.constant < 0;
      return "cu2cpp::Interval(" + std::to_string(*value.constant) + ".0)";
    }
    if (value.op == Op::Builtin)
      return "launch." + value.text;
    if (value.op == Op::Tx)
      return "launch.thread";
    if (const auto known = constants_.find(value.variable); known != constants_.end())
      return known->second ? write(*known->second)
                           : "cu2cpp::Interval(" + value.variable->name + ')';
    if (value.op == Op::Cast)
      return value.operands[0].type.bytes < value.type.bytes ? demand(value.operands[0], false)
                                                             : write(value.operands[0]);
    if (value.op != Op::Binary || (value.text != "+" && value.text != "-" && value.text != "*"))
      return std::nullopt;
    subtracts_ = subtracts_ || value.text == "-";
    const auto left = write(value.operands[0]), right = write(value.operands[1]);
    if (!left || !right)
      return std::nullopt;
    return value.text == "*" ? *left + " * " + *right
                             : '(' + *left + ' ' + value.text + ' ' + *right + ')';
  }

  const Constants &constants_;
  Requirements requirements_;
  bool subtracts_ = false;
  unsigned size_ = 0;
};

} // namespace

std::optional<Requirements> fitsAtLaunch(const Expr &value, const Constants &constants) {
  return IntervalWriter(constants).require(value, false);
}

std::optional<Requirements> naturalAtLaunch(const Expr &value, const Constants &constants) {
  return IntervalWriter(constants).require(value, true);
}

} // namespace cu2cpp::plan
