// Reads compile_commands.json, with commands for nvcc, cu2cc or clang.
#include "Editor/Database.h"

#include "Driver/Architecture.h"
#include "Driver/CommandLine.h"
#include "Driver/Commands.h"
#include "Driver/Error.h"
#include "Driver/Files.h"
#include "Driver/Toolchain.h"
#include "Driver/Words.h"
#include "Editor/Json.h"
#include "Frontend/Flags.h"

#include "llvm/Support/Regex.h"

#include <algorithm>

namespace cu2cpp {
namespace {

namespace fs = std::filesystem;
using driver::Words;

constexpr const char *kFileName = "compile_commands.json";

std::string withoutByteOrderMark(const std::string &text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

/// The first word that names a compiler. Launchers, such as `env -u A B=c ccache`, may come first.
Words::const_iterator findCompiler(const Words &words) {
  static const llvm::Regex kCompiler(
      R"(^((nvcc|cu2cc)[-_.0-9a-z]*|(.*-)?(clang|clang\+\+|gcc|g\+\+|cc|c\+\+)(-[.0-9]+)?)$)");
  static const llvm::Regex kOptionOrSetting("^(-|[A-Za-z_][A-Za-z_0-9]*=)");
  const auto found = std::ranges::find_if(words, [](const std::string &word) {
    const fs::path name = fs::path(word).filename();
    return !kOptionOrSetting.match(word) && name.extension() != ".cu" &&
           kCompiler.match(name.string());
  });
  // A compiler of another name may take a known one as the value of -ccbin.
  return found != words.end() && (found == words.begin() || !found[-1].ends_with("ccbin"))
             ? found
             : words.begin();
}

/// Rewrites Clang's own options for CUDA as nvcc's, and drops those for its front end.
Words inNvccSpelling(const Words &words, CompileCommand &command) {
  Words result;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool hasNext = word + 1 != words.end();
    if (*word == "-Xclang" && hasNext) {
      ++word;
    } else if (*word == "-xcuda" || (*word == "-x" && hasNext && word[1] == "cuda")) {
      command.isCuda = true;
      word += *word == "-x" ? 1 : 0;
    } else if (driver::startsWithOneOf(*word, std::array{"--cuda-gpu-arch=", "--offload-arch="})) {
      for (const std::string &name : driver::splitList(word->substr(word->find('=') + 1)))
        result.push_back("-arch=" + name);
    } else if (word->starts_with("-Wp,-D") || word->starts_with("-Wp,-U")) {
      const Words parts = driver::splitList(word->substr(std::size("-Wp")));
      result.insert(result.end(), parts.begin(), parts.end());
    } else if (*word != "-Werror" && *word != "-O") { // nvcc's would take the next word as a value.
      result.push_back(*word == "-fgpu-rdc" ? "-rdc=true" : *word);
    }
  }
  return result;
}

/// The flags for a parse, with paths that hold in any folder.
Words flagsOf(driver::Request request, const fs::path &folder) {
  for (Words *folders : {&request.includeFolders, &request.systemIncludeFolders})
    for (std::string &name : *folders)
      name = folder / name;
  Words flags;
  for (const std::string &word :
       driver::Commands(request, {}).preprocessorFlags(driver::Language::Cuda)) {
    if (!flags.empty() && flags.back() == "-isystem")
      flags.back() += word;
    else
      flags.push_back(word);
  }
  // A file to include first may also be found on the include path.
  for (const std::string &file : request.preIncludes)
    flags.push_back("-include" + (exists(folder / file) ? (folder / file).string() : file));
  for (std::string flag : request.hostFlags) {
    for (const std::string name : driver::kHostFolderOptions)
      if (flag.starts_with(name))
        flag = name + (folder / flag.substr(name.size())).string();
    // -include-pch is Clang's own, and no header.
    if (affectsPreprocessing(flag) && !flag.starts_with("-include-"))
      flags.push_back(flag);
  }
  return flags;
}

/// Picks from a command what bears on parsing.
void read(const Words &launched, const fs::path &folder, CompileCommand &command) {
  const Words words(findCompiler(launched), launched.end());
  const bool forNvcc =
      !words.empty() && driver::startsWithOneOf(fs::path(words.front()).filename().string(),
                                                std::array{"nvcc", "cu2cc"});
  const driver::Request request = driver::parseRecordedCommand(
      forNvcc ? words : inNvccSpelling(words, command), folder, forNvcc);
  if (request.language)
    command.isCuda = request.language == driver::Language::Cuda;
  if (!request.architectures.empty())
    command.arch = 10 * driver::chooseArchitecture(request.architectures);
  if (!request.hostCompiler.empty()) {
    // A bare name is looked for on PATH.
    driver::Request located = request;
    if (request.hostCompiler.find('/') != std::string::npos)
      located.hostCompiler = folder / request.hostCompiler;
    command.hostCompiler = driver::hostCompiler(located).program;
  }
  command.flags = flagsOf(request, folder);
  const auto defineFor = [&](const char *option, const char *macro) {
    const bool given = std::ranges::count(request.translatorFlags, option) != 0;
    if (given)
      command.flags.push_back(std::string("-D") + macro);
    return given;
  };
  defineFor("--extended-lambda", "__CUDACC_EXTENDED_LAMBDA__");
  defineFor("-rdc", "__CUDACC_RDC__");
  // Clang lets device code call every constexpr function. Only nvcc's options have `-x cu`.
  command.relaxedConstexpr =
      defineFor("--expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__") ||
      (!forNvcc && request.language != driver::Language::Cuda);
}

/// An entry as the file has it.
struct Entry {
  std::string directory, file;
  std::optional<std::string> command;
  std::optional<Words> arguments;
};

bool fromJSON(const llvm::json::Value &value, Entry &entry, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("directory", entry.directory) || !fields.map("file", entry.file) ||
      !fields.map("command", entry.command) || !fields.map("arguments", entry.arguments))
    return false;
  if (!entry.command && !entry.arguments)
    path.report("expected \"command\" or \"arguments\"");
  return entry.command || entry.arguments;
}

CompileCommand understand(const Entry &entry, const fs::path &databaseFolder) {
  const fs::path folder = databaseFolder / entry.directory;
  CompileCommand command;
  command.file = (folder / entry.file).lexically_normal();
  command.isCuda = command.file.extension() == ".cu";
  try {
    const Words words = entry.arguments ? *entry.arguments : driver::splitWords(*entry.command);
    read(words, folder, command);
  } catch (const std::runtime_error &error) {
    command.problem = error.what();
  }
  return command;
}

} // namespace

CheckOptions CompileCommand::applyTo(CheckOptions options) const {
  if (!problem.empty())
    throw driver::BuildError("in the command for this file: " + problem);
  options.parsing.flags.insert(options.parsing.flags.begin(), flags.begin(), flags.end());
  options.parsing.arch = arch.value_or(options.parsing.arch);
  if (!hostCompiler.empty())
    options.parsing.hostCompiler = hostCompiler;
  options.rules.relaxedConstexpr |= relaxedConstexpr;
  return options;
}

Database::Database(const fs::path &path)
    : path_(path.extension() == ".json" ? path : path / kFileName) {
  const std::string text = withoutByteOrderMark(driver::readText(path_));
  llvm::Expected<llvm::json::Value> json = parseJson(text);
  std::vector<Entry> entries;
  llvm::json::Path::Root root("entries");
  if (!json || !fromJSON(*json, entries, root))
    throw driver::BuildError("'" + path_.string() + "' is not a compilation database: " +
                             toString(json ? root.getError() : json.takeError()));
  for (const Entry &entry : entries)
    commands_.push_back(understand(entry, absolute(path_).parent_path()));
}

std::optional<fs::path> Database::locate(fs::path folder) {
  std::error_code ignored;
  for (;; folder = folder.parent_path()) {
    for (const fs::path &place : {folder, folder / "build"})
      if (exists(place / kFileName, ignored))
        return place / kFileName;
    if (folder == folder.parent_path())
      return std::nullopt;
  }
}

const CompileCommand *Database::find(const fs::path &file) const {
  std::error_code ignored;
  const CompileCommand *found = nullptr;
  for (const CompileCommand &command : commands_)
    if ((!found || (command.isCuda && !found->isCuda)) &&
        (command.file == file || equivalent(command.file, file, ignored)))
      found = &command;
  return found;
}

const CompileCommand *Database::findClosest(const fs::path &file) const {
  const CompileCommand *best = find(file);
  if (best)
    return best;
  const auto likeness = [&](const CompileCommand &command) {
    return std::ranges::mismatch(file.native(), command.file.native()).in1 - file.native().begin();
  };
  for (const CompileCommand &command : commands_)
    if (command.isCuda && (!best || likeness(command) > likeness(*best)))
      best = &command;
  return best;
}

} // namespace cu2cpp
