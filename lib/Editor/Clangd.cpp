// The files that let clangd read CUDA source with no toolkit.
#include "Editor/Clangd.h"

#include "Editor/Json.h"
#include "Frontend/Flags.h"

namespace cu2cpp {
namespace {

constexpr std::string_view kBegin =
    "# From here to its end mark, cu2cpp --setup-clangd rewrites this.\n";
constexpr std::string_view kEnd = "# The end of cu2cpp's section.\n";

/// A JSON string is a YAML string too.
std::string quoted(const std::string &text) { return llvm::formatv("{0}", jsonText(text)); }

std::string section(const ParseOptions &options, bool hasDatabase) {
  std::vector<std::string> flags = userFlags(options.flags);
  if (hasDatabase)
    flags.erase(flags.begin()); // The default standard must not override the build's.
  llvm::append_range(flags, cudaFlags(options.toolkitInclude));
  // clangd does not complete the names in system headers that start with two underscores.
  std::ranges::replace(flags, "-isystem" + options.toolkitInclude, "-I" + options.toolkitInclude);
  flags.insert(flags.end(), {"-include", options.toolkitInclude + "/cu2cpp/prelude.h",
                             "-Wno-unknown-attributes"});
  std::string text = "---\nIf:\n  PathMatch: '.*\\.cuh?'\nCompileFlags:\n";
  text += "  CompilationDatabase: " + std::string(hasDatabase ? kClangdDatabaseFolder : "None");
  text += "\n  Compiler: " + quoted(clangDriverPath()) + "\n  Add:\n";
  for (const std::string &flag : flags)
    text += "    - " + quoted(flag) + "\n";
  // Inline PTX is not the host's assembly.
  return text + "Diagnostics:\n  Suppress: [asm_invalid_output_constraint, "
                "asm_invalid_input_constraint, asm_invalid_escape]\n";
}

} // namespace

std::string clangdConfig(const std::string &existing, const ParseOptions &options,
                         bool hasDatabase) {
  const size_t begin = existing.find(kBegin), end = existing.find(kEnd, begin);
  const bool replaces = end != std::string::npos;
  std::string before = replaces ? existing.substr(0, begin) : existing;
  if (!before.empty() && !before.ends_with('\n'))
    before += '\n';
  return before + std::string(kBegin) + section(options, hasDatabase) + std::string(kEnd) +
         (replaces ? existing.substr(end + kEnd.size()) : "");
}

std::string clangdDatabase(const Database &database) {
  llvm::json::Array entries;
  for (const CompileCommand &command : database.commands()) {
    if (!command.isCuda)
      continue;
    llvm::json::Array arguments{clangDriverPath()};
    for (const std::string &flag : userFlags(command.flags))
      arguments.push_back(jsonText(flag));
    arguments.push_back(jsonText(command.file));
    entries.push_back(llvm::json::Object{{"directory", jsonText(command.file.parent_path())},
                                         {"file", jsonText(command.file)},
                                         {"arguments", std::move(arguments)}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries)));
}

} // namespace cu2cpp
