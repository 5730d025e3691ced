// Sobel edge strength of an 8-bit image, with its border repeated. A 16x16 block first loads its
// tile and a halo of one pixel into shared memory.
#include "common.h"

using uchar = unsigned char;

#ifndef CPU_BASELINE

constexpr int TILE = 16, HALO = 1, APRON = TILE + 2 * HALO;

__device__ __forceinline__ int clampTo(int value, int size) { return min(max(value, 0), size - 1); }

__global__ void sobelKernel(uchar *__restrict__ edges, const uchar *__restrict__ image, int width,
                            int height) {
  __shared__ uchar tile[APRON][APRON];
  const int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int i = threadIdx.y * TILE + threadIdx.x; i < APRON * APRON; i += TILE * TILE) {
    const int row = i / APRON, column = i % APRON;
    tile[row][column] =
        image[clampTo(top + row - HALO, height) * width + clampTo(left + column - HALO, width)];
  }
  __syncthreads();

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= width || y >= height)
    return;
  const int r = threadIdx.y + HALO, c = threadIdx.x + HALO;
  const int gx = tile[r - 1][c + 1] + 2 * tile[r][c + 1] + tile[r + 1][c + 1] - tile[r - 1][c - 1] -
                 2 * tile[r][c - 1] - tile[r + 1][c - 1];
  const int gy = tile[r + 1][c - 1] + 2 * tile[r + 1][c] + tile[r + 1][c + 1] - tile[r - 1][c - 1] -
                 2 * tile[r - 1][c] - tile[r - 1][c + 1];
  edges[y * width + x] = min((abs(gx) + abs(gy)) / 2, 255);
}

void sobel(uchar *edges, const uchar *image, int width, int height) {
  const dim3 grid(DIV_UP(width, TILE), DIV_UP(height, TILE));
  sobelKernel<<<grid, dim3(TILE, TILE)>>>(edges, image, width, height);
}

#else

// Whole rows in 16-bit lanes, with the two border pixels peeled off.
void sobel(uchar *edges, const uchar *image, int width, int height) {
#pragma omp parallel for firstprivate(width)
  for (int y = 0; y < height; ++y) {
    const uchar *above = image + size_t(std::max(y - 1, 0)) * width;
    const uchar *row = image + size_t(y) * width;
    const uchar *below = image + size_t(std::min(y + 1, height - 1)) * width;
    uchar *out = edges + size_t(y) * width;
    const auto strength = [=](int l, int x, int r) {
      const short gx = above[r] + 2 * row[r] + below[r] - above[l] - 2 * row[l] - below[l];
      const short gy = below[l] + 2 * below[x] + below[r] - above[l] - 2 * above[x] - above[r];
      const unsigned short sum = short(gx < 0 ? -gx : gx) + short(gy < 0 ? -gy : gy);
      return uchar((sum < 510 ? sum : 510) >> 1);
    };
    out[0] = strength(0, 0, 1);
#pragma omp simd
    for (int x = 1; x < width - 1; ++x)
      out[x] = strength(x - 1, x, x + 1);
    out[width - 1] = strength(width - 2, width - 1, width - 1);
  }
}

#endif

int main() {
  const int width = 7000, height = 4500;
  Random random(39);
  std::vector<uchar> input(size_t(width) * height);
  for (auto &pixel : input)
    pixel = random.bits() >> 24;
  Buffer<uchar> image(input), edges(input.size());
  const auto verify = [&] {
    const auto got = edges.download();
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x) {
        const int rows[] = {std::max(y - 1, 0), y, std::min(y + 1, height - 1)};
        const int columns[] = {std::max(x - 1, 0), x, std::min(x + 1, width - 1)};
        int gx = 0, gy = 0;
        for (int j = 0; j < 3; ++j)
          for (int i = 0; i < 3; ++i) {
            const int pixel = input[rows[j] * width + columns[i]];
            gx += (i - 1) * (j == 1 ? 2 : 1) * pixel;
            gy += (j - 1) * (i == 1 ? 2 : 1) * pixel;
          }
        if (got[y * width + x] != std::min((std::abs(gx) + std::abs(gy)) / 2, 255))
          return false;
      }
    return true;
  };
  return benchmark("sobel", [&] { sobel(edges.data(), image.data(), width, height); }, verify);
}
