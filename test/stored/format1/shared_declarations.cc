// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#include <cu2cpp/prelude.h>
#include <cu2cpp/lowered.h>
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
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, int *out) {
      return cu2cpp::intCanIndex(4);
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
          first[long(tx)] = int(blockIdx.x) + tx;
          grid[tx / 8][tx % 8] = 2 * tx;
          aligned[long(tx)] = tx;
          fileScope()[long(tx)] = 1000 * int(blockIdx.x) + tx;
          words[long(tx)] = 0x01020300 + tx;
          tail[long(tx)] = -tx - int(blockIdx.x);
        }
#line 24
        if (const cu2cpp::Lanes passed = lanes.where<cu2cpp::Equal, int>(0, 47)) {
          CU2CPP_SIMD
#line 24
          for (int tx = passed.begin; tx < passed.end; ++tx) { // each thread
#line 24
            scalar = 7 * int(blockIdx.x);
          }
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 26
        if (const cu2cpp::Lanes passed_2 = lanes.where<cu2cpp::Equal, int>(0, 1)) {
#line 28
          int *row = out + 10 * int(blockIdx.x);
          CU2CPP_SIMD
#line 29
          for (int tx = passed_2.begin; tx < passed_2.end; ++tx) { // each thread
#line 29
            row[0] = first[40];
            row[1] = scalar;
            row[2] = grid[5][7] + aligned[47];
            row[3] = fileScope()[int(unsigned(47)) + -1L * tx];
            row[4] = bytes[4 * 9];
            row[5] = bytes[4 * 9 + 3];
            row[6] = fileDynamic[33] & 0xff;
            row[7] = tail[47];
            row[8] = size_t(aligned) % 16;
            row[9] = 192ul;
          }
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<48, 1, 1>>;
#line 10
  cu2cpp::launch<void(decltype(out)), mix, cu2cpp_thread, cu2cpp_lowered>(out);
}
#line 41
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
