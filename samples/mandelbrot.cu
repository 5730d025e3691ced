// A two-dimensional grid: draw the Mandelbrot set, with one thread for each pixel.
//
// Writes mandelbrot.ppm, or the file named by the argument, and sketches it in the terminal.
#include "check.h"

constexpr int kWidth = 1200, kHeight = 800, kLimit = 255;

// How many steps of z = z * z + c it takes z to escape; kLimit if it seems never to.
__device__ int stepsToEscape(float real, float imaginary) {
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < kLimit && x * x + y * y <= 4; ++steps) {
    const float nextX = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = nextX;
  }
  return steps;
}

__device__ uchar3 colourOf(int steps) {
  if (steps == kLimit)
    return make_uchar3(0, 0, 0);
  const float t = sqrtf(float(steps) / kLimit);
  return make_uchar3(255 * fminf(1, 3 * t * t + t), 255 * t, 64 + 191 * fabsf(1 - 2 * t) * (1 - t));
}

__global__ void draw(uchar3 *image) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= kWidth || row >= kHeight)
    return;
  const float scale = 2.4f / kHeight;
  const int steps =
      stepsToEscape((column - kWidth / 2) * scale - 0.6f, (row - kHeight / 2) * scale);
  image[row * kWidth + column] = colourOf(steps);
}

bool isInside(uchar3 pixel) { return pixel.z == 0; }

void sketch(const uchar3 *image) {
  for (int row = 0; row < kHeight; row += kHeight / 25) {
    for (int column = 0; column < kWidth; column += kWidth / 75) {
      const uchar3 pixel = image[row * kWidth + column];
      std::putchar(isInside(pixel) ? '@' : "  .:-=+*"[pixel.y / 32]);
    }
    std::putchar('\n');
  }
}

bool save(const uchar3 *image, const char *path) {
  std::FILE *file = std::fopen(path, "wb");
  if (!file)
    return false;
  std::fprintf(file, "P6 %d %d 255\n", kWidth, kHeight);
  const size_t rows = std::fwrite(image, kWidth * sizeof(uchar3), kHeight, file);
  return std::fclose(file) == 0 && rows == kHeight;
}

int main(int argc, char **argv) {
  uchar3 *image; // Managed memory: both the kernel and the host can use this pointer.
  CHECK(cudaMallocManaged(&image, kWidth * kHeight * sizeof(uchar3)));

  const dim3 block(32, 8);
  const dim3 grid((kWidth + block.x - 1) / block.x, (kHeight + block.y - 1) / block.y);
  draw<<<grid, block>>>(image);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize()); // Without this the host would read a half-drawn picture.

  sketch(image);
  const char *path = argc > 1 ? argv[1] : "mandelbrot.ppm";
  if (!save(image, path)) {
    std::perror(path);
    return 1;
  }

  int inside = 0;
  for (int i = 0; i < kWidth * kHeight; ++i)
    inside += isInside(image[i]);
  CHECK(cudaFree(image));
  const double area = inside * (2.4 / kHeight) * (2.4 / kHeight);
  std::printf("Wrote %s. The black area is %.2f; the set's is about 1.51.\n", path, area);
  return area < 1.5 || area > 1.56;
}
