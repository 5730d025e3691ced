template <class T> __device__ T product(T a, T b) { return a * b; }

__device__ float square(float x) { return product(x, x); }
__device__ double square(double x) { return product(x, x); }
