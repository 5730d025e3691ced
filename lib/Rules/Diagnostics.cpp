// Reports an entry of the table in Diagnostics.def.
#include "Rules/Diagnostics.h"

namespace cu2cpp {

clang::DiagnosticBuilder report(clang::DiagnosticsEngine &engine, clang::SourceLocation location,
                                Diag id) {
  using Ids = clang::DiagnosticIDs;
  const DiagEntry &entry = entryOf(id);
  // Collector finds the entry again by this text, and gives a warning its severity: Clang's own
  // warnings are off.
  const Ids::Level level = entry.severity == Severity::Error  ? Ids::Error
                           : entry.severity == Severity::Note ? Ids::Note
                                                              : Ids::Remark;
  const std::string tag = std::to_string(static_cast<int>(id));
  return engine.Report(location, engine.getDiagnosticIDs()->getCustomDiagID(level, tag));
}

std::optional<Diag> reportedEntry(const clang::Diagnostic &diagnostic) {
  if (diagnostic.getID() < clang::diag::DIAG_UPPER_LIMIT)
    return std::nullopt;
  int index = 0;
  const auto &ids = diagnostic.getDiags()->getDiagnosticIDs();
  if (ids->getDescription(diagnostic.getID()).getAsInteger(10, index))
    return std::nullopt;
  return static_cast<Diag>(index);
}

} // namespace cu2cpp
