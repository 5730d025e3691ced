// Whose an allocation, a stream or a piece of work is.
#pragma once

namespace cu2cpp::runtime {

struct Owner {
  int device = 0;
  /// A primary context has the number of its device. No number is used twice.
  int context = 0;
};

} // namespace cu2cpp::runtime
