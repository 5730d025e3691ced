// Prints the table of options.
#include "Driver/Options.h"

namespace cu2cpp::driver {
namespace {

std::string describe(const Option &option) {
  constexpr size_t kSummaryColumn = 36;
  std::string line = "  " + std::string(option.spelling);
  if (line.ends_with(','))
    line += "...";
  if (option.summary.empty())
    return line + '\n';
  line += line.size() < kSummaryColumn - 1 ? std::string(kSummaryColumn - line.size(), ' ')
                                           : '\n' + std::string(kSummaryColumn, ' ');
  return line.append(option.summary) + '\n';
}

} // namespace

std::string helpText() {
  std::string text = "Usage: cu2cc [OPTION]... FILE...\n" + std::string(kSummary) + '\n';
  for (const auto &[support, title] : kSections) {
    text.append("\n").append(title).append(":\n");
    for (const Option &option : options())
      if (option.support == support)
        text += describe(option);
  }
  return text;
}

} // namespace cu2cpp::driver
