// Matrix transpose through a padded shared tile; each thread moves four elements.
#include "common.h"

#ifndef CPU_BASELINE

#define TILE_DIM 32
#define BLOCK_ROWS 8

template <typename T>
__global__ void transposeTiled(T *__restrict__ out, const T *__restrict__ in, unsigned rows,
                               unsigned cols) {
  __shared__ T tile[TILE_DIM][TILE_DIM + 1];

  unsigned x = blockIdx.x * TILE_DIM + threadIdx.x;
  unsigned y = blockIdx.y * TILE_DIM + threadIdx.y;
  for (unsigned j = 0; j < TILE_DIM; j += BLOCK_ROWS)
    if (x < cols && y + j < rows)
      tile[threadIdx.y + j][threadIdx.x] = in[size_t(y + j) * cols + x];
  __syncthreads();

  x = blockIdx.y * TILE_DIM + threadIdx.x;
  y = blockIdx.x * TILE_DIM + threadIdx.y;
  if (x >= rows)
    return;
  for (unsigned j = 0; j < TILE_DIM && y + j < cols; j += BLOCK_ROWS)
    out[size_t(y + j) * rows + x] = tile[threadIdx.x][threadIdx.y + j];
}

void transpose(float *out, const float *in, unsigned rows, unsigned cols) {
  dim3 grid(DIV_UP(cols, TILE_DIM), DIV_UP(rows, TILE_DIM)), block(TILE_DIM, BLOCK_ROWS);
  transposeTiled<<<grid, block>>>(out, in, rows, cols);
}

#else

void transpose(float *__restrict__ out, const float *__restrict__ in, size_t rows, size_t cols) {
  constexpr size_t kRows = 256, kCols = 64;
#pragma omp parallel for collapse(2)
  for (size_t x0 = 0; x0 < cols; x0 += kCols)
    for (size_t y0 = 0; y0 < rows; y0 += kRows) {
      const size_t x1 = std::min(x0 + kCols, cols), y1 = std::min(y0 + kRows, rows);
      for (size_t x = x0; x < x1; ++x)
        for (size_t y = y0; y < y1; ++y)
          out[x * rows + y] = in[y * cols + x];
    }
}

#endif

int main() {
  const unsigned rows = 3000, cols = 2500;
  const auto matrix = Random(1).floats(size_t(rows) * cols, 1, 2);
  Buffer<float> in(matrix), out(matrix.size());
  const auto verify = [&] {
    const auto got = out.download();
    for (size_t y = 0; y < rows; ++y)
      for (size_t x = 0; x < cols; ++x)
        if (!closeTo(got[x * rows + y], matrix[y * cols + x], 0))
          return false;
    return true;
  };
  return benchmark("transpose", [&] { transpose(out.data(), in.data(), rows, cols); }, verify);
}
