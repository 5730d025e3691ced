#include "Emit/Kernels.h"

#include "Emit/Flushing.h"
#include "Emit/Format.h"
#include "Emit/Instances.h"
#include "Emit/LaunchShapes.h"
#include "Emit/LoweredForms.h"
#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

unsigned staticSharedBytes(const FunctionDecl &kernel, EffectAnalysis &effects) {
  unsigned bytes = 0;
  for (const VarDecl *variable : effects.sharedVariables(kernel))
    if (!variable->hasExternalStorage())
      bytes += kernel.getASTContext().getTypeSizeInChars(variable->getType()).getQuantity();
  return bytes;
}

/// A bound of 0 stands for none.
unsigned looserBound(unsigned a, unsigned b) { return a == 0 || b == 0 ? 0 : std::max(a, b); }
unsigned fewerBytes(unsigned a, unsigned b) { return std::min(a, b); }

/// A constant expression that gives each instantiation its own value. Where they cannot be told
/// apart, `lenient` picks the one that refuses no launch of either.
std::string perInstance(const std::vector<InstanceGroup> &groups,
                        unsigned (*lenient)(unsigned, unsigned),
                        llvm::function_ref<unsigned(const FunctionDecl &)> valueOf) {
  std::vector<std::string> texts;
  for (const InstanceGroup &group : groups) {
    unsigned value = valueOf(*group.instances.front());
    for (const FunctionDecl *instance : llvm::drop_begin(group.instances))
      value = lenient(value, valueOf(*instance));
    texts.push_back(std::to_string(value) + 'u');
  }
  std::string result;
  for (const Choice &choice : choose(groups, texts))
    result +=
        choice.condition.empty() ? choice.text : choice.condition + " ? " + choice.text + " : ";
  return result;
}

std::string facts(const FunctionText &kernel, const std::vector<InstanceGroup> &groups,
                  const Flushing &flushing, EffectAnalysis &effects,
                  const TranslateOptions &options) {
  Effects all = 0;
  for (const FunctionDecl *instance : kernel.instances)
    all |= effects.of(*instance);
  const SourceManager &sources = kernel.written->getASTContext().getSourceManager();
  const auto flag = [](bool value) { return value ? ", true" : ", false"; };
  const std::string flushes = perInstance(
      groups, [](unsigned a, unsigned b) { return a & b; },
      [&](const FunctionDecl &one) { return flushing.kernelsInMode.count(&one); });
  return "CU2CPP_KERNEL(" + quoted(kernel.written->getQualifiedNameAsString()) + ", " +
         std::to_string(sources.getPresumedLineNumber(kernel.written->getLocation())) + ", " +
         perInstance(groups, looserBound, launchBound) + ", " +
         perInstance(groups, fewerBytes,
                     [&](const FunctionDecl &one) { return staticSharedBytes(one, effects); }) +
         flag(all & (effect::kSpins | effect::kUnknown)) +
         flag(!(all & effect::kCooperates) && !options.fibersOnly) +
         (flushes == "0u" ? ")" : ", bool(" + flushes + "))");
}

void nameIfUnnamed(const NamedDecl &parameter, const SourceLog &log, Rewrite &edits) {
  const auto index = log.indexOf(parameter.getLocation());
  if (parameter.getIdentifier() || !index)
    return;
  const tok::TokenKind kind = log.tokens[*index].kind;
  const std::string name = ' ' + parameterName(parameter);
  if (kind != tok::kw_class && kind != tok::kw_typename)
    edits.wrap({*index, *index}, name, "");
  else if (log.tokens[*index + 1].kind == tok::ellipsis)
    edits.wrap({*index + 1, *index + 1}, "", name);
  else
    edits.wrap({*index, *index}, "", name);
}

/// The expression that names the stub from inside its own body.
std::string ownName(const FunctionDecl &stub, const SourceLog &log, Rewrite &edits) {
  std::string name = stub.getName().str();
  if (llvm::any_of(stub.parameters(),
                   [&](const ParmVarDecl *one) { return one->getName() == name; }))
    name = stub.isCXXClassMember()
               ? cast<NamedDecl>(stub.getParent())->getName().str() + "::" + name
               : Names(stub.getASTContext()).qualifierOf(stub).value_or("").insert(0, "::") + name;
  if (const FunctionTemplateDecl *generic = stub.getDescribedFunctionTemplate()) {
    std::vector<std::string> arguments;
    for (const NamedDecl *parameter : *generic->getTemplateParameters()) {
      if (parameter->isImplicit())
        break;
      nameIfUnnamed(*parameter, log, edits);
      arguments.push_back(parameterName(*parameter) + (parameter->isParameterPack() ? "..." : ""));
      if (parameter->isParameterPack())
        break;
    }
    return name + '<' + llvm::join(arguments, ", ") + '>';
  }
  if (const ASTTemplateArgumentListInfo *written = stub.getTemplateSpecializationArgsAsWritten())
    if (const auto range = log.rangeOf({written->LAngleLoc, written->RAngleLoc}))
      return name + Rewrite(log).printInline(*range);
  return name;
}

/// The kernel's parameters as its forms take them.
std::string formParameters(const FunctionText &kernel, const FunctionDecl &stub) {
  std::vector<std::string> result;
  for (const auto &[parameter, outer] :
       llvm::zip(kernel.written->parameters(), stub.parameters())) {
    const unsigned index = parameter->getFunctionScopeIndex();
    // Each thread gets a bitwise copy, so no constructor or destructor may run on the way in.
    const bool byReference = llvm::any_of(kernel.instances, [&](const FunctionDecl *instance) {
      return llvm::any_of(instance->parameters()
                              .drop_front(std::min<size_t>(index, instance->getNumParams()))
                              .take_front(parameter->isParameterPack() ? -1 : 1),
                          [](const ParmVarDecl *one) {
                            const CXXRecordDecl *record = one->getType()->getAsCXXRecordDecl();
                            return record && !(record->canPassInRegisters() &&
                                               record->hasSimpleCopyConstructor());
                          });
    });
    const Spelling plain =
        parameter->getType()->isDependentType() || parameter->getType()->isRecordType()
            ? std::nullopt
            : Names(stub).of(parameter->getType());
    const std::string type = plain.value_or("decltype(" + parameterName(*outer) + ')');
    result.push_back(type + (byReference ? " &" : "") +
                     (parameter->isParameterPack() ? "..." : "") +
                     (type.ends_with('*') ? "" : " ") + parameterName(*parameter));
  }
  return llvm::join(result, ", ");
}

/// A lowered form that drops out where the runtime's helpers are not those that it was made for.
std::string guarded(const std::string &form, const FunctionDecl &kernel,
                    const Preprocessor &preprocessor) {
  // The compiler skips the directives in one arm, so the one that follows must be complete.
  const SourceManager &sources = kernel.getASTContext().getSourceManager();
  const PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(kernel.getLocation()));
  return loweredGuard(preprocessor) + form +
         "#else\n  using cu2cpp_lowered = cu2cpp::NotLowered;\n#endif\n#line " +
         std::to_string(place.getLine()) + ' ' + quoted(place.getFilename()) + '\n';
}

} // namespace

std::string kernelBody(const FunctionText &kernel, const std::string &threadBody,
                       const FunctionText &stub, const SourceLog &stubLog, Rewrite &stubEdits,
                       const Inventory &inventory, DeviceContext &context,
                       const TranslateOptions &options) {
  if (kernel.instances.empty())
    return threadBody;
  const std::vector<InstanceGroup> groups = groupInstances(kernel.instances);
  const std::string parameters = formParameters(kernel, *stub.written);
  std::vector<std::string> types, arguments;
  for (const ParmVarDecl *parameter : stub.written->parameters()) {
    nameIfUnnamed(*parameter, stubLog, stubEdits);
    const char *dots = parameter->isParameterPack() ? "..." : "";
    types.push_back("decltype(" + parameterName(*parameter) + ')' + dots);
    arguments.push_back(parameterName(*parameter) + dots);
  }
  const std::string signature = "void(" + llvm::join(types, ", ") + ')';
  const std::string name = ownName(*stub.written, stubLog, stubEdits);
  // Before C++17, a function that was instantiated with a local type cannot be a template argument.
  const std::string launch =
      stub.written->getLangOpts().CPlusPlus17
          ? "cu2cpp::launch<" + signature + ", " + name + ", cu2cpp_thread"
          : "struct cu2cpp_stub { static const void *cu2cpp_address() { return cu2cpp::addressOf<" +
                signature + ">(" + name + "); } }; cu2cpp::launchStub<" + signature +
                ", cu2cpp_stub, cu2cpp_thread";
  const std::string call = ">(" + llvm::join(arguments, ", ") + ");\n";

  const SourceManager &sources = *context.log.sources;
  std::string result =
      "{\n  struct cu2cpp_thread {" + lineDirective(sources, kernel.written->getLocation()) +
      "    " + facts(kernel, groups, context.flushing, context.effects, options) +
      "\n    CU2CPP_INLINE void operator()(" + parameters + ") const" +
      lineDirective(sources, kernel.written->getBody()->getBeginLoc()) + threadBody + "\n  };\n";
  std::vector<std::string> texts =
      loweredForms(kernel, groups, parameters, inventory, context, options);
  // An instantiation that we did not see, in a file that includes the output, runs as written.
  std::vector<InstanceGroup> cases = groups;
  if (cases.back().tests != 0) {
    cases.emplace_back();
    texts.emplace_back();
  }
  const std::vector<Choice> forms = choose(cases, texts);
  for (const Choice &form : forms) {
    if (forms.size() > 1)
      result += form.condition.empty() ? "  {\n" : "  if constexpr (" + form.condition + ") {\n";
    if (form.text.empty())
      result += lineDirective(sources, kernel.written->getLocation()).substr(1) + "  " + launch;
    else
      result += guarded(form.text, *kernel.written, context.preprocessor) + "  " + launch +
                ", cu2cpp_lowered";
    result += call;
    if (forms.size() > 1)
      result += form.condition.empty() ? "  }\n" : "  } else";
  }
  return result + '}';
}

} // namespace cu2cpp
