// Shuffles, votes, matches and reductions among the lanes of a warp.
#pragma once

#include "abi.h"

/// A last parameter that tells a function where the user's code called it.
#define CU2CPP_CALLER cu2cpp::Site site = cu2cpp::Site::here()

namespace cu2cpp {
inline namespace v1 {

enum class WarpOp : unsigned char {
  Sync,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,   ///< The lanes whose value is not zero.
  MatchAny, ///< The lanes whose value equals the caller's.
  MatchAll, ///< All lanes that took part if their values are equal, or else 0.
  Add,
  Min, ///< Min and Max take the values as int64_t.
  Max,
  And,
  Or,
  Xor,
};

/// What one lane asks of its warp.
struct WarpRequest {
  unsigned mask;
  WarpOp op;
  unsigned char operand, width; ///< A shuffle's lane or distance, and the size of its segments.
};

/// Waits until every lane in the mask that has not returned makes the same request, and returns
/// the caller's result. A shuffle from a lane that takes no part gives 0.
CU2CPP_API __device__ CU2CPP_EFFECT("warp") uint64_t
    warpCollective(WarpRequest request, uint64_t value, Site site);

/// Waits for the lanes that can still come to this place, and returns those that did.
CU2CPP_API __device__ CU2CPP_EFFECT("warp") unsigned convergedLanes(Site site);

/// Lives while a thread is in a call that may reach step() or convergedLanes(), so that lanes that
/// came through different calls are not taken to be at the same place. `position` is as for step().
struct CU2CPP_API CallScope {
  explicit CallScope(unsigned position);
  ~CallScope();
  CallScope(const CallScope &) = delete;
  CallScope &operator=(const CallScope &) = delete;
};

} // namespace v1

namespace warp {

template <class T>
__device__ CU2CPP_INLINE T shuffle(WarpOp op, unsigned mask, T value, unsigned operand, int width,
                                   Site site) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = warpCollective(
      {mask, op, static_cast<unsigned char>(operand), static_cast<unsigned char>(width)}, bits,
      site);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
__device__ CU2CPP_INLINE unsigned vote(WarpOp op, unsigned mask, T value, Site site) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return static_cast<unsigned>(warpCollective({mask, op, 0, 0}, bits, site));
}

} // namespace warp
} // namespace cu2cpp

#define CU2CPP_WARP __device__ CU2CPP_EFFECT("warp") inline

CU2CPP_WARP unsigned __activemask(CU2CPP_CALLER) { return cu2cpp::convergedLanes(site); }
CU2CPP_WARP void __syncwarp(unsigned mask = 0xffffffff, CU2CPP_CALLER) {
  cu2cpp::warp::vote(cu2cpp::WarpOp::Sync, mask, 0, site);
}

CU2CPP_WARP unsigned __ballot_sync(unsigned mask, int predicate, CU2CPP_CALLER) {
  return cu2cpp::warp::vote(cu2cpp::WarpOp::Ballot, mask, predicate, site);
}
CU2CPP_WARP int __any_sync(unsigned mask, int predicate, CU2CPP_CALLER) {
  return cu2cpp::warp::vote(cu2cpp::WarpOp::Ballot, mask, predicate, site) != 0;
}
CU2CPP_WARP int __all_sync(unsigned mask, int predicate, CU2CPP_CALLER) {
  return cu2cpp::warp::vote(cu2cpp::WarpOp::Ballot, mask, predicate == 0, site) == 0;
}
CU2CPP_WARP int __uni_sync(unsigned mask, int predicate, CU2CPP_CALLER) {
  return cu2cpp::warp::vote(cu2cpp::WarpOp::MatchAll, mask, predicate != 0, site) != 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define CU2CPP_SHUFFLE(T, name, op, Operand)                                                       \
  CU2CPP_WARP T name(unsigned mask, T value, Operand operand, int width = 32, CU2CPP_CALLER) {     \
    return cu2cpp::warp::shuffle(cu2cpp::WarpOp::op, mask, value, operand, width, site);           \
  }
#define CU2CPP_EXCHANGES(T)                                                                        \
  CU2CPP_SHUFFLE(T, __shfl_sync, Shuffle, int)                                                     \
  CU2CPP_SHUFFLE(T, __shfl_up_sync, ShuffleUp, unsigned)                                           \
  CU2CPP_SHUFFLE(T, __shfl_down_sync, ShuffleDown, unsigned)                                       \
  CU2CPP_SHUFFLE(T, __shfl_xor_sync, ShuffleXor, int)                                              \
  CU2CPP_WARP unsigned __match_any_sync(unsigned mask, T value, CU2CPP_CALLER) {                   \
    return cu2cpp::warp::vote(cu2cpp::WarpOp::MatchAny, mask, value, site);                        \
  }                                                                                                \
  CU2CPP_WARP unsigned __match_all_sync(unsigned mask, T value, int *same, CU2CPP_CALLER) {        \
    const unsigned lanes = cu2cpp::warp::vote(cu2cpp::WarpOp::MatchAll, mask, value, site);        \
    *same = lanes != 0;                                                                            \
    return lanes;                                                                                  \
  }
CU2CPP_EXCHANGES(int)
CU2CPP_EXCHANGES(unsigned)
CU2CPP_EXCHANGES(long)
CU2CPP_EXCHANGES(unsigned long)
CU2CPP_EXCHANGES(long long)
CU2CPP_EXCHANGES(unsigned long long)
CU2CPP_EXCHANGES(float)
CU2CPP_EXCHANGES(double)

#define CU2CPP_REDUCE(T, name, op)                                                                 \
  CU2CPP_WARP T name(unsigned mask, T value, CU2CPP_CALLER) {                                      \
    return static_cast<T>(                                                                         \
        cu2cpp::warp::vote(cu2cpp::WarpOp::op, mask, static_cast<int64_t>(value), site));          \
  }
CU2CPP_REDUCE(int, __reduce_add_sync, Add)
CU2CPP_REDUCE(int, __reduce_min_sync, Min)
CU2CPP_REDUCE(int, __reduce_max_sync, Max)
CU2CPP_REDUCE(unsigned, __reduce_add_sync, Add)
CU2CPP_REDUCE(unsigned, __reduce_min_sync, Min)
CU2CPP_REDUCE(unsigned, __reduce_max_sync, Max)
CU2CPP_REDUCE(unsigned, __reduce_and_sync, And)
CU2CPP_REDUCE(unsigned, __reduce_or_sync, Or)
CU2CPP_REDUCE(unsigned, __reduce_xor_sync, Xor)

// The forms from before Volta act on the lanes that are at the same place. They are templates so
// that a program's own functions of these names win.
#define CU2CPP_OLD_SHUFFLE(name, Operand)                                                          \
  template <class T>                                                                               \
  __device__ inline auto name(T value, Operand operand, int width = 32, CU2CPP_CALLER)             \
      -> decltype(name##_sync(0U, value, operand, width)) {                                        \
    const unsigned mask = __activemask(site);                                                      \
    return name##_sync(mask, value, operand, width);                                               \
  }
CU2CPP_OLD_SHUFFLE(__shfl, int)
CU2CPP_OLD_SHUFFLE(__shfl_up, unsigned)
CU2CPP_OLD_SHUFFLE(__shfl_down, unsigned)
CU2CPP_OLD_SHUFFLE(__shfl_xor, int)

#define CU2CPP_OLD_VOTE(Result, name)                                                              \
  template <class = void> __device__ inline Result name(int predicate, CU2CPP_CALLER) {            \
    const unsigned mask = __activemask(site);                                                      \
    return name##_sync(mask, predicate, site);                                                     \
  }
CU2CPP_OLD_VOTE(unsigned, __ballot)
CU2CPP_OLD_VOTE(int, __any)
CU2CPP_OLD_VOTE(int, __all)
// NOLINTEND(bugprone-macro-parentheses)

#undef CU2CPP_OLD_VOTE
#undef CU2CPP_OLD_SHUFFLE
#undef CU2CPP_REDUCE
#undef CU2CPP_EXCHANGES
#undef CU2CPP_SHUFFLE
#undef CU2CPP_WARP
