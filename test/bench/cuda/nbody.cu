// All-pairs gravity with bodies staged through shared memory.
#include "common.h"

using namespace bench;

__global__ void nbody(int n, float softening, const float4 *body, float4 *accel) {
  __shared__ float4 tile[kBlock];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = body[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int base = 0; base < n; base += blockDim.x) {
    tile[threadIdx.x] = body[base + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; ++j) {
      float4 other = tile[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inv = rsqrtf(softening + dx * dx + dy * dy + dz * dz);
      float pull = other.w * inv * inv * inv;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  accel[i] = make_float4(ax, ay, az, 0.0f);
}

int main() {
  const Bodies job;
  DeviceArray<float> body(job.body), accel(job.body.size());
  const float4 *in = reinterpret_cast<const float4 *>(body.get());
  float4 *out = reinterpret_cast<float4 *>(accel.get());
  const auto run = [&] {
    nbody<<<job.n / kBlock, kBlock>>>(job.n, job.softening, in, out);
    finish();
  };
  return measure("nbody", run, [&] { return job.verify(accel.read()); });
}
