// Translated from CUDA by cu2cpp --readable. Build with:
//   c++ -O3 FILE -I SOURCE_FOLDER $(pkg-config --cflags --libs cu2cpp)
#define CU2CPP_FORMAT 2
#include <cu2cpp/prelude.h>
#include <cu2cpp/readable.h>

// Static, file-scope and dynamic __shared__ storage: private to a block, never overlapping,
// except that all extern arrays start at the same address.
#include <cstdio>

typedef int cu2cpp_fileScope_type[48];
CU2CPP_SHARED_GETTER_OF(cu2cpp_fileScope_type, fileScope, 1);
typedef int cu2cpp_fileDynamic_type[];
CU2CPP_DYNAMIC_SHARED_GETTER_OF(cu2cpp_fileDynamic_type, fileDynamic);

int mirrorOfFileScope() { return fileScope()[47 - threadIdx.x]; }

void mix(int *out) {
  // This kernel runs on fibers, because it gives the name 'aligned' two meanings.
  CU2CPP_RUN_PER_THREAD(mix, (out), .staticSharedBytes = 628);

  auto &first = CU2CPP_SHARED(int[48]);
  auto &scalar = CU2CPP_SHARED(int);
  auto &grid = CU2CPP_SHARED(int[6][8]);
  typedef char cu2cpp_aligned_type[48];
  CU2CPP_SHARED_OF(cu2cpp_aligned_type, aligned, 16);
  auto &words = cu2cpp::dynamicShared<int[]>();
  auto &bytes = cu2cpp::dynamicShared<unsigned char[]>();
  short *tail = (short *)&words[48];
  int t = threadIdx.x, b = blockIdx.x;

  first[t] = t + b;
  grid[t / 8][t % 8] = 2 * t;
  aligned[t] = t;
  fileScope()[t] = 1000 * b + t;
  words[t] = 0x01020300 + t;
  tail[t] = -t - b;
  if (t == 47)
    scalar = 7 * b;
  __syncthreads();
  if (t != 1)
    return;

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

int main() {
  int host[40][10], *out;
  cudaMalloc(&out, sizeof host);
  cu2cpp::launch(mix, 40, 48, 48 * (sizeof(int) + sizeof(short)))(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int b : {0, 1, 20, 39}) {
    printf("block %d:", b);
    for (int value : host[b]) printf(" %d", value);
    printf("\n");
  }
  cudaFree(out);
}
