// Breaks triangles, bands and lists into the strided arrays that the checker takes.
#include "common/Accesses.h"

#include <algorithm>
#include <span>

namespace cu2cpp {

Footprint Footprint::banded(long above, long below) const {
  // Element (i, j) lies at above + i - j + j * leading, as in a matrix with a shorter step.
  return {static_cast<const char *>(data) + above * long(elementBytes),
          elementBytes,
          rows,
          columns,
          leading - 1,
          {std::min(above, diagonals.above), std::min(below, diagonals.below)}};
}

void Accesses::add(const char *name, Use use, const Footprint &elements) {
  const auto bytes = long(elements.elementBytes);
  const auto declare = [&](long top, long bottom, long left, long columns) {
    if (top >= bottom || columns <= 0 || elements.batches <= 0)
      return;
    const std::array<Dimension, 3> dimensions = {
        {{size_t(bottom - top), bytes},
         {size_t(columns), elements.leading * bytes},
         {size_t(elements.batches), elements.batchStride * bytes}}};
    const char *first =
        static_cast<const char *>(elements.data) + (top + left * elements.leading) * bytes;
    if (!declareAccess(name, use, first, bytes, dimensions.data(), dimensions.size()))
      areSafe_ = false;
  };
  const auto [above, below] = elements.diagonals;
  if (std::min(above, below) == INT_MAX)
    return declare(0, elements.rows, 0, elements.columns);
  for (long column = 0; column < elements.columns; ++column)
    declare(std::max(column - above, 0L), std::min(column + below + 1, elements.rows), column, 1);
}

void Accesses::addListed(const char *name, Use use, const Footprint &each, long count) {
  const auto *list = static_cast<const void *const *>(each.data);
  reads("a list of pointers", vectorAt(list, count));
  for (const void *data : std::span(list, areSafe_ ? size_t(count) : 0))
    add(name, use, each.at(data));
}

void Accesses::factor(const Scalar &scalar) {
  if (scalar.isOnDevice())
    reads("a scalar in device pointer mode", footprintOf({scalar.address(), scalar.type()}, 1));
  isZero_.at(factors_++) = areSafe_ && scalar.value() == 0.0;
}

void Accesses::answer(const char *name, const void *data, size_t bytes, bool onDevice, Use use) {
  if (onDevice)
    add(name, use, {data, bytes, 1});
  else
    declareHostAccess(name, use, data, bytes);
}

} // namespace cu2cpp
