// flags: --use_fast_math
// Subnormal floats are flushed and subnormal doubles kept, in code that has both.
#include <cstdio>

__host__ __device__ float square(float x) { return x * x; }
__device__ float halved(float x) { return x / 2; }
__device__ double halvedWide(double x) { return x / 2; }
__device__ float (*narrow)(float) = halved;
__device__ double (*wide)(double) = halvedWide;

// in holds 1e-20, 1e-40, 1e30, -100, 1.5e-38 and 1.4e-38.
__global__ void mixed(const float *in, const double *tiny, float *f, double *d) {
  const float small = in[0], subnormal = in[1], large = in[2];
  f[0] = small * small;
  f[1] = subnormal * large;
  f[2] = subnormal; // A copy is no arithmetic.
  f[3] = subnormal > 0;
  f[4] = square(small);
  f[5] = expf(in[3]);
  f[6] = sqrtf(subnormal);
  f[7] = in[4], f[7] -= in[5];
  f[8] = subnormal, f[8] *= large;
  f[9] = tiny[1];
  f[10] = subnormal ? 1 : 2;
  f[11] = -small * small;
  f[12] = fmaxf(subnormal, 0);
  f[13] = in[4] * small + subnormal;
  f[14] = small, f[14] *= 1e-20;
  f[15] = __float_as_int(subnormal);
  d[0] = tiny[0] * 2;
  d[1] = subnormal;
  d[2] = (double)small * small;
  d[3] = tiny[0] > 0;
}

__global__ void throughPointers(const float *in, const double *tiny, float *f, double *d) {
  *f = narrow(in[4]);
  *d = wide(*tiny);
}

__global__ void temporaries(const float *in, float *f) { *f = log(exp(7.2 * in[3])); }

template <class T> __global__ void scale(T *x, T by) { *x = *x * by; }

struct Pair {
  float x, y;
  __device__ void operator+=(Pair other) { x += other.x, y += other.y; }
  __device__ Pair operator*(Pair other) const { return {x * other.x, y * other.y}; }
};

template <class T> __device__ T addSquare(T sum, T x) {
  const T &square = x * x;
  sum += square;
  return sum;
}

struct Shape {
  __device__ virtual float area(float side) const { return side * side; }
};
__device__ __noinline__ float areaOf(const Shape &shape, float side) { return shape.area(side); }

__global__ void otherTypes(const float *in, const double *tiny, float *f, double *d) {
  f[0] = addSquare(0.0f, in[0]);
  f[1] = addSquare(Pair{0, 1}, Pair{in[0], 2}).x;
  f[2] = areaOf(Shape(), in[0]);
  f[3] = [&] { return in[0] * in[0]; }();
  float changed = 1 / in[2];
  memcpy(&changed, in + 1, sizeof changed);
  f[4] = changed * in[2];
  f[5] = __shfl_sync(1, in[1], 0);
  f[6] = __fmul_rn(in[0], in[0]);
  f[7] = make_float2(in[1], 0).x;
  *d = addSquare(*tiny, *tiny);
}

__global__ void sumRows(const float *in, double *sums) {
  float sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += in[1] * (i + threadIdx.x);
  sums[threadIdx.x] = sums[threadIdx.x] + sum;
}

int main() {
  float *in, *f;
  double *tiny, *d;
  cudaMallocManaged(&in, 256), cudaMallocManaged(&f, 256);
  cudaMallocManaged(&tiny, 256), cudaMallocManaged(&d, 256);
  in[0] = 1e-20f, in[1] = 1e-40f, in[2] = 1e30f, in[3] = -100, in[4] = 1.5e-38f, in[5] = 1.4e-38f;
  tiny[0] = 1e-310, tiny[1] = 1e-40;
  f[17] = 1e-20f, d[5] = 1e-300, d[7] = d[8] = 1e-310;
  mixed<<<1, 1>>>(in, tiny, f, d);
  throughPointers<<<1, 1>>>(in, tiny, f + 16, d + 4);
  scale<<<1, 1>>>(f + 17, 1e-20f);
  scale<<<1, 1>>>(d + 5, 1e-10);
  temporaries<<<1, 1>>>(in, f + 18);
  otherTypes<<<1, 1>>>(in, tiny, f + 19, d + 6);
  sumRows<<<1, 2>>>(in, d + 7);
  cudaDeviceSynchronize();
  for (int i = 0; i < 27; ++i)
    printf("float %d: %.4g\n", i, f[i]);
  for (int i = 0; i < 9; ++i)
    printf("double %d: %.4g\n", i, d[i]);
  printf("host: %.3g\n", square(in[0]));
  cudaFree(in), cudaFree(f), cudaFree(tiny), cudaFree(d);
}
