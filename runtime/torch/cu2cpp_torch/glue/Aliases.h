// Shows the device tensors of one call to a CPU kernel as CPU tensors with the same memory.
//
// Each tensor and each storage has one alias, however often it is passed, because kernels compare
// them to find overlaps and in-place calls.
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/util/SmallVector.h>
#include <c10/util/flat_hash_map.h>

namespace cu2cpp::pytorch {

class Aliases {
public:
  /// A host tensor is its own alias.
  at::Tensor toHost(const at::Tensor &tensor, bool isWritten);
  c10::Storage toHost(const c10::Storage &storage);

  /// Gives the originals the shapes and memory that the kernel gave their aliases.
  void writeBack(c10::Device device);
  /// The tensor that the caller gets for one that the kernel returned. Call after writeBack().
  at::Tensor toDevice(at::Tensor result, c10::Device device);

private:
  template <class Handle> struct Pair {
    Handle original, alias;
    bool isWritten;
  };

  /// Finds a pair by either of its members. Most calls have a few, and an optimiser's thousands.
  template <class Handle> class Pairs {
  public:
    Pair<Handle> *find(const Handle &member);
    Pair<Handle> &add(Pair<Handle> pair);

    c10::SmallVector<Pair<Handle>, 4> all;

  private:
    std::optional<ska::flat_hash_map<const void *, size_t>> index_;
  };

  c10::Storage toDevice(const c10::Storage &storage, c10::Device device);

  Pairs<at::Tensor> tensors_;
  Pairs<c10::Storage> storages_;
};

} // namespace cu2cpp::pytorch
