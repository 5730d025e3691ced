// __shared__ variables. The translator turns a declaration into a typedef, and
// follows it with one of these macros. Part of the stable interface, as abi.h is.
#pragma once

#include "abi.h"

#define CU2CPP_DESCRIBE_SHARED(Type, name, alignment)                                              \
  {#name,                                                                                          \
   {__FILE__, __LINE__},                                                                           \
   sizeof(Type),                                                                                   \
   (alignment) > alignof(Type) ? (alignment) : alignof(Type),                                      \
   0}

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.

/// Declares `name` as a reference to the running block's copy.
#define CU2CPP_SHARED_OF(Type, name, alignment)                                                    \
  static cu2cpp::SharedVariable Type##_variable = CU2CPP_DESCRIBE_SHARED(Type, name, alignment);   \
  __attribute__((__unused__)) Type &name =                                                         \
      *static_cast<Type *>(__builtin_assume_aligned(cu2cpp::sharedAddress(&Type##_variable), 64))
#define CU2CPP_DYNAMIC_SHARED_OF(Type, name)                                                       \
  __attribute__((__unused__)) Type &name = *static_cast<Type *>(cu2cpp::dynamicSharedAddress())

/// Where a reference cannot stand (at file scope, or with lambdas or jumps about), uses are
/// written `name()`.
#define CU2CPP_SHARED_GETTER_OF(Type, name, alignment)                                             \
  __attribute__((__unused__)) static cu2cpp::Shared<Type> name = {                                 \
      CU2CPP_DESCRIBE_SHARED(Type, name, alignment)}
#define CU2CPP_DYNAMIC_SHARED_GETTER_OF(Type, name)                                                \
  __attribute__((__unused__)) static cu2cpp::DynamicShared<Type> name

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
