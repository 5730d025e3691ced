// A variable's address names its own device's copy, by whatever way device code hands it on. It
// checks itself.
#include <cuda/atomic>
#include <cuda/std/utility>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

template <int Way> __device__ int variable;
constexpr int kWays = 12;

__device__ int *const &same(int *const &pointer) { return pointer; }

__global__ void publish(int **out) {
  int *copied = &variable<0>;
  memcpy(out, &copied, sizeof copied);
  int *indexed = &variable<1>, **indirect = &indexed;
  out[1] = indirect[0];
  int *chained;
  out[2] = chained = &variable<2>;
  int *last = &variable<3>;
  out[3] = (__threadfence(), last);
  int *swapped = &variable<4>;
  out[4] = nullptr;
  cuda::std::swap(swapped, out[4]);
  int *moved = &variable<5>;
  out[5] = cuda::std::move(moved);
  out[6] = same(&variable<6>);
  out[7] = cuda::std::make_pair(&variable<7>, 0).first;
  cuda::atomic_ref<int *>(out[8]).store(&variable<8>);
  new (out + 9) int *(&variable<9>);
  out[10] = __builtin_bit_cast(int *, __builtin_bit_cast(size_t, &variable<10>));
  asm volatile("st.u64 [%0], %1;" ::"l"(out + 11), "l"(&variable<11>) : "memory");
}

template <int... Way> __global__ void set(int value, std::integer_sequence<int, Way...>) {
  ((variable<Way> = value), ...);
}

__global__ void gather(int *out, int **addresses) { out[threadIdx.x] = *addresses[threadIdx.x]; }

int main() {
  setenv("CU2CPP_DEVICES", "2", 1);
  int **addresses[2], *values, wrong = 0;
  cudaMallocManaged(&values, kWays * sizeof(int));
  for (int device : {0, 1}) {
    cudaSetDevice(device);
    cudaDeviceEnablePeerAccess(1 - device, 0);
    cudaMallocManaged(&addresses[device], kWays * sizeof(int *));
    set<<<1, 1>>>(device + 1, std::make_integer_sequence<int, kWays>());
    publish<<<1, 1>>>(addresses[device]);
    cudaDeviceSynchronize();
  }
  for (int owner : {0, 1}) {
    cudaSetDevice(1 - owner);
    gather<<<1, kWays>>>(values, addresses[owner]);
    cudaDeviceSynchronize();
    for (int way = 0; way < kWays; ++way)
      if (values[way] != owner + 1)
        ++wrong, printf("way %d of device %d gives %d\n", way, owner, values[way]);
  }
  return wrong != 0 || cudaGetLastError() != cudaSuccess;
}
