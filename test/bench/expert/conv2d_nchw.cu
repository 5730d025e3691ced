// Direct 2D convolution with bias, stride and zero padding on NCHW tensors. One thread computes one
// output, and takes its 64-bit flat index apart with / and %.
#include "common.h"

struct ConvShape {
  int batch, inChannels, inHeight, inWidth, outChannels, outHeight, outWidth, size, stride, padding;
};

#ifndef CPU_BASELINE

template <typename scalar_t>
__global__ void conv2d_forward_kernel(const scalar_t *__restrict__ input,
                                      const scalar_t *__restrict__ weight,
                                      const scalar_t *__restrict__ bias,
                                      scalar_t *__restrict__ output, ConvShape s, int64_t total) {
  const int64_t idx = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (idx >= total)
    return;
  const int ow = idx % s.outWidth;
  const int oh = (idx / s.outWidth) % s.outHeight;
  const int oc = (idx / (s.outWidth * s.outHeight)) % s.outChannels;
  const int64_t n = idx / (s.outWidth * s.outHeight * s.outChannels);

  scalar_t sum = bias != nullptr ? bias[oc] : scalar_t(0);
  for (int ic = 0; ic < s.inChannels; ++ic) {
    for (int kh = 0; kh < s.size; ++kh) {
      const int ih = oh * s.stride - s.padding + kh;
      if (ih < 0 || ih >= s.inHeight)
        continue;
      for (int kw = 0; kw < s.size; ++kw) {
        const int iw = ow * s.stride - s.padding + kw;
        if (iw >= 0 && iw < s.inWidth) {
          const int64_t in_idx = ((n * s.inChannels + ic) * s.inHeight + ih) * s.inWidth + iw;
          const int w_idx = ((oc * s.inChannels + ic) * s.size + kh) * s.size + kw;
          sum += input[in_idx] * weight[w_idx];
        }
      }
    }
  }
  output[idx] = sum;
}

void conv2d(const float *in, const float *weight, const float *bias, float *out, ConvShape s) {
  const int64_t total = int64_t(s.batch) * s.outChannels * s.outHeight * s.outWidth;
  conv2d_forward_kernel<float><<<DIV_UP(total, 256), 256>>>(in, weight, bias, out, s, total);
}

#else

#ifdef __AVX512F__
constexpr int kChannels = 32;
#else
constexpr int kChannels = 16;
#endif

// Pads the rows under one output row, then keeps 4 pixels by 16 or 32 channels in vector registers.
// The output width is a multiple of 4, and its channels of 32.
void conv2d(const float *in, const float *weight, const float *bias, float *out, ConvShape s) {
  constexpr int kPixels = 4;
  const int taps = s.inChannels * s.size * s.size, pitch = s.inWidth + 2 * s.padding;
  Buffer<float> packed(size_t(s.outChannels) * taps);
  std::vector<int> offsets(taps);
  for (int t = 0; t < taps; ++t) {
    offsets[t] = t / s.size * pitch + t % s.size;
    for (int c = 0; c < s.outChannels; ++c)
      packed.data()[(c / kChannels * taps + t) * kChannels + c % kChannels] = weight[c * taps + t];
  }
#pragma omp parallel for collapse(2)
  for (int n = 0; n < s.batch; ++n)
    for (int oh = 0; oh < s.outHeight; ++oh) {
      std::vector<float> rows(s.inChannels * s.size * pitch);
      for (int r = 0; r < s.inChannels * s.size; ++r) {
        const int plane = n * s.inChannels + r / s.size, h = oh * s.stride - s.padding + r % s.size;
        if (h >= 0 && h < s.inHeight)
          std::copy_n(in + (size_t(plane) * s.inHeight + h) * s.inWidth, s.inWidth,
                      &rows[r * pitch + s.padding]);
      }
      for (int c0 = 0; c0 < s.outChannels; c0 += kChannels)
        for (int w0 = 0; w0 < s.outWidth; w0 += kPixels) {
          const float *x = &rows[w0 * s.stride], *w = packed.data() + c0 * taps;
          float acc[kPixels][kChannels] = {};
          for (int t = 0; t < taps; ++t, w += kChannels)
#pragma GCC unroll 4
            for (int p = 0; p < kPixels; ++p) {
              const float value = (x + p * s.stride)[offsets[t]];
#pragma omp simd simdlen(16)
              for (int c = 0; c < kChannels; ++c)
                acc[p][c] += value * w[c];
            }
          float *y = out + ((size_t(n) * s.outChannels + c0) * s.outHeight + oh) * s.outWidth + w0;
          for (int c = 0; c < kChannels; ++c, y += s.outHeight * s.outWidth)
            for (int p = 0; p < kPixels; ++p)
              y[p] = acc[p][c] + bias[c0 + c];
        }
    }
}

#endif

int main() {
  const int N = 4, C = 32, H = 56, W = 56, F = 64, size = 3, padding = 1;
  const ConvShape shape{N, C, H, W, F, H, W, size, 1, padding};
  Random random(29);
  const auto x = random.floats(N * C * H * W, -1, 1), w = random.floats(F * C * size * size, -1, 1);
  const auto b = random.floats(F, -1, 1);
  Buffer<float> in(x), weight(w), bias(b), out(N * F * H * W);
  const auto verify = [&] {
    const auto got = out.download();
    for (int plane = 0; plane < N * F; ++plane) {
      std::vector<double> want(H * W, b[plane % F]);
      for (int t = 0; t < C * size * size; ++t) {
        const int dy = t / size % size - padding, dx = t % size - padding;
        const float *source = &x[(plane / F * C + t / (size * size)) * H * W];
        const double tap = w[plane % F * C * size * size + t];
        for (int i = std::max(0, -dy); i < std::min(H, H - dy); ++i)
          for (int j = std::max(0, -dx); j < std::min(W, W - dx); ++j)
            want[i * W + j] += tap * source[(i + dy) * W + j + dx];
      }
      for (int i = 0; i < H * W; ++i)
        if (!closeTo(got[plane * H * W + i], want[i], 1e-4))
          return false;
    }
    return true;
  };
  const auto run = [&] { conv2d(in.data(), weight.data(), bias.data(), out.data(), shape); };
  return benchmark("conv2d_nchw", run, verify);
}
