// How Thrust reaches device memory: allocation, single elements, and copies to and from the host.
#pragma once

#include "policy.h"

#include <thrust/system/cpp/detail/execution_policy.h>

#include <iterator>
#include <memory>
#include <vector>

THRUST_NAMESPACE_BEGIN
template <class T> class device_ptr;
namespace detail {
template <class Pointer> class normal_iterator;
} // namespace detail

namespace system {
namespace cuda {
namespace detail {

template <class Iterator>
using ValueOf = std::remove_cv_t<typename std::iterator_traits<Iterator>::value_type>;

/// A plain pointer, if the iterator is known to wrap one.
template <class Iterator> Iterator bare(Iterator iterator) { return iterator; }
template <class T> T *bare(device_ptr<T> pointer) { return pointer.get(); }
template <class T, class Vector> T *bare(__gnu_cxx::__normal_iterator<T *, Vector> iterator) {
  return iterator.base();
}
template <class Pointer> auto bare(thrust::detail::normal_iterator<Pointer> iterator) {
  return bare(iterator.base());
}

template <class T> T *addressIn(T *pointer) { return pointer; }
template <class Pointer> auto addressIn(Pointer pointer) { return pointer.get(); }

/// Copies bytes once the queue has got that far. Either side may be on the host.
__attribute__((noinline)) inline void transfer(void *to, const void *from, size_t bytes,
                                               Queue queue = {}) {
  if (cu2cpp::runsOnDevice())
    return void(__builtin_memcpy(to, from, bytes));
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue.stream));
  check(cudaStreamSynchronize(queue.stream));
}

template <class T> T fetch(const T *source, Queue queue = {}) {
  if (cu2cpp::runsOnDevice())
    return *source;
  alignas(T) unsigned char bytes[sizeof(T)];
  transfer(bytes, source, sizeof(T), queue);
  return *reinterpret_cast<T *>(bytes);
}

template <class T> void put(T *target, const std::common_type_t<T> &value) {
  if (cu2cpp::runsOnDevice())
    *target = value;
  else
    transfer(target, std::addressof(value), sizeof(T));
}

template <class Derived>
__host__ __device__ void *malloc(execution_policy<Derived> &, size_t bytes) {
  return allocate(bytes);
}
template <class Derived, class Pointer>
__host__ __device__ void free(execution_policy<Derived> &, Pointer memory) {
  cudaFree(addressIn(memory));
}

template <class Derived, class Pointer>
__host__ __device__ auto get_value(execution_policy<Derived> &, Pointer source) {
  return fetch(addressIn(source));
}

template <class Derived, class Target, class Source>
__host__ __device__ void assign_value(execution_policy<Derived> &, Target target, Source source) {
  put(addressIn(target), fetch(addressIn(source)));
}

template <class Derived, class First, class Second>
__host__ __device__ void iter_swap(execution_policy<Derived> &, First first, Second second) {
  const auto kept = fetch(addressIn(first));
  put(addressIn(first), fetch(addressIn(second)));
  put(addressIn(second), kept);
}

/// The policies of an assignment or a copy whose first operand is on the host, or on the device.
struct HostFirst : thrust::execution_policy<HostFirst> {};
struct DeviceFirst : thrust::execution_policy<DeviceFirst> {};

template <class Host, class Device>
__host__ __device__ HostFirst select_system(const cpp::execution_policy<Host> &,
                                            const execution_policy<Device> &) {
  return {};
}
template <class Host, class Device>
__host__ __device__ DeviceFirst select_system(const execution_policy<Device> &,
                                              const cpp::execution_policy<Host> &) {
  return {};
}

template <class Target, class Source>
__host__ __device__ void assign_value(HostFirst &, Target target, Source source) {
  *addressIn(target) = fetch(addressIn(source));
}
template <class Target, class Source>
__host__ __device__ void assign_value(DeviceFirst &, Target target, Source source) {
  put(addressIn(target), *addressIn(source));
}

template <class In, class Out>
constexpr bool kCopiesBytes = std::is_pointer<In>::value && std::is_pointer<Out>::value &&
                              std::is_same<ValueOf<In>, ValueOf<Out>>::value &&
                              std::is_trivially_copyable<ValueOf<In>>::value;

template <class In, class Out> void copyOnDevice(In in, size_t count, Out out) {
  cu2cpp::parallel::forEach(nullptr, count,
                            [=](ptrdiff_t index) mutable { out[index] = ValueOf<In>(in[index]); });
  finish({});
}

/// Unlike a vector of T, one of these is an array even if T is bool.
template <class T> struct Slot {
  T value;
};

template <class In, class Size, class Out>
__host__ __device__ Out copy_n(HostFirst &, In first, Size count, Out result) {
  using T = ValueOf<In>;
  if (count <= 0)
    return result;
  if constexpr (kCopiesBytes<decltype(bare(first)), decltype(bare(result))>) {
    transfer(bare(result), bare(first), count * sizeof(T));
  } else {
    std::vector<Slot<T>> onHost;
    for (Size left = count; left > 0; --left, ++first)
      onHost.push_back({*first});
    const Temporary onDevice(count * sizeof(T));
    transfer(onDevice.as<T>(), onHost.data(), count * sizeof(T));
    copyOnDevice(onDevice.as<T>(), count, bare(result));
  }
  return result + count;
}

template <class In, class Size, class Out>
__host__ __device__ Out copy_n(DeviceFirst &, In first, Size count, Out result) {
  using T = ValueOf<In>;
  if (count <= 0)
    return result;
  if constexpr (kCopiesBytes<decltype(bare(first)), decltype(bare(result))>) {
    transfer(bare(result), bare(first), count * sizeof(T));
    return result + count;
  } else {
    const Temporary onDevice(count * sizeof(T));
    copyOnDevice(bare(first), count, onDevice.as<T>());
    std::vector<std::aligned_storage_t<sizeof(T), alignof(T)>> onHost(count);
    transfer(onHost.data(), onDevice.as<T>(), count * sizeof(T));
    for (auto &bytes : onHost)
      *result = reinterpret_cast<T &>(bytes), ++result;
    return result;
  }
}

template <class In, class Out>
__host__ __device__ Out copy(HostFirst &policy, In first, In last, Out result) {
  if constexpr (std::is_same<typename std::iterator_traits<In>::iterator_category,
                             std::input_iterator_tag>::value) {
    const std::vector<ValueOf<In>> once(first, last); // It cannot be counted and then read.
    return copy_n(policy, once.begin(), once.size(), result);
  } else {
    return copy_n(policy, first, std::distance(first, last), result);
  }
}

template <class In, class Out>
__host__ __device__ Out copy(DeviceFirst &policy, In first, In last, Out result) {
  return copy_n(policy, first, last - first, result);
}

} // namespace detail
} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
