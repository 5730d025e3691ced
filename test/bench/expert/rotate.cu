// Rotates and scales an image about its centre, through a texture with bilinear filtering and
// clamped edges. A GPU's weights have only eight bits, which the check allows for.
#include "common.h"

struct Turn {
  float cosine, sine; // both times the scale
};

#ifndef CPU_BASELINE

class Image {
public:
  Image(const std::vector<float> &pixels, int width, int height) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    const size_t pitch = width * sizeof(float);
    CUDA_CHECK(cudaMallocArray(&array_, &format, width, height));
    CUDA_CHECK(cudaMemcpy2DToArray(array_, 0, 0, pixels.data(), pitch, pitch, height,
                                   cudaMemcpyHostToDevice));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array_;
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    CUDA_CHECK(cudaCreateTextureObject(&texture_, &resource, &sampling, nullptr));
  }
  Image(const Image &) = delete;
  ~Image() {
    CUDA_CHECK(cudaDestroyTextureObject(texture_));
    CUDA_CHECK(cudaFreeArray(array_));
  }
  cudaTextureObject_t texture() const { return texture_; }

private:
  cudaArray_t array_;
  cudaTextureObject_t texture_;
};

__global__ void rotateKernel(float *__restrict__ out, cudaTextureObject_t image, int width,
                             int height, Turn turn) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  const float u = x + 0.5f - 0.5f * width, v = y + 0.5f - 0.5f * height;
  out[y * width + x] = tex2D<float>(image, u * turn.cosine - v * turn.sine + 0.5f * width,
                                    v * turn.cosine + u * turn.sine + 0.5f * height);
}

void rotateImage(float *out, const Image &image, int width, int height, Turn turn) {
  const dim3 block(16, 16), grid(DIV_UP(width, 16), DIV_UP(height, 16));
  rotateKernel<<<grid, block>>>(out, image.texture(), width, height, turn);
}

#else

struct Image : Buffer<float> {
  Image(const std::vector<float> &pixels, int, int) : Buffer(pixels) {}
};

// Works out a row's positions and weights in vectors. A pixel's two neighbours in a row of the
// source are then one load.
void rotateImage(float *out, const Image &image, int width, int height, Turn turn) {
  constexpr int kRun = 256;
  const float *pixels = image.data();
#pragma omp parallel for firstprivate(pixels, width, height, turn)
  for (int y = 0; y < height; ++y)
    for (int first = 0; first < width; first += kRun) {
      const int count = std::min(kRun, width - first);
      const float v = y + 0.5f - 0.5f * height, right = width - 1, bottom = height - 1;
      int at[kRun];
      float across[kRun], down[kRun], upper[2 * kRun], lower[2 * kRun];
#pragma omp simd
      for (int i = 0; i < count; ++i) {
        const float u = first + i + 0.5f - 0.5f * width;
        const float s = fminf(fmaxf(u * turn.cosine - v * turn.sine + 0.5f * right, 0), right);
        const float t = fminf(fmaxf(v * turn.cosine + u * turn.sine + 0.5f * bottom, 0), bottom);
        const int column = int(fminf(s, right - 1)), row = int(fminf(t, bottom - 1));
        at[i] = row * width + column;
        across[i] = s - column;
        down[i] = t - row;
      }
      for (int i = 0; i < count; ++i) {
        std::memcpy(upper + 2 * i, pixels + at[i], 2 * sizeof(float));
        std::memcpy(lower + 2 * i, pixels + at[i] + width, 2 * sizeof(float));
      }
      float *line = out + y * width + first;
#pragma omp simd
      for (int i = 0; i < count; ++i) {
        const float a = upper[2 * i] + across[i] * (upper[2 * i + 1] - upper[2 * i]);
        const float b = lower[2 * i] + across[i] * (lower[2 * i + 1] - lower[2 * i]);
        line[i] = a + down[i] * (b - a);
      }
    }
}

#endif

int main() {
  const int width = 2000, height = 1500;
  const Turn turn{0.88f, 0.21f};
  const auto input = Random(55).floats(width * height, 0, 1);
  const Image image(input, width, height);
  Buffer<float> out(input.size());
  const auto verify = [&] {
    const auto got = out.download();
    for (int at = 0; at < width * height; at += 3) {
      const double u = at % width + 0.5 - 0.5 * width, v = at / width + 0.5 - 0.5 * height;
      const double s = u * turn.cosine - v * turn.sine + 0.5 * (width - 1);
      const double t = v * turn.cosine + u * turn.sine + 0.5 * (height - 1);
      double want = 0;
      for (int row : {int(std::floor(t)), int(std::floor(t)) + 1})
        for (int column : {int(std::floor(s)), int(std::floor(s)) + 1})
          want += (1 - std::fabs(s - column)) * (1 - std::fabs(t - row)) *
                  input[std::clamp(row, 0, height - 1) * width + std::clamp(column, 0, width - 1)];
      if (!closeTo(got[at], want, 1e-2))
        return false;
    }
    return true;
  };
  const auto run = [&] { rotateImage(out.data(), image, width, height, turn); };
  return benchmark("rotate", run, verify);
}
