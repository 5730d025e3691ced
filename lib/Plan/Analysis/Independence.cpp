#include "Plan/Analysis/Independence.h"

#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// Whether each lane writes a variable in the frame that cannot become registers: one that has an
/// address, or that is indexed by more than constants.
bool sharesFrameSlots(const Stmt &lanes) {
  Variables inFrame = writtenIn(lanes);
  for (Variable *variable : variablesIn(lanes))
    if (variable->storage != Variable::None && variable->level == Level::Lane)
      inFrame.insert(variable); // The loop works on a copy.
  std::erase_if(inFrame, [](const Variable *one) {
    return !one->isLocal() || one->storage == Variable::Columns ||
           one->storage == Variable::InPlace;
  });
  return std::ranges::any_of(inFrame, &Variable::isMemory) || anyExpr(lanes, [&](const Expr &node) {
           return (node.op == Op::Element || node.op == Op::View) && !node.index().constant &&
                  localOf(node) && inFrame.contains(localOf(node));
         });
}

/// Whether the compiler leaves the access where it stands. It moves those that it loads or stores
/// as a group and then sorts into lanes, such as the fields of neighbouring structs.
bool staysInPlace(const Expr *place) {
  if (!place || !place->type.isScalar())
    return false;
  if (levelOf(*place) != Level::Lane)
    return true;
  if (!place->isSubscript() && place->op != Op::Deref)
    return false;
  int64_t stride = 0;
  for (const Expr &operand : place->operands)
    if (operand.op == Op::Affine)
      stride += operand.stride;
    else if (levelOf(operand) == Level::Lane)
      return false;
  return stride == 1 || stride == -1;
}

/// Collects what must be apart: a store, and a later access that the compiler may swap with it.
class OrderChecker {
public:
  /// `levelsHold` says that the lanes do agree on values of a strip's level.
  OrderChecker(const Aliases &aliases, bool levelsHold)
      : aliases_(aliases), levelsHold_(levelsHold) {}

  void visit(const Body &body) {
    for (const Stmt &stmt : body) {
      // The second round of a loop comes after all of the first.
      for (int round = stmt.kind == Kind::Loop && !inLoop_ ? 2 : 1; round > 0; --round) {
        const bool outer = std::exchange(inLoop_, inLoop_ || stmt.kind == Kind::Loop);
        visitOwn(stmt);
        for (const Body *part : stmt.parts())
          visit(*part);
        inLoop_ = outer;
      }
    }
  }

  Proof proof = Requirements();

private:
  struct Store {
    Origin origin;
    bool moves;
  };

  void visitOwn(const Stmt &stmt) {
    for (const MemoryAccess &access : aliases_.accessesOf(stmt))
      add({access.origin, !levelsHold_ || !staysInPlace(access.place)}, access.writes);
    // A value that is kept as whole objects side by side is memory to the compiler.
    forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
      if (variable.storage == Variable::InPlace && variable.level == Level::Lane &&
          !variable.isMemory() && stmt.hasValue())
        add({{Origin::Local, read(variable)}, true}, access != Access::Read);
    });
  }

  void add(const Store &access, bool writes) {
    for (const Store &earlier : stores_)
      if (proof && (earlier.moves || access.moves))
        proof = together(std::move(proof), aliases_.apart(earlier.origin, access.origin));
    if (writes && std::ranges::none_of(stores_, [&](const Store &one) {
          return one.moves == access.moves && one.origin == access.origin;
        }))
      stores_.push_back(access);
  }

  const Aliases &aliases_;
  bool levelsHold_;
  std::vector<Store> stores_;
  bool inLoop_ = false;
};

} // namespace

Proof areIndependent(const Stmt &lanes, const Aliases &aliases) {
  // A callee that writes memory has accesses whose order we cannot see.
  const bool hasUnlistedCall = anyExpr(lanes, [](const Expr &node) {
    if (!node.callee)
      return false;
    for (size_t i = 0; i < node.operands.size(); ++i)
      if (const Expr *lent = addressedBy(node.operands[i]);
          node.callee->passingOf(i) == Passing::Changes &&
          (!lent || !registerOf(*lent) || registerOf(*lent)->storage == Variable::InPlace))
        return true;
    return !node.callee->needsNoFrame || (node.callee->effects & effect::kSideEffects) != 0;
  });
  if (hasUnlistedCall || sharesFrameSlots(lanes))
    return std::nullopt;
  // Inside a loop over lanes, each lane is a run of its own.
  OrderChecker checker(aliases, !contains(lanes, Kind::Runs));
  checker.visit(lanes.body);
  return checker.proof;
}

} // namespace cu2cpp::plan
