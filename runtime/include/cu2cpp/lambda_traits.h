// nvcc's traits of extended lambdas. A C++ compiler cannot see a lambda's qualifiers, so in a file
// that uses the traits, the translator passes each extended lambda through a function that records
// them. Part of the stable interface, as abi.h is.
#pragma once

#include "qualifiers.h"

#include <type_traits>

namespace cu2cpp {
inline namespace v1 {

enum class LambdaKind { NotExtended, HostDevice, Device, DeviceWithResult };

namespace lambdas {

template <LambdaKind Kind> struct Answer {
  static constexpr LambdaKind kind = Kind;
};

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
/// `answer` has a type only once a Record of the closure has defined it.
template <class Closure> struct Question {
  friend constexpr auto answer(Question);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class Closure, LambdaKind Kind> struct Record {
  using Type = Closure;
  friend constexpr auto answer(Question<Closure>) { return Answer<Kind>(); }
};

template <class T, class = void> struct KindOf : Answer<LambdaKind::NotExtended> {};
template <class T>
struct KindOf<T, decltype(void(answer(Question<T>())))> : decltype(answer(Question<T>())){};

template <class T> constexpr LambdaKind kindOf = KindOf<std::remove_cv_t<T>>::kind;
template <class T> constexpr bool isHostDevice = kindOf<T> == LambdaKind::HostDevice;
template <class T> constexpr bool hasResult = kindOf<T> == LambdaKind::DeviceWithResult;
template <class T> constexpr bool isDevice = hasResult<T> || kindOf<T> == LambdaKind::Device;

} // namespace lambdas

/// Returns the closure, whose type stays the same.
template <LambdaKind Kind, class Closure>
__host__ __device__ constexpr typename lambdas::Record<Closure, Kind>::Type
extendedLambda(Closure &&closure) {
  return static_cast<Closure &&>(closure);
}

} // namespace v1
} // namespace cu2cpp

#define __nv_is_extended_device_lambda_closure_type(...) (::cu2cpp::lambdas::isDevice<__VA_ARGS__>)
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  (::cu2cpp::lambdas::isHostDevice<__VA_ARGS__>)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  (::cu2cpp::lambdas::hasResult<__VA_ARGS__>)
/// Replaces a trait where a library only guards against the type that nvcc puts in a lambda's
/// place.
#define CU2CPP_IS_STAND_IN(...) false
