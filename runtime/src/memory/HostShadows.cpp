// The host's own memory for each device variable whose name a program uses as a pointer.
#include "system/Immortal.h"

#include <cu2cpp/host_shadow.h>

#include <map>
#include <mutex>
#include <vector>

void *cu2cpp::v1::hostShadowOf(const volatile void *variable, size_t bytes) {
  struct Shadows {
    std::mutex mutex;
    std::map<std::pair<const volatile void *, size_t>, std::vector<std::byte>> all;
  };
  auto &shadows = runtime::immortal<Shadows>();
  const std::lock_guard lock(shadows.mutex);
  return shadows.all.try_emplace({variable, bytes}, bytes).first->second.data();
}
