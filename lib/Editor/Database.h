// Reads compile_commands.json, with commands for nvcc, cu2cc or clang.
#pragma once

#include "Rules/Check.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cu2cpp {

/// How the build compiles one file. Its paths are absolute.
struct CompileCommand {
  std::filesystem::path file;
  std::vector<std::string> flags; ///< As in ParseOptions.
  std::optional<int> arch;
  std::string hostCompiler; ///< Empty unless -ccbin names one.
  bool isCuda = false;
  bool relaxedConstexpr = false;
  std::string problem; ///< If not empty, why the command could not be understood.

  /// `options` for this file; their own flags come last, so that they win. Throws
  /// driver::BuildError if the command has a problem.
  CheckOptions applyTo(CheckOptions options) const;
};

class Database {
public:
  /// `path` is the file or its folder. Throws driver::BuildError, with the cause.
  explicit Database(const std::filesystem::path &path);

  /// The database in the nearest folder from `folder` up that has one, itself or in build/.
  static std::optional<std::filesystem::path> locate(std::filesystem::path folder);

  const std::filesystem::path &path() const { return path_; }
  const std::vector<CompileCommand> &commands() const { return commands_; }
  bool listsCuda() const { return std::ranges::any_of(commands_, &CompileCommand::isCuda); }

  /// The file's first command as CUDA, or else its first of any kind; null if it has none.
  const CompileCommand *find(const std::filesystem::path &file) const;

  /// The file's command, or else that of the closest CUDA file, as suits a header; or null.
  const CompileCommand *findClosest(const std::filesystem::path &file) const;

private:
  std::filesystem::path path_;
  std::vector<CompileCommand> commands_;
};

} // namespace cu2cpp
