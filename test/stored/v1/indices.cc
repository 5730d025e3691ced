// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#include <cu2cpp/prelude.h>
#include <cu2cpp/lowered.h>
#line 1 "lowering/indices.cu"
// Indices that wrap, and launches that a lowered form must refuse. Every kernel here is lowered.
#line 1 "lowering/harness.h"
// Runs a launch over cleared output, and prints a hash of what it leaves there.


#include <cstdio>

constexpr int kWords = 4096;
__managed__ unsigned in[kWords], out[kWords]; static const cu2cpp::Symbol cu2cpp_symbol_out(out, "out", cu2cpp::Space::Managed); static const cu2cpp::Symbol cu2cpp_symbol_in(in, "in", cu2cpp::Space::Managed);

template <class Launch> void show(const char *name, Launch launch) {
  for (unsigned i = 0; i < kWords; ++i) {
    in[i] = i * 2654435761U >> 20;
    out[i] = 0;
  }
  launch();
  const cudaError_t status = cudaDeviceSynchronize();
  unsigned hash = 0;
  for (const unsigned value : out)
    hash = hash * 31 + value;
  printf("%s: %08x %s\n", name, hash, cudaGetErrorName(status));
}

#define SHOW(...) show(#__VA_ARGS__, [&] { __VA_ARGS__; })
#line 4 "lowering/indices.cu"
__global__ void wrapsInGuard(unsigned *result, unsigned start, unsigned limit) {
  struct cu2cpp_thread {
#line 4
    CU2CPP_KERNEL("wrapsInGuard", 4, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(unsigned *result, unsigned start, unsigned limit) const
#line 4
{
  const unsigned i = start + threadIdx.x;
  if (i < limit)
    result[threadIdx.x] = 1;
  else
    result[threadIdx.x] = 2;
  if (int(i) >= 5 && threadIdx.x - 1 < 40)
    result[threadIdx.x - 1 + 64] = in[threadIdx.x - 1];
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, unsigned start, unsigned limit) {
      return cu2cpp::fits<int>((cu2cpp::Interval(start) + launch.threadIdx.x)) &&
             cu2cpp::fits<unsigned>((cu2cpp::Interval(start) + launch.threadIdx.x)) &&
             cu2cpp::intCanIndex(4);
    }
    CU2CPP_INLINE void operator()(CU2CPP_BLOCK(width), unsigned *result, unsigned start, unsigned limit) {
      CU2CPP_FUSED
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 5
        unsigned i_0 = start;
        const cu2cpp::Lanes passed = lanes.where<cu2cpp::Below, unsigned>(i_0, limit);
        if (passed) {
          CU2CPP_SIMD
#line 7
          for (int tx = passed.begin; tx < passed.end; ++tx) { // each thread
#line 7
            result[tx] = 1;
          }
        }
        if (const cu2cpp::Lanes failed = lanes.without(passed)) {
          CU2CPP_SIMD
#line 9
          for (int tx = failed.begin; tx < failed.end; ++tx) { // each thread
#line 9
            result[tx] = 2;
          }
        }
#line 10
        if (const cu2cpp::Lanes passed_2 = lanes.where<cu2cpp::AtLeast, int>(int(i_0), 5)) {
#line 10
          for (const cu2cpp::Lanes part : passed_2.cutAtWrap<unsigned>(0u - 1)) { // once, unless the index wraps
            if (const cu2cpp::Lanes passed_3 = part.where<cu2cpp::Below, unsigned>(0u - 1, 40)) {
              CU2CPP_SIMD
#line 11
              for (int tx = passed_3.begin; tx < passed_3.end; ++tx) { // each thread
#line 11
                result[int(0u - 1 + 64) + tx] = in[int(0u - 1) + tx];
              }
            }
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<64, 1, 1>>;
#line 4
  cu2cpp::launch<void(decltype(result), decltype(start), decltype(limit)), wrapsInGuard, cu2cpp_thread, cu2cpp_lowered>(result, start, limit);
}
#line 14
__global__ void widens(unsigned *result, unsigned start) {
  struct cu2cpp_thread {
#line 14
    CU2CPP_KERNEL("widens", 14, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(unsigned *result, unsigned start) const
#line 14
{
  const size_t i = start + blockIdx.x * blockDim.x + threadIdx.x;
  result[blockIdx.x * blockDim.x + threadIdx.x] = i / 3 + (i >> 32);
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, true, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, unsigned start) {
      return cu2cpp::fits<unsigned>(((cu2cpp::Interval(start) + launch.blockIdx.x * launch.blockDim.x) + launch.threadIdx.x)) &&
             cu2cpp::intCanIndex(4);
    }
    CU2CPP_INLINE void operator()(CU2CPP_BLOCK(width), unsigned *result, unsigned start) {
      CU2CPP_FUSED
      for (int first = 0; first < width; first += 4096) { // each strip of threads
        const cu2cpp::Lanes lanes = cu2cpp::strip<4096>(first, width);
#line 15
        size_t i_0 = start + blockIdx.x * blockDim.x;
        CU2CPP_SIMD
#line 16
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 16
          result[int(blockIdx.x * blockDim.x) + tx] = (i_0 + tx) / 3 + ((i_0 + tx) >> 32);
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block>;
#line 14
  cu2cpp::launch<void(decltype(result), decltype(start)), widens, cu2cpp_thread, cu2cpp_lowered>(result, start);
}
#line 19
__global__ void strides(unsigned *result, int n) {
  struct cu2cpp_thread {
#line 19
    CU2CPP_KERNEL("strides", 19, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(unsigned *result, int n) const
#line 19
{
  for (int i = threadIdx.x + blockIdx.x * 48; i <= n; i += gridDim.x * 48)
    if (threadIdx.x < 48)
      result[2 * i + 1] += in[n - i];
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, int n) {
      return cu2cpp::intCanIndex(4);
    }
    CU2CPP_INLINE void operator()(CU2CPP_BLOCK(width), unsigned *result, int n) {
      CU2CPP_FUSED
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 20
        int i_0 = blockIdx.x * 48;
#line 20
        for (cu2cpp::Lanes looping = lanes; looping.narrowAcrossWrap<cu2cpp::AtMost, int>(i_0, n); i_0 = unsigned(i_0) + gridDim.x * 48) {
          if (const cu2cpp::Lanes passed = looping.where<cu2cpp::Below, unsigned>(0u, 48)) {
            CU2CPP_SIMD
#line 22
            for (int tx = passed.begin; tx < passed.end; ++tx) { // each thread
#line 22
              result[2 * i_0 + 1 + 2 * tx] += in[n - i_0 + -1 * tx];
            }
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<64, 1, 1>>;
#line 19
  cu2cpp::launch<void(decltype(result), decltype(n)), strides, cu2cpp_thread, cu2cpp_lowered>(result, n);
}
#line 25
__global__ void fixedWidth(unsigned *result) {
  struct cu2cpp_thread {
#line 25
    CU2CPP_KERNEL("fixedWidth", 25, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(unsigned *result) const
#line 25
{
  const int i = blockIdx.x * 16 + threadIdx.x;
  atomicAdd(&result[i], in[i]);
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, true, 16)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result) {
      return cu2cpp::intCanIndex(4);
    }
    cu2cpp::Gathered<unsigned, 1024> cu2cpp_sum0;
    CU2CPP_INLINE void operator()(CU2CPP_BLOCK(width), unsigned *result) {
      CU2CPP_FUSED
      for (int first = 0; first < width; first += 4096) { // each strip of threads
        const cu2cpp::Lanes lanes = cu2cpp::strip<4096>(first, width);
#line 26
        int i_0 = blockIdx.x * 16;
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 27
          cu2cpp_sum0.add(result + i_0 + tx, in[i_0 + tx]);
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block>;
#line 25
  cu2cpp::launch<void(decltype(result)), fixedWidth, cu2cpp_thread, cu2cpp_lowered>(result);
}
#line 30
__global__ void accumulates(unsigned *result, int n) {
  struct cu2cpp_thread {
#line 30
    CU2CPP_KERNEL("accumulates", 30, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(unsigned *result, int n) const
#line 30
{ CU2CPP_FUSED
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int k = 1; k < n; k += 2)
    sum = sum * 3 + in[k * 8 + i];
  float x = i;
  int rounds = 0;
  while (x < 500.0F && rounds < n) {
    const float next = x * 2.0F + 1.0F;
    x = next - x * 0.0F + 2.0F * 0.5F * 1.0F;
    ++rounds;
  }
  result[i] = sum + rounds;
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, true, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, int n) {
      return cu2cpp::intCanIndex(4);
    }
    CU2CPP_INLINE void operator()(CU2CPP_BLOCK(width), unsigned *result, int n) {
      CU2CPP_FUSED
      for (int first = 0; first < width; first += 32) { // each strip of threads
        const cu2cpp::Lanes lanes = cu2cpp::strip<32>(first, width);
#line 31
        int i_0 = blockIdx.x * blockDim.x;
#line 33
        int k = 1;
        alignas(64) unsigned sum_all[32];
        CU2CPP_SIMD
#line 32
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
#line 32
          unsigned sum = 0;
          sum_all[lane] = sum;
        }
        // Four rounds at a time, and then the rest.
#line 33
        for (; cu2cpp::roomFor<int>(6, k, n); k += 8) {
          CU2CPP_SIMD
#line 34
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            unsigned sum = sum_all[lane];
#line 34
            sum = sum * 3 + in[k * 8 + i_0 + tx];
#line 34
            sum = sum * 3 + in[(k + 2) * 8 + i_0 + tx];
#line 34
            sum = sum * 3 + in[(k + 4) * 8 + i_0 + tx];
#line 34
            sum = sum * 3 + in[(k + 6) * 8 + i_0 + tx];
            sum_all[lane] = sum;
          }
        }
#line 33
        for (; k < n; k += 2) {
          CU2CPP_SIMD
#line 34
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            unsigned sum = sum_all[lane];
#line 34
            sum = sum * 3 + in[k * 8 + i_0 + tx];
            sum_all[lane] = sum;
          }
        }
#line 37
        int any = 0;
        alignas(64) int rounds_all[32];
        alignas(64) float x_all[32];
        alignas(64) int active_all[32];
        CU2CPP_SIMD
#line 35
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 35
          float x_2 = cu2cpp::plus(i_0, tx);
          int rounds = 0;
          float x = x_2;
#line 37
          bool active = x < 500.0F && rounds < n;
#line 37
          any |= active;
          rounds_all[lane] = rounds;
          x_all[lane] = x;
          active_all[lane] = active;
        }
        // The threads go round together until the last one stops.
#line 37
        for (; any;) {
#line 37
          any = 0;
          CU2CPP_SIMD
#line 38
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            int rounds = rounds_all[lane];
            float x = x_all[lane];
            bool active = active_all[lane];
#line 38
            float next = x * 2.0F + 1.0F;
            x = next - x * 0.0F + 2.0F * 0.5F * 1.0F;
            if (active) {
#line 40
              rounds += 1;
#line 37
              active = x < 500.0F && rounds < n;
            }
#line 38
            float next_2 = x * 2.0F + 1.0F;
            x = next_2 - x * 0.0F + 2.0F * 0.5F * 1.0F;
            if (active) {
#line 40
              rounds += 1;
#line 37
              active = x < 500.0F && rounds < n;
            }
#line 38
            float next_3 = x * 2.0F + 1.0F;
            x = next_3 - x * 0.0F + 2.0F * 0.5F * 1.0F;
            if (active) {
#line 40
              rounds += 1;
#line 37
              active = x < 500.0F && rounds < n;
            }
#line 38
            float next_4 = x * 2.0F + 1.0F;
            x = next_4 - x * 0.0F + 2.0F * 0.5F * 1.0F;
            if (active) {
#line 40
              rounds += 1;
            }
#line 37
            if (active) {
#line 37
              active = x < 500.0F && rounds < n;
            }
#line 37
            any |= active;
            rounds_all[lane] = rounds;
            x_all[lane] = x;
            active_all[lane] = active;
          }
        }
        CU2CPP_SIMD
#line 42
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
          unsigned sum = sum_all[lane];
          int rounds = rounds_all[lane];
#line 42
          result[i_0 + tx] = sum + rounds;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block>;
#line 30
  cu2cpp::launch<void(decltype(result), decltype(n)), accumulates, cu2cpp_thread, cu2cpp_lowered>(result, n);
}
#line 45
__global__ void rowPerWarp(unsigned *result, int columns) {
  struct cu2cpp_thread {
#line 45
    CU2CPP_KERNEL("rowPerWarp", 45, 0u, 0u, false, false)
    CU2CPP_INLINE void operator()(unsigned *result, int columns) const
#line 45
{
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= 5)
    return;
  unsigned sum = 0;
  for (int column = lane; column < columns; column += 32)
    sum += in[row * columns + column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, distance);
  if (lane == 0)
    result[row] = sum;
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, true, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned *result, int columns) {
      return cu2cpp::intCanIndex(4);
    }
    CU2CPP_INLINE void operator()(CU2CPP_BLOCK(width), unsigned *result, int columns) {
      CU2CPP_FUSED
      for (int first = 0; first < width; first += 32) { // each warp
        const cu2cpp::Lanes lanes = cu2cpp::wholeWarp(first);
#line 46
        int row = cu2cpp::plus(blockIdx.x * blockDim.x, first) / 32;
#line 46
        int lane_0 = cu2cpp::plus(cu2cpp::plus(0u, first) % 32, -(first));
        if (row < 5) {
          alignas(64) unsigned sum_all[32];
          CU2CPP_SIMD
#line 49
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
#line 49
            unsigned sum = 0;
            sum_all[lane] = sum;
          }
#line 50
          int column_0 = lane_0;
#line 50
          for (cu2cpp::Lanes looping = lanes; looping.narrowAcrossWrap<cu2cpp::Below, int>(column_0, columns); column_0 += 32) {
            CU2CPP_SIMD
#line 51
            for (int lane = looping.begin; lane < looping.end; ++lane) { // each thread
              const int tx = first + lane;
              unsigned sum = sum_all[lane];
#line 51
              sum += in[row * columns + column_0 + tx];
              sum_all[lane] = sum;
            }
          }
          CU2CPP_UNROLL
#line 52
          for (int distance = 16; distance > 0; distance /= 2) {
            int source = distance;
            alignas(64) unsigned offered_all[32];
            CU2CPP_SIMD
#line 53
            for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
              unsigned sum = sum_all[lane];
#line 53
              unsigned offered = sum;
              offered_all[lane] = offered;
            }
            // The warp's lanes meet here.
#line 53
            unsigned present = lanes.bits();
            alignas(64) unsigned received_all[32];
#line 53
            cu2cpp::shuffleAll<cu2cpp::Shuffle::Xor>(present, 0xffffffff, offered_all, source, 32, received_all);
            CU2CPP_SIMD
#line 53
            for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
              unsigned sum = sum_all[lane];
              unsigned received = received_all[lane];
#line 53
              sum += received;
              sum_all[lane] = sum;
            }
          }
#line 54
          for (const cu2cpp::Lanes part : lanes.cutAtWrap<int>(lane_0)) { // once, unless the index wraps
            if (const cu2cpp::Lanes passed = part.where<cu2cpp::Equal, int>(lane_0, 0)) {
              CU2CPP_SIMD
#line 55
              for (int lane = passed.begin; lane < passed.end; ++lane) { // each thread
                unsigned sum = sum_all[lane];
#line 55
                result[row] = sum;
              }
            }
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<128, 1, 1>>;
#line 45
  cu2cpp::launch<void(decltype(result), decltype(columns)), rowPerWarp, cu2cpp_thread, cu2cpp_lowered>(result, columns);
}
#line 58
dim3 unknown(dim3 shape) { return shape; }

int main() {
  show("wrapsInGuard<<<1, 64>>>(out, 0xfffffff0, 0xfffffff8)", [&] { (cu2cpp::configure(1, 64), wrapsInGuard(out, 0xfffffff0, 0xfffffff8)); });
  show("wrapsInGuard<<<1, 64>>>(out, 0x7ffffff0, 0x80000008)", [&] { (cu2cpp::configure(1, 64), wrapsInGuard(out, 0x7ffffff0, 0x80000008)); });
  show("widens<<<2, 64>>>(out, 10)", [&] { (cu2cpp::configure(2, 64), widens(out, 10)); });
  show("widens<<<2, 64>>>(out, 0xffffffb0)", [&] { (cu2cpp::configure(2, 64), widens(out, 0xffffffb0)); });
  show("strides<<<3, 64>>>(out, 1000)", [&] { (cu2cpp::configure(3, 64), strides(out, 1000)); });
  show("fixedWidth<<<5, 16>>>(out)", [&] { (cu2cpp::configure(5, 16), fixedWidth(out)); });
  show("fixedWidth<<<5, 40>>>(out)", [&] { (cu2cpp::configure(5, 40), fixedWidth(out)); });
  show("fixedWidth<<<5, unknown(dim3(16, 3))>>>(out)", [&] { (cu2cpp::configure(5, unknown(dim3(16, 3))), fixedWidth(out)); });
  for (const int n : {0, 6, 8, 9, 30})
    show("accumulates<<<3, 37>>>(out, n)", [&] { (cu2cpp::configure(3, 37), accumulates(out, n)); });
  show("rowPerWarp<<<2, 128>>>(out, 77)", [&] { (cu2cpp::configure(2, 128), rowPerWarp(out, 77)); });
}
