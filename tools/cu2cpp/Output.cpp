// Writes the files that cu2cpp makes.
#include "Output.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace cu2cpp {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error writeAll(llvm::raw_fd_ostream &stream, llvm::StringRef text) {
  (stream << text).flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return llvm::errorCodeToError(error);
}

std::string escapeForMake(const std::string &path) {
  std::string result;
  for (char c : path) {
    if (c == ' ' || c == '\t' || c == '#')
      result += '\\';
    else if (c == '$')
      result += '$';
    result += c;
  }
  return result;
}

} // namespace

llvm::Error writeFile(const std::string &path, llvm::StringRef text) {
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    std::error_code error;
    llvm::raw_fd_ostream stream(path, error);
    return error ? llvm::errorCodeToError(error) : writeAll(stream, text);
  }
  // A symbolic link stays one.
  llvm::SmallString<256> target;
  if (fs::real_path(path, target))
    target = path;
  else if (const std::error_code error = fs::access(target, fs::AccessMode::Write))
    return llvm::errorCodeToError(error);
  llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!temporary)
    return temporary.takeError();
  llvm::raw_fd_ostream stream(temporary->FD, false);
  if (llvm::Error error = writeAll(stream, text))
    return llvm::joinErrors(std::move(error), temporary->discard());
  return temporary->keep(target);
}

std::string makeRule(const std::string &target, const std::vector<std::string> &files) {
  std::string rule = escapeForMake(target) + ":";
  for (const std::string &file : files)
    rule += " \\\n  " + escapeForMake(file);
  return rule + "\n";
}

} // namespace cu2cpp
