// Device code may hand operator delete its arguments as a pack, as libcu++ does.
#include <cassert>
#include <new>

template <class... Arguments> __host__ __device__ void release(Arguments... arguments) {
  ::operator delete(arguments...);
}

__managed__ long stored;

__global__ void allocateAndRelease() {
  long *value = new long(7);
  stored = *value;
  release(static_cast<void *>(value), sizeof *value);
}

int main() {
  allocateAndRelease<<<1, 1>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && stored == 7);
}
