// The complex transform of one line of any length, on KissFFT.
#pragma once

#include <kissfft.hh>

#include <algorithm>
#include <bit>
#include <numbers>
#include <vector>

namespace cu2cpp::fft {

/// KissFFT is fast, and safe on several threads, for lengths whose factors are 2, 3 and 5. Any
/// other length becomes a convolution whose length is a power of two (Bluestein's method).
template <class Real> class Line {
public:
  using Complex = std::complex<Real>;

  explicit Line(size_t length)
      : length_(length), padded_(isSmooth(length) ? length : std::bit_ceil(2 * length)),
        forward_(padded_, false) {
    if (padded_ == length)
      return;
    std::vector<Complex> filter(padded_);
    for (size_t i = 0; i < length; ++i) {
      chirp_.emplace_back(
          std::polar(1.0, -std::numbers::pi * double(i * i % (2 * length)) / double(length)));
      filter[i] = filter[(padded_ - i) % padded_] = std::conj(chirp_[i]) / Real(padded_);
    }
    response_.resize(padded_);
    forward_.transform(filter.data(), response_.data());
  }

  /// How many elements each buffer of transform() must hold.
  size_t bufferSize() const { return padded_; }

  /// The forward transform of `in`, which is overwritten.
  void transform(Complex *in, Complex *out) const {
    if (chirp_.empty())
      return forward_.transform(in, out);
    std::transform(chirp_.begin(), chirp_.end(), in, in, std::multiplies());
    std::fill(in + length_, in + padded_, Complex());
    forward_.transform(in, out);
    // An inverse transform is a forward one between two conjugations.
    for (size_t i = 0; i < padded_; ++i)
      in[i] = std::conj(out[i] * response_[i]);
    forward_.transform(in, out);
    for (size_t i = 0; i < length_; ++i)
      out[i] = std::conj(out[i]) * chirp_[i];
  }

private:
  static bool isSmooth(size_t length) {
    size_t rest = length;
    for (const size_t factor : {2, 3, 5})
      while (rest % factor == 0)
        rest /= factor;
    return rest == 1 && length > 1;
  }

  size_t length_, padded_;
  kissfft<Real> forward_;
  std::vector<Complex> chirp_, response_;
};

} // namespace cu2cpp::fft
