// Registers a static local of device code when the program starts. Its declaration cannot do that,
// since a jump may pass it by. A class beside the declaration names the variable instead:
//
//   static int count;
//   struct Tag {
//     static void cu2cpp_register() { cu2cpp::registerStaticLocal<Tag>(count, "count"); }
//   };
//
// Part of the stable interface, as abi.h is.
#pragma once

#include "abi.h"

namespace cu2cpp {
inline namespace v1 {
namespace detail {

struct Call {
  explicit Call(void (*function)()) { function(); }
};

template <class Tag> struct AtStartUp {
  static Call call;
};

// The priority puts this ahead of the program's own constructors, which may launch kernels. It is
// also the only one that device-side.ld keeps.
template <class Tag>
Call AtStartUp<Tag>::call __attribute__((init_priority(65534))) (Tag::cu2cpp_register);

} // namespace detail

/// Merely to compile a call of this has `Tag::cu2cpp_register()` run at start-up.
template <class Tag, class T> void registerStaticLocal(T &variable, const char *name) {
  (void)&detail::AtStartUp<Tag>::call;
  registerSymbol(__builtin_addressof(variable), sizeof variable, name, Space::Device);
}

} // namespace v1
} // namespace cu2cpp
