// Assignments, temporaries and the order of evaluation. An effect is emitted as a statement at
// once, and whatever was worked out before it, and could be changed by it, is kept in a variable.
#include "Lift/Lifter.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Kind;
using plan::Op;

/// Whether the statements change nothing but the variables that they declare.
bool isSelfContained(const plan::Body &body) {
  plan::Variables declared;
  return !plan::anyStmt(body, [&](const plan::Stmt &stmt) {
    if (stmt.variable)
      declared.insert(stmt.variable);
    plan::Variable *target = plan::targetOf(stmt);
    return stmt.kind == Kind::Assign ? !target || !declared.contains(target)
                                     : stmt.kind == Kind::Call || stmt.kind >= Kind::Barrier;
  });
}

bool isFixed(const plan::Expr &value) {
  return !plan::anyExpr(value, [](const plan::Expr &node) {
    return node.isPlace() || node.callee || node.op >= Op::Affine;
  });
}

} // namespace

std::vector<Lifter::Value> Lifter::inOrder(ArrayRef<std::pair<const Expr *, Want>> sources) {
  std::vector<Value> result;
  size_t settled = 0;
  for (const auto &[source, want] : sources) {
    Value next;
    plan::Body before = capture([&, source = source, want = want] {
      next = want == Want::Place ? place(*source) : load(*source);
    });
    for (const bool changes = !isSelfContained(before); changes && settled < result.size();
         ++settled) {
      Value &earlier = result[settled];
      if (sources[settled].second == Want::Place)
        earlier = freeze(std::move(earlier), "earlier");
      else if (Place *addressed = plan::addressedBy(earlier))
        *addressed = freeze(std::move(*addressed), "earlier");
      else if (!results_.contains(earlier.variable))
        earlier = spill(std::move(earlier), "earlier");
    }
    emit(std::move(before));
    result.push_back(std::move(next));
  }
  return result;
}

Lifter::Place Lifter::assignment(const BinaryOperator &source, Want want) {
  std::vector<Value> sides =
      inOrder({{source.getRHS(), Want::Value}, {source.getLHS(), Want::Place}});
  Value stored = std::move(sides[0]);
  Place target =
      want == Want::Nothing ? std::move(sides[1]) : freeze(std::move(sides[1]), "target");
  const bool flushes = context_.flushed && context_.flushed->updates.contains(&source);
  if (const auto *update = dyn_cast<CompoundAssignOperator>(&source))
    stored =
        arithmetic(BinaryOperator::getOpForCompoundAssignment(source.getOpcode()),
                   convert(flushes ? flushed(target) : target, update->getComputationLHSType()),
                   rightOperand(source, std::move(stored)));
  stored = convert(std::move(stored), source.getLHS()->getType());
  store(target, flushes ? flushed(std::move(stored)) : std::move(stored), source);
  return target;
}

Lifter::Value Lifter::increment(const UnaryOperator &source, Want want) {
  const QualType type = source.getSubExpr()->getType();
  Place target = place(*source.getSubExpr());
  if (want != Want::Nothing)
    target = freeze(std::move(target), "target");
  const Value old = source.isPostfix() && want != Want::Nothing ? spill(target, "old") : target;
  const QualType computed =
      ast_.isPromotableIntegerType(type) ? ast_.getPromotedIntegerType(type) : type;
  Value one = plan::literal(1, type->isPointerType() ? plan::intType() : types_.of(computed));
  store(target,
        convert(arithmetic(source.isIncrementOp() ? BO_Add : BO_Sub, convert(target, computed),
                           std::move(one)),
                type),
        source);
  return source.isPostfix() ? old : target;
}

void Lifter::store(const Place &target, Value stored, const Expr &source) {
  if (!volatileAccess(source))
    return emit(plan::assign(target, std::move(stored), site_));
  // Old code expects a warp's loads to come before its stores, and those before the next loads.
  stored = spill(std::move(stored), "stored");
  const Place fixed = freeze(target, "target");
  emit(plan::marker(Kind::WarpSync, site_));
  emit(plan::assign(fixed, std::move(stored), site_));
  out_->back().isVolatile = true;
  emit(plan::marker(Kind::WarpSync, site_));
}

plan::Variable &Lifter::addVariable(const std::string &name, plan::Type type) {
  if (!type.innermost()->spelling)
    decline("the type of '" + name + "' cannot be named from the kernel");
  return plan_.add(name, type, plan::Variable::Object);
}

plan::Variable &Lifter::materialize(Value content, const std::string &name) {
  if (content.op == Op::Variable && isCallable(content.variable))
    return *content.variable;
  if (content.op == Op::Variable && results_.erase(content.variable)) {
    content.variable->name = name;
    return *content.variable;
  }
  plan::Variable &holder = addVariable(name, content.type);
  emit(plan::declare(holder, std::move(content), site_));
  return holder;
}

Lifter::Value Lifter::spill(Value content, const std::string &name) {
  if (isFixed(content))
    return content;
  if (content.type.isArray())
    decline("a part of a list would have to be kept");
  return plan::read(materialize(std::move(content), name));
}

Lifter::Place Lifter::freeze(Place place, const std::string &name) {
  if (place.isPart())
    place.base() = freeze(std::move(place.base()), name);
  else if (!place.operands.empty())
    place.base() = spill(std::move(place.base()), name + "Pointer");
  if (place.isSubscript())
    place.index() = spill(std::move(place.index()), name + "Index");
  return place;
}

void Lifter::hoistTemporaries(plan::Body &arm, bool passesPointer) {
  // Without a pointer that could carry its address out of the arm, a temporary may as well end
  // there.
  if (!passesPointer && !plan::anyStmt(arm, [](const plan::Stmt &stmt) {
        const bool stores = stmt.kind == Kind::Call || stmt.kind == Kind::Assign;
        return stores &&
               plan::anyExpr(stmt.value(), [](const Value &one) { return one.type.isPointer(); });
      }))
    return;
  plan::Body result;
  for (plan::Stmt &stmt : arm) {
    plan::Variable *temporary = stmt.variable;
    if (!temporaries_.contains(temporary)) {
      result.push_back(std::move(stmt));
      continue;
    }
    if (!plan::isPlain(temporary->type) || temporary->anchored)
      decline("a temporary that cannot be assigned is made in only some threads");
    emit(plan::declare(*temporary, std::nullopt, site_));
    if (stmt.kind == Kind::Call) {
      stmt.variable = &plan_.addCopy(*temporary);
      const Value made = plan::read(*result.emplace_back(std::move(stmt)).variable);
      result.push_back(plan::assign(plan::read(*temporary), made, site_));
    } else if (stmt.hasValue()) {
      result.push_back(plan::assign(plan::read(*temporary), std::move(stmt.value()), stmt.site));
    }
  }
  arm = std::move(result);
}

} // namespace cu2cpp
