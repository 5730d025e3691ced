// Texture and surface references, which CUDA had until version 12. Each is a host variable that
// holds an object, which binding replaces. Newer programs have their own `texture` and `surface`,
// so the translator makes these two global only in a file that uses them.
#pragma once

#include "surface.h"

namespace cu2cpp {
inline namespace v1 {
namespace legacy {

template <class T, int shape = cudaTextureType1D,
          cudaTextureReadMode mode = cudaReadModeElementType>
struct texture : textureReference {
  constexpr texture(int normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                    cudaTextureAddressMode address = cudaAddressModeClamp,
                    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
      : textureReference{normalized, filter, {address, address, address}, format, 0, mode, 0} {}
};

template <class T, int shape = cudaSurfaceType1D> struct surface : surfaceReference {
  constexpr surface() : surfaceReference{} {}
  __host__ __device__ operator cudaSurfaceObject_t() const { return object; }
};

template <int channels>
using Floats =
    std::conditional_t<channels == 1, float1, std::conditional_t<channels == 2, float2, float4>>;

/// What a fetch from a texture of T returns.
template <class T, cudaTextureReadMode mode>
using Fetched = std::conditional_t<
    mode == cudaReadModeElementType, T,
    std::conditional_t<std::is_arithmetic<T>::value, float, Floats<Texel<T>::kChannels>>>;

} // namespace legacy
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_FETCH(name)                                                                         \
  template <class T, int shape, cudaTextureReadMode mode, class... Coordinates>                    \
  __device__ CU2CPP_EFFECT("reads") CU2CPP_INLINE cu2cpp::legacy::Fetched<T, mode> name(           \
      const cu2cpp::legacy::texture<T, shape, mode> &reference, Coordinates... coordinates) {      \
    return name<cu2cpp::legacy::Fetched<T, mode>>(reference.object, coordinates...);               \
  }
CU2CPP_FETCH(tex1Dfetch)
CU2CPP_FETCH(tex1D)
CU2CPP_FETCH(tex2D)
CU2CPP_FETCH(tex3D)
CU2CPP_FETCH(tex1DLayered)
CU2CPP_FETCH(tex2DLayered)
CU2CPP_FETCH(texCubemap)
CU2CPP_FETCH(texCubemapLayered)
#undef CU2CPP_FETCH

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *memory, const cudaChannelFormatDesc &format,
                                   size_t bytes = UINT_MAX) {
  return ::cudaBindTexture(offset, &reference, memory, &format, bytes);
}
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *memory, size_t bytes = UINT_MAX) {
  return ::cudaBindTexture(offset, &reference, memory, &reference.channelDesc, bytes);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *memory, const cudaChannelFormatDesc &format,
                                     size_t width, size_t height, size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *memory, size_t width, size_t height,
                                     size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height,
                             pitch);
}
inline cudaError_t cudaBindTextureToArray(const textureReference &reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc &format = {}) {
  return ::cudaBindTextureToArray(&reference, array, &format);
}
inline cudaError_t cudaUnbindTexture(const textureReference &reference) {
  return ::cudaUnbindTexture(&reference);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc &format = {}) {
  return ::cudaBindSurfaceToArray(&reference, array, &format);
}
