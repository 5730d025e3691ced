// What a plan knows of the functions that it calls.
#pragma once

#include "Analysis/Effect.h"
#include "Plan/Symbols.h"

#include <optional>

namespace cu2cpp::plan {

enum class Intrinsic {
  None,
#define INTRINSIC(identity, spelling, effects) identity,
#include "Plan/Intrinsics.def"
};

/// What a callee may do with one operand.
enum class Passing {
  Value,   ///< Anything. If it is an address, the callee may keep it.
  Reads,   ///< It is a pointer, which the callee only reads through, and forgets when it returns.
  Changes, ///< The same, but it may also write through it.
};

struct Accumulator;

/// A function as one call reaches it. Every field starts as the worst case.
struct Callee {
  Intrinsic intrinsic = Intrinsic::None;
  Text name;
  Text form; ///< The whole call, with a hole for each operand; if none, `name(operands...)`.
  /// Apart from those that `passing` describes.
  Effects effects = effect::kOpaque | effect::kReads | effect::kWrites;
  std::vector<Passing> passing; ///< Operands past its end are values.
  /// It keeps nothing in its frame, nor makes a caller keep there what it borrows. The lanes of a
  /// vector would share such memory.
  bool needsNoFrame = false;
  /// It is defined for all values of its operands, and so needs no guard.
  bool isTotal = false;
  /// Its result may hold its own address, and so must stay where it is made.
  bool anchorsResult = true;

  bool constructsByDefault = false; ///< It stands for the initialiser that an array lacks.

  /// How many of its last operands are the values of all lanes, which it sets.
  unsigned laneResults = 0;

  /// For a texture's fetch: a form that makes no call, and the test of the texture that it needs.
  const Callee *inlineForm = nullptr, *inlineTest = nullptr;

  std::vector<const Field *> fields;        ///< For an Aggregate that makes a struct.
  const Accumulator *accumulator = nullptr; ///< For Accumulate.

  Passing passingOf(size_t operand) const {
    return operand < passing.size() ? passing[operand] : Passing::Value;
  }
};

const Callee &calleeFor(Intrinsic intrinsic);

bool isAtomic(Intrinsic intrinsic);
/// Between an atomic and its plain form.
Intrinsic plainFormOf(Intrinsic atomic);
std::optional<Intrinsic> atomicBehind(Intrinsic plain);

/// Whether it stands between two barriers, and runs once for the block.
bool servesBlock(Intrinsic intrinsic);

bool isShuffle(Intrinsic intrinsic);
/// Between a shuffle for one lane and its form for all lanes.
Intrinsic allLanesFormOf(Intrinsic shuffle);
std::optional<Intrinsic> shuffleBehind(Intrinsic allLanes);

/// Whether its first operands are the active lanes, a mask and all lanes' values.
bool isWarpOperation(Intrinsic intrinsic);

} // namespace cu2cpp::plan
