extern __device__ int initial;
__host__ __device__ double scaled(double x, int by);
__device__ int nextOfLibrary();
struct Measure {
  __host__ __device__ Measure();
  __host__ __device__ virtual int twice() const;
  int bytes;
};
template <class T> __host__ __device__ int plus();
