// Passes that make atomics cheaper.
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Such as "Add" for a call of CUDA's atomicAdd or atomicAdd_block on a number; else empty.
std::string atomicKind(const Expr &node) {
  const std::string prefix = "::atomic";
  if (node.op != Op::Call || !node.isPrimitive || !node.type.isScalar() ||
      !node.text.starts_with(prefix))
    return "";
  return node.text.substr(prefix.size(), node.text.find_first_of("_(") - prefix.size());
}

/// The variable or global that a pointer or lvalue is derived from, by arithmetic alone.
const Expr *originOf(const Expr &value) {
  const auto pointerOperand = [&]() -> const Expr * {
    for (const Expr &operand : value.operands)
      if (operand.type.isPointer() || operand.type.isArray())
        return &operand;
    return nullptr;
  };
  if (value.op == Op::Variable || value.op == Op::Global)
    return &value;
  if (value.op == Op::Address || value.op == Op::Decay) {
    const Expr *place = value.operands.data();
    while (place->op == Op::Member || (place->op == Op::Index && place->operands[0].type.isArray()))
      place = place->operands.data();
    if (place->op == Op::Index || place->op == Op::Deref)
      return originOf(place->operands[0]);
    return place->op == Op::Variable || place->op == Op::Global ? place : nullptr;
  }
  const bool arithmetic = value.op == Op::Cast || value.op == Op::Binary || value.op == Op::Affine;
  return arithmetic && pointerOperand() ? originOf(*pointerOperand()) : nullptr;
}

/// Whether `pointer` is the address of the variable it derives from, rather than a value in it.
bool pointsInto(const Expr &pointer, const Expr &origin) {
  bool loaded = origin.type.isPointer();
  forEachExpr(pointer, [&](const Expr &node) {
    if (node.op == Op::Address && node.operands.data() == &origin)
      loaded = false;
  });
  return !loaded;
}

bool isShared(const Expr &pointer, const Variables &sharedPointers) {
  const Expr *origin = originOf(pointer);
  if (!origin)
    return false;
  if (!pointsInto(pointer, *origin))
    return origin->variable && sharedPointers.contains(origin->variable);
  return origin->variable ? origin->variable->home == Variable::Shared ||
                                origin->variable->home == Variable::DynamicShared
                          : (origin->effects & effect::kShared) != 0;
}

Variables findSharedPointers(Plan &plan) {
  Variables result;
  for (Variable &variable : plan.variables)
    if (variable.home == Variable::Local && variable.type.isPointer() && !variable.escapes)
      result.insert(&variable);
  for (size_t known = 0; known != result.size();) {
    known = result.size();
    forEachStmt(plan.body, [&](const Stmt &stmt) {
      const Expr *value = valueAssigned(stmt);
      if (value && !isShared(*value, result))
        result.erase(targetOf(stmt));
      if (stmt.value)
        forEachAccess(value ? *value : *stmt.value, [&](Variable &variable, Access access) {
          if (access != Access::Read)
            result.erase(&variable);
        });
    });
  }
  return result;
}

/// Whether a statement could tell that an earlier addition has not reached memory yet. Two
/// arguments may be one array, so any pointer that allows writing could.
bool mayNotice(const Stmt &stmt) {
  if (!stmt.value)
    return stmt.kind == Kind::Barrier;
  const bool adds = stmt.kind == Kind::Evaluate && atomicKind(*stmt.value) == "Add";
  return std::ranges::any_of(
      variablesIn(adds ? stmt.value->operands[1] : *stmt.value), [](const Variable *one) {
        const Type &type = one->type;
        return type.kind == Type::Pointer
                   ? !type.name.starts_with("const ")
                   : type.kind == Type::Record && type.bytes >= sizeof(void *) &&
                         one->home == Variable::Parameter;
      });
}

/// Whether such a statement comes after `atomic`, or in a loop around it.
bool isNoticed(const Body &body, const Stmt &atomic) {
  bool reached = false, noticed = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Loop)
      forEachStmt(stmt, [&](const Stmt &inner) { reached = reached || &inner == &atomic; });
    reached = reached || &stmt == &atomic;
    noticed = noticed || (reached && mayNotice(stmt));
  });
  return noticed;
}

} // namespace

void plainSharedAtomics(Plan &plan) {
  const Variables sharedPointers = findSharedPointers(plan);
  forEachExpr(plan.body, [&](Expr &node) {
    if (const std::string kind = atomicKind(node);
        !kind.empty() && isShared(node.operands[0], sharedPointers))
      node.text = "cu2cpp::plain::atomic" + kind + node.text.substr(node.text.find('('));
  });
}

void gatherAtomics(Plan &plan) {
  if (effectsIn(plan.body) & (effect::kFence | effect::kVolatile | effect::kOpaque))
    return;
  std::vector<Stmt *> candidates;
  size_t atomics = 0;
  std::map<std::string, unsigned> uses;
  const auto nameOf = [](const Expr &origin) {
    return origin.variable ? '#' + std::to_string(origin.variable->number) : origin.text;
  };
  forEachExpr(plan.body, [&](const Expr &node) {
    atomics += (node.effects & effect::kAtomic) && !node.text.starts_with("cu2cpp::plain");
    if (node.op == Op::Variable || node.op == Op::Global)
      ++uses[nameOf(node)];
  });
  forEachStmt(plan.body, [&](Stmt &stmt) {
    if (stmt.kind != Kind::Evaluate || !stmt.value || atomicKind(*stmt.value).empty())
      return;
    // An atomic whose result is unused cannot tell this thread about another.
    --atomics;
    const Expr &address = stmt.value->operands[0];
    const Expr *origin = originOf(address);
    if (atomicKind(*stmt.value) == "Add" && origin &&
        (!origin->variable || origin->variable->home == Variable::Parameter) &&
        !isNoticed(plan.body, stmt)) {
      candidates.push_back(&stmt);
      --uses[nameOf(*origin)];
    }
  });
  for (Stmt *stmt : candidates) {
    if (!stmt->value || atomics > 0)
      continue;
    Expr &atomic = *stmt->value;
    if (uses[nameOf(*originOf(atomic.operands[0]))] > 0)
      continue;
    const std::string name = "cu2cpp_sum" + std::to_string(plan.members.size());
    const bool oneAddress = levelOf(atomic.operands[0]) != Level::Lane;
    plan.members.push_back("cu2cpp::Gathered<" + atomic.type.name +
                           (oneAddress ? ", 1> " : ", 1024> ") + name + ';');
    atomic.text = name + ".add" + atomic.text.substr(atomic.text.find('('));
  }
}

} // namespace cu2cpp::plan
