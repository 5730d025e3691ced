// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#include <cu2cpp/prelude.h>
#include <cu2cpp/lowered.h>
#line 1 "translation/views.cu"
// What __CUDA_ARCH__ changes outside function bodies, and device settings that stay on the device.
#include <cstdio>


#include <cuda_fp16.h>

#line 6
__device__ float throughHalf(float x) { return __half2float(__float2half(x)); }
#line 4
#if __CUDA_ARCH__ >= 530
#include <cuda_fp16.h>
__device__ float throughHalf(float x) { return __half2float(__float2half(x)); }
template <class T> __device__ T widest(T) { return 64; }
#else
template <class T> __device__ T widest(T) 
#line 7
{ return 64; }
#line 10
#endif

#ifdef __CUDA_ARCH__
__host__ __device__ const char *side() { return "device"; }
constexpr int kBanks = 32;
#define ONLY_ON_HOST(x)
#define ROWS 3
#else
__host__ __device__ const char *side() { if (cu2cpp::onDevice())
#line 13
{ return "device"; } else
#line 18
{
#line 18
 return "host"; } }
constexpr int kBanks = 16;
#define ONLY_ON_HOST(x) x
#define ROWS 1
#endif

__device__ int table[4] = {3}; static const cu2cpp::Symbol cu2cpp_symbol_table(table, "table", cu2cpp::Space::Device);

template <int N> struct Tile {
  enum { kPitch = N + 3 };
  int cells[kPitch];
  __device__ int pitch() const { return sizeof cells / sizeof cells[0]; }
};

__host__ __device__ float multiplyAdd(float a, float b, float c) { if (cu2cpp::onDevice())
#line 32
{ CU2CPP_FUSED_UNLIKE_HOST return a * b + c; } else
#line 32
{
#line 32
 return a * b + c; } }

__host__ __device__ int jumps(float x) { if (cu2cpp::onDevice())
#line 34
{
  int rounds = 0;
  
again_on_device:
  if (++rounds % 10 < int(cu2cpp::saturate<int>(x)))
    goto again_on_device;
  return rounds;
} else
#line 34
{
  int rounds = 0;
  ONLY_ON_HOST(rounds += 100;)
again:
  if (++rounds % 10 < int(x))
    goto again;
  return rounds;
} }

__global__ void show(float a, float c) {
  struct cu2cpp_thread {
#line 43
    CU2CPP_KERNEL("show", 43, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(float a, float c) const
#line 43
{

  cu2cpp::device::printf("half %g\n", throughHalf(0.1F));

  cu2cpp::device::printf("%s widest %d banks %d rows %d table %d pitch %d jumps %d fused %g\n", side(), widest(0),
         32, 3, table[0], Tile<4>().pitch(), jumps(3), multiplyAdd(a, a, c));
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(3, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, float a, float c) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), float a, float c) {
      CU2CPP_FUSED
      for (unsigned tz = 0; tz < blockDim.z; ++tz) { // each layer of the block
        for (unsigned ty = 0; ty < blockDim.y; ++ty) { // each row of threads
          const long thread = (tz * blockDim.y + ty) * blockDim.x;
          const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 45
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            cu2cpp::setThreadIdx({unsigned(tx), ty, tz});
#line 45
            cu2cpp::device::printf("half %g\n", throughHalf(0.1F));
          }
          int earlier = table[0];
#line 47
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            cu2cpp::setThreadIdx({unsigned(tx), ty, tz});
#line 47
            cu2cpp::device::printf("%s widest %d banks %d rows %d table %d pitch %d jumps %d fused %g\n", (const char *)"device", 64, 32, 3, earlier, int(28ul / 4ul), jumps(3), multiplyAdd(a, a, c));
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<1, 1, 1>>;
#line 43
  cu2cpp::launch<void(decltype(a), decltype(c)), show, cu2cpp_thread, cu2cpp_lowered>(a, c);
}
#line 51
int main(int count, char **) {
  const float a = 4096.0F + count, c = -16785408.0F;
  (cu2cpp::configure(1, 1), show(a, c));
  cudaDeviceSynchronize();
  printf("%s banks %d rows %d jumps %d unfused %g\n", side(), kBanks, ROWS, jumps(3),
         multiplyAdd(a, a, c));
}
