// The flags that make Clang read CUDA source as nvcc does.
#include "Frontend/Flags.h"

#include "Frontend/Limits.h"

#include "llvm/Support/FileSystem.h"

#include <algorithm>
#include <array>

namespace cu2cpp {
namespace {

/// Clang makes errors of these by default, where nvcc and g++ at most warn.
constexpr std::array kToleratedErrors = {"address-of-temporary",
                                         "c++11-narrowing",
                                         "elaborated-enum-class",
                                         "enum-constexpr-conversion",
                                         "increment-bool",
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

/// Whether the flag names a folder of NVIDIA's headers, as those from a build with nvcc do.
bool namesNvidiaHeaders(llvm::StringRef flag) {
  return (flag.consume_front("-I") || flag.consume_front("-isystem")) &&
         llvm::sys::fs::exists(flag + (flag.ends_with("/cccl") ? "/.." : "") +
                               "/crt/host_config.h");
}

// conda shortens these paths inside the program's file, so their lengths must not be compiled in.
const char *const volatile kClangDriver = CU2CPP_CLANG_DRIVER;
const char *const volatile kClangResources = CU2CPP_CLANG_RESOURCE_DIR;

} // namespace

std::string clangDriverPath() { return kClangDriver; }

const char *clangResourceFolder() { return kClangResources; }

std::vector<std::string> cudaFlags(const std::string &toolkitInclude) {
  std::vector<std::string> flags = {
      "-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib",
      // No toolkit lies there, so Clang does not adapt to an installed one.
      "--cuda-path=" + toolkitInclude,
      // Execution spaces are for our rules to judge: a kernel may call any function, and
      // constexpr functions take part in overload resolution like the others.
      "-Xclang", "--hipstdpar", "-Xclang", "-fno-cuda-host-device-constexpr",
      // Clang's own headers, without its CUDA wrappers.
      "-nobuiltininc", "-isystem" + toolkitInclude,
      std::string("-isystem") + kClangResources + "/include",
      "-idirafter" + toolkitInclude + "-gcc",
      // Code that tests these expects Clang's CUDA dialect.
      "-U__CUDA__", "-U__NVPTX__", "-U__PTX__", "-DCU2CPP_PARSING", "-fsized-deallocation",
      // The names that g++ gives to templates, and that cu2cc has Clang give.
      "-fclang-abi-compat=17"};
  for (const char *name : kToleratedErrors)
    flags.push_back(std::string("-Wno-") + name);
  return flags;
}

std::vector<std::string> userFlags(const std::vector<std::string> &flags) {
  std::vector<std::string> result = {"-std=gnu++17"};
  for (const std::string &flag : flags)
    if (flag == "-fopenmp") // Only the macro: directives would hide statements in the tree.
      result.emplace_back("-D_OPENMP=201511");
    else if (flag.starts_with("-std=") && (flag.ends_with("++03") || flag.ends_with("++11")))
      result.push_back(flag.substr(0, flag.size() - 2) + "14"); // Our headers need it.
    else if (!namesNvidiaHeaders(flag))
      result.push_back(flag);
  return result;
}

std::vector<std::string> clangCommand(const ParseOptions &options, Side side) {
  std::vector<std::string> command = {clangDriverPath(), "-fsyntax-only", "-w",
                                      // Or else Clang, reading precompiled headers, takes the
                                      // host's and the device's operator new for one.
                                      "-Xclang=-fno-cxx-modules", "-ferror-limit=50",
                                      "-fbracket-depth=" + std::to_string(kMaxBracketDepth),
                                      "-includecu2cpp/prelude.h"};
  std::ranges::copy(userFlags(options.flags), std::back_inserter(command));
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

} // namespace cu2cpp
