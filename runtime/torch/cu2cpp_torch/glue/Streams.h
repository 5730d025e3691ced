// What the rest of the device asks about PyTorch's streams.
#pragma once

namespace cu2cpp::pytorch {

/// Whether PyTorch has been given any stream but a default one.
bool hasSideStreams();

} // namespace cu2cpp::pytorch
