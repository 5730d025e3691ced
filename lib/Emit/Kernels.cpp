#include "Emit/Kernels.h"

#include "Emit/Convergence.h"
#include "Emit/Flushing.h"
#include "Emit/Format.h"
#include "Emit/Instances.h"
#include "Emit/LaunchShapes.h"
#include "Emit/LoweredForms.h"
#include "Emit/Shield.h"
#include "Emit/ThreadLoops.h"
#include "Lift/Names.h"
#include "Rules/Diagnostics.h"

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
    texts.push_back(std::to_string(value));
  }
  std::string result;
  for (const Choice &choice : choose(groups, texts))
    result += choice.condition.empty() ? choice.text + (result.empty() ? "" : "u")
                                       : choice.condition + " ? " + choice.text + "u : ";
  return result;
}

Effects effectsOfAll(const FunctionText &kernel, EffectAnalysis &effects) {
  Effects all = 0;
  for (const FunctionDecl *instance : kernel.instances)
    all |= effects.of(*instance);
  return all;
}

/// The fields of cu2cpp::NamedFacts that follow its name and line, where they are not zero.
std::string facts(const FunctionText &kernel, bool isIndependent, DeviceContext &context) {
  const std::vector<InstanceGroup> groups = groupInstances(kernel.instances);
  std::string result;
  const auto add = [&](const std::string &field, const std::string &value) {
    if (value != "0")
      result += ", ." + field + " = " + value;
  };
  add("maxThreads", perInstance(groups, looserBound, launchBound));
  add("staticSharedBytes", perInstance(groups, fewerBytes, [&](const FunctionDecl &one) {
        return staticSharedBytes(one, context.effects);
      }));
  if (effectsOfAll(kernel, context.effects) & (effect::kSpins | effect::kUnknown))
    add("mayWaitForBlocks", "true");
  if (isIndependent)
    add("independent", "true");
  const std::string flushes = perInstance(
      groups, [](unsigned a, unsigned b) { return a & b; },
      [&](const FunctionDecl &one) { return context.flushing.kernelsInMode.count(&one); });
  add("flushesSubnormals", flushes == "0"   ? flushes
                           : flushes == "1" ? "true"
                                            : "bool(" + flushes + ')');
  return result;
}

bool isIndependent(const FunctionText &kernel, EffectAnalysis &effects,
                   const TranslateOptions &options) {
  // The lanes of a warp come to a fence together.
  return !(effectsOfAll(kernel, effects) & (effect::kCooperates | effect::kFence)) &&
         !options.fibersOnly;
}

/// The names of the fields are common words, which the user's macros may have taken.
std::string shielded(const std::string &line, const Preprocessor &preprocessor) {
  const std::string text = shieldFromMacros(line + '\n', preprocessor);
  return text == line + '\n' ? line : '\n' + text;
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

/// Whether passing it by value would run a constructor or a destructor.
bool resistsCopies(const ParmVarDecl *parameter) {
  const CXXRecordDecl *record = parameter->getType()->getAsCXXRecordDecl();
  return record && !(record->canPassInRegisters() && record->hasSimpleCopyConstructor());
}

/// The stub's parameters, as the arguments of a call.
std::vector<std::string> argumentsOf(const FunctionDecl &stub, const SourceLog &log,
                                     Rewrite &edits) {
  std::vector<std::string> result;
  for (const ParmVarDecl *parameter : stub.parameters()) {
    nameIfUnnamed(*parameter, log, edits);
    result.push_back(parameterName(*parameter) + (parameter->isParameterPack() ? "..." : ""));
  }
  return result;
}

/// `__restrict__` speaks of one thread, but a compiler would apply it across the barriers too.
void dropRestrict(const FunctionDecl &stub, const SourceLog &log, Rewrite &edits) {
  for (const ParmVarDecl *parameter : stub.parameters())
    if (const auto name = log.indexOf(parameter->getLocation()))
      for (unsigned i = *name - 1;
           llvm::is_contained({tok::kw_restrict, tok::kw_const}, log.tokens[i].kind); --i)
        if (log.tokens[i].kind == tok::kw_restrict)
          edits.replace({i, i}, "");
}

void explain(const FunctionDecl &kernel, const std::string &how, SourceLocation obstacle) {
  DiagnosticsEngine &engine = kernel.getASTContext().getDiagnostics();
  report(engine, kernel.getLocation(), Diag::Explain)
      << "kernel '" + kernel.getNameAsString() + "' runs " + how;
  if (obstacle.isValid() && obstacle != kernel.getLocation())
    report(engine, obstacle, Diag::Note) << "this keeps it from being cut into loops";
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
                          resistsCopies);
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
  const std::vector<InstanceGroup> groups = groupInstances(kernel.instances, context.markedLambdas);
  const std::string parameters = formParameters(kernel, *stub.written);
  const std::vector<std::string> arguments = argumentsOf(*stub.written, stubLog, stubEdits);
  std::vector<std::string> types;
  for (const ParmVarDecl *parameter : stub.written->parameters())
    types.push_back("decltype(" + parameterName(*parameter) +
                    (parameter->isParameterPack() ? ")..." : ")"));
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
  const std::string line =
      options.readable
          ? ""
          : ", .line = " +
                std::to_string(sources.getPresumedLineNumber(kernel.written->getLocation()));
  std::string result =
      "{\n  struct cu2cpp_thread {\n    " +
      shielded("CU2CPP_KERNEL_FACTS(.name = " + quoted(kernel.written->getQualifiedNameAsString()) +
                   line + facts(kernel, isIndependent(kernel, context.effects, options), context) +
                   ')',
               context.preprocessor) +
      "\n    CU2CPP_INLINE void operator()(" + parameters + ") const" +
      lineDirective(sources, kernel.written->getBody()->getBeginLoc()) + threadBody + "\n  };\n";
  if (options.readable && options.explain)
    explain(*kernel.written,
            std::string(isIndependent(kernel, context.effects, options) ? "one thread at a time"
                                                                        : "on fibers") +
                ", in a class of its own",
            {});
  std::vector<std::string> texts =
      options.readable ? std::vector<std::string>(groups.size())
                       : loweredForms(kernel, groups, parameters, inventory, context, options);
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

bool canRunItself(const FunctionText &kernel, const FunctionText &stub, bool isRelocatable) {
  // Under -rdc the linker keeps one file's copy, and another file may have cut it in another way.
  const FunctionDecl &written = *kernel.written;
  if (isRelocatable && written.isExternallyVisible() &&
      (written.isTemplated() || written.isInlined()))
    return false;
  // The runtime's call must give it the bytes that the launch gave.
  return !kernel.instances.empty() && parameterNames(kernel) == parameterNames(stub) &&
         llvm::all_of(kernel.instances, [](const FunctionDecl *instance) {
           return llvm::none_of(instance->parameters(), [](const ParmVarDecl *one) {
             return resistsCopies(one) || one->getType()->isReferenceType() ||
                    (one->getType()->isRecordType() && one->getType().isVolatileQualified());
           });
         });
}

std::string readableKernelBody(const FunctionText &kernel, const FunctionText &stub,
                               const SourceLog &stubLog, Rewrite &stubEdits, DeviceContext &context,
                               const TranslateOptions &options) {
  dropRestrict(*stub.written, stubLog, stubEdits);
  const std::string name = ownName(*stub.written, stubLog, stubEdits);
  const std::string fullName = kernel.written->getQualifiedNameAsString();
  const auto firstStatement = [&](const std::string &unit, bool independent) {
    return shielded("CU2CPP_RUN_PER_" + unit + '(' +
                        (StringRef(name).contains(',') ? '(' + name + ')' : name) + ", (" +
                        llvm::join(argumentsOf(*stub.written, stubLog, stubEdits), ", ") + ')' +
                        (name == fullName ? "" : ", .name = " + quoted(fullName)) +
                        facts(kernel, independent, context) + ");",
                    context.preprocessor);
  };
  // With what the edits put after it.
  const TokenRange brace{kernel.body.first, kernel.body.first};
  try {
    if (options.fibersOnly)
      throw CannotCut{"the command line asks for that", {}};
    KernelLocals locals(kernel, context.log, context.effects);
    const Cut cut = cutAtBarriers(kernel, locals, context.log, context.effects);
    const std::string loops = printThreadLoops(kernel, cut, locals, context);
    if (options.explain)
      explain(*kernel.written, "as loops over the threads of a block", {});
    return context.edits.printResolved(brace) + '\n' + firstStatement("BLOCK", false) + "\n\n" +
           loops;
  } catch (const CannotCut &obstacle) {
    rewriteDeviceCode(kernel, context);
    addConvergenceMarks(kernel, context);
    const bool independent = isIndependent(kernel, context.effects, options);
    const std::string how =
        (independent ? "one thread at a time, because " : "on fibers, because ") + obstacle.reason;
    if (options.explain)
      explain(*kernel.written, how, obstacle.place);
    const std::set<std::string> unstable = unstableMacrosIn(kernel, context);
    return context.edits.printResolved(brace) + "\n// This kernel runs " + how + ".\n" +
           firstStatement("THREAD", independent) + '\n' +
           context.edits.printGapBefore(brace.last + 1, unstable) +
           context.edits.printResolved({brace.last + 1, kernel.body.last}, unstable);
  }
}

} // namespace cu2cpp
