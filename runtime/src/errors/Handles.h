// Tells live handles from stale and wild ones, so that a bad handle is a status and not a crash.
#pragma once

#include "system/Immortal.h"

#include <memory>
#include <mutex>
#include <unordered_map>

namespace cu2cpp::runtime {

/// The live objects of type T. A handle is the object's address. Safe from any thread.
template <class Handle, class T> class HandleTable {
public:
  static Handle handleOf(const T *object) {
    return reinterpret_cast<Handle>(const_cast<T *>(object));
  }

  Handle add(std::shared_ptr<T> object) {
    const Handle handle = handleOf(object.get());
    const std::lock_guard lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  /// Null if the handle is not live.
  std::shared_ptr<T> find(Handle handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  /// Ends the handle and returns its object, or null if it was not live.
  std::shared_ptr<T> remove(Handle handle) {
    const std::lock_guard lock(mutex_);
    auto entry = objects_.extract(handle);
    return entry ? std::move(entry.mapped()) : nullptr;
  }

  /// Ends the handles of one context's objects.
  void removeOwnedBy(int context) {
    const std::lock_guard lock(mutex_);
    std::erase_if(objects_,
                  [&](const auto &entry) { return entry.second->owner.context == context; });
  }

private:
  mutable std::mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<T>> objects_;
};

} // namespace cu2cpp::runtime
