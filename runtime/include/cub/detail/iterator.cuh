// What makes CUB's computed iterators random-access ones.
#pragma once

#include "../util_type.cuh"

namespace cub {
namespace detail {

/// `Self` has a member at(position), for positions counted from where it was constructed.
template <class Self, class Value> struct Iterator {
  using value_type = Value;
  using reference = Value;
  using pointer = void;
  using difference_type = ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  __host__ __device__ auto operator[](ptrdiff_t distance) const {
    return static_cast<const Self &>(*this).at(position + distance);
  }
  __host__ __device__ auto operator*() const { return (*this)[0]; }
  __host__ __device__ Self &operator+=(ptrdiff_t distance) {
    return position += distance, static_cast<Self &>(*this);
  }
  __host__ __device__ Self &operator-=(ptrdiff_t distance) { return *this += -distance; }
  __host__ __device__ Self &operator++() { return *this += 1; }
  __host__ __device__ Self operator++(int) { return ++*this - 1; }
  __host__ __device__ Self operator+(ptrdiff_t distance) const {
    return Self(static_cast<const Self &>(*this)) += distance;
  }
  __host__ __device__ Self operator-(ptrdiff_t distance) const { return *this + -distance; }
  __host__ __device__ ptrdiff_t operator-(const Iterator &other) const {
    return position - other.position;
  }
  __host__ __device__ bool operator==(const Iterator &other) const {
    return position == other.position;
  }
  __host__ __device__ bool operator!=(const Iterator &other) const {
    return position != other.position;
  }

  ptrdiff_t position = 0;
};

} // namespace detail
} // namespace cub
