#include "Plan/Verify.h"

#include "Plan/Analysis/Independence.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Analysis/Step.h"

namespace cu2cpp::plan {
namespace {

bool hasRightTypes(const Expr &node) {
  const Type type = node.type;
  switch (node.op) {
  case Op::Variable:
    return type == node.variable->type;
  case Op::Deref:
    return node.base().type.isPointer() && node.base().type->element() == type;
  case Op::Index:
  case Op::Element:
    return node.base().type.is(node.op == Op::Index ? TypeKind::Pointer : TypeKind::Array) &&
           node.base().type->element() == type && !node.index().type.is(TypeKind::Float);
  case Op::Field:
    return node.base().type.is(TypeKind::Record);
  case Op::Decay:
    return node.inner().type.isArray() && type.isPointer();
  case Op::Convert:
    return !type.is(TypeKind::Record) && !type.isArray() && type->spelling;
  case Op::Negate:
  case Op::Complement:
  case Op::Not:
    return node.inner().type == type;
  case Op::Select:
    return node.test().type == boolType() && node.ifTrue().type == type &&
           node.ifFalse().type == type;
  case Op::Affine:
    return type.isPointer() ? node.base().type == type : node.base().type->bytes == 8;
  default:
    break;
  }
  if (!node.isBinary())
    return true;
  const Type left = node.left().type, right = node.right().type;
  if (node.isComparison())
    return left == right && type == boolType();
  if (left.isPointer())
    return right.isPointer() ? type.isInteger() : type == left;
  return type == left && (left == right || node.op == Op::Shl || node.op == Op::Shr);
}

class Verifier {
public:
  Verifier(Plan &plan, const char *pass)
      : plan_(plan), pass_(pass), declared_(plan.variables.size() + 1),
        inScope_(plan.variables.size() + 1), hasStorage_(plan.variables.size() + 1) {}

  void run() { check(plan_.body, plan_.stage >= Stage::Strips ? Level::Block : Level::Lane); }

private:
  void require(bool holds, const char *problem, const Variable *variable = nullptr) const {
    if (!holds)
      throw Invalid{site_, pass_, (variable ? "'" + variable->name + "' " : "") + problem};
  }

  /// Between the cuts and the choice of storage, a declaration may be in another loop than its
  /// uses.
  bool hasScopes() const { return plan_.stage < Stage::Strips || plan_.stage == Stage::Stored; }

  /// `context` is how often the statements run.
  void check(const Body &body, Level context) {
    const size_t outer = scope_.size();
    for (const Stmt &stmt : body)
      check(stmt, context);
    leaveScope(outer);
  }

  void leaveScope(size_t size) {
    for (; scope_.size() > size; scope_.pop_back())
      inScope_[scope_.back()->number] = false;
  }

  void enter(const Variable &variable) {
    inScope_[variable.number] = true;
    scope_.push_back(&variable);
  }

  void check(const Stmt &stmt, Level context) {
    for (const Variable *variable : stmt.storage) {
      enter(*variable);
      hasStorage_[variable->number] = true;
    }
    const size_t outer = scope_.size();
    for (const Stmt &own : stmt.init)
      check(own, context);
    site_ = stmt.site;
    checkOperands(stmt);
    checkKind(stmt, context);
    if (plan_.stage >= Stage::Levelled)
      checkLevels(stmt, context);
    const Level inner = stmt.kind == Kind::Lanes       ? Level::Lane
                        : stmt.kind != Kind::Strips    ? context
                        : plan_.stage == Stage::Strips ? Level::Lane
                                                       : Level::Strip;
    for (const Body *part : {&stmt.body, &stmt.step, &stmt.otherwise})
      check(*part, inner);
    for (const Variable *exit : stmt.exits)
      require(!hasScopes() || inScope_[exit->number], "is used outside its scope", exit);
    leaveScope(outer);
    if (const Variable *variable = stmt.variable) {
      require(!declared_[variable->number], "is declared twice", variable);
      require(!stmt.hasValue() || stmt.value().type == variable->type,
              "starts as a value of another type", variable);
      declared_[variable->number] = true;
      if (!hasStorage_[variable->number])
        enter(*variable);
    }
  }

  void checkOperands(const Stmt &stmt) const {
    for (const Expr &operand : stmt.operands)
      forEachExpr(operand, [&](const Expr &node) {
        require(hasRightTypes(node), "the types of an operator and its operands disagree");
        require(!(node.isPart() || node.isAddress()) || node.base().isPlace(),
                "a part or an address is taken of a value");
        require(!node.callee || !hasSideEffects(*node.callee) ||
                    (stmt.kind == Kind::Call && &node == &stmt.value()),
                "an expression has a side effect");
        require(node.op != Op::Affine || plan_.stage >= Stage::Levelled, "an Affine comes early");
        if (const Variable *variable = node.variable; variable && variable->isLocal())
          require(!hasScopes() || inScope_[variable->number], "is used outside its scope",
                  variable);
      });
    forEachOwnPlace(stmt, [&](const Expr &place, Use use) {
      const Variable *local = localOf(place);
      require(use != Use::Load || (place.type->copyable && !place.type.isArray()),
              "something is copied that cannot be");
      if (local && local->kind == Variable::Parameter)
        require(!mayChange(use), "is a parameter, but changes", local);
      else if (local && use == Use::Escape)
        require(local->kind == Variable::Object, "is a value, but has an address", local);
    });
  }

  void checkKind(const Stmt &stmt, Level context) {
    if (stmt.kind == Kind::Assign || stmt.kind == Kind::Combine)
      require(stmt.target().isPlace() && stmt.target().type == stmt.value().type,
              "a value is stored in what is no place of its type");
    if ((stmt.kind == Kind::If || stmt.kind == Kind::Loop) && stmt.hasValue())
      require(stmt.condition().type == boolType(), "a condition is no bool");
    if (stmt.kind == Kind::Narrow || stmt.narrows) {
      const Expr &index = stmt.condition().left();
      require(index.op == Op::Affine && (!index.exact || plan_.hasAdopted(index.exact)),
              "a bound rests on a proof that the launch does not test");
      require(plan_.stage < Stage::Lanes || context == Level::Strip, "a bound is inside the lanes");
    }
    require((stmt.kind != Kind::Scope && stmt.kind != Kind::Leave) || plan_.stage == Stage::Lifted,
            "a jump is left");
    require(stmt.kind != Kind::Barrier || plan_.stage < Stage::Strips || context == Level::Block,
            "a barrier is inside a loop over strips");
    require(stmt.kind != Kind::WarpSync || plan_.stage < Stage::Lanes || context == Level::Strip,
            "a warp operation is inside a loop over lanes");
    require(stmt.kind != Kind::SkipRows || plan_.geometry.stripsGoDown(),
            "rows are skipped for only one of their strips");
    require(!stmt.inStep || mayRunInStep(stmt), "lanes are to run in step that must take turns");
    if (stmt.vectors == Vectors::Proved) {
      if (!aliases_)
        aliases_.emplace(plan_);
      require(plan_.hasAdopted(areIndependent(stmt, *aliases_)),
              "the compiler is promised more than is proved");
    }
  }

  void checkLevels(const Stmt &stmt, Level context) const {
    const Variable *target = stmt.variable ? stmt.variable : targetOf(stmt);
    const Level most = target ? std::min(target->level, context) : context;
    require(!target || target->level <= context, "is set once for threads that differ in it",
            target);
    require(stmt.kind != Kind::Assign || target || context == Level::Lane,
            "a store is outside the loops over lanes");
    for (const Expr &operand : stmt.operands) {
      // The lanes are parted by such an index, from its base.
      const bool isBound = stmt.kind == Kind::Narrow || stmt.narrows;
      const Expr &first = isBound ? operand.left() : operand;
      const bool parts = first.op == Op::Affine && !target && stmt.kind >= Kind::Loop;
      require(levelOf(parts ? first.base() : first) <= most &&
                  (!isBound || levelOf(operand.right()) <= most),
              "a statement reads a value that differs among the threads it serves");
    }
  }

  Plan &plan_;
  const char *pass_;
  Site site_;
  std::vector<bool> declared_, inScope_, hasStorage_; ///< By the variable's number.
  std::vector<const Variable *> scope_;
  std::optional<Aliases> aliases_;
};

} // namespace

void verify(Plan &plan, const char *pass) { Verifier(plan, pass).run(); }

} // namespace cu2cpp::plan
