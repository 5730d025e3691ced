// Writes a command's man page and shell completions.
#include "Manual.h"

#include "Completions.h"
#include "Driver/Files.h"
#include "Driver/Options.h"

#include <cctype>

namespace cu2cpp {
namespace {

/// A line of roff that prints the text as it is.
std::string roffLine(const std::string &text) {
  std::string line = "\\&"; // So that a dot or quote at the start is no request.
  for (const char character : text)
    line += character == '-' ? "\\-" : character == '\\' ? "\\e" : std::string(1, character);
  return line + '\n';
}

std::string manPage(const Manual &manual) {
  std::string phrase = manual.summary.substr(0, manual.summary.find('.'));
  phrase.front() = char(std::tolower(phrase.front()));
  std::string page = ".TH " + manual.command + " 1 \"\" \"cu2cpp " + manual.version + "\"\n";
  page += ".nh\n.ad l\n.SH NAME\n" + manual.command + " \\- " + phrase + '\n';
  page += ".SH SYNOPSIS\n.B " + manual.command + "\n[\\fIOPTION\\fR]... \\fIFILE\\fR...\n";
  page += ".SH DESCRIPTION\n" + roffLine(manual.summary) + ".SH OPTIONS\n";
  std::string section;
  for (const ManualOption &option : manual.options) {
    if (option.section != section)
      page += ".SS\n" + roffLine(section = option.section);
    std::string names;
    for (const std::string &name : option.names)
      names += (names.empty() ? "" : ", ") + name;
    page += ".TP\n.B " + roffLine(option.value.empty() ? names : names + ' ' + option.value);
    if (!option.summary.empty())
      page += roffLine(option.summary);
  }
  return page + R"(.SH EXIT STATUS
0 for success, 1 if the input has errors, and 2 for a wrong command line.
.SH SEE ALSO
)" + (manual.command == "cu2cc" ? ".BR cu2cpp (1)" : ".BR cu2cc (1)") +
         "\n.PP\nThe full manual is installed in share/doc/cu2cpp.\n";
}

} // namespace

Manual manualOfCu2cc(const std::string &version) {
  Manual manual{"cu2cc", version, driver::kSummary, {}};
  for (const auto &[support, title] : driver::kSections)
    for (const driver::Option &option : driver::options()) {
      if (option.support != support)
        continue;
      std::string value(option.placeholder());
      if (value.ends_with(','))
        value += "...";
      manual.options.push_back({title, option.names(), value, std::string(option.summary)});
    }
  return manual;
}

void writeManual(const Manual &manual, const std::string &folder) {
  const auto write = [&](const std::string &name, const std::string &text) {
    const driver::Path file = driver::Path(folder) / name;
    create_directories(file.parent_path());
    driver::writeText(file, text);
  };
  write("man/man1/" + manual.command + ".1", manPage(manual));
  write("bash-completion/completions/" + manual.command, bashCompletion(manual));
  write("zsh/site-functions/_" + manual.command, zshCompletion(manual));
  write("fish/vendor_completions.d/" + manual.command + ".fish", fishCompletion(manual));
}

} // namespace cu2cpp
