// Registers a static local of device code when the program starts. Its declaration cannot do that,
// since a jump may pass it by. A class beside the declaration names the variable instead:
//
//   static int count;
//   struct Tag {
//     static auto cu2cpp_register() { cu2cpp::registerStaticLocal(count, "count"); }
//   };
//   CU2CPP_AT_START_UP(Tag);
//
// Part of the stable interface, as abi.h is.
#pragma once

#include "hide_macros.inc"

#include "abi.h"

namespace cu2cpp {
inline namespace v1 {

template <class T> void registerStaticLocal(T &variable, const char *name) {
  // Without the cast, Clang refuses the address of a __restrict__ pointer.
  registerSymbol((const volatile void *)__builtin_addressof(variable), sizeof variable, name,
                 Space::Device);
}

// CU2CPP_AT_START_UP has `Tag::cu2cpp_register()` run with priority 65534. That is ahead of the
// program's own constructors, which may launch kernels, and is all that device-side.ld keeps.
#ifdef __clang__

// Clang emits a function wherever one of its static locals is named, even if nothing calls it and
// its callees are undefined. So the entry is a static local too, and exists only if the function
// does.
#define CU2CPP_AT_START_UP(Tag)                                                                    \
  __attribute__((used, section(".init_array.65534"))) static void (*entry_of_##Tag)() =            \
      Tag::cu2cpp_register

#else

namespace detail {

struct Call {
  explicit Call(void (*function)()) { function(); }
};

template <class Tag> struct AtStartUp {
  static Call call;
};

template <class Tag>
Call AtStartUp<Tag>::call __attribute__((init_priority(65534))) (Tag::cu2cpp_register);

} // namespace detail

// g++ ignores sections in templates, so the second variable instantiates a constructor. The first
// has the function's type deduced, and so its body instantiated, here: later, g++ would no longer
// find a static local of a generic lambda in a template.
#define CU2CPP_AT_START_UP(Tag)                                                                    \
  __attribute__((unused)) static void (*const function_of_##Tag)() = Tag::cu2cpp_register;         \
  __attribute__((unused)) static auto *const entry_of_##Tag = &cu2cpp::detail::AtStartUp<Tag>::call

#endif

} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
