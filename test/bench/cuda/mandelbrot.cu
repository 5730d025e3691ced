// A loop whose trip count differs between neighbouring threads.
#include "common.h"

using namespace bench;

__global__ void mandelbrot(int w, int h, int limit, float left, float top, float step, int *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h)
    return;
  float cr = left + x * step, ci = top + y * step;
  float zr = 0.0f, zi = 0.0f;
  int count = 0;
  while (count < limit && zr * zr + zi * zi <= 4.0f) {
    float next = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = next;
    ++count;
  }
  out[y * w + x] = count;
}

int main() {
  const Mandelbrot job;
  DeviceArray<int> out(job.w * job.h);
  const dim3 block(kTile, kTile), grid(ceil_div(job.w, kTile), ceil_div(job.h, kTile));
  const auto run = [&] {
    mandelbrot<<<grid, block>>>(job.w, job.h, job.limit, job.left, job.top, job.step, out.get());
    finish();
  };
  return measure("mandelbrot", run, [&] { return job.verify(out.read()); });
}
