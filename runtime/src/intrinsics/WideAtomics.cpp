// Atomics on 16 bytes. They are here because programs may be compiled for processors without them.
#include <cu2cpp/intrinsics/atomic.h>

using cu2cpp::detail::Quadword;

Quadword cu2cpp::detail::compareAndSwap(void *address, Quadword expected, Quadword value) {
  return __sync_val_compare_and_swap(static_cast<Quadword *>(address), expected, value);
}

Quadword cu2cpp::detail::exchange(void *address, Quadword value) {
  Quadword expected = 0;
  for (Quadword seen = 0; (seen = compareAndSwap(address, expected, value)) != expected;)
    expected = seen;
  return expected;
}
