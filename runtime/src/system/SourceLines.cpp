// Reads debug information with libbacktrace.
#include "system/SourceLines.h"

#include <backtrace.h>
#include <dlfcn.h>

#include <cstdlib>

namespace cu2cpp::runtime {
namespace {

void ignoreError(void *, const char *, int) {}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

} // namespace

std::filesystem::path fileHolding(const void *address) {
  Dl_info library;
  return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

bool isToolkitHeader(std::string_view file) {
  // In a build tree the folder is a link, and GCC records where that leads.
  static const char *const real = realpath(
      (fileHolding(reinterpret_cast<void *>(&ignoreError)).parent_path() / "../include").c_str(),
      nullptr);
  return contains(file, "/cu2cpp/include/") || (real != nullptr && file.starts_with(real));
}

bool isSystemHeader(std::string_view file) {
  return file.starts_with("/usr/include/") || contains(file, "/include/c++/") ||
         contains(file, "/lib/gcc/") || contains(file, "/lib/clang/") ||
         // Those of a conda environment.
         contains(file, "/sysroot/usr/include/") || contains(file, "/cu2cpp/include-gcc/") ||
         contains(file, "/include/thrust/") ||
         // PyTorch's, wherever it is installed.
         contains(file, "/include/ATen/") || contains(file, "/include/c10/") ||
         contains(file, "/include/torch/") || contains(file, "/include/pybind11/");
}

Site userSiteAt(uintptr_t pc) {
  static backtrace_state *const debugInfo =
      backtrace_create_state(nullptr, /*threaded=*/1, &ignoreError, nullptr);
  // Called for each inlined function, innermost first, until it returns 1.
  const auto keepIfUsers = [](void *site, uintptr_t, const char *file, int line, const char *) {
    if (file == nullptr || line == 0 || isToolkitHeader(file) || isSystemHeader(file))
      return 0;
    *static_cast<Site *>(site) = {file, unsigned(line)};
    return 1;
  };
  Site site = {nullptr, 0};
  // The C library and our own may have line information too.
  const std::string name = fileHolding(reinterpret_cast<void *>(pc)).filename();
  if (!name.starts_with("libc.") && !name.starts_with("libcu2cpp"))
    backtrace_pcinfo(debugInfo, pc, keepIfUsers, &ignoreError, &site);
  return site;
}

} // namespace cu2cpp::runtime
