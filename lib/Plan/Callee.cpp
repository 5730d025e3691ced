#include "Plan/Callee.h"

namespace cu2cpp::plan {
namespace {

Callee describe(Intrinsic intrinsic, const char *spelling, Effects effects) {
  Callee result;
  result.intrinsic = intrinsic;
  result.name = Text(spelling);
  result.effects = effects;
  result.needsNoFrame = result.isTotal = !(effects & effect::kSideEffects);
  result.anchorsResult = false;
  result.laneResults = shuffleBehind(intrinsic) ? 1 : 0;
  return result;
}

// The table lists each atomic and each shuffle just ahead of its other form.

bool isFirstOfPair(Intrinsic intrinsic, Intrinsic first, Intrinsic last) {
  return intrinsic >= first && intrinsic <= last && (int(intrinsic) - int(first)) % 2 == 0;
}

Intrinsic moved(Intrinsic intrinsic, int distance) { return Intrinsic(int(intrinsic) + distance); }

} // namespace

const Callee &calleeFor(Intrinsic intrinsic) {
  using namespace effect;
  static const Callee kTable[] = {
      Callee(),
#define INTRINSIC(identity, spelling, effects) describe(Intrinsic::identity, spelling, effects),
#include "Plan/Intrinsics.def"
  };
  return kTable[size_t(intrinsic)];
}

bool isAtomic(Intrinsic intrinsic) {
  return isFirstOfPair(intrinsic, Intrinsic::AtomicAdd, Intrinsic::AtomicCAS);
}

Intrinsic plainFormOf(Intrinsic atomic) { return moved(atomic, 1); }

std::optional<Intrinsic> atomicBehind(Intrinsic plain) {
  return isFirstOfPair(plain, Intrinsic::PlainAdd, Intrinsic::PlainCAS)
             ? std::optional(moved(plain, -1))
             : std::nullopt;
}

bool servesBlock(Intrinsic intrinsic) {
  return intrinsic == Intrinsic::GridSync || intrinsic == Intrinsic::Reserve;
}

bool isShuffle(Intrinsic intrinsic) {
  return isFirstOfPair(intrinsic, Intrinsic::ShuffleIndex, Intrinsic::ShuffleXor);
}

Intrinsic allLanesFormOf(Intrinsic shuffle) { return moved(shuffle, 1); }

std::optional<Intrinsic> shuffleBehind(Intrinsic allLanes) {
  return isFirstOfPair(allLanes, Intrinsic::ShuffleAllIndex, Intrinsic::ShuffleAllXor)
             ? std::optional(moved(allLanes, -1))
             : std::nullopt;
}

bool isWarpOperation(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::ShuffleIndex && intrinsic <= Intrinsic::ReduceXor;
}

} // namespace cu2cpp::plan
