// Writes findings as SARIF.
#include "checking/Reports.h"

#include <cctype>
#include <iomanip>
#include <sstream>
#include <utility>

namespace cu2cpp::runtime::checker {
namespace {

std::string jsonString(std::string_view text) {
  std::ostringstream out;
  out << '"' << std::hex << std::setfill('0');
  for (const char character : text) {
    const auto code = static_cast<unsigned char>(character);
    if (code < ' ' || character == '"' || character == '\\')
      out << "\\u" << std::setw(4) << unsigned(code);
    else
      out << character;
  }
  out << '"';
  return out.str();
}

std::string uriOf(std::string_view path) {
  std::ostringstream out;
  out << (path.starts_with('/') ? "file://" : "") << std::hex << std::uppercase
      << std::setfill('0');
  for (const char character : path) {
    const auto code = static_cast<unsigned char>(character);
    if ((code < 128 && std::isalnum(code) != 0) ||
        std::string_view("/-._~").find(character) != std::string_view::npos)
      out << character;
    else
      out << '%' << std::setw(2) << unsigned(code);
  }
  return out.str();
}

std::string message(std::string_view text) { return R"({"text": )" + jsonString(text) + '}'; }

std::string location(LineId id, size_t number, std::string_view text) {
  std::string result = R"({"id": )" + std::to_string(number) + R"(, "message": )" + message(text);
  if (const SourceLine &place = sourceLine(id); id != 0)
    result += R"(, "physicalLocation": {"artifactLocation": {"uri": ")" + uriOf(place.file) +
              R"("}, "region": {"startLine": )" + std::to_string(place.line) + "}}";
  return result + '}';
}

} // namespace

std::string renderSarif(const Reported &findings) {
  std::ostringstream out;
  out << R"({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "cu2cpp", "rules": [)";
  const char *separator = "\n  ";
  for (const CheckText &check : kChecks)
    out << std::exchange(separator, ",\n  ") << R"({"id": )" << jsonString(check.name)
        << R"(, "help": )" << message(check.usualFix) << '}';
  out << "\n]}}, \"results\": [";
  separator = "\n  ";
  for (const Finding *finding : findings) {
    out << std::exchange(separator, ",\n  ") << R"({"ruleId": )"
        << jsonString(textOf(finding->check).name) << R"(, "level": "error", "message": )"
        << message(finding->message) << R"(, "occurrenceCount": )" << finding->count
        << ",\n   \"locations\": [" << location(finding->line, 0, finding->message)
        << "],\n   \"relatedLocations\": [";
    for (size_t i = 0; i < finding->notes.size(); ++i)
      out << (i == 0 ? "\n    " : ",\n    ")
          << location(finding->notes[i].line, i + 1, finding->notes[i].text);
    out << "]}";
  }
  out << "\n]}]}\n";
  return out.str();
}

} // namespace cu2cpp::runtime::checker
