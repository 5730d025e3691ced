#include "Emit/Sides.h"

#include "Analysis/Spaces.h"
#include "Driver/SidesFormat.h"
#include "Emit/Linkage.h"
#include "Emit/StaticLocals.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Mangle.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// What one view defines that must exist once in the program.
struct Definitions {
  std::set<std::string> externalVariables, internalVariables;
  /// Those that device code in another file may call.
  std::set<std::string> functions;

  explicit Definitions(View view) {
    for (const DeviceVariable &variable : deviceVariables(view)) {
      if (variable.definition->isExternallyVisible())
        externalVariables.insert(variable.publicSymbol());
      if (!variable.isExternal())
        internalVariables.insert(variable.symbol());
    }
    for (const auto &[start, function] : view.inventory.functions)
      if (const FunctionSpace space = spaceOf(*function.written); isDeviceCallable(space))
        for (const FunctionDecl *instance : function.instances) {
          addIfAlwaysEmitted(*instance);
          if (space == FunctionSpace::Device && isRelocatable(view))
            addStaticLocals(*instance);
        }
  }

private:
  /// Under -rdc, the files' copies of an inline function share these.
  void addStaticLocals(const FunctionDecl &function) {
    for (const VarDecl *variable : staticLocalsOf(function))
      if (function.isExternallyVisible() && spaceOf(*variable) != VariableSpace::Shared &&
          !variable->isTemplated())
        externalVariables.insert(ASTNameGenerator(function.getASTContext()).getName(variable));
  }

  void addIfAlwaysEmitted(const FunctionDecl &function) {
    ASTContext &context = function.getASTContext();
    const GVALinkage linkage = context.GetGVALinkageForFunction(&function);
    if ((linkage != GVA_StrongExternal && linkage != GVA_StrongODR) || function.isInlined())
      return;
    ASTNameGenerator names(context);
    if (isa<CXXMethodDecl>(function))
      for (std::string &name : names.getAllManglings(&function))
        functions.insert(std::move(name));
    else
      functions.insert(names.getName(&function));
  }
};

bool isPlain(QualType type) {
  const Type *element = type->getPointeeOrArrayElementType()->getUnqualifiedDesugaredType();
  const TagDecl *tag = element->getAsTagDecl();
  return isa<BuiltinType, TemplateTypeParmType>(element) ||
         (tag && tag->isExternallyVisible() && tag->hasNameForLinkage() &&
          !tag->getParentFunctionOrMethod() && !isa<ClassTemplateSpecializationDecl>(tag));
}

/// Compilers differ in how they mangle lambdas, unnamed namespaces, static templates and
/// expressions.
bool hasPlainName(const FunctionDecl *kernel) {
  const FunctionTemplateDecl *generic = kernel->getPrimaryTemplate();
  const auto isPlainArgument = [](const TemplateArgument &argument) {
    return argument.getKind() == TemplateArgument::Type
               ? isPlain(argument.getAsType())
               : argument.getKind() == TemplateArgument::Integral &&
                     isPlain(argument.getIntegralType());
  };
  return !kernel->isInAnonymousNamespace() &&
         (!generic ||
          (generic->isExternallyVisible() &&
           llvm::all_of(kernel->getTemplateSpecializationArgs()->asArray(), isPlainArgument) &&
           generic->getTemplatedDecl()->getReturnType()->isVoidType() &&
           llvm::all_of(generic->getTemplatedDecl()->parameters(),
                        [](const ParmVarDecl *one) { return isPlain(one->getType()); })));
}

} // namespace

void leaveOutHostCode(View view, Rewrite &edits) {
  for (const auto &[start, function] : view.inventory.functions) {
    const FunctionDecl &written = *function.written;
    if (spaceOf(written) != FunctionSpace::Host || written.isInlined() || written.isTemplated() ||
        written.isReplaceableGlobalAllocationFunction())
      continue;
    // main may not be inline, and its name is part of the names of its lambdas.
    if (written.isMain())
      edits.wrap({start, start}, "", " __builtin_trap();");
    else if (const auto first = view.log.indexOf(written.getInnerLocStart());
             first && !written.hasAttr<WeakAttr>() && !written.isFunctionTemplateSpecialization())
      edits.wrap({*first, *first}, "inline ", "");
  }
}

bool suitsTwoCompilers(View view) {
  // The kernels of CUB and Thrust are instantiated with lambdas.
  const IdentifierTable &spelt = view.log.macros->getIdentifierTable();
  if (spelt.find("PartKernel") != spelt.end())
    return false;
  for (const auto &[start, function] : view.inventory.functions)
    if (spaceOf(*function.written) == FunctionSpace::Kernel &&
        !llvm::all_of(function.instances, hasPlainName))
      return false;
  return llvm::none_of(deviceVariables(view), [](const DeviceVariable &variable) {
    return isa<VarTemplateSpecializationDecl>(variable.definition) && !variable.isExternal();
  });
}

std::string joinSides(const ViewPair &views, const std::string &notes, const std::string &hostText,
                      const std::string &deviceText, std::optional<int> arch) {
  using namespace driver::sides;
  const Definitions onHost(views.host()), onDevice(views.device());
  std::string symbols, hostLinks, deviceLinks;
  const auto line = [](const char *macro, const std::string &symbol) {
    return macro + ('(' + quoted(symbol) + ")\n");
  };
  for (const std::string &symbol : onDevice.externalVariables)
    symbols += kExternal + symbol + '\n';
  for (const std::string &symbol : onDevice.internalVariables) {
    symbols += kInternal + symbol + '\n';
    deviceLinks += line("CU2CPP_LEND_VARIABLE", symbol);
    if (onHost.internalVariables.contains(symbol))
      hostLinks += line("CU2CPP_BORROW_VARIABLE", symbol);
  }
  for (const std::string &symbol : onDevice.functions) {
    const bool hasTwoBodies = onHost.functions.contains(symbol);
    symbols += (hasTwoBodies ? kDispatched : kExternal) + symbol + '\n';
    if (hasTwoBodies) {
      hostLinks += line("CU2CPP_HOST_BODY", symbol);
      deviceLinks += line("CU2CPP_DISPATCH", symbol);
    }
  }
  return kFirstLine + ('\n' + notes + symbols) + "#if defined(CU2CPP_HOST_SIDE)\n" + hostText +
         '\n' + hostLinks + "#elif defined(CU2CPP_DEVICE_SIDE)\n" +
         (arch ? "#define __CUDA_ARCH__ " + std::to_string(*arch) + '\n' : "") + deviceText + '\n' +
         deviceLinks +
         "#else\n#error \"this file has two sides: name it NAME.cpp.ii, and compile it with "
         "cu2cc\"\n#endif\n";
}

} // namespace cu2cpp
