#include "Plan/Interpreter/Trials.h"

#include "Plan/Walk.h"

#include <cstring>

namespace cu2cpp::plan {
namespace {

using namespace interpreter;

constexpr size_t kBufferBytes = 64 << 10;
constexpr uint64_t kMostSteps = 4'000'000;

/// Gives the parameters and the globals of a launch their contents.
class Supplier {
public:
  Supplier(Launch &launch, bool aliased) : launch_(launch), aliased_(aliased) {}

  void supply(const Variable &parameter) {
    const size_t region = kFirstVariable + parameter.number;
    const Type type = parameter.type;
    launch_.memory.reserve(region, type->bytes, 1, 0);
    uint8_t *bytes = launch_.memory.bytesOf(region).data();
    fillArbitrarily(bytes, type, parameter.number, [&] {
      return type.isPointer() ? bufferOf(type->element(), aliased_ && !parameter.isRestrict)
                              : bufferOf(intType(), aliased_);
    });
    // The first integer is most often a length, which should end within the grid.
    if (type.isWideInteger())
      encode(bytes, std::exchange(hasLength_, true) ? 3 + bytes[0] % 30 : 75, type->kind,
             type->bytes);
  }

  void supply(const Expr &global) {
    if (!launch_.globals.contains(global.global))
      launch_.globals[global.global] = regionOf(allocate(
          global.type.innermost(), global.type->bytes ? global.type->bytes : kBufferBytes));
  }

private:
  Address bufferOf(Type element, bool shared) {
    for (const auto &[type, address] : buffers_)
      if (shared && type == element)
        return address;
    const Address address = allocate(element->bytes ? element : intType(), kBufferBytes);
    if (shared)
      buffers_.emplace_back(element, address);
    return address;
  }

  Address allocate(Type element, size_t size) {
    // A prime, so that no stride sees the same values over and over.
    constexpr size_t kPeriod = 251;
    if (++regions_ == kFirstVariable || element->bytes == 0)
      throw Stop{"too many buffers, or one of an unknown type"};
    launch_.memory.reserve(regions_, size, 1, 0);
    uint8_t *bytes = launch_.memory.bytesOf(regions_).data();
    const size_t period = std::min(kPeriod, size / element->bytes) * element->bytes;
    for (size_t at = 0; at < period; at += element->bytes)
      fillArbitrarily(bytes + at, element, regions_ << 20 | at, [] { return 0; });
    for (size_t at = period; period != 0 && at < size; at += period)
      std::memcpy(bytes + at, bytes, std::min(period, size - at));
    return addressOf(regions_);
  }

  Launch &launch_;
  bool aliased_, hasLength_ = false;
  size_t regions_ = 0;
  std::vector<std::pair<Type, Address>> buffers_;
};

} // namespace

Trials::Trials(const Plan &lifted) {
  const Shape block = lifted.shapes.empty() ? Shape{64, 1, 1} : lifted.shapes.front();
  for (const bool aliased : {false, true})
    try {
      add(lifted, block, aliased);
    } catch (const Stop &stop) {
      obstacle_ = stop.reason;
      // Fewer buffers will not help.
      return;
    }
}

void Trials::add(const Plan &lifted, const Shape &block, bool aliased) {
  Launch launch;
  launch.block = block;
  const bool hasRows =
      anyExpr(lifted.body, [](const Expr &node) { return node.is(Builtin::BlockIdx, Builtin::Y); });
  launch.grid = {block[0] * block[1] > kWarpSize ? 2U : 3U, hasRows ? 2U : 1U, 1};
  launch.mostSteps = kMostSteps;
  Supplier supplier(launch, aliased);
  for (const Variable &variable : lifted.variables)
    if (variable.kind == Variable::Parameter)
      supplier.supply(variable);
  forEachExpr(lifted.body, [&](const Expr &node) {
    if (node.global)
      supplier.supply(node);
  });

  Launch other = launch;
  other.findsRaces = true;
  other.filler = 0x02;
  Machine checking(lifted, std::move(other));
  Memory otherResult;
  try {
    otherResult = checking.run();
  } catch (const Stop &) {
    obstacleSite_ = checking.site();
    throw;
  }
  launch.filler = 0xcd;
  Memory result = Machine(lifted, launch).run();
  if (result.firstDifference(otherResult, kFirstVariable))
    throw Stop{"a result that depends on unset bytes"};
  // Masks and copies take more steps for the same work.
  launch.mostSteps *= 50;
  trials_.push_back({std::move(launch), std::move(result)});
}

std::optional<std::string> Trials::compare(const Plan &plan) const {
  for (const Trial &trial : trials_) {
    const std::string how = &trial == trials_.data() ? "" : ", with aliased arguments";
    try {
      Machine machine(plan, trial.launch);
      if (!machine.accepts())
        continue;
      if (const auto region = machine.run().firstDifference(trial.result, kFirstVariable))
        return "the interpreter finds other bytes in buffer " + std::to_string(*region) + how;
    } catch (const Stop &stop) {
      return "the interpreter meets " + stop.reason + how;
    }
  }
  return std::nullopt;
}

} // namespace cu2cpp::plan
