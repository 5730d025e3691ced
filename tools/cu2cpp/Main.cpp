// cu2cpp: checks CUDA source and translates it to C++.
#include "CommandLine.h"
#include "Output.h"
#include "Rules/Collector.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace cu2cpp;

int main(int argc, char **argv) {
  auto read = readCommandLine(argc, argv);
  if (const int *status = std::get_if<int>(&read))
    return *status;
  CommandLine &line = std::get<CommandLine>(read);
  llvm::SmallString<256> include(llvm::sys::fs::getMainExecutable(argv[0], nullptr));
  llvm::sys::path::append(include, "../..", CU2CPP_TOOLKIT, "include");
  llvm::sys::path::remove_dots(include, true);
  line.parsing.toolkitInclude = include.str();
  line.parsing.input = line.inputs.at(0);

  Collector collector(line.warningFlags, line.parsing.toolkitInclude);
  std::optional<Translator> translator;
  if (!line.checkOnly)
    translator.emplace(line.parsing, line.translation);
  const Program program =
      parse(line.parsing, collector, translator ? translator->observer() : nullptr);
  std::string text;
  if (translator && !collector.hasErrors())
    text = translator->translate(program);
  std::vector<Message> messages = collector.take();
  const auto write = [&](const std::string &path, const std::string &contents) {
    if (!hasErrors(messages))
      if (llvm::Error error = writeFile(path, contents))
        messages.push_back(messageAbout(path, Diag::File, toString(std::move(error))));
  };
  if (translator)
    write(line.output, text);
  if (!line.dependencyFile.empty() && !hasErrors(messages))
    write(line.dependencyFile,
          makeRule(line.dependencyTarget.empty() ? line.output : line.dependencyTarget,
                   filesRead(program)));
  for (const Message &message : messages)
    llvm::errs() << formatText(message, llvm::errs().has_colors());
  return hasErrors(messages) ? kExitBadInput : kExitSuccess;
}
