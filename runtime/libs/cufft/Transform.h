// A batch of transforms of one shape, wherever its elements lie.
#pragma once

#include <cufft.h>

#include <array>
#include <memory>

namespace cu2cpp::fft {

/// The slowest dimension comes first. A lower rank has leading ones.
using Extents = std::array<size_t, 3>;

struct Shape {
  Extents n;
  size_t batch;
  cufftType type;

  bool realInput() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  bool realOutput() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
  bool isDouble() const { return type >= CUFFT_Z2Z; }
  /// The length of a row of complex numbers.
  size_t bins() const { return realInput() || realOutput() ? n[2] / 2 + 1 : n[2]; }
};

/// Where elements lie, counted in elements.
struct Layout {
  Extents embedding;
  size_t stride, distance;
};

struct Callback {
  void *routine = nullptr, *info = nullptr;
};

/// The input or the output of one run.
struct Side {
  void *data;
  Layout layout;
  Callback callback;
};

class Transform {
public:
  virtual ~Transform() = default;
  /// The two sides may overlap in any way. Only one run at a time.
  virtual void run(const Side &in, const Side &out, bool inverse) = 0;
};

/// Throws std::bad_alloc.
std::unique_ptr<Transform> makeTransform(const Shape &shape);

} // namespace cu2cpp::fft
