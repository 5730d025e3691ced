#include "Plan/Interpreter/Machine.h"

#include "Plan/Arithmetic.h"

#include <cstring>

namespace cu2cpp::plan::interpreter {
namespace {

constexpr size_t kDynamicSharedBytes = 64 << 10;

uint64_t strideOf(Type pointer) { return std::max<size_t>(pointer->element()->bytes, 1); }

/// The bytes that hold a bit-field, from the one that it starts in.
size_t spanOf(const Field &field) { return (field.bitOffset % 8 + field.bits + 7) / 8; }

void putBits(uint8_t *bytes, const Field &field, uint64_t value) {
  for (unsigned i = 0; i < field.bits; ++i) {
    const size_t bit = field.bitOffset % 8 + i;
    bytes[bit / 8] = (bytes[bit / 8] & ~(1U << bit % 8)) | (value >> i & 1) << bit % 8;
  }
}

uint64_t takeBits(const uint8_t *bytes, const Field &field, bool isSigned) {
  uint64_t value = 0;
  for (unsigned i = 0; i < 64 && (i < field.bits || isSigned); ++i) {
    const size_t bit = field.bitOffset % 8 + std::min(i, field.bits - 1);
    value |= uint64_t(bytes[bit / 8] >> bit % 8 & 1) << i;
  }
  return value;
}

} // namespace

unsigned Machine::stripStart(unsigned thread) const {
  return thread - thread % width_ % plan_.geometry.width;
}

Address Machine::addressOf(const Variable &variable, unsigned thread) {
  const bool isDynamic = variable.kind == Variable::DynamicShared;
  const size_t region = kFirstVariable + (isDynamic ? 0 : variable.number);
  if (!memory_.has(region))
    memory_.reserve(region, isDynamic ? kDynamicSharedBytes : variable.type->bytes,
                    variable.isLocal() ? threadCount_ : 1, launch_.filler);
  if (!variable.isLocal() ||
      (variable.level == Level::Block && (plan_.stage >= Stage::Strips || variable.combined)))
    return interpreter::addressOf(region);
  const bool perStrip = variable.level == Level::Strip && plan_.stage >= Stage::Lanes;
  return interpreter::addressOf(region, perStrip ? stripStart(thread) : thread);
}

Address Machine::addressOf(const Expr &place) {
  switch (place.op) {
  case Op::Variable:
    return addressOf(*place.variable, thread_);
  case Op::Global:
    return interpreter::addressOf(launch_.globals.at(place.global));
  case Op::Deref:
    return scalar(place.base());
  case Op::Field:
    return addressOf(place.base()) + place.field->bitOffset / 8;
  default:
    return (place.op == Op::Index ? scalar(place.base()) : addressOf(place.base())) +
           scalar(place.index()) * place.type->bytes;
  }
}

uint8_t *Machine::touch(Address address, size_t size, RaceDetector::Kind kind, uint8_t operation) {
  uint8_t *bytes = memory_.at(address, size);
  if (!launch_.findsRaces)
    return bytes;
  const size_t region = regionOf(address);
  if (region < kFirstVariable) {
    races_.access(address, size, thread_, kind, operation);
  } else if (region == kFirstVariable || plan_.variables[region - kFirstVariable - 1].isShared()) {
    // Each block has shared memory of its own.
    const size_t block = blockIdx_[0] + grid_[0] * (blockIdx_[1] + grid_[1] * blockIdx_[2]);
    races_.access(address + (block * (plan_.variables.size() + 1) << 44), size, thread_, kind,
                  operation);
  }
  return bytes;
}

uint64_t Machine::load(Address address, Type type) {
  if (!type.isScalar())
    throw Stop{"a type that is not modelled"};
  return decode(touch(address, type->bytes, RaceDetector::Read), type->kind, type->bytes,
                type->isSigned);
}

uint64_t Machine::load(const Expr &place) {
  if (!place.field || !place.field->bits)
    return load(addressOf(place), place.type);
  return takeBits(touch(addressOf(place), spanOf(*place.field), RaceDetector::Read), *place.field,
                  place.type->isSigned);
}

void Machine::store(Address address, const uint8_t *bytes, size_t size) {
  std::memcpy(touch(address, size, RaceDetector::Write), bytes, size);
}

void Machine::store(const Expr &place, const Expr &value) {
  if (place.field && place.field->bits) {
    const uint64_t bits = scalar(value);
    return putBits(touch(addressOf(place), spanOf(*place.field), RaceDetector::Write), *place.field,
                   bits);
  }
  uint8_t small[sizeof(uint64_t)];
  std::vector<uint8_t> large(value.type.isScalar() ? 0 : value.type->bytes, launch_.filler);
  uint8_t *bytes = value.type.isScalar() ? small : large.data();
  evaluateInto(value, bytes);
  store(addressOf(place), bytes, value.type->bytes);
}

void Machine::storeField(uint8_t *record, const Field &field, const Expr &value) {
  if (field.bits)
    putBits(record + field.bitOffset / 8, field, scalar(value));
  else
    evaluateInto(value, record + field.bitOffset / 8);
}

void Machine::evaluateInto(const Expr &value, uint8_t *bytes) {
  const size_t size = value.type->bytes;
  if (value.op == Op::Call)
    call(value, bytes, true);
  else if (value.type.isScalar())
    encode(bytes, scalar(value), value.type->kind, size);
  else if (value.op == Op::Select)
    evaluateInto(scalar(value.test()) ? value.ifTrue() : value.ifFalse(), bytes);
  else if (value.isPlace())
    std::memmove(bytes, touch(addressOf(value), size, RaceDetector::Read), size);
  else
    throw Stop{"a type that is not modelled"};
}

uint64_t Machine::ofBuiltin(Builtin builtin) const {
  if (builtin.name != Builtin::ThreadIdx)
    return (builtin.name == Builtin::BlockIdx   ? blockIdx_
            : builtin.name == Builtin::BlockDim ? block_
                                                : grid_)[builtin.axis];
  const unsigned row = thread_ / width_;
  return builtin.axis == Builtin::X   ? tx()
         : builtin.axis == Builtin::Y ? row % block_[1]
                                      : row / block_[1];
}

uint64_t Machine::ofBinary(const Expr &value) {
  const uint64_t left = scalar(value.left());
  if (value.op == Op::And || value.op == Op::Or)
    return (left != 0) == (value.op == Op::And) ? scalar(value.right()) : left;
  const uint64_t right = scalar(value.right());
  const Type type = value.left().type;
  if (!type.isPointer() || value.isComparison())
    return computed(value.op, left, right, type);
  if (value.right().type.isPointer())
    return int64_t(left - right) / int64_t(strideOf(type));
  return left + (value.op == Op::Add ? right : -right) * strideOf(type);
}

uint64_t Machine::activeLanes(const Expr &node) {
  uint64_t bits = 0;
  for (const unsigned thread : *active_)
    if (thread / kWarpSize == thread_ / kWarpSize &&
        (!node.variable || load(addressOf(*node.variable, thread), boolType())))
      bits |= uint64_t(1) << thread % kWarpSize;
  return bits;
}

uint64_t Machine::scalar(const Expr &value) {
  ++steps_;
  if (value.isPlace())
    return load(value);
  if (value.type.is(TypeKind::Other))
    throw Stop{"a type that is not modelled"};
  if (value.isBinary()) {
    const uint64_t result = ofBinary(value);
    if (value.constant && uint64_t(*value.constant) != result)
      throw Stop{"a constant that is folded wrongly"};
    return result;
  }
  switch (value.op) {
  case Op::Address:
  case Op::Decay:
    return addressOf(value.inner());
  case Op::Constant:
    return value.bits;
  case Op::Builtin:
    return ofBuiltin(value.builtin);
  case Op::Convert:
    return converted(scalar(value.inner()), value.inner().type, value.type);
  case Op::Select:
    return scalar(scalar(value.test()) ? value.ifTrue() : value.ifFalse());
  case Op::Call: {
    uint8_t bytes[sizeof(uint64_t)];
    call(value, bytes, true);
    return decode(bytes, value.type->kind, value.type->bytes, value.type->isSigned);
  }
  case Op::Affine:
    return wrapped(scalar(value.base()) +
                       value.stride * tx() * (value.type.isPointer() ? strideOf(value.type) : 1),
                   value.type);
  case Op::Tx:
    return tx();
  case Op::First:
    return stripStart(thread_) % width_;
  case Op::RunFirst:
    return runFirst_;
  case Op::Active:
    return activeLanes(value);
  default:
    return computed(value.op, scalar(value.inner()), value.type);
  }
}

} // namespace cu2cpp::plan::interpreter
