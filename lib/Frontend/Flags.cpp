// The flags that make Clang read CUDA source as nvcc does.
#include "Frontend/Flags.h"

#include "Frontend/Limits.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <array>

namespace cu2cpp {
namespace {

/// Clang makes errors of these by default, where nvcc and g++ at most warn.
constexpr std::array kToleratedErrors = {"address-of-temporary",
                                         "c++11-narrowing",
                                         "elaborated-enum-class",
                                         "enum-constexpr-conversion",
                                         "invalid-constexpr",
                                         "invalid-token-paste",
                                         "missing-template-arg-list-after-template-kw",
                                         "non-pod-varargs",
                                         "register",
                                         "reserved-user-defined-literal"};

constexpr std::array kPreprocessingPrefixes = {
    "-D",      "-U",     "-I",    "-isystem", "-iquote", "-idirafter", "-include", "-std=",   "-O",
    "-march=", "-mcpu=", "-msse", "-mssse3",  "-mavx",   "-mbmi",      "-mno-sse", "-mno-avx"};

constexpr std::array kPreprocessingFlags = {
    "-fopenmp",      "-pthread",        "-ffast-math", "-fno-exceptions", "-fno-rtti",
    "-fsigned-char", "-funsigned-char", "-mfma",       "-mf16c",          "-mpopcnt",
    "-mlzcnt",       "-maes",           "-mpclmul"};

} // namespace

std::string clangDriverPath() { return CU2CPP_CLANG_DRIVER; }

std::vector<std::string> cudaFlags(const std::string &toolkitInclude) {
  std::vector<std::string> flags = {
      "-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib",
      // No toolkit lies there, so Clang does not adapt to an installed one.
      "--cuda-path=" + toolkitInclude,
      // Execution spaces are for our rules to judge: a kernel may call any function, and
      // constexpr functions take part in overload resolution like the others.
      "-Xclang", "--hipstdpar", "-Xclang", "-fno-cuda-host-device-constexpr",
      // Clang's own headers, without its CUDA wrappers.
      "-nobuiltininc", "-isystem" + toolkitInclude, "-isystem" CU2CPP_CLANG_RESOURCE_DIR "/include",
      // Code that tests these expects Clang's CUDA dialect.
      "-U__CUDA__", "-U__NVPTX__", "-U__PTX__", "-DCU2CPP_PARSING", "-fsized-deallocation"};
  for (const char *name : kToleratedErrors)
    flags.push_back(std::string("-Wno-") + name);
  return flags;
}

std::vector<std::string> clangCommand(const ParseOptions &options, Side side) {
  std::vector<std::string> command = {clangDriverPath(),
                                      "-fsyntax-only",
                                      "-w",
                                      "-fno-caret-diagnostics",
                                      "-std=gnu++17",
                                      "-fbracket-depth=" + std::to_string(kMaxBracketDepth),
                                      "-includecu2cpp/prelude.h"};
  for (const std::string &flag : options.flags)
    // Only the macro: OpenMP's directives would hide the statements under them in the tree.
    command.push_back(flag == "-fopenmp" ? "-D_OPENMP=201511" : flag);
  if (side == Side::Device)
    command.push_back("-D__CUDA_ARCH__=" + std::to_string(options.arch));
  std::ranges::copy(cudaFlags(options.toolkitInclude), std::back_inserter(command));
  command.push_back(options.input.starts_with('-') ? "./" + options.input : options.input);
  return command;
}

bool affectsPreprocessing(std::string_view hostFlag) {
  return std::ranges::count(kPreprocessingFlags, hostFlag) != 0 ||
         std::ranges::any_of(kPreprocessingPrefixes,
                             [&](const char *prefix) { return hostFlag.starts_with(prefix); });
}

std::optional<int> archValue(std::string_view name) {
  llvm::StringRef digits = name;
  unsigned char version = 0;
  if (!(digits.consume_front("sm_") || digits.consume_front("compute_")) ||
      digits.rtrim("af").getAsInteger(10, version))
    return std::nullopt;
  return version * 10;
}

} // namespace cu2cpp
