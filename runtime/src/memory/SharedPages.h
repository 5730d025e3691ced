// Lets pages of the program's own data appear at a second address for a while.
#pragma once

#include <cstddef>

namespace cu2cpp::runtime {

class SharedPages {
public:
  /// Takes whole, writable pages. Another thread that writes to them meanwhile gets a fault, and
  /// must try again.
  SharedPages(std::byte *start, size_t bytes);
  /// The pages are private again, with their latest values. Their views must have gone.
  ~SharedPages();
  SharedPages(const SharedPages &) = delete;
  SharedPages &operator=(const SharedPages &) = delete;

  /// Makes `view` another name for some of the pages. False if the system refused.
  bool showAt(std::byte *view, const std::byte *part, size_t bytes) const;

private:
  std::byte *start_;
  size_t bytes_;
  int file_;
};

} // namespace cu2cpp::runtime
