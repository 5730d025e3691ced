// cu2cpp: checks CUDA source and translates it to C++.
#include "Actions.h"
#include "CommandLine.h"
#include "Driver/Error.h"
#include "Editor/LanguageServer.h"
#include "Editor/Sarif.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>

namespace cu2cpp {
namespace {

std::vector<Message> act(const CommandLine &line) {
  try {
    if (line.serveEditor) {
      if (!serveEditor(line.check, line.translation, line.buildDirectory))
        return {messageAbout("", Diag::File, "the editor left without asking for a shutdown")};
      return {};
    }
    if (line.setUpClangd)
      return setUpClangd(line);
    if (line.upgrade)
      return upgradeFile(line);
    if (line.precompile)
      return precompileFile(line);
    return line.checkOnly ? checkFiles(line) : translateFile(line);
  } catch (const driver::BuildError &error) {
    return {messageAbout("", Diag::Database, error.what())};
  } catch (const std::runtime_error &error) {
    return {messageAbout("", Diag::File, error.what())};
  }
}

} // namespace
} // namespace cu2cpp

int main(int argc, char **argv) {
  using namespace cu2cpp;
  std::variant<CommandLine, int> read = readCommandLine(argc, argv);
  if (const int *status = std::get_if<int>(&read))
    return *status;
  CommandLine &line = std::get<CommandLine>(read);
  const std::filesystem::path program = llvm::sys::fs::getMainExecutable(argv[0], nullptr);
  line.check.parsing.toolkitInclude =
      program.parent_path().parent_path() / CU2CPP_TOOLKIT / "include";
  line.check.parsing.checkOnly = line.checkOnly || line.serveEditor;

  const std::vector<Message> messages = act(line);
  if (line.sarif)
    llvm::outs() << formatSarif(messages, CU2CPP_VERSION);
  else
    for (const Message &message : messages)
      llvm::errs() << formatText(message, llvm::errs().has_colors());
  return hasErrors(messages) ? kExitBadInput : kExitSuccess;
}
