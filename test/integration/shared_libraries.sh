# Libraries with kernels share one device, whether linked or loaded from Python, and may use it
# before main, after it, and beside the program's own OpenMP and TBB.
source "$(dirname "$0")/common.bash"
use_installation

cat >counter.cu <<'END'
#include <stdio.h>
__global__ void start(int *value) { *value = 100; }
static struct Counter {
  int *value;
  Counter() { cudaMalloc(&value, sizeof *value); start<<<1, 1>>>(value); }
  ~Counter() { printf("freed with status %d\n", cudaFree(value)); }
} instance;
extern "C" int *counter() { return instance.value; }
END
cat >adder.cu <<'END'
__global__ void increment(int *value) { __syncthreads(); atomicAdd(value, 1); }
extern "C" int add(int *value) {
  increment<<<4, 8>>>(value);
  int result = -1; // The copy fails unless this library knows the other's allocation.
  return cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost) ? -1 : result;
}
END
cat >main.cpp <<'END'
#include <stdio.h>
#include <tbb/parallel_for.h>
extern "C" int *counter(), add(int *);
int main() {
#pragma omp parallel num_threads(4)
  add(counter());
  tbb::parallel_for(0, 16, [](int) { add(counter()); });
  printf("total %d\n", add(counter()));
}
END
cat >load.py <<'END'
import ctypes
first, second = ctypes.CDLL("./libcounter.so"), ctypes.CDLL("./libadder.so")
first.counter.restype = ctypes.c_void_p
print("total", second.add(ctypes.c_void_p(first.counter())), flush=True)
END

quiet cu2cc -shared counter.cu -o libcounter.so
quiet cu2cc -Xcompiler -fPIC -c adder.cu
quiet cu2cc -shared adder.o -o libadder.so
quiet g++ -fopenmp main.cpp ./libcounter.so ./libadder.so -ltbb -o main

cat >host_threads.cu <<'END'
#include <omp.h>
#include <stdio.h>
__global__ void note(int *seen, int thread) { atomicOr(seen, 1 << thread); }
int main() {
  int *seen;
  cudaMallocManaged(&seen, sizeof *seen);
  *seen = 0;
#pragma omp parallel num_threads(3)
  note<<<1, 1>>>(seen, omp_get_thread_num());
  cudaDeviceSynchronize();
  printf("seen %d\n", *seen);
}
END
expect 0 '^seen 7$' cu2cc -Xcompiler -fopenmp host_threads.cu --run
expect 0 '^seen 1$' cu2cc host_threads.cu -lgomp --run

[[ $(timeout 60 ./main) == $'total 772\nfreed with status 0' ]] || fail "linked: $(./main)"
[[ $(timeout 60 python3 load.py) == $'total 132\nfreed with status 0' ]] || fail "$(python3 load.py)"
