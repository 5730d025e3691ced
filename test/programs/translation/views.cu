// What __CUDA_ARCH__ changes outside function bodies, and device settings that stay on the device.
#include <cstdio>

#if __CUDA_ARCH__ >= 530
#include <cuda_fp16.h>
__device__ float throughHalf(float x) { return __half2float(__float2half(x)); }
template <class T> __device__ T widest(T) { return 64; }
#else
template <class T> __device__ T widest(T) { return 32; }
#endif

#ifdef __CUDA_ARCH__
__host__ __device__ const char *side() { return "device"; }
constexpr int kBanks = 32;
#define ONLY_ON_HOST(x)
#define ROWS 3
#else
__host__ __device__ const char *side() { return "host"; }
constexpr int kBanks = 16;
#define ONLY_ON_HOST(x) x
#define ROWS 1
#endif

__device__ int table[4] = {ROWS};

template <int N> struct Tile {
  enum { kPitch = N + ROWS };
  int cells[kPitch];
  __device__ int pitch() const { return sizeof cells / sizeof cells[0]; }
};

__host__ __device__ float multiplyAdd(float a, float b, float c) { return a * b + c; }

__host__ __device__ int jumps(float x) {
  int rounds = 0;
  ONLY_ON_HOST(rounds += 100;)
again:
  if (++rounds % 10 < int(x))
    goto again;
  return rounds;
}

__global__ void show(float a, float c) {
#if __CUDA_ARCH__ >= 530
  printf("half %g\n", throughHalf(0.1F));
#endif
  printf("%s widest %d banks %d rows %d table %d pitch %d jumps %d fused %g\n", side(), widest(0),
         kBanks, ROWS, table[0], Tile<4>().pitch(), jumps(3), multiplyAdd(a, a, c));
}

int main(int count, char **) {
  const float a = 4096.0F + count, c = -16785408.0F;
  show<<<1, 1>>>(a, c);
  cudaDeviceSynchronize();
  printf("%s banks %d rows %d jumps %d unfused %g\n", side(), kBanks, ROWS, jumps(3),
         multiplyAdd(a, a, c));
}
