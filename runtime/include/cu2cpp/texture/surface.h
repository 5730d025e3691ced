// Reads and writes of surface objects, whose x counts bytes.
#pragma once

#include "../abi.h"
#include "fetch.h"

namespace cu2cpp {
inline namespace v1 {
namespace texels {

/// The address of a T in the surface, or null if the access is to be dropped.
template <class T>
__device__ CU2CPP_INLINE char *locate(cudaSurfaceObject_t object, int x, int y, int z,
                                      cudaSurfaceBoundaryMode mode, Site site) {
  const Sampler &sampler = samplerOf(object);
  const int last[] = {int(sampler.rowBytes) - int(sizeof(T)), sampler.size[1] - 1,
                      sampler.size[2] - 1};
  int place[] = {x, y, z};
  for (int axis = 0; axis < 3; ++axis) {
    if (__builtin_expect(place[axis] >= 0 && place[axis] <= last[axis], true))
      continue;
    if (mode == cudaBoundaryModeTrap)
      failLaunch("this access is outside the surface", "out-of-bounds", site);
    if (mode == cudaBoundaryModeZero || last[axis] < 0)
      return nullptr;
    place[axis] = place[axis] < 0 ? 0 : last[axis];
  }
  return sampler.start + place[0] + place[1] * sampler.rowPitch + place[2] * sampler.slicePitch;
}

} // namespace texels
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_SURFACE_TAIL                                                                        \
  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap, cu2cpp::Site site = cu2cpp::Site::here()

/// Defines both reads and the write for one shape. The rest are its coordinates.
#define CU2CPP_SURFACE(name, row, slice, ...)                                                      \
  template <class T>                                                                               \
  __device__ CU2CPP_EFFECT("opaque")                                                               \
      CU2CPP_INLINE T name##read(cudaSurfaceObject_t object, __VA_ARGS__, CU2CPP_SURFACE_TAIL) {   \
    const char *address = cu2cpp::texels::locate<T>(object, x, row, slice, mode, site);            \
    return address ? cu2cpp::texels::load<T>(address) : T();                                       \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ CU2CPP_EFFECT("opaque") CU2CPP_INLINE void name##read(                                \
      T *value, cudaSurfaceObject_t object, __VA_ARGS__, CU2CPP_SURFACE_TAIL) {                    \
    const char *address = cu2cpp::texels::locate<T>(object, x, row, slice, mode, site);            \
    *value = address ? cu2cpp::texels::load<T>(address) : T();                                     \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ CU2CPP_EFFECT("opaque") CU2CPP_INLINE void name##write(                               \
      T value, cudaSurfaceObject_t object, __VA_ARGS__, CU2CPP_SURFACE_TAIL) {                     \
    if (char *address = cu2cpp::texels::locate<T>(object, x, row, slice, mode, site))              \
      __builtin_memcpy(address, &value, sizeof value);                                             \
  }

CU2CPP_SURFACE(surf1D, 0, 0, int x)
CU2CPP_SURFACE(surf2D, y, 0, int x, int y)
CU2CPP_SURFACE(surf3D, y, z, int x, int y, int z)
CU2CPP_SURFACE(surf1DLayered, 0, layer, int x, int layer)
CU2CPP_SURFACE(surf2DLayered, y, layer, int x, int y, int layer)
CU2CPP_SURFACE(surfCubemap, y, face, int x, int y, int face)
CU2CPP_SURFACE(surfCubemapLayered, y, layerFace, int x, int y, int layerFace)

#undef CU2CPP_SURFACE
#undef CU2CPP_SURFACE_TAIL
