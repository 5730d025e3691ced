// Only the pages of a file can be mapped twice, so the data moves into one.
#include "memory/SharedPages.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace cu2cpp::runtime {
namespace {

bool mapOver(std::byte *start, size_t bytes, int sharing, int file, off_t offset) {
  return mmap(start, bytes, PROT_READ | PROT_WRITE, sharing | MAP_FIXED, file, offset) == start;
}

bool writeAll(int file, const std::byte *start, size_t bytes) {
  while (bytes != 0) {
    // Sanitizers would take write() for a read of the variables' neighbours.
    const long written = syscall(SYS_write, file, start, bytes);
    if (written <= 0)
      return false;
    start += written;
    bytes -= size_t(written);
  }
  return true;
}

} // namespace

SharedPages::SharedPages(std::byte *start, size_t bytes)
    : start_(start), bytes_(bytes), file_(memfd_create("cu2cpp variables", MFD_CLOEXEC)) {
  if (file_ < 0)
    return;
  // A write between the copy and the new mapping would be lost.
  mprotect(start, bytes, PROT_READ);
  if (writeAll(file_, start, bytes) && mapOver(start, bytes, MAP_SHARED, file_, 0))
    return;
  mprotect(start, bytes, PROT_READ | PROT_WRITE);
  close(std::exchange(file_, -1));
}

SharedPages::~SharedPages() {
  if (file_ < 0)
    return;
  mapOver(start_, bytes_, MAP_PRIVATE, file_, 0);
  close(file_);
}

bool SharedPages::showAt(std::byte *view, const std::byte *part, size_t bytes) const {
  return file_ >= 0 && mapOver(view, bytes, MAP_SHARED, file_, part - start_);
}

} // namespace cu2cpp::runtime
