// What code translated with --sanitize calls, besides the compiler's hooks for loads and stores.
// Part of the stable interface, as abi.h is.
#pragma once

#include "hide_macros.inc"

#include "abi.h"

#include <type_traits>

#ifdef __clang__
#if !__has_feature(thread_sanitizer)
#define CU2CPP_HOOKS_MISSING
#endif
#elif !defined(__SANITIZE_THREAD__)
#define CU2CPP_HOOKS_MISSING
#endif
#if defined(CU2CPP_HOOKS_MISSING) && !defined(CU2CPP_BUILDING_CHECKER)
#error                                                                                             \
    "build a file translated with --sanitize by cu2cc, or by g++ with pkg-config's cu2cpp-sanitize"
#endif

namespace cu2cpp {
inline namespace v1 {
namespace checking {

/// Turns on the checks in a comma-separated list of names. Returns true.
CU2CPP_API bool enable(const char *names);

CU2CPP_API void reportIndex(long long index, size_t extent, const char *array);
CU2CPP_API void countBranch(bool taken);
CU2CPP_API void noteShuffleUsed();
CU2CPP_API void checkVirtualCall(const volatile void *object);
/// Whether branches and accesses are counted for the page.
extern CU2CPP_API const bool kProfiles;

/// The number of elements of an array type, less `spare`; 0 for any other type.
template <class Array, size_t Spare = 0>
constexpr size_t extent = std::extent<std::remove_reference_t<Array>>::value - Spare;

/// Wraps a subscript. One that is out of range is reported and becomes 0. An array of one element
/// may stand for a longer one, and is not checked.
template <size_t Extent, class T> CU2CPP_INLINE constexpr T index(T value, const char *array) {
  if constexpr (Extent > 1 && std::is_integral<T>::value) {
    if (__builtin_expect(static_cast<size_t>(value) >= Extent, 0)) {
      reportIndex(static_cast<long long>(value), Extent, array);
      return 0;
    }
  }
  return value;
}

/// Wraps a struct that is copied. Clang checks alignment when a reference is bound, but not in a
/// trivial copy.
template <class T> CU2CPP_INLINE constexpr T &&whole(T &&object) {
  return static_cast<T &&>(object);
}

/// Wraps the condition of a branch or loop.
CU2CPP_INLINE constexpr bool branch(bool taken) {
  if (!__builtin_is_constant_evaluated() && __builtin_expect(kProfiles, 0))
#ifdef CU2CPP_MARKS
    cu2cpp_mark_branch(taken, 0);
#else
    countBranch(taken);
#endif
  return taken;
}

/// Wraps a shuffle whose result is used whatever lane it came from.
template <class T> CU2CPP_INLINE T used(T result) {
  noteShuffleUsed();
  return result;
}

/// Wrap the object of a virtual call, or the pointer to it.
template <class T> CU2CPP_INLINE constexpr T &&dispatchOn(T &&object) {
  if (!__builtin_is_constant_evaluated())
    checkVirtualCall(__builtin_addressof(object));
  return static_cast<T &&>(object);
}
template <class T> CU2CPP_INLINE constexpr T *dispatchThrough(T *pointer) {
  return __builtin_addressof(dispatchOn(*pointer));
}

/// Lives while a thread reads what may end one of its waiting loops.
struct CU2CPP_API Polling {
  Polling();
  ~Polling();
  Polling(const Polling &) = delete;
  Polling &operator=(const Polling &) = delete;
};

/// Lives beside a local array that is reached through pointers. The translator has made the array
/// longer than `bytes`, and nothing may touch the rest.
struct CU2CPP_API LocalArray {
  LocalArray(const volatile void *start, size_t bytes, size_t spareBytes, const char *name);
  ~LocalArray();
  LocalArray(const LocalArray &) = delete;
  LocalArray &operator=(const LocalArray &) = delete;
};

} // namespace checking
} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
