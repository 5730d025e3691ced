// A batch of transforms of one shape, wherever its elements lie.
#pragma once

#include <cufft.h>

#include <array>
#include <memory>

namespace cu2cpp::fft {

/// The slowest dimension comes first. A lower rank has leading ones.
using Extents = std::array<size_t, 3>;

/// Where elements lie, counted in elements.
struct Layout {
  Extents embedding;
  size_t stride, distance;
};

struct Shape {
  Extents n;
  size_t batch;
  cufftType type;

  bool realInput() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  bool realOutput() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
  bool isDouble() const { return type >= CUFFT_Z2Z; }
  /// The length of a row of complex numbers.
  size_t bins() const { return realInput() || realOutput() ? n[2] / 2 + 1 : n[2]; }
  size_t rows() const { return batch * n[0] * n[1]; }
  size_t elementBytes(bool real) const {
    return (isDouble() ? sizeof(double) : sizeof(float)) * (real ? 1 : 2);
  }

  /// In place, real rows are padded to the length of the complex ones.
  Layout packedLayout(bool real, bool inPlace) const {
    const size_t row = !real ? bins() : inPlace ? 2 * bins() : n[2];
    return {{n[0], n[1], row}, 1, n[0] * n[1] * row};
  }
  size_t rowOffset(const Layout &layout, size_t row) const {
    const size_t y = row % n[1], x = row / n[1] % n[0];
    return row / n[1] / n[0] * layout.distance +
           (x * layout.embedding[1] + y) * layout.embedding[2] * layout.stride;
  }
};

/// The input or the output of one run.
struct Side {
  void *data;
  Layout layout;
};

class Transform {
public:
  virtual ~Transform() = default;
  /// The two sides may overlap in any way. Runs from several streams take turns.
  virtual void run(const Side &in, const Side &out, bool inverse) = 0;
};

/// Throws std::bad_alloc.
std::unique_ptr<Transform> makeTransform(const Shape &shape);

} // namespace cu2cpp::fft
