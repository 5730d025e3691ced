// Compares cuFFT with FFTW's measured plans on one thread, and checks that they agree. Build it
// with
//   cu2cc -O2 fft_cost.cu -lcufft -lfftw3f
// and run it with CU2CPP_THREADS=1. FFTW is only the rival; no part of cu2cpp links it.
#include "cuda/common.h"

#include <cufft.h>
#include <fftw3.h>

template <class Work> double bestTime(Work work) {
  double best = 1e30;
  for (int round = 0; round < 5; ++round) {
    const double start = bench::now();
    work();
    best = std::min(best, bench::now() - start);
  }
  return best;
}

void compare(const char *name, std::vector<int> n, int batch, bool real = false) {
  const int rank = n.size(), size = std::accumulate(n.begin(), n.end(), 1, std::multiplies());
  const int bins = real ? size / n.back() * (n.back() / 2 + 1) : size;
  const bench::Floats input = bench::noise<float>((real ? 1 : 2) * size * batch, 1, -1, 1);
  const bench::DeviceArray<float> in(input), out(2 * bins * batch);
  cufftHandle plan;
  cufftPlanMany(&plan, rank, n.data(), nullptr, 1, 0, nullptr, 1, 0, real ? CUFFT_R2C : CUFFT_C2C,
                batch);
  const double ours = bestTime([&] {
    auto *const spectrum = reinterpret_cast<cufftComplex *>(out.get());
    real ? cufftExecR2C(plan, in.get(), spectrum)
         : cufftExecC2C(plan, reinterpret_cast<cufftComplex *>(in.get()), spectrum, CUFFT_FORWARD);
    bench::finish();
  });
  cufftDestroy(plan);

  float *const source = fftwf_alloc_real(input.size());
  fftwf_complex *const want = fftwf_alloc_complex(bins * batch);
  const fftwf_plan rival =
      real ? fftwf_plan_many_dft_r2c(rank, n.data(), batch, source, nullptr, 1, size, want, nullptr,
                                     1, bins, FFTW_MEASURE)
           : fftwf_plan_many_dft(rank, n.data(), batch, reinterpret_cast<fftwf_complex *>(source),
                                 nullptr, 1, size, want, nullptr, 1, bins, FFTW_FORWARD,
                                 FFTW_MEASURE);
  std::copy(input.begin(), input.end(), source);
  const double theirs = bestTime([&] { fftwf_execute(rival); });

  const bench::Floats got = out.read();
  if (!bench::every(got.size(), 1, [&](int i) {
        return std::fabs(got[i] - want[i / 2][i % 2]) <= 1e-5 * std::sqrt(size);
      })) {
    std::printf("%s MISMATCH\n", name);
    std::exit(1);
  }
  std::printf("| %s | %.1f | %.1f | %.1f |\n", name, ours, theirs, ours / theirs);
  fftwf_destroy_plan(rival);
  fftwf_free(source), fftwf_free(want);
}

int main() {
  fftwf_set_timelimit(2);
  std::puts("| ms | cuFFT | FFTW | Ratio |\n|---|--:|--:|--:|");
  compare("1024 lines of 1024", {1024}, 1024);
  compare("1024 real lines of 1024", {1024}, 1024, true);
  compare("1024 lines of 1000", {1000}, 1024);
  compare("256 lines of 1009, a prime", {1009}, 256);
  compare("One line of 2^20", {1 << 20}, 1);
  compare("1024 × 1024", {1024, 1024}, 1);
  compare("96 × 96 × 96", {96, 96, 96}, 1);
}
