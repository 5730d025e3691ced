// lowered: all
// Threads that each work on a piece of data of their own: a row, a struct, or several elements.
#include <cassert>
#include <cmath>

constexpr int kPoints = 70, kLongest = 131, kCount = kPoints * kLongest;
__managed__ __align__(16) int in[kCount], out[kCount];

__global__ void nearest(const int *points, int centres, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= kPoints)
    return;
  int least = 1 << 30;
  for (int centre = 0; centre < centres; ++centre) {
    int distance = 0;
    for (int k = 0; k < length; ++k)
      distance += abs(points[i * length + k] - in[centre + k * 2]);
    least = min(least, distance);
  }
  out[i] = least;
}

__global__ void byFours(int count) {
  for (int i = (blockIdx.x * blockDim.x + threadIdx.x) * 4; i < count;
       i += gridDim.x * blockDim.x * 4) {
    const int4 four = __ldg(reinterpret_cast<const int4 *>(in + i));
    *reinterpret_cast<int4 *>(out + i) = {four.w, four.z, four.y, four.x};
  }
}

__global__ void thenTheRest(int count) {
  int i = threadIdx.x, sum = 0;
  for (; i + blockDim.x < count; i += 2 * blockDim.x)
    sum += __ldg(in + i) + __ldg(&in[i + blockDim.x]);
  for (; i < count; i += blockDim.x)
    sum += in[i];
  out[threadIdx.x] = sum + i;
}

__global__ void march(int width, int pitch) {
  const int x = threadIdx.x;
  const bool inside = x < width;
  int from = x;
  int *to = out + x;
  for (int row = 0; row < 5; ++row) {
    if (inside) {
      from += 7;
      *to = in[from];
      to = reinterpret_cast<int *>(reinterpret_cast<char *>(to) + pitch);
    }
    __syncthreads();
  }
}

struct Long {
  int words[11], last;
};

__global__ void ends(const Long *from, Long *to, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const bool inside = x < width;
  __syncthreads();
  if (inside) {
    to[x].last = from[x].words[0];
    to[x].words[0] = from[x].last;
  }
}

__global__ void turn() {
  const float angle = threadIdx.x / 8.0f;
  float sine = angle, cosine, both[2], *next = both;
  sincosf(sine, &sine, &cosine);
  sincospif(angle, next++, both + 1);
  double wide[2];
  sincos(double(threadIdx.x), wide, &wide[1]);
  out[threadIdx.x] = sine == sinf(angle) && cosine == cosf(angle) && both[0] == sinpif(angle) &&
                     *next == cospif(angle) && wide[0] == sin(double(threadIdx.x)) &&
                     wide[1] == cos(double(threadIdx.x));
}

template <class Expected> void check(int count, Expected expected) {
  assert(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < kCount; ++i) {
    assert(out[i] == (i < count ? expected(i) : 0));
    out[i] = 0;
  }
}

int main() {
  for (int i = 0; i < kCount; ++i)
    in[i] = i * 7919 % 1009;
  for (const int length : {0, 5, 128, kLongest})
    for (const int centres : {0, 9}) {
      // Without a round, no point may be read.
      nearest<<<2, 48>>>(centres > 0 ? in : nullptr, centres, length);
      check(kPoints, [&](int i) {
        int least = 1 << 30;
        for (int centre = 0; centre < centres; ++centre) {
          int distance = 0;
          for (int k = 0; k < length; ++k)
            distance += abs(in[i * length + k] - in[centre + k * 2]);
          least = min(least, distance);
        }
        return least;
      });
    }
  for (const int count : {0, 20, 2004}) {
    byFours<<<3, 50>>>(count);
    check(count, [](int i) { return in[i ^ 3]; });
    thenTheRest<<<1, 48>>>(count);
    check(48, [&](int i) {
      int sum = 0;
      for (; i < count; i += 48)
        sum += in[i];
      return sum + i;
    });
  }
  march<<<1, 64>>>(50, 50 * sizeof(int));
  check(5 * 50, [](int i) { return in[i % 50 + (i / 50 + 1) * 7]; });
  ends<<<3, 32>>>(reinterpret_cast<Long *>(in), reinterpret_cast<Long *>(out), 75);
  check(75 * 12, [](int i) { return i % 12 == 0 ? in[i + 11] : i % 12 == 11 ? in[i - 11] : 0; });
  turn<<<1, 40>>>();
  check(40, [](int) { return 1; });
}
