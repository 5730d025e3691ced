// Lets Thrust's vectors take a list of elements. Thrust 1 would read {3, 1} as three ones.
#pragma once

#include <initializer_list>
#include <utility>

#define CU2CPP_THRUST_VECTOR(name, Base, DefaultAllocator)                                         \
  template <class T, class Allocator = DefaultAllocator<T>>                                        \
  class name : public Base<T, Allocator> {                                                         \
    using Plain = Base<T, Allocator>;                                                              \
                                                                                                   \
  public:                                                                                          \
    using Plain::Plain;                                                                            \
    using Plain::operator=;                                                                        \
    name() = default;                                                                              \
    name(std::initializer_list<T> elements, const Allocator &allocator = Allocator())              \
        : Plain(elements.begin(), elements.end(), allocator) {}                                    \
    name &operator=(std::initializer_list<T> elements) {                                           \
      this->assign(elements.begin(), elements.end());                                              \
      return *this;                                                                                \
    }                                                                                              \
  };                                                                                               \
  template <class T, class Allocator> void swap(name<T, Allocator> &a, name<T, Allocator> &b) {    \
    a.swap(b);                                                                                     \
  }
