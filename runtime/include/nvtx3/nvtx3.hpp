// NVTX's C++ annotations. As on a GPU with no profiler attached, they do nothing.
#pragma once

#include "nvToolsExt.h"

namespace nvtx3 {

/// Stands for any annotation or any part of one, whatever it is made from.
template <class Domain = void> struct ignored {
  template <class... Parts> ignored(const Parts &...) {}
};

template <class Domain = void> using scoped_range_in = ignored<Domain>;
template <class Domain = void> using unique_range_in = ignored<Domain>;
using scoped_range = ignored<>;
using unique_range = ignored<>;
using event_attributes = ignored<>;
using message = ignored<>;
using category = ignored<>;
using payload = ignored<>;
using color = ignored<>;
using rgb = ignored<>;
using argb = ignored<>;
using range_handle = ignored<>;

template <class... Parts> void mark(const Parts &...) {}
template <class Domain, class... Parts> void mark_in(const Parts &...) {}
template <class... Parts> range_handle start_range(const Parts &...) { return {}; }
inline void end_range(range_handle) {}

} // namespace nvtx3

#define NVTX3_FUNC_RANGE() static_cast<void>(0)
#define NVTX3_FUNC_RANGE_IN(domain) static_cast<void>(0)
