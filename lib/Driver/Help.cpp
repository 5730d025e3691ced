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
  constexpr std::array<std::pair<Support, const char *>, 4> kSections{{
      {Support::Own, "Options that nvcc does not have"},
      {Support::Implemented, "nvcc's options that are implemented"},
      {Support::Accepted, "nvcc's options that are accepted and have no meaning here"},
      {Support::Refused, "nvcc's options that are refused"},
  }};
  std::string text = "Usage: cu2cc [OPTION]... FILE...\n"
                     "Builds CUDA programs to run on the CPU. Takes nvcc's command line.\n";
  for (const auto &[support, title] : kSections) {
    text.append("\n").append(title).append(":\n");
    for (const Option &option : options())
      if (option.support == support)
        text += describe(option);
  }
  return text;
}

} // namespace cu2cpp::driver
