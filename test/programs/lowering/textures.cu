// lowered: all
// An inline fetch gives the bits of the general routine, which a fetch with a level always calls.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kPoints = 4096;
__managed__ float4 points[kPoints];
__managed__ int wrong;

template <class T> __device__ void compare(T a, T b) {
  const float *left = reinterpret_cast<const float *>(&a), *right = reinterpret_cast<const float *>(&b);
  for (unsigned i = 0; i < sizeof(T) / 4; ++i)
    if (__float_as_int(left[i]) != __float_as_int(right[i]) && (left[i] == left[i] || right[i] == right[i])) wrong = 1;
}

enum Shape { kRow, kImage, kVolume, kLayers };

template <class T, Shape shape> __global__ void fetch(cudaTextureObject_t texture, float scale, T *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = points[i].x * scale, y = points[i].y * scale, z = points[i].z * scale;
  out[i] = shape == kRow      ? tex1D<T>(texture, x)
           : shape == kImage  ? tex2D<T>(texture, x, y)
           : shape == kVolume ? tex3D<T>(texture, x, y, z)
                              : tex2DLayered<T>(texture, x, y, i % 7 - 1);
}

template <class T> __global__ void check(cudaTextureObject_t texture, Shape shape, float scale, const T *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = points[i].x * scale, y = shape == kRow ? 0 : points[i].y * scale;
  compare(out[i], shape == kLayers ? tex2DLayeredLod<T>(texture, x, y, i % 7 - 1, 0)
                                   : tex3DLod<T>(texture, x, y, shape == kVolume ? points[i].z * scale : 0, 0));
}

__global__ void byIndex(cudaTextureObject_t bytes, cudaTextureObject_t words, cudaTextureObject_t unused) {
  const int i = int(threadIdx.x) - 8;
  const bool inside = i >= 0 && i < 40;
  if (tex1Dfetch<float>(bytes, i) != (inside ? 1 : 0) || tex1Dfetch<int>(words, i) != (inside && i < 10 ? -1 : 0)) wrong = 1;
  if (unused) wrong = tex1Dfetch<int>(unused, i);
}

unsigned state = 1;
unsigned draw() { return (state = state * 1664525 + 1013904223) >> 8; }

template <class Stored, class T, Shape shape> void tryAll(bool filters = true) {
  const bool isFloat = cudaCreateChannelDesc<Stored>().f == cudaChannelFormatKindFloat;
  const cudaExtent extent = {7, shape == kRow ? 0u : 4u, shape >= kVolume ? 3u : 0u};
  std::vector<float> texels(7 * 4 * 3 * 4);
  for (float &texel : texels) texel = draw() % 50 ? (float(draw()) - 8e6f) / 1000 : INFINITY;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Stored>();
  cudaResourceDesc resource{};
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, shape == kLayers ? cudaArrayLayered : 0);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), 7 * sizeof(Stored), 7, 4);
  copy.dstArray = resource.res.array.array;
  copy.extent = {7, shape == kRow ? 1u : 4u, shape >= kVolume ? 3u : 1u};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  T *out;
  cudaMalloc(&out, kPoints * sizeof(T));
  for (int mode = 0; mode < 80; ++mode) {
    cudaTextureDesc description{};
    for (int axis = 0; axis < 3; ++axis) description.addressMode[axis] = cudaTextureAddressMode((mode + axis * (mode / 16)) % 4);
    description.normalizedCoords = mode / 4 % 2;
    description.filterMode = cudaTextureFilterMode(filters && mode / 8 % 2);
    description.readMode = cudaTextureReadMode(filters && !isFloat);
    description.borderColor[0] = mode >= 64 ? 0.5f : 0;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    const float scale = description.normalizedCoords ? 1 : 4;
    fetch<T, shape><<<kPoints / 64, 64>>>(texture, scale, out);
    check<<<kPoints / 64, 64>>>(texture, shape, scale, out);
    if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess || wrong) {
      printf("%zu bytes in shape %d are wrong in mode %d\n", sizeof(Stored), shape, mode);
      exit(1);
    }
  }
}

cudaTextureObject_t overMemory(void *memory, cudaChannelFormatDesc format, cudaTextureReadMode mode) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, format, 40};
  cudaTextureDesc description{};
  description.readMode = mode;
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  return texture;
}

int main() {
  const float odd[] = {0, -0.0f, 1, -1e-20f, 1e-20f, NAN, INFINITY, -INFINITY, 3e9f, -3e9f, 4194303.5f, -5000.3f, 0.99999994f, 2};
  const auto coordinate = [&] {
    const unsigned kind = draw() % 8;
    return kind == 0 ? odd[draw() % 14] : kind == 1 ? float(draw() % 225) / 56 - 2 : float(draw()) / (1 << 24) * 5 - 2.2f;
  };
  for (float4 &point : points) point = {coordinate(), coordinate(), coordinate(), 0};
  tryAll<float, float, kRow>();
  tryAll<float, float, kImage>();
  tryAll<unsigned char, float, kImage>();
  tryAll<unsigned short, float, kImage>();
  tryAll<float, float, kVolume>();
  tryAll<unsigned char, float, kVolume>();
  tryAll<float4, float4, kImage>();
  tryAll<uchar4, float4, kImage>();
  tryAll<uchar2, float2, kLayers>();
  tryAll<int, int, kImage>(false);

  void *memory;
  cudaMalloc(&memory, 40);
  cudaMemset(memory, 255, 40);
  byIndex<<<1, 64>>>(overMemory(memory, cudaCreateChannelDesc<unsigned char>(), cudaReadModeNormalizedFloat),
                     overMemory(memory, cudaCreateChannelDesc<int>(), cudaReadModeElementType), 0);
  return cudaDeviceSynchronize() != cudaSuccess || wrong;
}
