// The operations of tensor cores, which a lowered form does once for a whole warp.
#include "Lift/Lifter.h"

#include "Analysis/Assembly.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Intrinsic;
using plan::Kind;
using plan::Op;
using plan::Passing;

/// Null for any other type, and for a fragment whose elements are smaller than a byte.
const ClassTemplateSpecializationDecl *asFragment(QualType type) {
  const auto *record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->getName() == "fragment" && !record->field_empty() ? record : nullptr;
}

/// The end of a call with so many operands.
std::string holesFor(size_t count) {
  return llvm::join(std::vector(count, std::string(1, plan::kValueHole)), ", ") + ')';
}

} // namespace

std::string Lifter::describeFragment(QualType type) {
  const plan::Type fragment = namedType(type);
  const std::string name = "cu2cpp::tile::Dense<" + fragment->spelling.forPrinting() + '>';
  if (llvm::is_contained(llvm::map_range(plan_.fragments, std::mem_fn(&plan::Fragment::type)),
                         fragment))
    return name;
  // This follows cu2cpp/lowered/tiles.h, whose functions take no other type of array.
  const ClassTemplateSpecializationDecl &record = *asFragment(type);
  const TemplateArgumentList &arguments = record.getTemplateArgs();
  const StringRef use = arguments[0].getAsType()->getAsCXXRecordDecl()->getName();
  const auto extent = [&](unsigned index) {
    return arguments[index].getAsIntegral().getZExtValue();
  };
  const QualType held = ast_.getBaseElementType(record.field_begin()->getType());
  const bool keepsForm = use == "accumulator" || held->isRealFloatingType();
  plan::Fragment &described = plan_.fragments.emplace_back();
  described.type = fragment;
  described.element = namedType(keepsForm ? held : ast_.FloatTy);
  described.count = extent(use == "matrix_b" ? 3 : 1) * extent(use == "matrix_a" ? 3 : 2);
  if (keepsForm)
    described.indexOf =
        pureCall("indexOf", name + "::indexOf(" + holesFor(2), {}, plan::intType()).callee;
  return name;
}

bool Lifter::liftsTileOperation(const CallExpr &source, const FunctionDecl &callee) {
  struct Operation {
    const char *name;
    /// A letter for each operand: a fragment that it changes or reads, or a value.
    StringRef operands;
    Effects effects;
  };
  if (plan_.disabled.contains("tiles") || !callee.getIdentifier())
    return false;
  const bool takesLayout = callee.getNumParams() == 5;
  const auto [name, roles, effects] =
      llvm::StringSwitch<Operation>(callee.getName())
          .Case("fill_fragment", {"fill", "cv", 0})
          .Case("load_matrix_sync", {"load", takesLayout ? "cvvv" : "cvv", effect::kReads})
          .Case("store_matrix_sync", {"store", "vrvv", effect::kWrites})
          .Case("mma_sync", {"multiply", "crrrv", 0})
          .Default({});
  if (!name || !isCudas(callee))
    return false;
  std::vector<std::pair<const Expr *, Want>> sources;
  for (const auto &[role, argument] : llvm::zip(roles, source.arguments())) {
    if (role != 'v' && !asFragment(argument->getType()))
      return false;
    sources.emplace_back(argument, role == 'v' ? Want::Value : Want::Place);
  }

  std::vector<Value> operands = inOrder(sources);
  std::vector<std::string> tiles, holes;
  plan::Callee described = plan::calleeFor(Intrinsic::TileOperation);
  for (const auto &[role, argument, operand] : llvm::zip(roles, source.arguments(), operands)) {
    holes.emplace_back(1, role == 'v' ? plan::kValueHole : plan::kPointeeHole);
    described.passing.push_back(role == 'v'   ? Passing::Value
                                : role == 'c' ? Passing::Changes
                                              : Passing::Reads);
    if (role == 'v')
      continue;
    tiles.push_back(describeFragment(argument->getType().getUnqualifiedType()));
    operand = addressOf(std::move(operand), argument->getType());
  }
  described.effects |= effects;
  described.name = plan::Text(callee.getNameAsString());
  described.form = plan::Text(std::string("cu2cpp::tile::") + name + "Dense<" +
                              llvm::join(tiles, ", ") + ">(" + llvm::join(holes, ", ") + ')');
  const plan::Callee &kept = plan_.callees.emplace_back(std::move(described));
  emit(plan::marker(Kind::WarpSync, site_));
  emit(plan::invoke(plan::call(kept, std::move(operands), plan::Type()), nullptr, site_));
  return true;
}

/// As for a shuffle, each lane leaves its registers in arrays, the warp meets, and one function
/// works on the arrays.
bool Lifter::liftsWarpMatrix(const GCCAsmStmt &stmt, const PtxTranslation &ptx) {
  if (!ptx.matrix)
    return false;
  const PtxWarpMatrix &matrix = *ptx.matrix;
  const std::vector<const Expr *> written = operandsOf(stmt);
  const auto isWord = [&](unsigned number) {
    const QualType type = written[number]->getType();
    return type->isBuiltinType() && ast_.getTypeSize(type) == 32 && !type.isVolatileQualified();
  };
  if (!llvm::all_of(llvm::drop_begin(matrix.sources, matrix.takesAddress), isWord) ||
      !llvm::all_of(matrix.results, isWord))
    return false;

  std::vector<std::pair<const Expr *, Want>> sources;
  sources.reserve(written.size());
  for (const Expr *one : written)
    sources.emplace_back(one, sources.size() < stmt.getNumOutputs() ? Want::Place : Want::Value);
  std::vector<Value> given = inOrder(sources);
  for (const unsigned number : matrix.results)
    given[number] = freeze(std::move(given[number]), "target");
  std::vector<Value> operands;
  const auto add = [&](const char *name, std::optional<Value> value, plan::Type type) {
    plan::Variable &variable = addVariable(name, type);
    emit(plan::declare(variable, std::move(value), site_));
    variable.exchanged = true;
    operands.push_back(plan::read(variable));
    operands.back().op = Op::AllLanes;
  };
  for (const unsigned number : matrix.sources)
    add("offered", given[number], given[number].type);
  for (const unsigned number : matrix.results)
    add("received", std::nullopt, given[number].type);
  const std::vector<Value> results(operands.end() - long(matrix.results.size()), operands.end());

  emit(plan::marker(Kind::WarpSync, site_));
  operands.insert(operands.begin(), spill(plan::leaf(Op::Active, plan::unsignedType()), "present"));
  plan::Callee &described = plan_.callees.emplace_back(plan::calleeFor(Intrinsic::WarpMatrix));
  described.name = plan::Text(matrix.call.substr(0, matrix.call.find_first_of("<(")));
  described.form = plan::Text(matrix.call + holesFor(operands.size()));
  described.laneResults = results.size();
  if (matrix.takesAddress)
    described.effects |= matrix.writesMemory ? effect::kWrites : effect::kReads;
  emit(plan::invoke(plan::call(described, std::move(operands), plan::Type()), nullptr, site_));
  for (const auto &[number, result] : llvm::zip(matrix.results, results))
    emit(plan::assign(given[number], plan::read(*result.variable), site_));
  return true;
}

} // namespace cu2cpp
