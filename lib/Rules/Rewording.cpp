// Gives the errors that Clang finds our names, and our words where they are about CUDA's rules.
#include "Rules/Rewording.h"

#include "Rules/Coverage.h"

#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

namespace cu2cpp {
namespace {

namespace diag = clang::diag;

bool mentionsBuiltin(llvm::StringRef text) {
  constexpr std::array kNames = {"'threadIdx'", "'blockIdx'", "'blockDim'", "'gridDim'",
                                 "'warpSize'"};
  return llvm::any_of(kNames, [&](const char *name) { return text.contains(name); });
}

void rename(Message &message, Diag id) { message.name = entryOf(id).name; }

void replaceWith(Message &message, Diag id) {
  rename(message, id);
  message.text = entryOf(id).text;
}

void addHint(Message &message, std::string text) {
  Place place = message.place;
  place.lineText.clear();
  message.notes.push_back({Severity::Note, "", std::move(text), place, {}, {}});
}

/// Why Clang passed over a candidate, from its note. The counts are left out, since they include
/// the hidden last parameter with which some of our functions learn where they are called.
std::string reasonIn(llvm::StringRef note) {
  const llvm::StringRef reason = note.split(": ").second;
  llvm::SmallVector<llvm::StringRef, 3> counts;
  if (llvm::Regex("^requires [a-z ]*([0-9]+|single|one|no).*, but ([0-9]+|no) ")
          .match(reason, &counts)) {
    const auto number = [](llvm::StringRef word) {
      unsigned value = 0;
      return word.getAsInteger(10, value) ? unsigned(word != "no") : value;
    };
    return number(counts[2]) < number(counts[1]) ? "too few arguments" : "too many arguments";
  }
  if (reason.starts_with("allows at most") || reason.contains(" to 'Site' "))
    return "too many arguments";
  return reason.str();
}

} // namespace

void addReason(const Message &candidate, Message &parent) {
  // Clang lists the closest candidate first, and the user's own keep their notes.
  if (!parent.text.starts_with("no matching") || parent.text.find("': ") != std::string::npos ||
      !parent.notes.empty() || !candidate.text.starts_with("candidate"))
    return;
  if (const std::string reason = reasonIn(candidate.text); !reason.empty()) {
    parent.text += ": " + reason;
    parent.fixIts = candidate.fixIts;
  }
}

void reword(unsigned id, Message &message) {
  for (const std::string_view ours : {"cu2cpp::v1::", "cu2cpp::"})
    for (size_t at; (at = message.text.find(ours)) != std::string::npos;)
      message.text.erase(at, ours.size());
  if (message.severity == Severity::Error)
    if (std::optional<std::string> better =
            explainAsUnsupported(message.text, message.place.file)) {
      message.text = std::move(*better);
      message.fixIts.clear();
      return rename(message, Diag::Unsupported);
    }
  const llvm::StringRef text = message.text, line = message.place.lineText;
  switch (id) {
  case diag::err_kern_type_not_void_return:
    return replaceWith(message, Diag::KernelReturnType);
  case diag::err_kern_is_nonstatic_method:
    rename(message, Diag::KernelDeclaration);
    message.text = "a kernel cannot be a member function";
    return;
  case diag::err_variadic_device_fn:
    return replaceWith(message, Diag::KernelVariadic);
  case diag::err_global_call_not_config:
    return replaceWith(message, Diag::KernelNotLaunched);
  case diag::err_kern_call_not_global_function:
    return replaceWith(message, Diag::LaunchOfNonKernel);
  case diag::err_cuda_ovl_target:
    return replaceWith(message, Diag::KernelRedeclared);
  case diag::err_typecheck_assign_const:
    if (mentionsBuiltin(text))
      replaceWith(message, Diag::BuiltinWrite);
    return;
  case diag::err_vla_decl_has_static_storage:
    if (line.contains("__shared__"))
      replaceWith(message, Diag::SharedArraySize);
    return;
  case diag::err_expected_expression:
    if (line.contains("<<<>>>"))
      replaceWith(message, Diag::LaunchParameters);
    return;
  case diag::err_fe_error_reading:
  case diag::err_cannot_open_file:
  case diag::err_pp_file_not_found:
  case diag::err_drv_no_such_file:
    return rename(message, Diag::File);
  case diag::err_bracket_depth_exceeded:
  case diag::err_pp_include_too_deep:
  case diag::err_template_recursion_depth_exceeded:
  case diag::err_sloc_space_too_large:
  case diag::fatal_too_many_errors:
    return rename(message, Diag::Limit);
  default:
    if (text.contains("execution configuration arguments"))
      replaceWith(message, Diag::LaunchParameters);
  }
}

void explainWith(const Message &note, Message &parent) {
  const auto isDevice = [](const Message &message) {
    return llvm::StringRef(message.place.lineText).contains("__device__");
  };
  if (note.place.file.ends_with("cu2cpp/prelude.h") && parent.name == entryOf(Diag::Cxx).name) {
    rename(parent, Diag::LaunchParameters);
    addHint(parent,
            "a launch takes <<<dim3 grid, dim3 block, size_t bytes, cudaStream_t stream>>>");
  } else if (note.text.starts_with("previous definition") && isDevice(note) != isDevice(parent) &&
             llvm::StringRef(parent.place.lineText).contains('(')) {
    rename(parent, Diag::KernelRedeclared);
    addHint(parent, "functions cannot be overloaded on __host__ and __device__; write one with "
                    "both, and test __CUDA_ARCH__ in it");
  } else if (note.text.ends_with("target attributes do not match")) {
    replaceWith(parent, Diag::KernelRedeclared);
  }
}

} // namespace cu2cpp
