// Searches the program headers of every loaded object.
#include "system/Segments.h"

#include <link.h>

#include <span>

namespace cu2cpp::runtime {

Segment segmentOf(const void *address) {
  const auto search = [](dl_phdr_info *object, size_t, void *sought) {
    Segment found = Segment::None;
    for (const auto &segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (reinterpret_cast<uintptr_t>(sought) - object->dlpi_addr - segment.p_vaddr >=
          segment.p_memsz)
        continue;
      if (segment.p_type == PT_GNU_RELRO ||
          (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0))
        return int(Segment::ReadOnly);
      if (segment.p_type == PT_LOAD)
        found = Segment::Writable;
    }
    return int(found);
  };
  return Segment(dl_iterate_phdr(search, const_cast<void *>(address)));
}

} // namespace cu2cpp::runtime
