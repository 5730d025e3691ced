// Parses a file for the host alone.
#pragma once

#include "Frontend/Parse.h"

namespace cu2cpp {

/// Like parse(), but makes no view for the device, whatever the file mentions.
std::shared_ptr<Unit> parseHostView(const ParseOptions &options,
                                    clang::DiagnosticConsumer &consumer,
                                    const ParseObserver &observe);

} // namespace cu2cpp
