// Has Clang evaluate the arguments of a call in host code from right to left, as g++ does on
// x86-64. `f(a(), b(), c())` becomes
//
//     f(CU2CPP_AFTER(a(), CU2CPP_EARLY(c()), CU2CPP_EARLY(b())), CU2CPP_TAKEN(b()),
//     CU2CPP_TAKEN(c()))
//
// with each call in parentheses. Part of the stable interface, as abi.h is.
#pragma once

#include "hide_macros.inc"

#include <type_traits>

#if defined(__clang__) && defined(__x86_64__)
#define CU2CPP_AFTER(first, ...) (__VA_ARGS__, first)
#define CU2CPP_EARLY(argument) void(cu2cpp::EarlyArgument{argument})
#define CU2CPP_TAKEN(argument) cu2cpp::EarlyArgument::take<decltype(argument)>()
#else
#define CU2CPP_AFTER(first, ...) first
#define CU2CPP_TAKEN(argument) argument
#endif

namespace cu2cpp {
inline namespace v1 {

/// Points to an argument that was evaluated ahead of its place. Both are temporaries, and so live
/// until the call is over. Those that are not yet taken form a stack.
class EarlyArgument {
public:
  template <class T>
  explicit EarlyArgument(T &&value)
      : value_(const_cast<void *>(static_cast<const volatile void *>(__builtin_addressof(value)))),
        below_(top()) {
    top() = this;
  }
  EarlyArgument(const EarlyArgument &) = delete;
  EarlyArgument &operator=(const EarlyArgument &) = delete;
  /// It is still on the stack only if an exception has cut the call short.
  ~EarlyArgument() {
    if (top() == this)
      top() = below_;
  }

  template <class T> static T &&take() {
    const EarlyArgument *latest = top();
    top() = latest->below_;
    return static_cast<T &&>(*static_cast<std::remove_reference_t<T> *>(latest->value_));
  }

private:
  static EarlyArgument *&top() {
    static thread_local EarlyArgument *latest;
    return latest;
  }

  void *value_;
  EarlyArgument *below_;
};

/// Reads an argument now, which would otherwise be read only when it is taken.
template <class T> T valueOf(T argument) { return argument; }

} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
