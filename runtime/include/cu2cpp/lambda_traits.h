// What a C++ compiler cannot tell from a lambda's type: its qualifiers, for nvcc's traits, and
// which lambda it is and what it captures, for a kernel's lowered forms. Where they are needed, the
// translator passes the lambda through a function that records them. Part of the stable interface,
// as abi.h is.
#pragma once

#include "qualifiers.h"

#include <type_traits>

namespace cu2cpp {
inline namespace v1 {

enum class LambdaKind { NotExtended, HostDevice, Device, DeviceWithResult };

namespace lambdas {

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
/// `answer` has a type only once a Record of the closure has defined it.
template <class Closure, class Fact> struct Question {
  friend constexpr auto answer(Question);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class Closure, class Fact, class Answer> struct Record {
  using Type = Closure;
  friend constexpr auto answer(Question<Closure, Fact>) { return Answer(); }
};

template <class Fact, Fact Value> using Constant = std::integral_constant<Fact, Value>;

/// Its value is zero if nothing was recorded.
template <class T, class Fact, class = void> struct Recorded : Constant<Fact, Fact(0)> {};
template <class T, class Fact>
struct Recorded<T, Fact, decltype(void(answer(Question<T, Fact>())))>
    : decltype(answer(Question<T, Fact>())){};

template <unsigned Mark, class... Captures> struct Marked : Constant<unsigned, Mark> {};

template <class T> struct Pointee : std::remove_pointer<T> {};
template <class T> struct Pointee<T *__restrict__> : Pointee<T *> {};

template <unsigned Index, class Description> struct CaptureAt;
template <unsigned Index, unsigned Mark, class First, class... Rest>
struct CaptureAt<Index, Marked<Mark, First, Rest...>>
    : CaptureAt<Index - 1, Marked<Mark, Rest...>> {};
template <unsigned Mark, class First, class... Rest>
struct CaptureAt<0, Marked<Mark, First, Rest...>>
    : std::remove_cv<typename Pointee<
          std::remove_cv_t<std::remove_all_extents_t<std::remove_reference_t<First>>>>::type> {};

template <class T> constexpr LambdaKind kindOf = Recorded<std::remove_cv_t<T>, LambdaKind>::value;
template <class T> constexpr bool isHostDevice = kindOf<T> == LambdaKind::HostDevice;
template <class T> constexpr bool hasResult = kindOf<T> == LambdaKind::DeviceWithResult;
template <class T> constexpr bool isDevice = hasResult<T> || kindOf<T> == LambdaKind::Device;

} // namespace lambdas

/// Returns the closure, whose type stays the same.
template <LambdaKind Kind, class Closure>
__host__ __device__ constexpr
    typename lambdas::Record<Closure, LambdaKind, lambdas::Constant<LambdaKind, Kind>>::Type
    extendedLambda(Closure &&closure) {
  return static_cast<Closure &&>(closure);
}

template <unsigned Mark, class... Captures, class Closure>
__host__ __device__ constexpr
    typename lambdas::Record<Closure, unsigned, lambdas::Marked<Mark, Captures...>>::Type
    markedLambda(Closure &&closure) {
  return static_cast<Closure &&>(closure);
}
template <class T>
constexpr unsigned markOf = lambdas::Recorded<std::remove_cv_t<T>, unsigned>::value;
/// Its `type` is the class of a capture, or the one that the capture points to or is an array of.
template <class T, unsigned Index>
using Captured =
    lambdas::CaptureAt<Index, decltype(answer(lambdas::Question<std::remove_cv_t<T>, unsigned>()))>;

/// A use that makes a lambda capture the variable before those that it uses later.
template <class T> __host__ __device__ CU2CPP_INLINE constexpr void capture(const T &) {}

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
