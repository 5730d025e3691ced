// How a library call tells --sanitize which elements it reads and writes.
#pragma once

#include "common/Elements.h"

#include <cu2cpp/accesses.h>

#include <climits>
#include <cstdlib>

namespace cu2cpp {

/// Elements of a column-major matrix, or of a batch of them. Distances count elements.
struct Footprint {
  /// How many diagonals above and below the main one count. -1 leaves the main one out too.
  struct Diagonals {
    long above = INT_MAX, below = INT_MAX;
  };

  const void *data;
  size_t elementBytes;
  long rows, columns = 1, leading = 0;
  Diagonals diagonals = {};
  long batches = 1, batchStride = 0;

  Footprint triangle(bool isLower, bool withDiagonal = true) const {
    Footprint part = *this;
    (isLower ? part.diagonals.above : part.diagonals.below) = withDiagonal ? 0 : -1;
    return part;
  }
  /// The same matrix in BLAS's band storage, where the main diagonal lies in row `above`.
  Footprint banded(long above, long below) const;
  Footprint batched(long count, long stride) const {
    Footprint all = *this;
    all.batches = count;
    all.batchStride = stride;
    return all;
  }
  Footprint at(const void *other) const {
    Footprint moved = *this;
    moved.data = other;
    return moved;
  }
};

template <class T> Footprint matrixAt(const T *data, long rows, long columns, long leading) {
  return {data, sizeof(T), rows, columns, leading};
}
/// With a negative increment, a BLAS vector holds the same elements in reverse.
template <class T> Footprint vectorAt(const T *data, long count, long increment = 1) {
  return matrixAt(data, 1, count, std::abs(increment));
}
inline Footprint footprintOf(Elements elements, long count) {
  return {elements.data, elementBytes(elements.type), 1, count, elements.step};
}

/// Takes the accesses of one call, when its turn has come.
class Accesses {
public:
  void add(const char *name, Use use, const Footprint &elements);
  void reads(const char *name, const Footprint &elements) { add(name, Use::Read, elements); }
  void writes(const char *name, const Footprint &elements) { add(name, Use::Write, elements); }
  void updates(const char *name, const Footprint &elements) { add(name, Use::Update, elements); }
  /// For an array that the program may leave out.
  void addIfGiven(const char *name, Use use, const Footprint &elements) {
    if (elements.data)
      add(name, use, elements);
  }

  /// `each.data` is a list of `count` pointers, which lies on the device too.
  void addListed(const char *name, Use use, const Footprint &each, long count);

  /// Takes alpha, and then beta if the call has one.
  void factor(const Scalar &scalar);
  /// A term of the product that alpha scales, and which is not read if that is zero.
  void operand(const char *name, const Footprint &elements) {
    if (hasProduct())
      reads(name, elements);
  }
  bool hasProduct() const { return !isZero_[0]; }
  /// Of the array that beta scales, whose old values are not read if that is zero.
  Use useOfResult() const { return isZero_[1] ? Use::Write : Use::Update; }
  void result(const char *name, const Footprint &elements) { add(name, useOfResult(), elements); }

  /// A result that lies where the pointer mode says.
  void answer(const char *name, const void *data, size_t bytes, bool onDevice,
              Use use = Use::Write);

  /// Whether the call can go ahead without crashing the program.
  bool areSafe() const { return areSafe_; }

private:
  bool areSafe_ = true;
  std::array<bool, 2> isZero_ = {};
  size_t factors_ = 0;
};

/// Calls `describe(accesses)` if the checker is loaded. Returns whether the work should follow.
template <class Describe> bool declareAccesses(const Describe &describe) {
  if (!checksAccesses())
    return true;
  Accesses accesses;
  describe(accesses);
  return accesses.areSafe();
}

} // namespace cu2cpp
