// Turns findings into SARIF's results.
#include "Sarif/Log.h"
#include "checking/Reports.h"

namespace cu2cpp::runtime::checker {
namespace {

sarif::Location locationOf(LineId id) {
  return id == 0 ? sarif::Location{} : sarif::Location{sourceLine(id).file, sourceLine(id).line};
}

} // namespace

std::string renderSarif(const Reported &findings) {
  sarif::Log log;
  for (const CheckText &check : kChecks)
    log.rules.push_back({std::string(check.name), std::string(check.usualFix)});
  for (const Finding *finding : findings) {
    const sarif::Location location = locationOf(finding->line);
    sarif::Result result{
        std::string(textOf(finding->check).name), "error", {location, finding->message}};
    for (const Note &note : finding->notes)
      result.notes.push_back({locationOf(note.line), note.text});
    result.notes.push_back({location, "usual fix: " + std::string(finding->usualFix())});
    result.occurrences = finding->count;
    log.results.push_back(std::move(result));
  }
  return sarif::render(log);
}

} // namespace cu2cpp::runtime::checker
