#include "Plan/Interpreter/Machine.h"

#include "Plan/Arithmetic.h"

#include <bit>
#include <cstring>

namespace cu2cpp::plan::interpreter {
namespace {

uint64_t mixed(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

/// Visits the scalars that an object is made of, as far as its type lists them.
template <class Visit> void forEachLeaf(Type type, const Visit &visit, size_t offset = 0) {
  if (type.isScalar())
    visit(TypeNode::Leaf{offset, type->bytes, type->kind});
  for (size_t i = 0; type.isArray() && i < type->count; ++i)
    forEachLeaf(type->element(), visit, offset + i * type->element()->bytes);
  for (const TypeNode::Leaf &leaf : type->leaves)
    visit(TypeNode::Leaf{offset + leaf.offset, leaf.bytes, leaf.kind});
}

/// A pointer counts by its offset alone, since passes renumber variables.
uint64_t hashOf(const uint8_t *bytes, Type type, uint64_t hash) {
  forEachLeaf(type, [&](const TypeNode::Leaf &leaf) {
    const uint64_t value = decode(bytes + leaf.offset, leaf.kind, leaf.bytes, false);
    hash = mixed(hash, leaf.kind == TypeKind::Pointer ? offsetOf(value) : value);
  });
  return hash;
}

uint64_t updated(Intrinsic kind, uint64_t old, uint64_t value, uint64_t expected, Type type) {
  const auto apply = [&](Op op) { return computed(op, old, value, type); };
  switch (kind) {
  case Intrinsic::AtomicAdd:
    return apply(Op::Add);
  case Intrinsic::AtomicSub:
    return apply(Op::Sub);
  case Intrinsic::AtomicMin:
    return apply(Op::Less) ? old : value;
  case Intrinsic::AtomicMax:
    return apply(Op::Less) ? value : old;
  case Intrinsic::AtomicAnd:
    return old & value;
  case Intrinsic::AtomicOr:
    return old | value;
  case Intrinsic::AtomicXor:
    return old ^ value;
  case Intrinsic::AtomicInc:
    return old >= value ? 0 : old + 1;
  case Intrinsic::AtomicDec:
    return old == 0 || old > value ? value : old - 1;
  default:
    return kind == Intrinsic::AtomicExch || old == expected ? value : old;
  }
}

unsigned sourceLane(Intrinsic kind, unsigned lane, unsigned operand, unsigned width) {
  const int step = int(operand % kWarpSize), own = int(lane), start = int(lane & -width);
  const int end = start + int(width);
  const int source = kind == Intrinsic::ShuffleIndex  ? start + (step & int(width - 1))
                     : kind == Intrinsic::ShuffleUp   ? own - step
                     : kind == Intrinsic::ShuffleDown ? own + step
                                                      : own ^ step;
  const bool inside = source < end && (source >= start || kind == Intrinsic::ShuffleXor);
  return (inside ? source : own) % kWarpSize;
}

} // namespace

void fillArbitrarily(uint8_t *bytes, Type type, uint64_t seed,
                     const std::function<Address()> &pointer) {
  forEachLeaf(type, [&](const TypeNode::Leaf &leaf) {
    seed = mixed(seed, leaf.offset + 1);
    const uint64_t small = seed >> 40 & 63;
    encode(bytes + leaf.offset,
           leaf.kind == TypeKind::Pointer ? pointer()
           : leaf.kind == TypeKind::Float ? std::bit_cast<uint64_t>(double(small % 16))
           : leaf.kind == TypeKind::Bool  ? small & 1
                                          : small,
           leaf.kind, leaf.bytes);
  });
}

uint64_t Machine::atomic(Intrinsic kind, Address address, Type type, uint64_t value,
                         uint64_t expected, bool resultIsUsed) {
  // What another order would change counts as a race.
  const bool commutes = !resultIsUsed && kind <= Intrinsic::AtomicXor;
  uint8_t *bytes =
      touch(address, type->bytes, commutes ? RaceDetector::Commuting : RaceDetector::Write,
            uint8_t(kind == Intrinsic::AtomicSub ? Intrinsic::AtomicAdd : kind));
  const uint64_t old = decode(bytes, type->kind, type->bytes, type->isSigned);
  if (launch_.findsRaces && type.is(TypeKind::Float))
    for (const double term : {std::bit_cast<double>(old), std::bit_cast<double>(value)})
      if (!(term > -4096 && term < 4096 && term * 64 == double(int(term * 64))))
        throw Stop{"a sum of floats that may depend on their order"};
  encode(bytes, updated(kind, old, value, expected, type), type->kind, type->bytes);
  return old;
}

void Machine::settleAccumulators() {
  for (const bool totals : {true, false})
    for (const Accumulator &one : plan_.accumulators)
      if (one.address.has_value() == totals)
        for (const HeldAtomic &held : held_[&one])
          atomic(one.atomic, held.address, one.type, held.value, 0, false);
}

uint64_t Machine::warpOperation(const Expr &node, Intrinsic kind, unsigned lane) {
  const auto members = uint32_t(scalar(node.operands[0]) & scalar(node.operands[1]));
  const Variable &offered = *node.operands[2].variable;
  const auto valueOf = [&](unsigned source) {
    return load(addressOf(offered, thread_ - thread_ % kWarpSize + source), offered.type);
  };
  if (isShuffle(kind)) {
    const unsigned source =
        sourceLane(kind, lane, scalar(node.operands[3]), scalar(node.operands[4]));
    return members >> source & 1 ? valueOf(source) : 0;
  }
  if (members == 0)
    throw Stop{"a warp operation with no lanes"};
  const unsigned first = std::countr_zero(members);
  constexpr Intrinsic kByReduction[] = {Intrinsic::AtomicAdd, Intrinsic::AtomicMin,
                                        Intrinsic::AtomicMax, Intrinsic::AtomicAnd,
                                        Intrinsic::AtomicOr,  Intrinsic::AtomicXor};
  uint64_t reduced = valueOf(first), voted = 0, matched = 0;
  for (unsigned source = first; source < kWarpSize; ++source) {
    if (!(members >> source & 1))
      continue;
    voted |= uint64_t(valueOf(source) != 0) << source;
    matched |= uint64_t(valueOf(source) == valueOf(kind == Intrinsic::MatchAny ? lane : first))
               << source;
    if (kind >= Intrinsic::ReduceAdd && source != first)
      reduced = updated(kByReduction[int(kind) - int(Intrinsic::ReduceAdd)], reduced,
                        valueOf(source), 0, offered.type);
  }
  switch (kind) {
  case Intrinsic::Ballot:
    return voted;
  case Intrinsic::Any:
    return voted != 0;
  case Intrinsic::All:
    return voted == members;
  case Intrinsic::Uni:
    return voted == 0 || voted == members;
  case Intrinsic::MatchAny:
    return matched;
  case Intrinsic::MatchAll:
    return matched == members ? members : 0;
  default:
    return reduced;
  }
}

uint64_t Machine::helper(const Expr &node) {
  constexpr int64_t kPastAnyIndex = int64_t(1) << 32;
  const auto operand = [&](size_t index) { return scalar(node.operands[index]); };
  const auto hasRoom = [](uint64_t extra, uint64_t counter, uint64_t limit, Type type) {
    return computed(Op::Less, counter, limit, type) && limit - counter > extra;
  };
  switch (const Intrinsic kind = node.intrinsic()) {
  case Intrinsic::Min:
  case Intrinsic::Max:
    return updated(kind == Intrinsic::Min ? Intrinsic::AtomicMin : Intrinsic::AtomicMax, operand(0),
                   operand(1), 0, node.type);
  case Intrinsic::LeastOf:
  case Intrinsic::GreatestOf: {
    const int64_t sign = kind == Intrinsic::LeastOf ? 1 : -1;
    int64_t least = kPastAnyIndex;
    for (const Expr &one : node.operands)
      least = std::min(least, sign * int64_t(scalar(one)));
    return sign * least;
  }
  case Intrinsic::AllUnlessNegative:
    return int64_t(operand(0)) < 0 ? -kPastAnyIndex : kPastAnyIndex;
  case Intrinsic::RoomFor:
    return hasRoom(operand(0), operand(1), operand(2), node.operands[1].type);
  case Intrinsic::AllBelow: {
    const Type type = node.operands[1].type;
    return hasRoom(operand(3) * (active_->back() - active_->front()),
                   wrapped(operand(1) + operand(3) * (active_->front() % width_), type), operand(2),
                   type);
  }
  case Intrinsic::Awaited:
    if (operand(0) & operand(2) & ~operand(1))
      throw Stop{"a deadlock"};
    return operand(0);
  case Intrinsic::AddToRun: {
    const Variable &addend = *node.operands[3].variable;
    const Address base = operand(1);
    for (const unsigned thread : *active_) {
      thread_ = thread;
      atomic(Intrinsic::AtomicAdd, base + tx() * addend.type->bytes, addend.type,
             load(addressOf(addend, thread), addend.type), 0, false);
    }
    return 0;
  }
  case Intrinsic::Reserve: {
    const Type type = node.operands[1].type;
    if (plan_.stage < Stage::Strips)
      throw Stop{"a statement for the whole block in one thread's code"};
    const uint64_t first = atomic(Intrinsic::AtomicAdd, operand(0), type, operand(1), 0, true);
    return atomic(Intrinsic::AtomicExch, operand(2), type, first, 0, false);
  }
  case Intrinsic::GridSync:
    throw Stop{"a barrier of the grid"};
  case Intrinsic::WarpMatrix:
  case Intrinsic::TileOperation:
    throw Stop{"an operation on matrices"};
  case Intrinsic::Accumulate:
    held_[node.callee->accumulator].push_back({operand(0), operand(1)});
    return 0;
  default:
    return kind == Intrinsic::Unseen ? operand(0) : 0;
  }
}

void Machine::aggregate(const Expr &node, uint8_t *result) {
  std::memset(result, 0, node.type->bytes);
  for (size_t i = 0; i < node.operands.size(); ++i)
    if (node.type.isArray())
      evaluateInto(node.operands[i], result + i * node.type->element()->bytes);
    else if (node.operands[i].type.isScalar() || !node.operands[i].type->leaves.empty() ||
             node.operands[i].type.isArray())
      storeField(result, *node.callee->fields[i], node.operands[i]);
}

void Machine::arbitraryCall(const Expr &node, uint8_t *result) {
  const Callee &callee = *node.callee;
  uint64_t hash = std::hash<std::string>()(callee.name.forPrinting());
  std::vector<std::pair<Address, Type>> changed;
  std::optional<Address> firstPointer;
  for (size_t i = 0; i < node.operands.size(); ++i) {
    const Type type = node.operands[i].type;
    std::vector<uint8_t> bytes(type->bytes);
    evaluateInto(node.operands[i], bytes.data());
    if (!type.isPointer()) {
      hash = hashOf(bytes.data(), type, hash);
      continue;
    }
    const Address address = decode(bytes.data(), TypeKind::Pointer, bytes.size(), false);
    const Type pointee = type->element();
    const Passing passing = callee.passingOf(i);
    firstPointer = firstPointer.value_or(address);
    if (!memory_.holds(address, pointee->bytes))
      continue;
    if (passing != Passing::Value || (callee.effects & effect::kReads))
      hash = hashOf(touch(address, pointee->bytes, RaceDetector::Read), pointee, hash);
    if (passing == Passing::Changes ||
        (passing == Passing::Value && (callee.effects & effect::kWrites) && !type->toConst))
      changed.emplace_back(address, pointee);
  }
  const auto pointer = [&] { return firstPointer.value_or(0); };
  for (const auto &[address, type] : changed)
    fillArbitrarily(touch(address, type->bytes, RaceDetector::Write), type, hash + 1, pointer);
  std::memset(result, 0, node.type->bytes);
  fillArbitrarily(result, node.type, hash, pointer);
}

void Machine::call(const Expr &node, uint8_t *result, bool resultIsUsed) {
  const Intrinsic kind = atomicBehind(node.intrinsic()).value_or(node.intrinsic());
  const auto give = [&](uint64_t value) {
    encode(result, value, node.type->kind, node.type->bytes);
  };
  if (kind == Intrinsic::None)
    return arbitraryCall(node, result);
  if (kind == Intrinsic::Aggregate)
    return aggregate(node, result);
  if (isAtomic(kind))
    return give(atomic(kind, scalar(node.operands[0]), node.type, scalar(node.operands.back()),
                       scalar(node.operands[1]), resultIsUsed));
  if (const std::optional<Intrinsic> shuffle = shuffleBehind(kind)) {
    const Variable &received = *node.operands.back().variable;
    const unsigned first = thread_ - thread_ % kWarpSize;
    for (unsigned lane = 0; lane < kWarpSize && first + lane < threadCount_; ++lane)
      encode(memory_.at(addressOf(received, first + lane), received.type->bytes),
             warpOperation(node, *shuffle, lane), received.type->kind, received.type->bytes);
    return;
  }
  give(isWarpOperation(kind) ? warpOperation(node, kind, thread_ % kWarpSize) : helper(node));
}

} // namespace cu2cpp::plan::interpreter
