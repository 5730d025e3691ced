// Reads nvcc's command line, by the table in Options.cpp.
#include "Driver/CommandLine.h"

#include "Driver/Error.h"
#include "Driver/Files.h"
#include "Driver/Options.h"

#include <deque>
#include <map>
#include <utility>

namespace cu2cpp::driver {
namespace {

/// Stops a file that names itself.
constexpr int kMaxOptionsFiles = 256;
constexpr uintmax_t kMaxOptionsFileBytes = 16 << 20;

const Option *findOption(const std::string &name) {
  static const auto kByName = [] {
    std::map<std::string, const Option *> byName;
    for (const Option &option : options())
      for (const std::string &alias : option.names())
        byName.emplace(alias, &option);
    return byName;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : found->second;
}

/// An argument, understood as an option.
struct Use {
  const Option *option = nullptr;
  std::string name;
  std::optional<std::string> value;
};

Use recognize(const std::string &argument) {
  if (const Option *option = findOption(argument))
    return {option, argument, std::nullopt};
  // -Werror=return-type is the host compiler's, and reaches it as an unknown option.
  if (argument.starts_with("-Werror=") &&
      !startsWithOneOf(argument.substr(argument.find('=') + 1),
                       std::array{"all-warnings", "cross-execution", "reorder", "deprecated-decl",
                                  "default-stream", "missing-launch", "ext-lambda"}))
    return {};
  if (const size_t equals = argument.find('='); equals != std::string::npos) {
    const std::string name = argument.substr(0, equals);
    if (const Option *option = findOption(name))
      return {option, name, argument.substr(equals + 1)};
  }
  // -march=native is not -m, and -trigraphs is not -t.
  const std::string name = argument.substr(0, 2);
  if (isOneOf(name, std::array{"-D", "-U", "-I", "-L", "-l", "-O", "-o", "-x"}) ||
      (name == "-t" && std::isdigit(static_cast<unsigned char>(argument[2]))))
    return {findOption(name), name, argument.substr(2)};
  if (constexpr std::string_view kName = "-isystem"; argument.starts_with(kName))
    return {findOption(std::string(kName)), std::string(kName), argument.substr(kName.size())};
  return {};
}

void checkChoice(const Use &use, const std::string &value) {
  const std::string choices(use.option->placeholder());
  if (std::isupper(choices.front()) || choices.starts_with('['))
    return;
  if (value.find('|') != std::string::npos ||
      ('|' + choices + '|').find('|' + value + '|') == std::string::npos)
    throw UsageError(use.name + " takes " + choices + ", but got '" + value + "'");
}

class Parser {
public:
  explicit Parser(const Words &arguments) : pending_(arguments.begin(), arguments.end()) {}
  Parser(const Words &arguments, Path folder, bool splitsLists)
      : pending_(arguments.begin(), arguments.end()), folder_(std::move(folder)), recorded_(true),
        splitsLists_(splitsLists) {}

  Request parse() && {
    while (!pending_.empty())
      readArgument(next());
    if (!unknown_.empty() && !request_.forwardUnknown && !recorded_)
      throw UsageError("unknown option '" + unknown_.front() +
                       "'; pass the host compiler's options with -Xcompiler");
    hoistPreprocessorFlags();
    return std::move(request_);
  }

private:
  std::string next() {
    std::string argument = std::move(pending_.front());
    pending_.pop_front();
    return argument;
  }

  void readArgument(const std::string &argument) {
    if (argument.empty())
      return;
    if (argument.starts_with('@')) {
      readOptionsFiles({argument.substr(1)});
    } else if (!argument.starts_with('-')) {
      // In another compiler's command, it may be the value of an option that we do not know.
      (recorded_ ? request_.hostFlags : request_.inputs).push_back(argument);
    } else if (const Use use = recognize(argument); use.option && recorded_) {
      applyIfValid(use);
    } else if (use.option) {
      apply(use);
    } else {
      unknown_.push_back(argument);
      request_.hostFlags.push_back(argument);
    }
  }

  /// Another compiler may take what we refuse, but without its options files the command is lost.
  void applyIfValid(const Use &use) {
    try {
      apply(use);
    } catch (const UsageError &) {
      if (use.option == findOption("--options-file"))
        throw;
    }
    splitsLists_ |= request_.language == Language::Cuda;
  }

  void apply(const Use &use) {
    if (use.option->support == Support::Refused)
      throw UsageError(use.name + " is not supported: " + std::string(use.option->summary));
    const Words values = valuesOf(use);
    if (use.option == findOption("--options-file"))
      readOptionsFiles(values);
    else if (use.option->apply)
      for (const std::string &value : values)
        use.option->apply(request_, value);
  }

  /// One empty value if the option has none.
  Words valuesOf(const Use &use) {
    const std::string_view placeholder = use.option->placeholder();
    if (placeholder.empty() && use.value)
      throw UsageError(use.name + " takes no value");
    if (placeholder.empty() || placeholder.starts_with('['))
      return {use.value.value_or("")};
    if (!use.value && pending_.empty())
      throw UsageError(use.name + " needs a value");
    const std::string value = use.value ? *use.value : next();
    checkChoice(use, value);
    return placeholder.ends_with(',') && splitsLists_ ? splitList(value) : Words{value};
  }

  void readOptionsFiles(const Words &files) {
    Words words;
    for (const std::string &name : files) {
      const std::string file = folder_ / name;
      if (++optionsFiles_ > kMaxOptionsFiles)
        throw UsageError("too many options files at '" + file + "'; does it name itself?");
      requireReadable(file);
      if (!is_regular_file(Path(file)) || file_size(Path(file)) > kMaxOptionsFileBytes)
        throw UsageError("options file '" + file + "' is not a plain file of at most 16 MiB");
      const std::string text = readText(file);
      if (text.find('\0') != std::string::npos)
        throw UsageError("options file '" + file + "' is binary or UTF-16; save it as UTF-8");
      constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
      append(words, splitWords(text.substr(text.starts_with(kByteOrderMark) ? 3 : 0)));
    }
    pending_.insert(pending_.begin(), words.begin(), words.end());
  }

  void hoistPreprocessorFlags() {
    const Words flags = std::exchange(request_.hostFlags, {});
    pending_.assign(flags.begin(), flags.end());
    splitsLists_ = false; // Their commas were already dealt with.
    while (!pending_.empty()) {
      std::string flag = next();
      if (isOneOf(flag, kHostFolderOptions) && !pending_.empty())
        flag += next();
      const Use use = recognize(flag);
      const bool isCxxStandard = use.name == "-std" && flag.find("++") != std::string::npos;
      if (!isCxxStandard &&
          !isOneOf(use.name, std::array{"-D", "-U", "-I", "-isystem", "-include", "-MF", "-MT",
                                        "-MD", "-MMD", "-MP", "-shared"})) {
        request_.hostFlags.push_back(flag);
      } else if (use.value) {
        use.option->apply(request_, *use.value);
      } else {
        apply(use);
      }
    }
  }

  std::deque<std::string> pending_;
  Path folder_; ///< Where relative names of options files start; empty for the current one.
  bool recorded_ = false, splitsLists_ = true;
  Words unknown_;
  int optionsFiles_ = 0;
  Request request_;
};

} // namespace

Request parseCommandLine(const Words &arguments) { return Parser(arguments).parse(); }

Request parseRecordedCommand(const Words &arguments, const Path &folder, bool forNvcc) {
  return Parser(arguments, folder, forNvcc).parse();
}

} // namespace cu2cpp::driver
