// cudaCreateChannelDesc<T>(), and the channels of each type that can be a texel.
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus
#include <type_traits>

namespace cu2cpp {
inline namespace v1 {

/// A type that is not a texel has no channels.
template <class T> struct Texel {
  using Channel = char;
  static constexpr int kChannels = 0;
};

#define CU2CPP_TEXEL(T, ChannelType, channels)                                                     \
  template <> struct Texel<T> {                                                                    \
    using Channel = ChannelType;                                                                   \
    static constexpr int kChannels = channels;                                                     \
  };
#define CU2CPP_TEXELS(name, T)                                                                     \
  CU2CPP_TEXEL(T, T, 1)                                                                            \
  CU2CPP_TEXEL(name##1, T, 1) CU2CPP_TEXEL(name##2, T, 2) CU2CPP_TEXEL(name##4, T, 4)
CU2CPP_TEXEL(char, char, 1)
CU2CPP_TEXELS(char, signed char)
CU2CPP_TEXELS(uchar, unsigned char)
CU2CPP_TEXELS(short, short)
CU2CPP_TEXELS(ushort, unsigned short)
CU2CPP_TEXELS(int, int)
CU2CPP_TEXELS(uint, unsigned)
CU2CPP_TEXELS(float, float)
#undef CU2CPP_TEXELS
#undef CU2CPP_TEXEL

constexpr cudaChannelFormatDesc channelFormat(int channels, int bits, cudaChannelFormatKind kind) {
  return {channels > 0 ? bits : 0, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
          channels > 3 ? bits : 0, channels > 0 ? kind : cudaChannelFormatKindNone};
}

} // namespace v1
} // namespace cu2cpp

template <class T> constexpr cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Channel = typename cu2cpp::Texel<T>::Channel;
  return cu2cpp::channelFormat(cu2cpp::Texel<T>::kChannels, sizeof(Channel) * CHAR_BIT,
                               std::is_floating_point<Channel>::value ? cudaChannelFormatKindFloat
                               : std::is_signed<Channel>::value       ? cudaChannelFormatKindSigned
                                                                : cudaChannelFormatKindUnsigned);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cu2cpp::channelFormat(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cu2cpp::channelFormat(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cu2cpp::channelFormat(4, 16, cudaChannelFormatKindFloat);
}
#endif
