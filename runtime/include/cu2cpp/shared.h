// __shared__ variables. The translator turns a declaration of NAME into a typedef of NAME_type and
// follows it with one of these macros. Part of the stable interface, as abi.h is.
#pragma once

#include "abi.h"

#define CU2CPP_DESCRIBE_SHARED(name, alignment)                                                    \
  {#name,                                                                                          \
   {__FILE__, __LINE__},                                                                           \
   sizeof(name##_type),                                                                            \
   (alignment) > alignof(name##_type) ? (alignment) : alignof(name##_type),                        \
   0}

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.

/// Declares `name` as a reference to the running block's copy.
#define CU2CPP_SHARED(name, alignment)                                                             \
  static cu2cpp::SharedVariable name##_variable = CU2CPP_DESCRIBE_SHARED(name, alignment);         \
  __attribute__((__unused__)) name##_type &name = *static_cast<name##_type *>(                     \
      __builtin_assume_aligned(cu2cpp::sharedAddress(&name##_variable), 64))
#define CU2CPP_DYNAMIC_SHARED(name)                                                                \
  __attribute__((__unused__)) name##_type &name =                                                  \
      *static_cast<name##_type *>(cu2cpp::dynamicSharedAddress())

/// Where a reference cannot stand (at file scope, or with lambdas or jumps about), uses are
/// written `name()`.
#define CU2CPP_SHARED_GETTER(name, alignment)                                                      \
  __attribute__((__unused__)) static cu2cpp::Shared<name##_type> name = {                          \
      CU2CPP_DESCRIBE_SHARED(name, alignment)}
#define CU2CPP_DYNAMIC_SHARED_GETTER(name)                                                         \
  __attribute__((__unused__)) static cu2cpp::DynamicShared<name##_type> name

// NOLINTEND(bugprone-macro-parentheses)

namespace cu2cpp {
inline namespace v1 {

template <class T> struct Shared {
  SharedVariable variable;
  CU2CPP_INLINE T &operator()() { return *static_cast<T *>(sharedAddress(&variable)); }
};

template <class T> struct DynamicShared {
  CU2CPP_INLINE T &operator()() { return *static_cast<T *>(dynamicSharedAddress()); }
};

} // namespace v1
} // namespace cu2cpp
