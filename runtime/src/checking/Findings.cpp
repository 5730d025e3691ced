// The table of findings, their suppression and their text form.
#include "checking/Findings.h"

#include "checking/Ending.h"
#include "checking/Reports.h"
#include "checking/Speculation.h"
#include "checking/Suppressions.h"
#include "errors/Errors.h"
#include "system/Immortal.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace cu2cpp::runtime::checker {
namespace {

std::atomic<bool> anyIsNew;

struct Findings {
  std::deque<Finding> all;
  std::unordered_map<uint64_t, Finding *> byKey;
  size_t printed = 0;
  std::vector<const Finding *> reported;
  std::vector<Suppression> suppressions;
};

struct Posted {
  Check check;
  uint64_t order;
  Site site;
  std::string message;
};

struct Mailbox {
  std::mutex mutex;
  std::vector<Posted> posted;
};

void recordPosted() {
  auto &mailbox = immortal<Mailbox>();
  const std::lock_guard lock(mailbox.mutex);
  for (Posted &one : std::exchange(mailbox.posted, {}))
    recordFinding(one.check, one.order, lineIdOf(one.site)).message = std::move(one.message);
}

bool isSuppressed(const Finding &finding) {
  return std::ranges::any_of(immortal<Findings>().suppressions, [&](const Suppression &one) {
    const auto covers = [&](LineId line) {
      return line != 0 && one.covers(sourceLine(line).file, sourceLine(line).line);
    };
    return one.names(finding.check) && (covers(finding.line) || covers(finding.otherLine));
  });
}

/// A read that races with the first write is also of unwritten memory, if it happened to run first.
bool isEchoOfRace(const Finding &finding) {
  return finding.check == Check::Uninitialized &&
         std::ranges::any_of(immortal<Findings>().all, [&](const Finding &race) {
           return (race.check == Check::SharedRace || race.check == Check::GlobalRace ||
                   race.check == Check::StreamRace) &&
                  !race.isHidden && race.line != race.otherLine &&
                  (race.line == finding.line || race.otherLine == finding.line);
         });
}

/// An index that has wrapped usually leads out of bounds too.
bool isEchoOfOverflow(const Finding &finding) {
  return finding.check == Check::OutOfBounds &&
         std::ranges::any_of(immortal<Findings>().all, [&](const Finding &other) {
           return other.check == Check::IndexOverflow && !other.isHidden &&
                  other.line == finding.line;
         });
}

void print(const Finding &finding) {
  if (finding.isPrintedByRuntime)
    return;
  const std::string place = placeText(finding.line);
  std::string text = place + ": error: " + finding.message + " [" +
                     std::string(textOf(finding.check).name) + "]\n";
  for (const Note &note : finding.notes)
    text += placeText(note.line) + ": note: " + note.text + '\n';
  if (finding.count > 1)
    text += place + ": note: this happened " + std::to_string(finding.count) + " times\n";
  text += place + ": note: usual fix: " + std::string(finding.usualFix()) + '\n';
  std::fputs(text.c_str(), stderr);
}

/// Returns false if the variable names a file that cannot be written.
bool writeReport(const char *variable, std::string (*render)(const Reported &)) {
  const char *path = std::getenv(variable);
  if (path == nullptr || *path == '\0')
    return true;
  std::ofstream file(path, std::ios::binary);
  file << render(immortal<Findings>().reported) << std::flush;
  if (!file)
    std::fprintf(stderr, "cu2cpp: error: cannot write '%s', which %s names: %s [report]\n", path,
                 variable, std::strerror(errno));
  return bool(file);
}

} // namespace

Finding &recordFinding(Check check, uint64_t order, LineId line, LineId otherLine) {
  // The run on one core that follows will find it again, in its proper order.
  if (SpeculativeWorker *worker = SpeculativeWorker::active) {
    worker->fail();
    thread_local Finding discarded;
    discarded = {check, line, otherLine, order, {}, {}, {}};
    discarded.isHidden = true;
    return discarded;
  }
  auto &findings = immortal<Findings>();
  const auto [low, high] = std::minmax(line, otherLine);
  Finding *&finding = findings.byKey[uint64_t(check) << 32 | uint64_t(low) << 16 | high];
  if (finding == nullptr) {
    finding = &findings.all.emplace_back(Finding{check, line, otherLine, order, {}, {}, {}});
    finding->isHidden = !isOn(check) || isSuppressed(*finding);
    anyIsNew = true;
    reportOnSignals();
  }
  ++finding->count;
  // The runtime goes on to refuse a call that has one of these.
  if (check == Check::OutOfBounds || check == Check::UseAfterFree)
    noteCallReported();
  return *finding;
}

void postFinding(Check check, uint64_t order, Site site, std::string message) {
  auto &mailbox = immortal<Mailbox>();
  const std::lock_guard lock(mailbox.mutex);
  mailbox.posted.push_back({check, order, site, std::move(message)});
  anyIsNew = true;
}

bool hasNewFindings() { return anyIsNew; }

void printNewFindings() {
  recordPosted();
  anyIsNew = false;
  auto &findings = immortal<Findings>();
  std::multimap<uint64_t, Finding *> fresh;
  for (; findings.printed < findings.all.size(); ++findings.printed)
    if (Finding &one = findings.all[findings.printed];
        !one.isHidden && !isEchoOfRace(one) && !isEchoOfOverflow(one))
      fresh.emplace(one.order, &one);
  for (const auto &[order, finding] : fresh) {
    print(*finding);
    finding->printedCount = finding->count;
    findings.reported.push_back(finding);
  }
}

bool finishFindings() {
  printNewFindings();
  const Reported &reported = immortal<Findings>().reported;
  for (const Finding *finding : reported)
    if (finding->count != finding->printedCount)
      std::fprintf(stderr, "%s: note: this happened %llu times in all [%s]\n",
                   placeText(finding->line).c_str(),
                   static_cast<unsigned long long>(finding->count),
                   std::string(textOf(finding->check).name).c_str());
  if (!reported.empty())
    std::fprintf(stderr, "cu2cpp: %zu defect%s found\n", reported.size(),
                 reported.size() == 1 ? "" : "s");
  const bool wroteSarif = writeReport("CU2CPP_SARIF", &renderSarif);
  const bool wrotePage = writeReport("CU2CPP_REPORT", &renderPage);
  return !reported.empty() || !wroteSarif || !wrotePage;
}

void loadSuppressions() { immortal<Findings>().suppressions = readSuppressions(); }

} // namespace cu2cpp::runtime::checker
