# gdb, gcov and profilers see the .cu file's lines, threads and variables.
source "$(dirname "$0")/common.bash"

cat >reverse.cu <<'END'
__global__ void reverse(int *data) {
  __shared__ int tile[8];
  int mine = blockIdx.x * 100 + threadIdx.x;
  tile[threadIdx.x] = mine;
  __syncthreads();
  if (threadIdx.x > 1)
    data[mine] = tile[7 - threadIdx.x];
}
int main() {
  int *data;
  cudaMalloc(&data, 1024);
  reverse<<<2, 8>>>(data);
  return cudaFree(data);
}
END

quiet cu2cc -G reverse.cu -o reverse
example console | sed -n 's/^(gdb) //p' >commands
echo 'print mine' >>commands
timeout 120 gdb -batch -nx -x commands ./reverse >session 2>&1 || fail "gdb: $(cat session)"
expect 0 'hit Breakpoint 1.* at reverse.cu:7' cat session
expect 0 '= .*\{x = 5, y = 0, z = 0\}' cat session
expect 0 '= .*\{100, 101, 102, 103, 104, 105, 106, 107\}' cat session
expect 0 '= 105$' cat session

quiet cu2cc -G -c -Xcompiler --coverage reverse.cu
quiet cu2cc reverse.o -Xcompiler --coverage -o covered
CU2CPP_THREADS=1 ./covered
expect 0 '^ +12: +7: +data\[mine\]' gcov --stdout reverse.o

quiet cu2cc -lineinfo -c reverse.cu
expect 0 '^reverse.cu +7 ' readelf --debug-dump=decodedline reverse.o
