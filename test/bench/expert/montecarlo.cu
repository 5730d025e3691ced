// Monte Carlo area of a lens: a hash generator, rejection sampling in a disc, one global atomic.
// Coordinates lie on a coarse grid, so the float arithmetic is exact and so is the count.
#include "common.h"

HOST_DEVICE uint32_t hash32(uint32_t h) {
  h = (h ^ (h >> 16)) * 0x7feb352du;
  h = (h ^ (h >> 15)) * 0x846ca68bu;
  return h ^ (h >> 16);
}

// Eleven bits become a value in (-1, 1).
HOST_DEVICE float coordinate(uint32_t bits) { return (int(bits & 2047) - 1023.5f) * (1.0f / 1024); }
HOST_DEVICE bool inDisc(float x, float y) { return x * x + y * y < 1.0f; }
HOST_DEVICE bool inLens(float x, float y) { return inDisc(x - 0.5f, y); }

constexpr uint32_t kIncrement = 0x9e3779b9u;

struct Generator {
  uint32_t state;
  HOST_DEVICE Generator(uint32_t seed, uint32_t stream) : state(hash32(seed ^ hash32(stream))) {}
  HOST_DEVICE uint32_t next() { return hash32(state += kIncrement); }
};

HOST_DEVICE void sampleDisc(Generator &rng, float &x, float &y) {
  do {
    const uint32_t bits = rng.next();
    x = coordinate(bits);
    y = coordinate(bits >> 16);
  } while (!inDisc(x, y));
}

#ifndef CPU_BASELINE

__global__ void countHitsKernel(unsigned long long *total, uint32_t seed, unsigned streams,
                                int samples) {
  const unsigned tid = threadIdx.x + blockIdx.x * blockDim.x;
  if (tid >= streams)
    return;

  Generator rng(seed, tid);
  unsigned hits = 0;
  for (int s = 0; s < samples; s++) {
    float x, y;
    sampleDisc(rng, x, y);
    if (inLens(x, y))
      hits++;
  }
  atomicAdd(total, static_cast<unsigned long long>(hits));
}

void countHits(unsigned long long *total, uint32_t seed, unsigned streams, int samples) {
  countHitsKernel<<<DIV_UP(streams, 128), 128>>>(total, seed, streams, samples);
}

#else

// A batch of streams draws in step until each has accepted its samples.
void countHits(unsigned long long *total, uint32_t seed, unsigned streams, int samples) {
  constexpr unsigned kBatch = 64;
  unsigned long long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (unsigned first = 0; first < streams; first += kBatch) {
    alignas(64) uint32_t state[kBatch];
    alignas(64) int wanted[kBatch];
    for (unsigned i = 0; i < kBatch; i++) {
      state[i] = Generator(seed, first + i).state;
      wanted[i] = first + i < streams ? samples : 0;
    }
    int hits = 0, pending;
    do {
      pending = 0;
#pragma omp simd reduction(+ : hits) reduction(| : pending)
      for (unsigned i = 0; i < kBatch; i++) {
        const uint32_t bits = hash32(state[i] += kIncrement);
        const float x = coordinate(bits), y = coordinate(bits >> 16);
        const int accepted = int(wanted[i] > 0) & int(inDisc(x, y));
        hits += accepted & int(inLens(x, y));
        wanted[i] -= accepted;
        pending |= wanted[i];
      }
    } while (pending);
    sum += hits;
  }
  *total += sum;
}

#endif

int main() {
  const uint32_t seed = 9;
  const unsigned streams = 100000;
  const int samples = 160;
  Buffer<unsigned long long> total(1);
  const auto verify = [&] {
    unsigned long long want = 0;
    for (unsigned stream = 0; stream < streams; stream++) {
      Generator rng(seed, stream);
      for (int s = 0; s < samples; s++) {
        float x, y;
        sampleDisc(rng, x, y);
        want += inLens(x, y);
      }
    }
    return total.download()[0] == want;
  };
  const auto reset = [&] { total.upload({0}); };
  const auto run = [&] { countHits(total.data(), seed, streams, samples); };
  return benchmark("montecarlo", reset, run, verify);
}
