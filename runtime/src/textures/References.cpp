// Binds texture and surface references. Kernels read a reference as they run, so a change to one
// first waits for the kernels that were launched before it.
#include "textures/References.h"

#include "device/Device.h"
#include "memory/Symbols.h"
#include "memory/Turns.h"
#include "streams/StreamCalls.h"
#include "textures/Texture.h"

#include <atomic>
#include <map>

namespace cu2cpp::runtime {
namespace {

/// By reference and context.
struct Bindings {
  std::mutex mutex;
  std::map<std::pair<const textureReference *, int>, TexturePtr> textures;
  std::map<std::pair<const surfaceReference *, int>, TexturePtr> surfaces;
};

std::atomic<bool> anyBound = false;

cudaTextureDesc descriptionOf(const textureReference &reference) {
  cudaTextureDesc description{};
  std::ranges::copy(reference.addressMode, description.addressMode);
  description.filterMode = reference.filterMode;
  description.readMode = reference.readMode;
  description.sRGB = reference.sRGB;
  description.normalizedCoords = reference.normalized;
  return description;
}

bool isCurrent(const cudaTextureDesc &description, const textureReference &reference) {
  return std::ranges::equal(description.addressMode, reference.addressMode) &&
         description.filterMode == reference.filterMode &&
         description.normalizedCoords == reference.normalized;
}

/// Sets the object that kernels of the current context find in a reference.
void setObject(const unsigned long long &member, unsigned long long object) {
  keepPerContext(&member, sizeof member);
  const Turn turn(currentOwner().context);
  const_cast<unsigned long long &>(member) = object;
}

/// Call with the bindings locked.
cudaError_t rebind(const textureReference &reference, const cudaResourceDesc &resource,
                   TexturePtr &bound) {
  TexturePtr texture;
  CU2CPP_TRY(makeTexture(resource, descriptionOf(reference), texture));
  CU2CPP_TRY(synchronizeDevice(currentDevice()));
  setObject(reference.object, TextureTable::handleOf(texture.get()));
  bound = std::move(texture);
  return cudaSuccess;
}

/// Any alignment will do here, so the program never needs an offset.
cudaError_t bind(size_t *offset, const textureReference *reference,
                 const cudaResourceDesc &resource) {
  return apiCall([&] {
    if (!reference)
      return cudaErrorInvalidTexture;
    answer(offset, 0);
    auto &bindings = immortal<Bindings>();
    const std::lock_guard lock(bindings.mutex);
    TexturePtr texture;
    CU2CPP_TRY(rebind(*reference, resource, texture));
    bindings.textures[{reference, currentOwner().context}] = std::move(texture);
    anyBound = true;
    return cudaSuccess;
  });
}

cudaResourceDesc arrayResource(cudaArray_const_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array = {const_cast<cudaArray_t>(array)};
  return resource;
}

} // namespace

void refreshTextureReferences() {
  if (!anyBound)
    return;
  auto &bindings = immortal<Bindings>();
  const std::lock_guard lock(bindings.mutex);
  for (auto &[key, texture] : bindings.textures) {
    const auto [reference, context] = key;
    if (context != currentOwner().context || isCurrent(texture->description, *reference))
      continue;
    // Settings that suit the next binding may not suit this one, which is then left as it is.
    rebind(*reference, cudaResourceDesc(texture->resource), texture);
  }
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *memory,
                            const cudaChannelFormatDesc *format, size_t bytes) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {const_cast<void *>(memory), format ? *format : cudaChannelFormatDesc{},
                         bytes};
  return bind(offset, reference, resource);
}

cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference, const void *memory,
                              const cudaChannelFormatDesc *format, size_t width, size_t height,
                              size_t pitch) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {const_cast<void *>(memory), format ? *format : cudaChannelFormatDesc{},
                          width, height, pitch};
  return bind(offset, reference, resource);
}

cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *) {
  return bind(nullptr, reference, arrayResource(array));
}

cudaError_t cudaUnbindTexture(const textureReference *reference) {
  return apiCall([&] {
    if (!reference)
      return cudaErrorInvalidTexture;
    CU2CPP_TRY(synchronizeDevice(currentDevice()));
    auto &bindings = immortal<Bindings>();
    const std::lock_guard lock(bindings.mutex);
    setObject(reference->object, 0);
    bindings.textures.erase({reference, currentOwner().context});
    anyBound = !bindings.textures.empty();
    return cudaSuccess;
  });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *) {
  return apiCall([&] {
    if (!reference)
      return cudaErrorInvalidSurface;
    TexturePtr surface;
    CU2CPP_TRY(makeTexture(arrayResource(array), {}, surface));
    CU2CPP_TRY(synchronizeDevice(currentDevice()));
    auto &bindings = immortal<Bindings>();
    const std::lock_guard lock(bindings.mutex);
    setObject(reference->object, TextureTable::handleOf(surface.get()));
    bindings.surfaces[{reference, currentOwner().context}] = std::move(surface);
    return cudaSuccess;
  });
}
