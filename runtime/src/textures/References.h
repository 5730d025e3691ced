// The old texture references, as launches meet them.
#pragma once

namespace cu2cpp::runtime {

/// Applies what the program has changed in its bound references, since a launch uses the settings
/// that they have at that moment. It costs one load if none is bound.
void refreshTextureReferences();

} // namespace cu2cpp::runtime
