// The twelve jobs written for a CPU, without intrinsics: main NAME
// Built with -ffast-math, which brings in the vector math library.
#include <cstdlib>
#include <new>
#include <string>

#include "../jobs.h"

using namespace bench;

// Arrays start on a cache line, as CUDA and OpenCL buffers do.
void *operator new(std::size_t bytes) {
  if (void *memory = std::aligned_alloc(64, (bytes / 64 + 1) * 64))
    return memory;
  throw std::bad_alloc();
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, std::size_t) noexcept { std::free(memory); }

namespace {

void axpy(int n, float a, const float *x, const float *y, float *out) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    out[i] = a * x[i] + y[i];
}

void stencil(int w, int h, const float *in, float *out) {
#pragma omp parallel for
  for (long y = 1; y < h - 1; ++y) {
#pragma omp simd
    for (long i = y * w + 1; i < (y + 1) * w - 1; ++i)
      out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
  }
}

// Packs a panel of b, then keeps an 8 x 16 patch of c in registers.
void matmul(long n, const float *a, const float *b, float *c) {
  constexpr int kRows = 8, kCols = 16;
#pragma omp parallel for
  for (long col = 0; col < n; col += kCols) {
    Floats panel(n * kCols);
    for (long k = 0; k < n; ++k)
      std::copy_n(b + k * n + col, kCols, &panel[k * kCols]);
    for (long row = 0; row < n; row += kRows) {
      float sum[kRows][kCols] = {};
      for (long k = 0; k < n; ++k) {
#pragma omp simd
        for (int j = 0; j < kCols; ++j)
          for (int r = 0; r < kRows; ++r)
            sum[r][j] += a[(row + r) * n + k] * panel[k * kCols + j];
      }
      for (int r = 0; r < kRows; ++r)
        std::copy_n(sum[r], kCols, c + (row + r) * n + col);
    }
  }
}

void block_sums(int n, const float *in, float *sums) {
#pragma omp parallel for
  for (int first = 0; first < n; first += kBlock) {
    const int last = std::min(n, first + kBlock);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = first; i < last; ++i)
      sum += in[i];
    sums[first / kBlock] = sum;
  }
}

int total_sum(int n, const int *in) {
  int sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += in[i];
  return sum;
}

void block_scan(int n, const int *in, int *out) {
#pragma omp parallel for
  for (int first = 0; first < n; first += kBlock)
    std::partial_sum(in + first, in + std::min(n, first + kBlock), out + first);
}

void histogram(int n, const unsigned char *in, unsigned *bins) {
  std::fill_n(bins, Histogram::kBins, 0);
#pragma omp parallel for reduction(+ : bins[ : Histogram::kBins])
  for (int i = 0; i < n; ++i)
    ++bins[in[i]];
}

inline float normal_cdf(float d) {
  const float k = 1 / (1 + 0.2316419f * std::fabs(d));
  const float series =
      k *
      (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212560f + k * 1.3302744f))));
  const float tail = 0.39894228f * std::exp(-0.5f * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

void black_scholes(int n, float rate, float sigma, const float *spot, const float *strike,
                   const float *years, float *call, float *put) {
#pragma omp parallel for simd firstprivate(rate, sigma, spot, strike, years, call, put)
  for (int i = 0; i < n; ++i) {
    const float s = spot[i], k = strike[i], t = years[i], spread = sigma * std::sqrt(t);
    const float d1 = (std::log(s / k) + (rate + 0.5f * sigma * sigma) * t) / spread;
    const float p1 = normal_cdf(d1), p2 = normal_cdf(d1 - spread);
    const float discounted = k * std::exp(-rate * t);
    call[i] = s * p1 - discounted * p2;
    put[i] = discounted * (1 - p2) - s * (1 - p1);
  }
}

// Splits the bodies into one array per field so that the inner loop has unit stride.
void nbody(int n, float softening, const float *body, float *accel) {
  Floats fields(4 * n);
  for (int i = 0; i < 4 * n; ++i)
    fields[i % 4 * n + i / 4] = body[i];
  const float *x = fields.data(), *y = x + n, *z = y + n, *mass = z + n;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int j = 0; j < n; ++j) {
      const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      const float inv = 1 / std::sqrt(softening + dx * dx + dy * dy + dz * dz);
      const float pull = mass[j] * inv * inv * inv;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    accel[4 * i] = ax;
    accel[4 * i + 1] = ay;
    accel[4 * i + 2] = az;
  }
}

// Iterates a strip of pixels in lockstep until all of them have escaped.
void mandelbrot(const Mandelbrot job, int *out) {
  constexpr int kStrip = 32;
#pragma omp parallel for schedule(dynamic) firstprivate(job)
  for (int y = 0; y < job.h; ++y) {
    const float ci = job.top + float(y) * job.step;
    for (int x = 0; x < job.w; x += kStrip) {
      float cr[kStrip], zr[kStrip] = {}, zi[kStrip] = {};
      int count[kStrip] = {};
      for (int p = 0; p < kStrip; ++p)
        cr[p] = job.left + float(x + p) * job.step;
      for (int round = 0, any = 1; any && round < job.limit; ++round) {
        any = 0;
#pragma omp simd reduction(| : any)
        for (int p = 0; p < kStrip; ++p) {
          const float r = zr[p], i = zi[p];
          const int inside = r * r + i * i <= 4;
          zr[p] = std::fmin(r * r - i * i + cr[p], 1e3f); // the clamps keep escaped points finite
          zi[p] = std::fmin(std::fmax(2 * r * i + ci, -1e3f), 1e3f);
          count[p] += inside;
          any |= inside;
        }
      }
      std::copy_n(count, std::min(kStrip, job.w - x), out + y * job.w + x);
    }
  }
}

int run_job(const std::string &name) {
  const auto time = [&](const auto &job, auto run, const auto &...outputs) {
    return measure(name.c_str(), run, [&] { return job.verify(outputs...); });
  };
  if (name == "saxpy" || name == "triad") {
    const Axpy job;
    Floats out = job.y;
    const float *y = name == "saxpy" ? out.data() : job.y.data();
    return time(job, [&] { axpy(job.n, job.a, job.x.data(), y, out.data()); }, out);
  }
  if (name == "stencil2d") {
    const Stencil job;
    Floats out(job.in.size());
    return time(job, [&] { stencil(job.w, job.h, job.in.data(), out.data()); }, out);
  }
  if (name == "matmul_naive" || name == "matmul_tiled") {
    const Matmul job;
    Floats c(job.a.size());
    return time(job, [&] { matmul(job.n, job.a.data(), job.b.data(), c.data()); }, c);
  }
  if (name == "reduce_tree") {
    const BlockSums job;
    Floats sums(job.blocks);
    return time(job, [&] { block_sums(job.n, job.in.data(), sums.data()); }, sums);
  }
  if (name == "reduce_shuffle") {
    const TotalSum job;
    Ints total(1);
    return time(job, [&] { total[0] = total_sum(job.n, job.in.data()); }, total);
  }
  if (name == "scan_block") {
    const BlockScan job;
    Ints out(job.n);
    return time(job, [&] { block_scan(job.n, job.in.data(), out.data()); }, out);
  }
  if (name == "histogram") {
    const Histogram job;
    std::vector<unsigned> bins(Histogram::kBins);
    return time(job, [&] { histogram(job.n, job.in.data(), bins.data()); }, bins);
  }
  if (name == "black_scholes") {
    const Options job;
    Floats call(job.n), put(job.n);
    const auto run = [&] {
      black_scholes(job.n, job.rate, job.sigma, job.spot.data(), job.strike.data(),
                    job.years.data(), call.data(), put.data());
    };
    return time(job, run, call, put);
  }
  if (name == "nbody") {
    const Bodies job;
    Floats accel(job.body.size());
    return time(job, [&] { nbody(job.n, job.softening, job.body.data(), accel.data()); }, accel);
  }
  if (name == "mandelbrot") {
    const Mandelbrot job;
    Ints out(job.w * job.h);
    return time(job, [&] { mandelbrot(job, out.data()); }, out);
  }
  std::fprintf(stderr, "unknown job %s\n", name.c_str());
  return 2;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s NAME\n", argv[0]);
    return 2;
  }
  return run_job(argv[1]);
}
