// What the loader knows about an address.
#pragma once

namespace cu2cpp::runtime {

enum class Segment { None, ReadOnly, Writable };

/// The kind of segment, of the program or a library, that holds the address.
Segment segmentOf(const void *address);

} // namespace cu2cpp::runtime
