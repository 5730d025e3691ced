// `delete` of an object that converts to a pointer gives the memory back to the device's heap. It
// checks itself.
struct Handle {
  char *bytes;
  __device__ operator char *() const { return bytes; }
};

__device__ char *volatile seen;

template <class Pointer> __global__ void reuse(int *made) {
  // Each block is of another size, and more than half of the heap.
  for (int round = 0; round < 3; ++round) {
    seen = new char[(5 + round) << 20];
    const Pointer pointer{seen};
    *made += seen != nullptr;
    delete[] pointer;
  }
}

int main() {
  int *made;
  cudaMallocManaged(&made, sizeof(int));
  *made = 0;
  reuse<Handle><<<1, 1>>>(made);
  reuse<char *><<<1, 1>>>(made);
  return cudaDeviceSynchronize() != cudaSuccess || *made != 6;
}
