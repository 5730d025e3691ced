// Writes the HTML report: no script, and nothing loaded from elsewhere.
#include "checking/Profile.h"
#include "checking/Reports.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

namespace cu2cpp::runtime::checker {
namespace {

constexpr const char *kHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>cu2cpp report</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2430; background: #fff; margin: 1.5em auto;
       max-width: 72em; padding: 0 1.5em; }
h1 { font-size: 1.4em; } h2 { font-size: 1.05em; margin-top: 1.6em; }
table { border-collapse: collapse; width: 100%; }
th { font-size: 12px; color: #566072; text-align: right; padding: 0 .7em; white-space: nowrap;
     position: sticky; top: 0; background: #fff; }
tr { scroll-margin-top: 5em; } tr:target .number { color: #fff; background: #1d2430; }
tr:has(.code):hover { background: #f0f2f6; }
td { padding: 0 .7em; vertical-align: top; }
.number, .cost { text-align: right; font-size: 12px; line-height: 19px; white-space: nowrap; }
.number { color: #6b7585; user-select: none; }
.code { font: 13px/19px ui-monospace, monospace; white-space: pre-wrap; width: 100%;
        overflow-wrap: anywhere; tab-size: 4; }
.cost { color: #1c6b3c; } .slow { color: #7a4100; background: #ffe6bd; font-weight: 600; }
.faulty .code { background: #ffdfdf; } .other .code { background: #dfebff; }
.finding { border-left: 4px solid #c62828; background: #faf6f6; margin: .4em 0; padding: .5em .9em; }
.finding p { margin: .15em 0; } .name { font-weight: 700; color: #c62828; }
svg { max-width: 100%; } svg text { font-size: 12px; fill: #566072; }
dt { font-weight: 600; } dd { margin: 0 0 .4em; }
</style>
)";

constexpr const char *kLegend = R"(<h2>What would be slow on a GPU</h2><dl>
<dt>Sectors<dd>The 32-byte pieces of global memory that one warp's load or store touches, on
average. Neighbouring threads that use neighbouring floats need 4; scattered ones need up to 32.
<dt>Bank conflicts<dd>How many times longer a warp's access to shared memory takes because its
lanes want different words of one bank. 1 means no conflict. Padding each row by one often cures it.
<dt>Divergent<dd>How often the lanes of a warp disagree at a branch, so that it runs both sides.
</dl>
)";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char character : text)
    result += character == '<'    ? "&lt;"
              : character == '>'  ? "&gt;"
              : character == '&'  ? "&amp;"
              : character == '"'  ? "&quot;"
              : character == '\r' ? ""
                                  : std::string(1, character);
  return result;
}

std::string link(LineId line) {
  return "<a href=\"#L" + std::to_string(line) + "\">" + escaped(placeText(line)) + "</a>";
}

/// Maps a range of values onto a range of pixels.
struct Axis {
  uint64_t low = UINT64_MAX, high = 0;
  int from, to;

  void include(uint64_t value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  int place(uint64_t value) const {
    return low == high ? (from + to) / 2
                       : from + int(double(value - low) / double(high - low) * (to - from));
  }
};

void drawRace(std::ostream &out, const Finding &finding) {
  Axis across = {.from = 80, .to = 600}, down = {.from = 40, .to = 190};
  for (const RacePoint &point : finding.racePoints) {
    across.include(point.offset);
    down.include(point.thread);
    down.include(point.otherThread);
  }
  const auto label = [&](int x, int y, const char *anchor, const std::string &text) {
    out << "<text x=\"" << x << "\" y=\"" << y << "\" text-anchor=\"" << anchor << "\">" << text
        << "</text>";
  };
  const auto dot = [&](int x, int y) {
    out << "<circle cx=\"" << x << "\" cy=\"" << y << R"(" r="3.5" fill="#c62828"/>)";
  };
  const auto square = [&](int x, int y) {
    out << "<rect x=\"" << x - 3 << "\" y=\"" << y - 3
        << R"(" width="7" height="7" fill="#1f5fbf"/>)";
  };
  out << R"(<svg width="640" height="236" viewBox="0 0 640 236" role="img" )"
      << R"(aria-label="The threads that race, against the bytes that they touch">)"
      << R"(<path d="M66 28V202H616" fill="none" stroke="#aab2c0"/>)";
  dot(84, 12);
  label(94, 16, "start", "line " + std::to_string(sourceLine(finding.line).line));
  square(174, 12);
  label(184, 16, "start",
        "line " + std::to_string(sourceLine(finding.otherLine).line) +
            "; joined accesses touch the same bytes in no set order");
  for (const uint64_t offset : std::set{across.low, across.high})
    label(across.place(offset), 217, "middle", std::to_string(offset));
  for (const uint64_t thread : std::set{down.low, down.high})
    label(60, down.place(thread) + 4, "end", std::to_string(thread));
  label(340, 232, "middle",
        finding.count > finding.racePoints.size()
            ? "byte offset, in the first " + std::to_string(finding.racePoints.size()) + " cases"
            : "byte offset");
  label(60, 119, "end", "thread");
  for (const RacePoint &point : finding.racePoints) {
    const int x = across.place(point.offset);
    out << "<path d=\"M" << x << ' ' << down.place(point.thread) << 'V'
        << down.place(point.otherThread) << R"(" stroke="#aab2c0"/>)";
  }
  for (const RacePoint &point : finding.racePoints) {
    square(across.place(point.offset), down.place(point.otherThread));
    dot(across.place(point.offset), down.place(point.thread));
  }
  out << "</svg>";
}

void writeFinding(std::ostream &out, const Finding &finding) {
  out << R"(<div class="finding"><p><span class="name">)" << textOf(finding.check).name
      << "</span> " << escaped(finding.message);
  if (finding.count > 1)
    out << " (" << finding.count << " times)";
  for (const Note &note : finding.notes)
    out << "<p>" << link(note.line) << ": " << escaped(note.text);
  out << "<p><b>Usual fix:</b> " << escaped(finding.usualFix()) << "</p>";
  if (!finding.racePoints.empty())
    drawRace(out, finding);
  out << "</div>";
}

void writeRatio(std::ostream &out, const char *name, double value, uint64_t per, bool isSlow,
                const char *unit) {
  out << "<td class=\"cost " << name << (isSlow ? " slow" : "") << "\">";
  if (per != 0)
    out << std::setprecision(3) << value / double(per) << unit;
}

void writeCosts(std::ostream &out, const LineProfile &profile) {
  const Cost &sectors = profile.sectors, &banks = profile.bankPasses;
  // A run that straddles one more sector than it must is not worth a colour.
  writeRatio(out, "sectors", double(sectors.units), sectors.requests,
             sectors.units > sectors.idealUnits + sectors.requests, "");
  writeRatio(out, "banks", double(banks.units), banks.idealUnits, banks.units > banks.idealUnits,
             "&times;");
  writeRatio(out, "divergent", 100.0 * double(profile.divergentBranches), profile.branches,
             profile.divergentBranches * 10 > profile.branches, "%");
}

/// `lines` are those of the file that the page has something to say about.
void writeFile(std::ostream &out, const std::string &path, const std::map<unsigned, LineId> &lines,
               const Reported &findings) {
  out << "<h2>" << escaped(path) << "</h2>";
  std::ifstream file(path);
  if (!file)
    out << "<p>The source could not be read.</p>";
  out << "<table><tr><th><th><th>Sectors<th>Bank conflicts<th>Divergent\n";
  std::string text;
  for (unsigned number = 1; std::getline(file, text) || number <= lines.rbegin()->first; ++number) {
    const auto known = lines.find(number);
    if (known == lines.end()) {
      if (file)
        out << R"(<tr><td class="number">)" << number << R"(<td class="code">)" << escaped(text)
            << "<td><td><td>\n";
      continue;
    }
    const LineId line = known->second;
    const auto has = [&](LineId Finding::*side) {
      return std::ranges::count(findings, line, side) != 0;
    };
    out << "<tr id=\"L" << line << "\" class=\""
        << (has(&Finding::line)        ? "faulty"
            : has(&Finding::otherLine) ? "other"
                                       : "")
        << R"("><td class="number">)" << number << R"(<td class="code">)"
        << (file ? escaped(text) : "");
    const auto profile = lineProfiles().find(line);
    writeCosts(out, profile != lineProfiles().end() ? profile->second : LineProfile());
    out << '\n';
    for (const Finding *finding : findings)
      if (finding->line == line) {
        out << R"(<tr><td><td colspan="4">)";
        writeFinding(out, *finding);
        out << '\n';
      }
  }
  out << "</table>\n";
}

} // namespace

std::string renderPage(const Reported &findings) {
  std::map<std::string, std::map<unsigned, LineId>> files;
  const auto mention = [&](LineId line) {
    if (line != 0)
      files[sourceLine(line).file][sourceLine(line).line] = line;
  };
  for (const auto &[line, profile] : lineProfiles())
    mention(line);

  std::ostringstream out;
  out << kHead << "<h1>" << (findings.empty() ? "No" : std::to_string(findings.size()))
      << (findings.size() == 1 ? " defect" : " defects") << " found</h1><ul>\n";
  for (const Finding *finding : findings) {
    out << "<li>" << link(finding->line) << R"( <span class="name">)" << textOf(finding->check).name
        << "</span> " << escaped(finding->message) << '\n';
    mention(finding->line);
    for (const Note &note : finding->notes)
      mention(note.line);
  }
  out << "</ul>\n";
  for (const auto &[path, lines] : files)
    writeFile(out, path, lines, findings);
  out << kLegend << "</html>\n";
  return out.str();
}

} // namespace cu2cpp::runtime::checker
