// Makes Thrust 1's sequences of floats follow --ftz wherever they run.
#pragma once

#include_next <thrust/sequence.h>

#include <thrust/version.h>

#if THRUST_MAJOR_VERSION == 1 && defined(CU2CPP_FLUSH_IN_LIBRARIES)
#include "../cu2cpp/library_flushing.h"

THRUST_NAMESPACE_BEGIN
template <>
inline float
system::detail::generic::detail::compute_sequence_value<float>::operator()(size_t index) const {
  return CU2CPP_FLUSHED(CU2CPP_FLUSHED(init) + CU2CPP_FLUSHED(step) * float(index));
}
THRUST_NAMESPACE_END
#endif
