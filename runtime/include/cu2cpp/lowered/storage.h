// Holds a variable for each of many threads, where a plain array will not do.
#pragma once

#include "../abi.h"

#include <new>
#include <type_traits>

namespace cu2cpp {
inline namespace v1 {

/// Makes a call choose the overload that it chose when the value was const.
template <class T> CU2CPP_INLINE const T &asConst(const T &value) { return value; }

/// The address of what a call returns a reference to, of either kind.
template <class T> CU2CPP_INLINE typename std::remove_reference<T>::type *addressOf(T &&object) {
  return __builtin_addressof(object);
}

/// An object that is still to be given its value, made without a constructor.
template <class T> CU2CPP_INLINE T unset() {
  union Holder {
    unsigned char bytes[sizeof(T)];
    T object;
    CU2CPP_INLINE Holder() : bytes() {}
  } holder;
  return holder.object;
}

/// One element of a parameter pack.
template <int Index, class First, class... Rest>
CU2CPP_INLINE auto &nth(First &first, Rest &...rest) {
  if constexpr (Index == 0)
    return first;
  else
    return nth<Index - 1>(rest...);
}

/// A capture of a lambda, which has no name outside the lambda.
template <class T, size_t Offset, size_t Alignment, class Closure>
CU2CPP_INLINE const T &captured(const Closure &closure) {
  // Under `#pragma pack`, g++ packs a closure and Clang does not.
  static_assert(Offset + sizeof(T) <= sizeof(Closure) && alignof(Closure) >= Alignment,
                "this compiler lays out lambdas otherwise");
  return *reinterpret_cast<const T *>(reinterpret_cast<const char *>(&closure) + Offset);
}

/// Small structs, with an array for each of their words, so that a loop over them vectorises.
template <class T, int Count> class Words {
  // float4 is aligned to 16 bytes and has words of 4; double2 does as well with those.
  using Word = typename std::conditional<
      alignof(T) == 8 && !std::is_same<T, float2>::value && !std::is_same<T, int2>::value, uint64_t,
      typename std::conditional<sizeof(T) % 4 == 0, uint32_t, uint8_t>::type>::type;
  static constexpr size_t kWords = sizeof(T) / sizeof(Word);
  struct __attribute__((aligned(alignof(T)), may_alias)) Value {
    Word words[kWords];
  };

public:
  /// The result lasts to the end of the statement. By value, floats would come back in a vector
  /// register, which keeps Clang from vectorising the loop.
  CU2CPP_INLINE const T &load(long slot, Value &&value = Value()) const {
#pragma GCC unroll 128
    for (size_t i = 0; i < kWords; ++i)
      value.words[i] = words_[i][slot];
    return reinterpret_cast<const T &>(value);
  }

  /// For an array, which no value can initialise.
  CU2CPP_INLINE void copyTo(T &array, long slot) const {
    __builtin_memcpy(array, load(slot), sizeof(T));
  }
  CU2CPP_INLINE void store(long slot, const T &from) {
    Value value;
    __builtin_memcpy(&value, __builtin_addressof(from), sizeof value);
#pragma GCC unroll 128
    for (size_t i = 0; i < kWords; ++i)
      words_[i][slot] = value.words[i];
  }

private:
  alignas(64) Word words_[kWords][Count + 16];
};

/// For making an array with placement new, which Clang refuses if its elements have no default.
template <class Array> struct Boxed {
  Array elements;
};

/// Whole objects, which keep their addresses. They are made with placement new.
template <class T, int Count, unsigned Alignment = alignof(T)> class InPlace {
public:
  CU2CPP_INLINE void *address(long slot) { return bytes_[slot]; }
  CU2CPP_INLINE T &operator[](long slot) { return *static_cast<T *>(address(slot)); }

private:
  static constexpr auto kBytes = (sizeof(T) + Alignment - 1) / Alignment * Alignment;
  alignas(64) alignas(Alignment) unsigned char bytes_[Count][kBytes];
};

} // namespace v1
} // namespace cu2cpp
