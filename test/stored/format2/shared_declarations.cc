// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#define CU2CPP_FORMAT 2
#include <cu2cpp/prelude.h>
#if CU2CPP_LOWERED(2787093169)
#include <cu2cpp/lowered.h>
#endif
#line 1 "core/shared_declarations.cu"
// Static, file-scope and dynamic __shared__ storage: private to a block, never overlapping,
// except that all extern arrays start at the same address.
#include <cstdio>

typedef int cu2cpp_fileScope_type[48]; CU2CPP_SHARED_GETTER_OF(cu2cpp_fileScope_type, fileScope, 1);
typedef  int cu2cpp_fileDynamic_type[]; CU2CPP_DYNAMIC_SHARED_GETTER_OF(cu2cpp_fileDynamic_type, fileDynamic);

__device__ int mirrorOfFileScope() { return fileScope()[47 - threadIdx.x]; }

__global__ void mix(int *out) {
  struct cu2cpp_thread {
#line 10
    CU2CPP_KERNEL("mix", 10, 0u, 628u, false, false)
    CU2CPP_INLINE void operator()(int *out) const
#line 10
{
  typedef int cu2cpp_first_type[48], cu2cpp_scalar_type, cu2cpp_grid_type[6][8]; CU2CPP_SHARED_OF(cu2cpp_first_type, first, 1); CU2CPP_SHARED_OF(cu2cpp_scalar_type, scalar, 1); CU2CPP_SHARED_OF(cu2cpp_grid_type, grid, 1);
  typedef   char cu2cpp_aligned_type[48]; CU2CPP_SHARED_OF(cu2cpp_aligned_type, aligned, 16);
  typedef  int cu2cpp_words_type[]; CU2CPP_DYNAMIC_SHARED_OF(cu2cpp_words_type, words);
  typedef  unsigned char cu2cpp_bytes_type[]; CU2CPP_DYNAMIC_SHARED_OF(cu2cpp_bytes_type, bytes);
  short *tail = (short *)&words[48];
  int t = threadIdx.x, b = blockIdx.x;

  first[t] = t + b;
  grid[t / 8][t % 8] = 2 * t;
  aligned[t] = t;
  fileScope()[t] = 1000 * b + t;
  words[t] = 0x01020300 + t;
  tail[t] = -t - b;
  if (t == 47) scalar = 7 * b;
  __syncthreads();
  if (t != 1) return;

  int *row = out + 10 * b;
  row[0] = first[40];
  row[1] = scalar;
  row[2] = grid[5][7] + aligned[47];
  row[3] = mirrorOfFileScope();
  row[4] = bytes[4 * 9];
  row[5] = bytes[4 * 9 + 3];
  row[6] = fileDynamic()[33] & 0xff;
  row[7] = tail[47];
  row[8] = (size_t)aligned % 16;
  row[9] = sizeof grid;
}
  };
#if CU2CPP_LOWERED(2787093169)
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, int *out) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), int *out) {
      CU2CPP_FUSED
      typedef int cu2cpp_words_type[]; CU2CPP_DYNAMIC_SHARED_OF(cu2cpp_words_type, words);
      typedef int cu2cpp_first_type[48]; CU2CPP_SHARED_OF(cu2cpp_first_type, first, 1);
      typedef int cu2cpp_grid_type[6][8]; CU2CPP_SHARED_OF(cu2cpp_grid_type, grid, 1);
      typedef char cu2cpp_aligned_type[48]; CU2CPP_SHARED_OF(cu2cpp_aligned_type, aligned, 16);
      typedef int cu2cpp_scalar_type; CU2CPP_SHARED_OF(cu2cpp_scalar_type, scalar, 1);
      typedef unsigned char cu2cpp_bytes_type[]; CU2CPP_DYNAMIC_SHARED_OF(cu2cpp_bytes_type, bytes);
      typedef int cu2cpp_fileDynamic_type[]; CU2CPP_DYNAMIC_SHARED_OF(cu2cpp_fileDynamic_type, fileDynamic);
#line 15
      short *tail = (short *)&words[48];
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 18
          first[int(unsigned(tx))] = int(unsigned(tx)) + int(blockIdx.x);
          grid[int(unsigned(tx)) / 8][int(unsigned(tx)) % 8] = 2 * int(unsigned(tx));
          aligned[int(unsigned(tx))] = int(unsigned(tx));
          fileScope()[int(unsigned(tx))] = 1000 * int(blockIdx.x) + int(unsigned(tx));
          words[int(unsigned(tx))] = 0x01020300 + int(unsigned(tx));
          tail[int(unsigned(tx))] = -int(unsigned(tx)) - int(blockIdx.x);
          if (int(unsigned(tx)) == 47) {
#line 24
            scalar = 7 * int(blockIdx.x);
          }
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 26
        int any = 0;
        alignas(64) int active_all[1040];
#line 26
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 26
          bool active = int(unsigned(tx)) == 1;
#line 26
          any |= active;
          active_all[tx] = active;
        }
#line 26
        if (any) {
#line 28
          int *row = out + 10 * int(blockIdx.x);
          int loaded = first[40];
#line 29
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            bool active = active_all[tx];
#line 29
            if (active) {
#line 29
              row[0] = loaded;
              row[1] = scalar;
            }
          }
#line 31
          int loaded_2 = grid[5][7];
#line 31
          char loaded_3 = aligned[47];
#line 31
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            bool active = active_all[tx];
#line 31
            if (active) {
#line 31
              row[2] = loaded_2 + loaded_3;
              row[3] = fileScope()[47 - unsigned(tx)];
            }
          }
#line 33
          unsigned char loaded_4 = bytes[4 * 9];
#line 33
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            bool active = active_all[tx];
#line 33
            if (active) {
#line 33
              row[4] = loaded_4;
            }
          }
#line 34
          unsigned char loaded_5 = bytes[4 * 9 + 3];
#line 34
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            bool active = active_all[tx];
#line 34
            if (active) {
#line 34
              row[5] = loaded_5;
            }
          }
#line 35
          int loaded_6 = fileDynamic[33];
#line 35
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            bool active = active_all[tx];
#line 35
            if (active) {
#line 35
              row[6] = loaded_6 & 0xff;
            }
          }
#line 36
          short loaded_7 = tail[47];
#line 36
          for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
            bool active = active_all[tx];
#line 36
            if (active) {
#line 36
              row[7] = loaded_7;
              row[8] = size_t(aligned) % 16;
              row[9] = 192ul;
            }
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<48, 1, 1>>;
#else
  using cu2cpp_lowered = cu2cpp::NotLowered;
#endif
#line 10 "core/shared_declarations.cu"
  cu2cpp::launch<void(decltype(out)), mix, cu2cpp_thread, cu2cpp_lowered>(out);
}
#line 41 "core/shared_declarations.cu"
int main() {
  int host[40][10], *out;
  cudaMalloc(&out, sizeof host);
  (cu2cpp::configure(40, 48, 48 * (sizeof(int) + sizeof(short))), mix(out));
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int b : {0, 1, 20, 39}) {
    printf("block %d:", b);
    for (int value : host[b]) printf(" %d", value);
    printf("\n");
  }
  cudaFree(out);
}
