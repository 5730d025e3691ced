// The classic transposes. A comment gives what the programming guide implies for its line: sectors
// for each request, the degree of bank conflicts, or the share of branches that diverge.
// The page must show this as text: </td><script>alert("&amp;")</script>
constexpr int N = 32;

__global__ void naive(const float *in, float *out) {
  const float value = in[threadIdx.y * N + threadIdx.x]; // sectors 4
  out[threadIdx.x * N + threadIdx.y] = value;            // sectors 32
}

__global__ void tiled(const float *in, float *out) {
  __shared__ float tile[N][N], padded[N][N + 1];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = padded[y][x] = in[y * N + x]; // banks 1
  __syncthreads();
  float value = tile[x][y];    // banks 32
  value += padded[x][y];       // banks 1
  value += tile[y][0];         // banks 1
  value += tile[x % 2][x / 2]; // banks 2
  if (x % 2 == 0)              // divergent 100
    value = -value;
  if (y < 8) // divergent 0
    value += 1;
  out[y * N + x] = value; // sectors 4
}

__global__ void reverse(float *data) {
  __shared__ float staged[N];
  staged[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = staged[N - 1 - threadIdx.x];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, N * N * sizeof(float));
  cudaMalloc(&out, N * N * sizeof(float));
  cudaMemset(in, 0, N * N * sizeof(float));
  naive<<<1, dim3(N, N)>>>(in, out);
  tiled<<<1, dim3(N, N)>>>(in, out);
  reverse<<<1, N>>>(out);
  cudaFree(in);
  cudaFree(out);
}
