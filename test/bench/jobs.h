// Sizes, inputs, host references and timing. The CUDA, OpenCL and OpenMP
// versions all include this file, so they do the same work and pass the same checks.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <vector>

namespace bench {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

constexpr int kBlock = 256;       // threads in a 1-D block
constexpr int kTile = 16;         // a 2-D block is kTile x kTile
constexpr int kStrideGrid = 1024; // blocks in a grid-stride launch

constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

// Reproducible values in [lo, hi).
template <class T> std::vector<T> noise(int n, uint32_t seed, float lo, float hi) {
  std::vector<T> values(n);
  for (int i = 0; i < n; ++i) {
    uint32_t h = (uint32_t(i) + (seed << 26)) * 2654435761u;
    h = (h ^ (h >> 15)) * 2246822519u;
    h ^= h >> 13;
    values[i] = T(lo + (hi - lo) * (float(int(h >> 12)) / (1 << 20)));
  }
  return values;
}

inline bool near(double got, double want, double tolerance) {
  return std::fabs(got - want) <= tolerance * (1 + std::fabs(want));
}

// True if ok(i) holds for every step-th index below n, and for the last one.
template <class Ok> bool every(int n, int step, Ok ok) {
  for (int i = 0; i < n; i += step)
    if (!ok(i))
      return false;
  return ok(n - 1);
}

// In ms. The processor time of all threads is the steadier measure on a busy machine.
inline double now() {
#ifdef BENCH_CPU_TIME
  return 1e3 * double(std::clock()) / CLOCKS_PER_SEC;
#else
  const auto elapsed = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(elapsed).count();
#endif
}

// Warms up and verifies with one run, then prints the best of up to 20 more.
// `run` returns when the work is complete. The result is the exit status.
template <class Run, class Verify> int measure(const char *name, Run run, Verify verify) {
  run();
  if (!verify()) {
    std::printf("%s MISMATCH\n", name);
    return 1;
  }
  double best = 1e30, total = 0;
  for (int rep = 0; rep < 20 && total < 300; ++rep) {
    const double start = now();
    run();
    const double ms = now() - start;
    best = std::min(best, ms);
    total += ms;
  }
  std::printf("%s ms=%.3f ok\n", name, best);
  return 0;
}

// result = a * x + y. Serves saxpy (in place) and triad.
struct Axpy {
  int n = (1 << 24) - 5;
  float a = 1.5f;
  Floats x = noise<float>(n, 1, -1, 1), y = noise<float>(n, 2, -1, 1);
  bool verify(const Floats &got) const {
    return every(n, 1, [&](int i) { return near(got[i], a * x[i] + y[i], 1e-6); });
  }
};

// Five-point average over the interior; the border of the output stays zero.
struct Stencil {
  int w = 4100, h = 4090;
  Floats in = noise<float>(w * h, 1, 0, 1);
  bool verify(const Floats &got) const {
    return every(w * h, 3, [&](int i) {
      const int x = i % w, y = i / w;
      if (x == 0 || y == 0 || x == w - 1 || y == h - 1)
        return got[i] == 0;
      return near(got[i], 0.2 * (in[i] + in[i - 1] + in[i + 1] + in[i - w] + in[i + w]), 1e-6);
    });
  }
};

struct Matmul {
  int n = 768; // a multiple of kTile
  Floats a = noise<float>(n * n, 1, -1, 1), b = noise<float>(n * n, 2, -1, 1);
  bool verify(const Floats &got) const {
    return every(n * n, 101, [&](int i) {
      double sum = 0;
      for (int k = 0; k < n; ++k)
        sum += double(a[i / n * n + k]) * b[k * n + i % n];
      return near(got[i], sum, 1e-4);
    });
  }
};

// One sum for each kBlock inputs.
struct BlockSums {
  int n = (1 << 25) - 5, blocks = ceil_div(n, kBlock);
  Floats in = noise<float>(n, 1, 0, 1);
  bool verify(const Floats &got) const {
    return every(blocks, 1, [&](int b) {
      const float *first = in.data() + b * kBlock;
      const float *last = in.data() + std::min(n, (b + 1) * kBlock);
      return near(got[b], std::accumulate(first, last, 0.0), 1e-5);
    });
  }
};

struct TotalSum {
  int n = (1 << 25) - 5;
  Ints in = noise<int>(n, 1, 0, 32);
  bool verify(const Ints &got) const { return got[0] == std::accumulate(in.begin(), in.end(), 0); }
};

// Inclusive prefix sums that restart every kBlock inputs.
struct BlockScan {
  int n = (1 << 24) - 5;
  Ints in = noise<int>(n, 1, 0, 100);
  bool verify(const Ints &got) const {
    return every(n, 1, [&](int i) { return got[i] == in[i] + (i % kBlock ? got[i - 1] : 0); });
  }
};

struct Histogram {
  static constexpr int kBins = 256;
  int n = (1 << 25) - 5;
  std::vector<unsigned char> in = noise<unsigned char>(n, 1, 0, kBins);
  bool verify(const std::vector<unsigned> &got) const {
    std::vector<unsigned> want(kBins);
    for (unsigned char value : in)
      ++want[value];
    return got == want;
  }
};

// European call and put prices.
struct Options {
  int n = (1 << 22) - 5;
  float rate = 0.03f, sigma = 0.25f;
  Floats spot = noise<float>(n, 1, 10, 50), strike = noise<float>(n, 2, 10, 50);
  Floats years = noise<float>(n, 3, 0.25f, 5);
  bool verify(const Floats &call, const Floats &put) const {
    const auto cdf = [](double d) { return 0.5 * std::erfc(-d / std::sqrt(2.0)); };
    return every(n, 101, [&](int i) {
      const double s = spot[i], k = strike[i], t = years[i], spread = sigma * std::sqrt(t);
      const double d1 = (std::log(s / k) + (rate + 0.5 * sigma * sigma) * t) / spread;
      const double discounted = k * std::exp(-rate * t);
      const double want = s * cdf(d1) - discounted * cdf(d1 - spread);
      return near(call[i], want, 1e-4) && near(put[i], want - s + discounted, 1e-4);
    });
  }
};

// Bodies are (x, y, z, mass); results are (ax, ay, az, 0).
struct Bodies {
  int n = 8192; // a multiple of kBlock
  float softening = 0.01f;
  Floats body = noise<float>(4 * n, 1, 0, 1);
  bool verify(const Floats &got) const {
    return every(n, 37, [&](int i) {
      double want[3] = {};
      for (int j = 0; j < n; ++j) {
        double d[3], r2 = softening;
        for (int c = 0; c < 3; ++c)
          d[c] = body[4 * j + c] - body[4 * i + c];
        for (int c = 0; c < 3; ++c)
          r2 += d[c] * d[c];
        for (int c = 0; c < 3; ++c)
          want[c] += d[c] * body[4 * j + 3] / (r2 * std::sqrt(r2));
      }
      return every(3, 1, [&](int c) { return near(got[4 * i + c] / n, want[c] / n, 1e-4); });
    });
  }
};

struct Mandelbrot {
  int w = 1530, h = 1020, limit = 256;
  float left = -2, top = -1, step = 1.0f / 512;
  // Fused multiply-add changes the count of a few pixels on the edge of the set.
  bool verify(const Ints &got) const {
    int samples = 0, wrong = 0;
    for (int i = 0; i < w * h; i += 37, ++samples) {
      const float cr = left + float(i % w) * step, ci = top + float(i / w) * step;
      float zr = 0, zi = 0;
      int count = 0;
      for (; count < limit && zr * zr + zi * zi <= 4; ++count) {
        const float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
      }
      wrong += got[i] != count;
    }
    return wrong * 200 <= samples;
  }
};

} // namespace bench
