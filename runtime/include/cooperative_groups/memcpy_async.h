// Copies that a group makes together. One thread copies at once, and wait() is the group's sync().
#pragma once

#include "../cu2cpp/hide_macros.inc"

#include "../cooperative_groups.h"
#include "../cu2cpp/checking_hints.h"

#if defined(__CUDACC__) && defined(__cplusplus)
namespace cooperative_groups {

template <class Group, class T, class Bytes>
__device__ inline void memcpy_async(const Group &group, T *to, const T *from, const Bytes &bytes) {
  if (group.thread_rank() == 0) {
    __builtin_memcpy(static_cast<void *>(to), from, static_cast<size_t>(bytes));
    CU2CPP_HINT(cu2cpp::checking::noteAsyncCopy(to, static_cast<size_t>(bytes));)
    CU2CPP_HINT(cu2cpp::checking::noteAsyncSource(from, static_cast<size_t>(bytes));)
  }
  CU2CPP_HINT(cu2cpp::checking::commitCopies();)
}

/// Copies as many elements as both sides have.
template <class Group, class T, class ToCount, class FromCount>
__device__ inline void memcpy_async(const Group &group, T *to, const ToCount &toCount,
                                    const T *from, const FromCount &fromCount) {
  const size_t room = static_cast<size_t>(toCount), given = static_cast<size_t>(fromCount);
  cooperative_groups::memcpy_async(group, to, from, sizeof(T) * (room < given ? room : given));
}

template <class Group> __device__ inline void wait(const Group &group, CU2CPP_CALLER) {
  CU2CPP_HINT(cu2cpp::checking::awaitCopies(0);)
  group.sync(site);
}
template <unsigned Stages, class Group>
__device__ inline void wait_prior(const Group &group, CU2CPP_CALLER) {
  CU2CPP_HINT(cu2cpp::checking::awaitCopies(Stages);)
  group.sync(site);
}

} // namespace cooperative_groups
#endif

#include "../cu2cpp/restore_macros.inc"
