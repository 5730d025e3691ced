// What takes the status of a call that the program throws away, so that the runtime can report its
// failure: `cu2cpp::Unchecked("cudaFree") = cudaFree(p);`. Part of the stable interface, as abi.h
// is.
#pragma once

#include "abi.h"
#include "api/common.h"

#include <type_traits>

namespace cu2cpp {
inline namespace v1 {

CU2CPP_API void noteDiscardedStatus(int status, bool ofDriver, const char *call, Site site);

/// For a file whose device code has a `new` that takes the host's memory. The runtime can then no
/// longer tell that a pointer is a wrong one for a kernel.
CU2CPP_API bool noteDeviceNew();

class Unchecked {
public:
  explicit Unchecked(const char *call, Site site = Site::here()) : call_(call), site_(site) {}

  /// `Status` is cudaError_t, CUresult or a library's status.
  template <class Status> void operator=(Status status) const {
    if (status != 0)
      noteDiscardedStatus(status, !std::is_same<Status, cudaError_t>::value, call_, site_);
  }

  /// For an arm of a `?:` whose result is thrown away.
  template <class Status> Status passOn(Status status) const {
    *this = status;
    return status;
  }

private:
  const char *call_;
  Site site_;
};

} // namespace v1
} // namespace cu2cpp
