// Transforms each axis in turn, in a packed array of the plan's own. An inverse transform is a
// forward one that conjugates as it loads and stores.
#include "Transform.h"
#include "Line.h"
#include "common/Work.h"

#include <mutex>

namespace cu2cpp::fft {
namespace {

constexpr size_t kElementsPerTask = 4096;

/// `Pair` is the API's complex type.
template <class Real, class Pair> class TypedTransform : public Transform {
public:
  explicit TypedTransform(const Shape &shape)
      : shape_(shape), bins_(shape.bins()), rows_(shape.rows()), packed_(rows_ * bins_),
        lines_{Line<Real>(shape.n[0]), Line<Real>(shape.n[1]), Line<Real>(shape.n[2])} {}

  void run(const Side &in, const Side &out, bool inverse) override {
    const std::lock_guard lock(packedInUse_);
    const size_t length = shape_.n[2];
    const Real sign = inverse ? -1 : 1;
    forLines(2, rows_, [&](size_t row, Complex *line, Complex *spectrum) {
      if (shape_.realOutput())
        return load<Pair>(in, row, &packed_[row * bins_], bins_, sign);
      if (shape_.realInput())
        load<Real>(in, row, line, length, sign);
      else
        load<Pair>(in, row, line, length, sign);
      lines_[2].transform(line, spectrum);
      std::copy_n(spectrum, bins_, &packed_[row * bins_]);
    });
    transformColumns(1, bins_);
    transformColumns(0, shape_.n[1] * bins_);
    forLines(2, rows_, [&](size_t row, Complex *line, Complex *result) {
      const Complex *bins = &packed_[row * bins_];
      if (!shape_.realOutput())
        return store<Pair>(out, row, bins, bins_, sign);
      for (size_t i = 0; i < length; ++i)
        line[i] = i < bins_ ? bins[i] : std::conj(bins[length - i]);
      lines_[2].transform(line, result);
      store<Real>(out, row, result, length, sign);
    });
  }

private:
  using Complex = std::complex<Real>;

  /// Calls `work(index, buffer, buffer)` with buffers that suit the axis.
  template <class Work> void forLines(int axis, size_t count, const Work &work) const {
    const size_t size = lines_[axis].bufferSize();
    forRanges(count, kElementsPerTask / size, [&](size_t begin, size_t end) {
      std::vector<Complex> buffers(2 * size);
      for (size_t index = begin; index < end; ++index)
        work(index, buffers.data(), buffers.data() + size);
    });
  }

  void transformColumns(int axis, size_t step) {
    const size_t length = shape_.n[axis];
    if (length == 1)
      return;
    forLines(axis, packed_.size() / length, [&](size_t index, Complex *line, Complex *spectrum) {
      Complex *column = &packed_[index / step * step * length + index % step];
      for (size_t i = 0; i < length; ++i)
        line[i] = column[i * step];
      lines_[axis].transform(line, spectrum);
      for (size_t i = 0; i < length; ++i)
        column[i * step] = spectrum[i];
    });
  }

  template <class T>
  void load(const Side &side, size_t row, Complex *line, size_t count, Real sign) const {
    const T *first = static_cast<const T *>(side.data) + shape_.rowOffset(side.layout, row);
    for (size_t i = 0; i < count; ++i) {
      const T element = first[i * side.layout.stride];
      if constexpr (std::is_same_v<T, Real>)
        line[i] = element;
      else
        line[i] = {element.x, sign * element.y};
    }
  }

  template <class T>
  void store(const Side &side, size_t row, const Complex *line, size_t count, Real sign) const {
    T *first = static_cast<T *>(side.data) + shape_.rowOffset(side.layout, row);
    for (size_t i = 0; i < count; ++i) {
      T &element = first[i * side.layout.stride];
      if constexpr (std::is_same_v<T, Real>)
        element = line[i].real();
      else
        element = {line[i].real(), sign * line[i].imag() + 0}; // Adding 0 turns -0 into 0.
    }
  }

  Shape shape_;
  size_t bins_, rows_;
  std::vector<Complex> packed_;
  std::mutex packedInUse_;
  std::array<Line<Real>, 3> lines_;
};

} // namespace

std::unique_ptr<Transform> makeTransform(const Shape &shape) {
  if (shape.isDouble())
    return std::make_unique<TypedTransform<double, double2>>(shape);
  return std::make_unique<TypedTransform<float, float2>>(shape);
}

} // namespace cu2cpp::fft
