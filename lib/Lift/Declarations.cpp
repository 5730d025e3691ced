// Local, shared and global variables.
#include "Lift/Lifter.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// Whether declaring it runs no code and sets nothing.
bool startsUnset(const VarDecl &decl) {
  const auto *made = dyn_cast_or_null<CXXConstructExpr>(decl.getInit());
  return !decl.getInit() || (made && made->getConstructor()->isTrivial() &&
                             made->getNumArgs() == 0 && !made->requiresZeroInitialization());
}

/// What the declaration or a typedef asks for beyond the type's own; else 1.
unsigned extraAlignmentOf(const VarDecl &decl) {
  const ASTContext &ast = decl.getASTContext();
  const unsigned bits = std::max(decl.getMaxAlignment(), ast.getTypeAlign(decl.getType()));
  return bits > ast.getTypeAlign(decl.getType().getCanonicalType()) ? bits / 8 : 1;
}

/// Whether its initialiser would give another value if it ran, as with is_constant_evaluated.
bool needsCompileTime(const VarDecl &decl) {
  const ASTContext &ast = decl.getASTContext();
  if (decl.getType()->isReferenceType() ||
      !(decl.isUsableInConstantExpressions(ast) || decl.isStaticLocal()) || !decl.getInit() ||
      !decl.evaluateValue())
    return false;
  Expr::EvalResult whenRun;
  if (!decl.getInit()->EvaluateAsRValue(whenRun, ast))
    return true;
  llvm::FoldingSetNodeID compiled, run;
  decl.evaluateValue()->Profile(compiled);
  whenRun.Val.Profile(run);
  return compiled != run;
}

} // namespace

void Lifter::declaration(const Decl &decl) {
  const auto *local = dyn_cast<VarDecl>(&decl);
  // Types are spelt out where they are used, and shared variables found there.
  if (!local || spaceOf(*local) == VariableSpace::Shared || local->hasExternalStorage())
    return;
  if (needsCompileTime(*local))
    decline("only the compiler can compute '" + local->getNameAsString() + "'");
  // A constant needs an object only if its address is taken.
  if (const QualType type = local->getType();
      type.isConstQualified() && local->hasInit() && !local->isUsed(false) && type->isScalarType())
    if (std::optional<Value> known = constant(*local->getInit())) {
      frame_.bindings[local] = std::move(*known);
      return;
    }
  liftVariable(*local);
  if (const auto *parts = dyn_cast<DecompositionDecl>(local))
    for (const BindingDecl *part : parts->bindings()) {
      if (part->getHoldingVar())
        liftVariable(*part->getHoldingVar());
      frame_.bindings[part] = freeze(place(*part->getBinding()), localName(*part, "part"));
    }
}

void Lifter::liftVariable(const VarDecl &decl) {
  const QualType type = decl.getType();
  const std::string name = localName(decl, "whole");
  if (type.isDestructedType())
    decline("'" + name + "' has a destructor");
  if (type->isVariablyModifiedType())
    decline("it has an array of variable length");
  if (liftTable(decl))
    return;
  if (decl.isStaticLocal())
    decline("'" + name + "' is static");
  if (type->isReferenceType()) {
    frame_.bindings[&decl] = freeze(place(*decl.getInit()), name);
    return;
  }
  plan::Variable *local = nullptr;
  if (startsUnset(decl))
    emit(plan::declare(*(local = &addVariable(name, types_.of(type))), std::nullopt, site_));
  else
    local =
        type->isArrayType() ? &liftArray(decl, name) : &materialize(value(*decl.getInit()), name);
  local->alignment = extraAlignmentOf(decl);
  // A value spells its type as the expression that made it did.
  if (!isCallable(local) && types_.of(type)->spelling)
    local->type = types_.of(type);
  frame_.bindings[&decl] = plan::read(*local);
}

/// All threads can share one copy of a constant array, or of a static constant.
bool Lifter::liftTable(const VarDecl &decl) {
  const QualType type = decl.getType();
  const bool isArrayOfNumbers =
      type->isArrayType() && ast_.getBaseElementType(type)->isArithmeticType();
  if (isWritable(type) || type->isReferenceType() || !decl.getInit() ||
      !(isArrayOfNumbers || decl.isStaticLocal()) ||
      !decl.getInit()->isConstantInitializer(ast_, false))
    return false;
  // The caller may compare the address with one that a call which stays a call gave.
  if (decl.isStaticLocal() && frame_.function && mayHoldAddress(frame_.function->getReturnType()))
    return false;
  if (const auto known = tables_.find(&decl); known != tables_.end()) {
    frame_.bindings[&decl] = plan::read(*known->second);
    return true;
  }
  Value content;
  if (!capture([&] { content = value(*decl.getInit()); }).empty() ||
      !plan::variablesIn(content).empty())
    return false;
  plan::Variable &table = addVariable(localName(decl, "table"), content.type);
  tables_[&decl] = &table;
  table.kind = plan::Variable::Table;
  table.level = plan::Level::Block;
  table.alignment = extraAlignmentOf(decl);
  plan_.tables.push_back(plan::declare(table, std::move(content), site_));
  frame_.bindings[&decl] = plan::read(table);
  return true;
}

plan::Variable &Lifter::liftArray(const VarDecl &decl, const std::string &name) {
  constexpr size_t kMostElementsToAssign = 64;
  const auto *items = dyn_cast<InitListExpr>(decl.getInit()->IgnoreImplicit());
  const plan::Type type = types_.of(decl.getType()), element = type.innermost();
  if (!items || !element.isScalar() || type->bytes > kMostElementsToAssign * element->bytes ||
      ast_.getBaseElementType(decl.getType())->isAnyCharacterType())
    return materialize(value(*decl.getInit()), name);
  // Element by element, so that the array can be laid out in any way.
  plan::Variable &array = addVariable(name, type);
  emit(plan::declare(array, std::nullopt, site_));
  fillArray(plan::read(array), items);
  return array;
}

/// With no `source`, by zeros.
void Lifter::fillArray(const Place &part, const Expr *source) {
  if (source && isa<ImplicitValueInitExpr>(source))
    source = nullptr;
  if (!part.type.isArray())
    return emit(plan::assign(part, source ? value(*source) : plan::literal(0, part.type), site_));
  const auto *items = dyn_cast_or_null<InitListExpr>(source);
  if (source && (!items || items->isStringLiteralInit()))
    decline("an array has an unusual initialiser");
  for (unsigned i = 0; i < part.type->count; ++i)
    fillArray(plan::subscript(part, plan::literal(i, plan::intType())),
              items && i < items->getNumInits() ? items->getInit(i) : nullptr);
}

Lifter::Place Lifter::sharedVariable(const VarDecl &decl) {
  const bool dynamic = decl.hasExternalStorage() && decl.getType()->isArrayType();
  if (!dynamic && !decl.isLocalVarDecl())
    return global(decl.getCanonicalDecl(),
                  spell(names_.of(decl), "'" + decl.getNameAsString() + "'") + "()",
                  plan::Global::Shared, decl.getType());
  plan::Variable *&variable = shared_[&decl];
  if (!variable) {
    variable = &addVariable(decl.getName().str(), types_.of(decl.getType()));
    variable->kind = dynamic ? plan::Variable::DynamicShared : plan::Variable::Shared;
    variable->level = plan::Level::Block;
    variable->alignment = extraAlignmentOf(decl);
  }
  return plan::read(*variable);
}

Lifter::Place Lifter::global(const void *identity, std::string spelling, plan::Global::Space space,
                             QualType type) {
  const plan::Global *&known = globals_[identity];
  if (!known)
    known = &plan_.globals.emplace_back(plan::Global{plan::Text(std::move(spelling)), space});
  Place result = plan::leaf(plan::Op::Global, types_.of(type));
  result.global = known;
  return result;
}

} // namespace cu2cpp
