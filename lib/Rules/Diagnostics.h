// Reports an entry of the table in Diagnostics.def.
#pragma once

#include "Rules/Message.h"

#include "clang/Basic/Diagnostic.h"

#include <optional>

namespace cu2cpp {

/// Starts a report; stream the text's arguments, source ranges and fix-its into the result:
///
///     report(unit.diagnostics(), location, Diag::Unsupported) << "surfaces are not supported";
///
/// A report that repeats an earlier one's place and text is dropped, with its notes.
clang::DiagnosticBuilder report(clang::DiagnosticsEngine &engine, clang::SourceLocation location,
                                Diag id);

/// The entry that report() was called with; nothing if the diagnostic is Clang's.
std::optional<Diag> reportedEntry(const clang::Diagnostic &diagnostic);

} // namespace cu2cpp
