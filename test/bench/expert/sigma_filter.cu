// A denoising filter: the mean of the pixels in a window whose values are near the centre's. The
// window is cut at the edges of the image, so the bounds of both loops differ between threads.
#include "common.h"

#ifndef CPU_BASELINE

__global__ void sigmaKernel(float *__restrict__ out, const float *__restrict__ image, int width,
                            int height, int radius, float limit) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  const int left = max(x - radius, 0), right = min(x + radius, width - 1);
  const int top = max(y - radius, 0), bottom = min(y + radius, height - 1);
  const float centre = image[y * width + x];
  float sum = 0;
  int count = 0;
  for (int row = top; row <= bottom; ++row)
    for (int column = left; column <= right; ++column) {
      const float pixel = image[row * width + column];
      if (fabsf(pixel - centre) <= limit) {
        sum += pixel;
        ++count;
      }
    }
  out[y * width + x] = sum / count;
}

void sigmaFilter(float *out, const float *image, int width, int height, int radius, float limit) {
  const dim3 block(32, 8), grid(DIV_UP(width, 32), DIV_UP(height, 8));
  sigmaKernel<<<grid, block>>>(out, image, width, height, radius, limit);
}

#else

// Each offset in the window is one sweep over the part of the row where it is inside the image.
void sigmaFilter(float *out, const float *image, int width, int height, int radius, float limit) {
#pragma omp parallel firstprivate(width, radius, limit)
  {
    Buffer<float> sums(width);
    Buffer<int> counts(width);
    float *sum = sums.data();
    int *count = counts.data();
#pragma omp for
    for (int y = 0; y < height; ++y) {
      const float *centre = image + y * width;
      std::fill_n(sum, width, 0);
      std::fill_n(count, width, 0);
      for (int row = std::max(y - radius, 0); row <= std::min(y + radius, height - 1); ++row)
        for (int offset = -radius; offset <= radius; ++offset) {
          const float *line = image + row * width;
          const int first = std::max(-offset, 0), last = std::min(width - offset, width);
#pragma omp simd
          for (int x = first; x < last; ++x) {
            const float pixel = line[x + offset];
            const bool near = std::fabs(pixel - centre[x]) <= limit;
            sum[x] += near ? pixel : 0;
            count[x] += near;
          }
        }
#pragma omp simd
      for (int x = 0; x < width; ++x)
        out[y * width + x] = sum[x] / count[x];
    }
  }
}

#endif

int main() {
  const int width = 1210, height = 900, radius = 3;
  const float limit = 0.3f;
  const auto input = Random(57).floats(width * height, 0, 1);
  Buffer<float> image(input), out(input.size());
  const auto verify = [&] {
    const auto got = out.download();
    for (int at = 0; at < width * height; at += 7) {
      double sum = 0, count = 0;
      for (int row = at / width - radius; row <= at / width + radius; ++row)
        for (int column = at % width - radius; column <= at % width + radius; ++column)
          if (row >= 0 && row < height && column >= 0 && column < width &&
              std::fabs(input[row * width + column] - input[at]) <= limit) {
            sum += input[row * width + column];
            ++count;
          }
      if (!closeTo(got[at], sum / count, 1e-5))
        return false;
    }
    return true;
  };
  const auto run = [&] { sigmaFilter(out.data(), image.data(), width, height, radius, limit); };
  return benchmark("sigma_filter", run, verify);
}
