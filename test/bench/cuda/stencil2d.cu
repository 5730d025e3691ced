// A five-point stencil on 2-D blocks.
#include "common.h"

using namespace bench;

__global__ void stencil2d(int w, int h, const float *in, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < w - 1 && y > 0 && y < h - 1) {
    int i = y * w + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
  }
}

int main() {
  const Stencil job;
  DeviceArray<float> in(job.in), out(job.in.size());
  const dim3 block(kTile, kTile), grid(ceil_div(job.w, kTile), ceil_div(job.h, kTile));
  const auto run = [&] {
    stencil2d<<<grid, block>>>(job.w, job.h, in.get(), out.get());
    finish();
  };
  return measure("stencil2d", run, [&] { return job.verify(out.read()); });
}
