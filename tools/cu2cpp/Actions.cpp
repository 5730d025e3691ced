// What cu2cpp can be asked to do.
#include "Actions.h"

#include "Driver/Error.h"
#include "Driver/Files.h"
#include "Editor/Clangd.h"
#include "Editor/Database.h"
#include "Emit/Upgrade.h"
#include "Frontend/Limits.h"
#include "Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ThreadPool.h"

#include <cstdio>
#include <set>

namespace cu2cpp {
namespace {

namespace fs = std::filesystem;

/// What messages and #line call the standard input. It counts as a file in the current folder.
constexpr const char *kStdinName = "<stdin>";

/// Stops once it has more than a source may have, which the parser then reports.
std::string readStdin() {
  std::string text(kMaxFileBytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stdin));
  if (std::ferror(stdin))
    throw std::system_error(errno, std::generic_category(), "cannot read the standard input");
  return text;
}

/// The options for each file that the command line asks about. What stands in the way of a file
/// goes to `messages`.
std::vector<CheckOptions> planChecks(const CommandLine &line, std::vector<Message> &messages) {
  std::vector<CheckOptions> checks;
  const auto add = [&](const std::string &file, const CompileCommand &command) {
    try {
      checks.push_back(command.applyTo(line.check));
      ParseOptions &parsing = checks.back().parsing;
      parsing.input = file == "-" ? kStdinName : file;
      if (file == "-")
        parsing.unsavedFiles[fs::absolute(kStdinName)] = readStdin();
    } catch (const driver::BuildError &error) {
      messages.push_back(messageAbout(file, Diag::Database, error.what()));
    }
  };
  if (line.buildDirectory.empty()) {
    for (const std::string &input : line.inputs)
      add(input, {});
    return checks;
  }
  const Database database(line.buildDirectory);
  for (const std::string &input : line.inputs)
    if (const CompileCommand *command = database.find(input))
      add(input, *command);
    else
      messages.push_back(messageAbout(input, Diag::Database,
                                      "this file is not in '" + database.path().string() + "'"));
  if (!line.inputs.empty())
    return checks;
  for (const CompileCommand &command : database.commands())
    if (command.isCuda)
      add(command.file, command);
  if (checks.empty() && messages.empty())
    messages.push_back(messageAbout(database.path(), Diag::Database, "it lists no CUDA file"));
  return checks;
}

/// Does nothing after an error.
void writeUnlessFailed(const std::string &path, llvm::StringRef text,
                       std::vector<Message> &messages) {
  if (hasErrors(messages))
    return;
  if (llvm::Error error = writeFile(path, text))
    messages.push_back(
        messageAbout(path, Diag::File, "cannot write this file: " + toString(std::move(error))));
}

/// Refuses outputs that would replace a source, and then writes the make rule if one is wanted.
void prepareOutputs(const CommandLine &line, std::vector<std::string> sources,
                    std::vector<Message> &messages) {
  std::erase(sources, kStdinName);
  for (const std::string &output : {line.output, line.dependencyFile})
    for (const std::string &source : sources)
      if (output != "-" && llvm::sys::fs::is_regular_file(output) &&
          llvm::sys::fs::equivalent(output, source))
        messages.push_back(messageAbout(
            output, Diag::File, "the output would replace the input file '" + source + "'"));
  const std::string &target = line.dependencyTarget.empty() ? line.output : line.dependencyTarget;
  if (!line.dependencyFile.empty())
    writeUnlessFailed(line.dependencyFile, makeRule(target, sources), messages);
}

} // namespace

std::vector<Message> checkFiles(const CommandLine &line) {
  std::vector<Message> messages;
  const std::vector<CheckOptions> checks = planChecks(line, messages);
  std::vector<std::vector<Message>> results(checks.size());
  std::vector<std::string> sources;
  const auto noteSources = [&](const Program &program) {
    if (checks.size() == 1)
      sources = filesRead(program);
  };
  llvm::DefaultThreadPool pool;
  for (size_t i = 0; i < checks.size(); ++i)
    pool.async([&, i] { results[i] = checkFile(checks[i], nullptr, noteSources); });
  pool.wait();

  // A fault in a header is reported once, however many files include it.
  std::set<std::string> seen;
  for (std::vector<Message> &result : results)
    for (Message &message : result)
      if (seen.insert(formatText(message, false)).second)
        messages.push_back(std::move(message));
  prepareOutputs(line, sources, messages);
  return messages;
}

std::vector<Message> translateFile(const CommandLine &line) {
  std::vector<Message> messages;
  const std::vector<CheckOptions> checks = planChecks(line, messages);
  if (checks.empty())
    return messages;
  Translator translator(checks.front().parsing, line.translation);
  std::string text;
  std::vector<std::string> sources;
  messages = checkFile(checks.front(), translator.observer(), [&](const Program &program) {
    text = translator.translate(program);
    sources = filesRead(program);
  });
  prepareOutputs(line, sources, messages);
  writeUnlessFailed(line.output, text, messages);
  return messages;
}

std::vector<Message> precompileFile(const CommandLine &line) {
  std::vector<Message> messages;
  prepareOutputs(line, line.inputs, messages);
  if (hasErrors(messages))
    return messages;
  CheckOptions options = line.check;
  options.parsing.input = line.inputs.front();
  return precompileHeader(options, line.output);
}

std::vector<Message> upgradeFile(const CommandLine &line) {
  const std::string &input = line.inputs.front();
  const auto old = llvm::MemoryBuffer::getFileOrSTDIN(input);
  if (!old)
    return {messageAbout(input, Diag::File, "cannot read this file: " + old.getError().message())};
  llvm::Expected<std::string> text = upgrade((*old)->getBuffer().str());
  if (!text)
    return {messageAbout(input, Diag::File, toString(text.takeError()))};
  std::vector<Message> messages;
  writeUnlessFailed(line.output, *text, messages);
  return messages;
}

std::vector<Message> setUpClangd(const CommandLine &line) {
  constexpr const char *kConfig = ".clangd";
  std::vector<Message> messages;
  const std::optional<fs::path> location = line.buildDirectory.empty()
                                               ? Database::locate(fs::current_path())
                                               : fs::path(line.buildDirectory);
  const std::optional<Database> database(location);
  // One that was only found nearby may be that of the project's C++, and then is of no use.
  const bool usesDatabase = database && database->listsCuda();
  if (!usesDatabase && !line.buildDirectory.empty())
    return {messageAbout(line.buildDirectory, Diag::Database, "it lists no CUDA file")};
  if (usesDatabase) {
    for (const CompileCommand &command : database->commands())
      if (command.isCuda && !command.problem.empty())
        messages.push_back(messageAbout(command.file, Diag::Database,
                                        "in the command for this file: " + command.problem));
    const std::string text = clangdDatabase(*database);
    fs::create_directories(kClangdDatabaseFolder);
    writeUnlessFailed(fs::path(kClangdDatabaseFolder) / "compile_commands.json", text, messages);
  }
  const std::string existing = fs::exists(kConfig) ? driver::readText(kConfig) : "";
  writeUnlessFailed(kConfig, clangdConfig(existing, line.check.parsing, usesDatabase), messages);
  return messages;
}

} // namespace cu2cpp
