// The calls that allocate, free and describe arrays.
#include "memory/Array.h"

#include "device/Context.h"
#include "device/Device.h"
#include "observer/Observer.h"
#include "queues/Capture.h"
#include "streams/StreamCalls.h"

#include <bit>

namespace cu2cpp::runtime {
namespace {

bool isValidShape(const cudaExtent &extent, unsigned flags) {
  constexpr unsigned kKnown =
      cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather;
  const cudaDeviceProp &limits = deviceProperties();
  const auto within = [&](int width, int height, int depth) {
    return extent.width <= size_t(width) && extent.height <= size_t(height) &&
           extent.depth <= size_t(depth);
  };
  const bool layered = (flags & cudaArrayLayered) != 0;
  if (extent.width == 0 || (flags & ~kKnown) != 0)
    return false;
  if ((flags & cudaArrayCubemap) != 0)
    return extent.width == extent.height && extent.depth != 0 && extent.depth % kCubeFaces == 0 &&
           within(limits.maxTextureCubemap, limits.maxTextureCubemap,
                  layered ? limits.maxTextureCubemapLayered[1] : kCubeFaces);
  if (layered)
    return extent.depth != 0 && within(limits.maxTexture2DLayered[0], limits.maxTexture2DLayered[1],
                                       limits.maxTexture2DLayered[2]);
  if (extent.depth == 0)
    return within(limits.maxTexture2D[0], limits.maxTexture2D[1], 0);
  return extent.height != 0 &&
         (within(limits.maxTexture3D[0], limits.maxTexture3D[1], limits.maxTexture3D[2]) ||
          within(limits.maxTexture3DAlt[0], limits.maxTexture3DAlt[1], limits.maxTexture3DAlt[2]));
}

cudaError_t makeArray(const cudaChannelFormatDesc *format, const cudaExtent &extent, unsigned flags,
                      ArrayPtr &array) {
  if (!format)
    return cudaErrorInvalidValue;
  const int channels = channelCount(*format);
  if (channels == 0)
    return cudaErrorInvalidChannelDescriptor;
  if (!isValidShape(extent, flags))
    return cudaErrorInvalidValue;
  CU2CPP_TRY(refuseUnsafeDuringCapture());
  array = std::make_shared<Array>();
  array->format = *format;
  array->elementBytes = channels * format->x / CHAR_BIT;
  array->extent = extent;
  array->flags = flags;
  void *start = nullptr;
  CU2CPP_TRY(
      allocate(&start, array->rowBytes() * array->rows() * array->slices(), MemoryKind::Array));
  array->memory.reset(start);
  return cudaSuccess;
}

cudaArray_t publish(ArrayPtr array) {
  return const_cast<cudaArray_t>(arrays().add(std::move(array)));
}

/// A texture or a graph may keep the memory alive after the program has freed the array.
void noteFreed(const Array &array) {
  if (observer)
    observer->releaseQueued(array.start());
}

const ContextCleanup kCleanup([](Owner owner) {
  mipmappedArrays().removeOwnedBy(owner.context);
  arrays().removeOwnedBy(owner.context);
});

} // namespace

int channelCount(const cudaChannelFormatDesc &format) {
  const int bits = format.x;
  const bool integer =
      format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  if (!(integer || format.f == cudaChannelFormatKindFloat) ||
      !(bits == 32 || bits == 16 || (bits == 8 && integer)))
    return 0;
  if (format.y == bits && format.z == bits && format.w == bits)
    return 4;
  if (format.z != 0 || format.w != 0)
    return 0;
  return format.y == bits ? 2 : int(format.y == 0);
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
  return apiCall([&] {
    ArrayPtr made;
    CU2CPP_TRY(array ? makeArray(format, extent, flags, made) : cudaErrorInvalidValue);
    *array = publish(std::move(made));
    return cudaSuccess;
  });
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return uncapturableCall([&] {
    if (!array)
      return cudaSuccess;
    const ArrayPtr removed = arrays().remove(array);
    if (!removed)
      return cudaErrorInvalidResourceHandle;
    noteFreed(*removed);
    return synchronizeDevice(removed->owner.device);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  return apiCall([&] {
    const ArrayPtr found = arrays().find(array);
    if (!found)
      return cudaErrorInvalidResourceHandle;
    if (format)
      *format = found->format;
    if (extent)
      *extent = found->extent;
    if (flags)
      *flags = found->flags;
    return cudaSuccess;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  if (!format)
    return report(cudaErrorInvalidValue);
  return cudaArrayGetInfo(format, nullptr, nullptr, const_cast<cudaArray_t>(array));
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *array,
                                     const cudaChannelFormatDesc *format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return apiCall([&] {
    if (!array)
      return cudaErrorInvalidValue;
    const bool depthShrinks = (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
    const size_t longest =
        std::max({size_t(1), extent.width, extent.height, depthShrinks ? extent.depth : 0});
    auto made = std::make_shared<MipmappedArray>();
    made->levels.resize(std::clamp<size_t>(levels, 1, std::bit_width(longest)));
    const auto halve = [](size_t size) { return size > 1 ? size / 2 : size; };
    for (ArrayPtr &level : made->levels) {
      CU2CPP_TRY(makeArray(format, extent, flags, level));
      extent = {halve(extent.width), halve(extent.height),
                depthShrinks ? halve(extent.depth) : extent.depth};
    }
    *array = const_cast<cudaMipmappedArray_t>(mipmappedArrays().add(std::move(made)));
    return cudaSuccess;
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *levelArray, cudaMipmappedArray_const_t array,
                                       unsigned level) {
  return apiCall([&] {
    const auto found = mipmappedArrays().find(array);
    if (!found)
      return cudaErrorInvalidResourceHandle;
    return level < found->levels.size() ? answer(levelArray, publish(found->levels[level]))
                                        : cudaErrorInvalidValue;
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return uncapturableCall([&] {
    if (!array)
      return cudaSuccess;
    const auto removed = mipmappedArrays().remove(array);
    if (!removed)
      return cudaErrorInvalidResourceHandle;
    for (const ArrayPtr &level : removed->levels) {
      arrays().remove(arrays().handleOf(level.get()));
      noteFreed(*level);
    }
    return synchronizeDevice(removed->owner.device);
  });
}
