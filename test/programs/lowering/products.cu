// lowered: all
// Loops in which all rows of a block read the same elements, with every usual kind of guard.
#include <cstdio>

constexpr int kMost = 40;
__managed__ int a[kMost * kMost], b[kMost * kMost], c[kMost * kMost];

__global__ void guarded(int rows, int columns, int depth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < columns && y < rows) {
    int sum = 0;
    for (int k = 0; k < depth; ++k)
      sum += a[y * depth + k] * b[k * columns + x];
    c[y * columns + x] = sum;
  }
}

__global__ void inMemory(int rows, int columns, int depth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y >= rows || x >= columns)
    return;
  c[y * columns + x] = 0;
  const int *next = a + y * depth;
  for (int k = 0; k < depth; ++k, ++next)
    c[y * columns + x] += *next * b[k * columns + x];
}

__global__ void transposed(int rows, int columns, int depth) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < rows && x < columns) {
    int sum = 0;
    for (int k = 0; k < depth; ++k)
      if (a[y * depth + k] != 0)
        sum += a[y * depth + k] * b[k * columns + x];
    c[y * columns + x] = sum;
  }
}

int wrongCells(int rows, int columns, int depth) {
  int wrong = 0;
  for (int i = 0; i < kMost * kMost; ++i) {
    int sum = i < rows * columns ? 0 : -1;
    for (int k = 0; k < depth && i < rows * columns; ++k)
      sum += a[i / columns * depth + k] * b[k * columns + i % columns];
    wrong += c[i] != sum;
  }
  return wrong;
}

int main() {
  for (int i = 0; i < kMost * kMost; ++i) {
    a[i] = i * 7 % 13 - 6;
    b[i] = i * 5 % 17;
  }
  int wrong = 0;
  for (const auto kernel : {guarded, inMemory, transposed})
    for (const dim3 block : {dim3(16, 16), dim3(7, 5), dim3(32, 1), dim3(4, 4)})
      for (const int rows : {1, 4, 22, 39})
        for (const int depth : {0, 3, 37}) {
          cudaMemset(c, -1, sizeof c);
          kernel<<<dim3(kMost / block.x + 1, kMost / block.y + 1), block>>>(rows, 35, depth);
          cudaDeviceSynchronize();
          wrong += wrongCells(rows, 35, depth);
        }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
