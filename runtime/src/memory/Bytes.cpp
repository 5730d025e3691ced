// Splits large copies and fills among the workers.
#include "memory/Bytes.h"

#include "system/Rounding.h"
#include "system/Workers.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace cu2cpp::runtime {
namespace {

/// Less than this is done before another worker would have woken.
constexpr size_t kSmallestShare = size_t(512) << 10;
constexpr size_t kCacheLine = 64;

/// Calls `visit(x, y, z, bytes)` for pieces of rows that together make up the extent. Each worker
/// gets one share, because the C library streams only long copies past the cache.
template <class Visit> void forEachPiece(const cudaExtent &extent, const Visit &visit) {
  const size_t total = extent.width * extent.height * extent.depth;
  const auto visitRange = [&](size_t begin, size_t end) {
    while (begin < end) {
      const size_t row = begin / extent.width;
      const size_t x = begin % extent.width;
      const size_t bytes = std::min(extent.width - x, end - begin);
      visit(x, row % extent.height, row / extent.height, bytes);
      begin += bytes;
    }
  };
  size_t shares = total / kSmallestShare;
  if (shares >= 2)
    shares = std::min<size_t>(shares, usableWorkerCount());
  if (shares < 2) {
    visitRange(0, total);
    return;
  }
  const size_t share = roundUp(total / shares + 1, kCacheLine);
  workerArena().execute([&] {
    tbb::parallel_for(size_t(0), shares,
                      [&](size_t i) { visitRange(i * share, std::min(total, (i + 1) * share)); });
  });
}

std::byte *at(const Box &box, size_t x, size_t y, size_t z) {
  return box.start + z * box.slicePitch + y * box.rowPitch + x;
}

template <class Element> void fillElements(std::byte *start, size_t bytes, unsigned value) {
  std::fill_n(reinterpret_cast<Element *>(start), bytes / sizeof(Element),
              static_cast<Element>(value));
}

} // namespace

size_t Box::span(const cudaExtent &extent) const {
  size_t slices = 0;
  size_t rows = 0;
  size_t total = 0;
  const bool overflows = __builtin_mul_overflow(extent.depth - 1, slicePitch, &slices) ||
                         __builtin_mul_overflow(extent.height - 1, rowPitch, &rows) ||
                         __builtin_add_overflow(slices, rows, &total) ||
                         __builtin_add_overflow(total, extent.width, &total);
  return overflows ? SIZE_MAX : total;
}

void copyBox(const Box &to, const Box &from, const cudaExtent &extent) {
  const bool oneRow = extent.height == 1 && extent.depth == 1;
  if (oneRow && to.start < from.start + extent.width && from.start < to.start + extent.width) {
    std::memmove(to.start, from.start, extent.width);
    return;
  }
  forEachPiece(extent, [&](size_t x, size_t y, size_t z, size_t bytes) {
    std::memmove(at(to, x, y, z), at(from, x, y, z), bytes);
  });
}

void clearBytes(std::byte *start, size_t bytes) {
  constexpr size_t kStep = size_t(256) << 10;
  forEachPiece({bytes, 1, 1}, [&](size_t x, size_t, size_t, size_t count) {
    for (size_t done = 0; done < count; done += kStep) {
      std::byte *step = start + x + done;
      const size_t length = std::min(kStep, count - done);
      if (*step != std::byte() || std::memcmp(step, step + 1, length - 1) != 0)
        std::memset(step, 0, length);
    }
  });
}

void fillBox(const Box &to, const cudaExtent &extent, unsigned value, unsigned elementBytes) {
  forEachPiece(extent, [&](size_t x, size_t y, size_t z, size_t bytes) {
    if (elementBytes == 4)
      fillElements<uint32_t>(at(to, x, y, z), bytes, value);
    else if (elementBytes == 2)
      fillElements<uint16_t>(at(to, x, y, z), bytes, value);
    else
      std::memset(at(to, x, y, z), static_cast<unsigned char>(value), bytes);
  });
}

} // namespace cu2cpp::runtime
