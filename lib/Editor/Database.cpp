// Reads compile_commands.json, with commands for nvcc, cu2cc or clang.
#include "Editor/Database.h"

#include "Driver/Architecture.h"
#include "Driver/Error.h"
#include "Driver/Files.h"
#include "Driver/Words.h"
#include "Editor/Json.h"
#include "Frontend/Flags.h"

#include <deque>
#include <set>

namespace cu2cpp {
namespace {

namespace fs = std::filesystem;
using driver::Words;

constexpr const char *kFileName = "compile_commands.json";
/// Stops a response file that names itself.
constexpr int kMaxResponseFiles = 256;

enum class Role : uint8_t { Text, Path, ResponseFile, HostFlags, Arch, Gencode, Language, Skipped };

/// An option with a value, which may follow it, after = or as the next word.
struct Option {
  std::string_view name, longName;
  Role role;
};

constexpr std::array kOptions = {Option{"-isystem", "--system-include", Role::Path},
                                 Option{"-iquote", "-iquote", Role::Path},
                                 Option{"-include", "--pre-include", Role::Path},
                                 Option{"-I", "--include-path", Role::Path},
                                 Option{"-D", "--define-macro", Role::Text},
                                 Option{"-U", "--undefine-macro", Role::Text},
                                 Option{"-std", "--std", Role::Text},
                                 Option{"-optf", "--options-file", Role::ResponseFile},
                                 Option{"-Xcompiler", "--compiler-options", Role::HostFlags},
                                 Option{"-arch", "--gpu-architecture", Role::Arch},
                                 Option{"--offload-arch", "--cuda-gpu-arch", Role::Arch},
                                 Option{"-gencode", "--generate-code", Role::Gencode},
                                 Option{"-x", "--x", Role::Language},
                                 Option{"-Xptxas", "--ptxas-options", Role::Skipped},
                                 Option{"-Xclang", "-Xlinker", Role::Skipped}};

std::string withoutByteOrderMark(const std::string &text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

/// Picks from a command what bears on parsing. Unlike cu2cc, it lets every other option pass.
class CommandReader {
public:
  CommandReader(const Words &words, fs::path folder, CompileCommand &command)
      : pending_(words.begin(), words.end()), folder_(std::move(folder)), command_(command) {
    // The first word may be a launcher such as ccache.
    for (size_t i = 0; i < std::min<size_t>(words.size(), 2); ++i)
      for (const char *name : {"nvcc", "cu2cc"})
        splitsLists_ |= fs::path(words[i]).filename().string().starts_with(name);
    // Clang lets device code call every constexpr function.
    command.relaxedConstexpr = !splitsLists_;
  }

  void read() {
    while (!pending_.empty())
      readWord(next());
    if (!architectures_.empty())
      command_.arch = 10 * driver::chooseArchitecture(architectures_);
  }

private:
  std::string next() {
    std::string word = std::move(pending_.front());
    pending_.pop_front();
    return word;
  }

  void insert(const Words &words) { pending_.insert(pending_.begin(), words.begin(), words.end()); }

  std::optional<std::string> valueOf(const Option &option, const std::string &word) {
    for (const std::string_view name : {option.name, option.longName}) {
      if (word == name && !pending_.empty())
        return next();
      if (word.starts_with(std::string(name) + "="))
        return word.substr(name.size() + 1);
    }
    const bool mayBeJoined = option.name.size() == 2 || option.name == "-isystem";
    if (mayBeJoined && word.starts_with(option.name))
      return word.substr(option.name.size());
    return std::nullopt;
  }

  void readWord(const std::string &word) {
    for (const Option &option : kOptions)
      if (const std::optional<std::string> value = valueOf(option, word)) {
        const bool isList = splitsLists_ && option.role != Role::Gencode;
        for (const std::string &item : isList ? driver::splitList(*value) : Words{*value})
          apply(option, item);
        return;
      }
    const llvm::StringRef name = llvm::StringRef(word).ltrim('-');
    if (word.starts_with('@')) {
      readResponseFile(word.substr(1));
    } else if (name == "expt-relaxed-constexpr") {
      command_.relaxedConstexpr = true;
      command_.flags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
    } else if (name == "extended-lambda" || name == "expt-extended-lambda") {
      command_.flags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
    } else if (name == "rdc=true" || name == "relocatable-device-code=true" || name == "dc") {
      command_.flags.emplace_back("-D__CUDACC_RDC__");
    } else if (affectsPreprocessing(word)) {
      command_.flags.push_back(word);
    }
  }

  void apply(const Option &option, const std::string &value) {
    const std::string name(option.name);
    switch (option.role) {
    case Role::Text:
      command_.flags.push_back(name + (name == "-std" ? "=" : "") + value);
      break;
    case Role::Path: {
      // A file to include first may also be found on the include path.
      const bool isElsewhere = name == "-include" && !exists(folder_ / value);
      command_.flags.push_back(name + (isElsewhere ? value : (folder_ / value).string()));
      break;
    }
    case Role::ResponseFile:
      return readResponseFile(value);
    case Role::HostFlags:
      return insert(driver::splitWords(value));
    case Role::Arch:
      architectures_.insert(driver::parseArchitecture(value));
      break;
    case Role::Gencode:
      architectures_.insert(driver::parseGencode(value));
      break;
    case Role::Language:
      command_.isCuda = value == "cu" || value == "cuda";
      break;
    case Role::Skipped:
      break;
    }
  }

  void readResponseFile(const std::string &name) {
    if (++responseFiles_ > kMaxResponseFiles)
      throw driver::BuildError("response file '" + name + "' names itself");
    insert(driver::splitWords(withoutByteOrderMark(driver::readText(folder_ / name))));
  }

  std::deque<std::string> pending_;
  fs::path folder_;
  CompileCommand &command_;
  bool splitsLists_ = false; ///< Whether commas separate values, as for nvcc.
  std::set<int> architectures_;
  int responseFiles_ = 0;
};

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
    CommandReader(words, folder, command).read();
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
  const auto found = std::ranges::find_if(commands_, [&](const CompileCommand &command) {
    return command.file == file || equivalent(command.file, file, ignored);
  });
  return found == commands_.end() ? nullptr : &*found;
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
