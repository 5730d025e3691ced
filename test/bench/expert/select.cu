// Keeps the readings above a threshold, in their order, with cub::DeviceSelect::If.
#include "common.h"

struct Above {
  float threshold;
  HOST_DEVICE bool operator()(float value) const { return value > threshold; }
};

#ifndef CPU_BASELINE

#include <cub/cub.cuh>

size_t scratchBytes(int n) {
  size_t bytes = 0;
  float *none = nullptr;
  CUDA_CHECK(
      cub::DeviceSelect::If(nullptr, bytes, none, none, static_cast<int *>(nullptr), n, Above{}));
  return bytes;
}

void selectIf(char *scratch, size_t bytes, const float *in, float *out, int *count, int n,
              Above keep) {
  CUDA_CHECK(cub::DeviceSelect::If(scratch, bytes, in, out, count, n, keep));
}

#else

constexpr int kChunk = 4096;

size_t scratchBytes(int n) { return (DIV_UP(n, kChunk) + 1) * sizeof(int); }

// Counts each chunk's survivors in vectors, scans the counts, and packs each chunk without
// branches.
void selectIf(char *scratch, size_t, const float *in, float *out, int *count, int n, Above keep) {
  const int chunks = DIV_UP(n, kChunk);
  int *starts = reinterpret_cast<int *>(scratch);
#pragma omp parallel firstprivate(keep, n)
  {
#pragma omp for
    for (int chunk = 0; chunk < chunks; ++chunk) {
      const int last = std::min(n, (chunk + 1) * kChunk);
      int size = 0;
      for (int i = chunk * kChunk; i < last; ++i)
        size += keep(in[i]);
      starts[chunk + 1] = size;
    }
#pragma omp single
    {
      starts[0] = 0;
      for (int chunk = 0; chunk < chunks; ++chunk)
        starts[chunk + 1] += starts[chunk];
      *count = starts[chunks];
    }
#pragma omp for nowait
    for (int chunk = 0; chunk < chunks; ++chunk) {
      const int last = std::min(n, (chunk + 1) * kChunk);
      float found[kChunk];
      size_t size = 0;
#pragma GCC unroll 4
      for (int i = chunk * kChunk; i < last; ++i) {
        const float value = in[i];
        found[size] = value;
        size += keep(value);
      }
      std::copy_n(found, size, out + starts[chunk]);
    }
  }
}

#endif

int main() {
  const int n = 8000009;
  const Above keep{0.6f};
  const auto input = Random(59).floats(n, 0, 1);
  const size_t bytes = scratchBytes(n);
  Buffer<float> in(input), out(n);
  Buffer<char> scratch(bytes);
  Buffer<int> count(1);
  const auto verify = [&] {
    std::vector<float> want, got = out.download();
    for (float value : input)
      if (keep(value))
        want.push_back(value);
    got.resize(count.download()[0]);
    return got == want;
  };
  const auto run = [&] {
    selectIf(scratch.data(), bytes, in.data(), out.data(), count.data(), n, keep);
  };
  return benchmark("select", run, verify);
}
