// Option pricing: expf, logf and sqrtf in straight-line code.
#include "common.h"

using namespace bench;

// Abramowitz and Stegun, formula 26.2.17.
__device__ float normal_cdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  float series = k * (0.31938153f +
                      k * (-0.35656378f + k * (1.7814779f + k * (-1.8212560f + k * 1.3302744f))));
  float tail = 0.39894228f * expf(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

__global__ void black_scholes(int n, float rate, float sigma, const float *spot,
                              const float *strike, const float *years, float *call, float *put) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float s = spot[i], k = strike[i], t = years[i];
  float spread = sigma * sqrtf(t);
  float d1 = (logf(s / k) + (rate + 0.5f * sigma * sigma) * t) / spread;
  float p1 = normal_cdf(d1), p2 = normal_cdf(d1 - spread);
  float discounted = k * expf(-rate * t);
  call[i] = s * p1 - discounted * p2;
  put[i] = discounted * (1.0f - p2) - s * (1.0f - p1);
}

int main() {
  const Options job;
  DeviceArray<float> spot(job.spot), strike(job.strike), years(job.years), call(job.n), put(job.n);
  const auto run = [&] {
    black_scholes<<<ceil_div(job.n, kBlock), kBlock>>>(
        job.n, job.rate, job.sigma, spot.get(), strike.get(), years.get(), call.get(), put.get());
    finish();
  };
  return measure("black_scholes", run, [&] { return job.verify(call.read(), put.read()); });
}
