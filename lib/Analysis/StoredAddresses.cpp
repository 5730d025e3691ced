#include "Analysis/StoredAddresses.h"

#include "Analysis/Calls.h"
#include "Analysis/Effects.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

#include <map>

using namespace clang;

namespace cu2cpp {
namespace {

/// Where an address may come from: a variable on the device, which stands for its own address; a
/// local variable or a parameter; a function, for its result; or a class, for `this`.
using Sources = std::set<const Decl *>;

const VarDecl *asDeviceVariable(const Decl *decl) {
  const auto *variable = dyn_cast<VarDecl>(decl);
  if (!variable || !variable->hasGlobalStorage() || variable->getType()->isReferenceType())
    return nullptr;
  const VariableSpace space = spaceOf(*variable);
  const bool isOnDevice = space == VariableSpace::Device || space == VariableSpace::Constant ||
                          (space == VariableSpace::Host && variable->isStaticLocal());
  return isOnDevice ? variable->getCanonicalDecl() : nullptr;
}

template <class Visit> void forDeviceVariablesIn(const Stmt *root, Visit visit) {
  forEachEvaluated(root, [&](const Stmt &node) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&node); name && !name->isNonOdrUse())
      if (const VarDecl *variable = asDeviceVariable(name->getDecl()))
        visit(variable);
  });
}

const VarDecl *localNamed(const Expr &place) {
  const auto *name = dyn_cast<DeclRefExpr>(place.IgnoreParens());
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasLocalStorage() ? variable : nullptr;
}

/// Adds the sources of a pointer, or of the address of a glvalue.
void addSources(const Expr &whole, Sources &sources) {
  const Expr &value = *whole.IgnoreParens();
  if (!value.isGLValue() && !value.getType()->isPointerType())
    return;
  const auto *cast = dyn_cast<CastExpr>(&value);
  if (cast && cast->getCastKind() == CK_LValueToRValue &&
      !isa<AbstractConditionalOperator, UnaryOperator, BinaryOperator>(
          cast->getSubExpr()->IgnoreParens())) {
    // What is loaded from memory has been counted as it was stored.
    if (const VarDecl *local = localNamed(*cast->getSubExpr()))
      sources.insert(local);
  } else if (const auto *name = dyn_cast<DeclRefExpr>(&value)) {
    sources.insert(name->getDecl()->getCanonicalDecl());
  } else if (isa<CXXThisExpr>(value)) {
    sources.insert(value.getType()->getPointeeCXXRecordDecl()->getCanonicalDecl());
  } else {
    if (const auto *call = dyn_cast<CallExpr>(&value); call && call->getDirectCallee())
      sources.insert(call->getDirectCallee()->getCanonicalDecl());
    for (const Stmt *child : value.children())
      if (const auto *operand = dyn_cast_or_null<Expr>(child))
        addSources(*operand, sources);
  }
}

/// The local pointer that the node reads or changes by its name, without taking its address.
const Expr *localUsedBy(const Stmt &node) {
  const Expr *place = nullptr;
  if (const auto *cast = dyn_cast<CastExpr>(&node);
      cast && cast->getCastKind() == CK_LValueToRValue)
    place = cast->getSubExpr();
  else if (const auto *binary = dyn_cast<BinaryOperator>(&node); binary && binary->isAssignmentOp())
    place = binary->getLHS();
  else if (const auto *step = dyn_cast<UnaryOperator>(&node);
           step && step->isIncrementDecrementOp())
    place = step->getSubExpr();
  return place && localNamed(*place) ? place->IgnoreParens() : nullptr;
}

/// Whether a library's function has somewhere to keep a pointer: an object that it makes or is
/// called on, such as an iterator or an atomic, or another pointer that it is given the address of.
bool mayKeepPointers(const FunctionDecl &callee) {
  return callee.getReturnType()->isRecordType() ||
         (isa<CXXMethodDecl>(callee) && !callee.isTrivial()) ||
         llvm::any_of(callee.parameters(), [](const ParmVarDecl *one) {
           const QualType target = one->getType()->getPointeeType();
           return !target.isNull() && target->isPointerType();
         });
}

/// Follows addresses through locals, parameters and results, whatever the order of statements.
class Flow {
public:
  explicit Flow(std::vector<const FunctionDecl *> functions) : pending_(std::move(functions)) {}

  StoredAddresses run(const std::vector<const VarDecl *> &globals) {
    for (const VarDecl *variable : globals)
      declare(*variable);
    while (!pending_.empty()) {
      const FunctionDecl *function = pending_.back();
      pending_.pop_back();
      if (!function->isDependentContext() && seen_.insert(function).second)
        visitFunction(*function);
    }
    result_.stored = variablesBehind(stored_);
    result_.passedOn = variablesBehind(passedOn_);
    addHolders();
    return std::move(result_);
  }

private:
  void visitFunction(const FunctionDecl &function) {
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        addSources(*initializer->getInit(), stored_);
    forEachEvaluated(function, [&](const Stmt &node) {
      if (const auto *leave = dyn_cast<ReturnStmt>(&node); leave && leave->getRetValue())
        addSources(*leave->getRetValue(), into_[function.getCanonicalDecl()]);
      else
        visit(node);
    });
  }

  /// A pointer whose own address is taken may be copied in ways that we do not follow.
  void noteEscape(const Stmt &node) {
    const auto *value = dyn_cast<Expr>(&node);
    if (const Expr *name = localUsedBy(node)) // The parent comes first.
      usedByName_.insert(name);
    else if (isa<DeclRefExpr, MaterializeTemporaryExpr>(node) &&
             value->getType()->isPointerType() && !usedByName_.contains(value) &&
             (localNamed(*value) || isa<MaterializeTemporaryExpr>(node)))
      addSources(*value, passedOn_);
  }

  void visit(const Stmt &node) {
    noteEscape(node);
    if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          declare(*variable);
    } else if (const auto *assignment = dyn_cast<BinaryOperator>(&node);
               assignment && assignment->getOpcode() == BO_Assign) {
      const VarDecl *local = localNamed(*assignment->getLHS());
      addSources(*assignment->getRHS(),
                 local && !local->getType()->isReferenceType() ? into_[local] : stored_);
    } else if (const auto *list = dyn_cast<InitListExpr>(&node)) {
      for (const Expr *element : list->inits())
        addSources(*element, stored_);
    } else if (const auto *cast = dyn_cast<CastExpr>(&node);
               cast && (cast->getCastKind() == CK_PointerToIntegral ||
                        cast->getCastKind() == CK_LValueToRValueBitCast)) {
      addSources(*cast->getSubExpr(), stored_);
    } else if (const auto *call = dyn_cast<CallExpr>(&node)) {
      visitCall(*call);
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&node)) {
      pass(construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()});
    } else if (const auto *allocation = dyn_cast<CXXNewExpr>(&node);
               allocation && allocation->hasInitializer()) {
      addSources(*allocation->getInitializer(), stored_);
    } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node)) {
      for (const Expr *input : assembly->inputs())
        addSources(*input, passedOn_);
    } else if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
      if (const VarDecl *variable = asDeviceVariable(name->getDecl());
          variable && !variable->hasDefinition() && isWritable(variable->getType()))
        result_.definedElsewhere.insert(variable);
    } else if (const auto *lambda = dyn_cast<LambdaExpr>(&node)) {
      pending_.push_back(lambda->getCallOperator());
      for (const Expr *capture : lambda->capture_inits())
        if (capture && capture->isPRValue())
          addSources(*capture, passedOn_);
    } else if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr, SubstNonTypeTemplateParmExpr>(node)) {
      noteFixedText(&node);
    }
  }

  void visitCall(const CallExpr &call) {
    ArrayRef<const Expr *> arguments(call.getArgs(), call.getNumArgs());
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee());
    if (method && method->isImplicitObjectMemberFunction()) {
      const auto *member = dyn_cast<CXXMemberCallExpr>(&call);
      addSources(member ? *member->getImplicitObjectArgument() : *arguments.front(),
                 into_[method->getParent()->getCanonicalDecl()]);
      arguments = arguments.drop_front(member ? 0 : 1);
    }
    pass(call.getDirectCallee(), arguments);
  }

  void pass(const FunctionDecl *callee, ArrayRef<const Expr *> arguments) {
    if (callee &&
        (callee->isTrivial() || callee->getBuiltinID() ||
         callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation()))) {
      for (const Expr *argument : arguments)
        if (isa<CXXConstructorDecl>(callee) ? !argument->getType()->isRecordType()
                                            : argument->isPRValue() && mayKeepPointers(*callee))
          addSources(*argument, passedOn_);
      return;
    }
    const FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
    if (definition)
      pending_.push_back(definition);
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    const bool isKnown = definition && !(method && method->isVirtual());
    for (const auto &[index, argument] : llvm::enumerate(arguments))
      addSources(*argument, isKnown && index < definition->getNumParams()
                                ? into_[definition->getParamDecl(unsigned(index))]
                                : passedOn_);
  }

  void declare(const VarDecl &variable) {
    const Expr *value = variable.getInit();
    if (!value || value->isInstantiationDependent())
      return;
    if (variable.isConstexpr())
      noteFixedText(value);
    if (const VarDecl *holder = asDeviceVariable(&variable))
      forDeviceVariablesIn(value, [&](const VarDecl *held) {
        stored_.insert(held);
        holders_.emplace(held, holder);
      });
    else if (variable.hasLocalStorage())
      addSources(*value, into_[&variable]);
    else if (variable.getType()->isReferenceType())
      noteFixedText(value);
  }

  void noteFixedText(const Stmt *text) {
    forDeviceVariablesIn(text, [&](const VarDecl *one) { result_.namedInFixedText.insert(one); });
  }

  /// Leaves out const variables, since one copy of those serves every device.
  std::set<const VarDecl *> variablesBehind(Sources reached) {
    std::set<const VarDecl *> variables;
    for (std::vector<const Decl *> left(reached.begin(), reached.end()); !left.empty();) {
      const Decl *source = left.back();
      left.pop_back();
      if (const VarDecl *variable = asDeviceVariable(source);
          variable && isWritable(variable->getType()))
        variables.insert(variable);
      for (const Decl *earlier : into_[source])
        if (reached.insert(earlier).second)
          left.push_back(earlier);
    }
    return variables;
  }

  /// A variable that starts with the address of one device's copy needs copies too.
  void addHolders() {
    for (bool grew = true; grew;) {
      grew = false;
      for (const auto &[held, holder] : holders_)
        grew |= result_.stored.contains(held) && result_.stored.insert(holder).second;
    }
  }

  std::vector<const FunctionDecl *> pending_;
  std::set<const FunctionDecl *> seen_;
  std::set<const Expr *> usedByName_;
  std::map<const Decl *, Sources> into_;
  Sources stored_, passedOn_;
  std::set<std::pair<const VarDecl *, const VarDecl *>> holders_;
  StoredAddresses result_;
};

} // namespace

StoredAddresses findStoredAddresses(std::vector<const FunctionDecl *> functions,
                                    const std::vector<const VarDecl *> &globals) {
  return Flow(std::move(functions)).run(globals);
}

} // namespace cu2cpp
