// Streams and events: overlap copies with kernels, and time the whole.
//
// Work in one stream runs in order; work in different streams may run side by side. So each chunk
// of the array gets a stream, and one chunk can be copied while another is computed.
#include "check.h"

__global__ void square(int *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] *= values[i];
}

int main() {
  const int chunks = 4, chunk = 1 << 20, n = chunks * chunk;
  int *host, *device;
  CHECK(cudaMallocHost(&host, n * sizeof(int))); // Only copies of pinned memory are asynchronous.
  CHECK(cudaMalloc(&device, n * sizeof(int)));
  for (int i = 0; i < n; ++i)
    host[i] = i % 1000;

  cudaStream_t streams[chunks];
  for (cudaStream_t &stream : streams)
    CHECK(cudaStreamCreate(&stream));
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));

  CHECK(cudaEventRecord(start));
  for (int c = 0; c < chunks; ++c) {
    int *from = host + c * chunk, *to = device + c * chunk;
    CHECK(cudaMemcpyAsync(to, from, chunk * sizeof(int), cudaMemcpyHostToDevice, streams[c]));
    square<<<chunk / 256, 256, 0, streams[c]>>>(to, chunk);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(from, to, chunk * sizeof(int), cudaMemcpyDeviceToHost, streams[c]));
  }
  CHECK(cudaEventRecord(stop)); // In the default stream, which waits for all the others.
  CHECK(cudaEventSynchronize(stop));

  float milliseconds;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += host[i] != (i % 1000) * (i % 1000);
  std::printf("Squared %d numbers in %d streams in %.1f ms; %d are wrong\n", n, chunks,
              milliseconds, wrong);

  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
  for (cudaStream_t stream : streams)
    CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFree(device));
  CHECK(cudaFreeHost(host));
  return wrong != 0;
}
