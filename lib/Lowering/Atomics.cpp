// Passes that make atomics cheaper.
#include "Lowering/Passes.h"
#include "Lowering/Pointers.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Such as "Add" for a call of CUDA's atomicAdd or atomicAdd_block on a number; else empty.
std::string atomicKind(const Expr &node) {
  const std::string prefix = "::atomic";
  if (node.role != Expr::Atomic || !node.type.isScalar() || !node.text.starts_with(prefix))
    return "";
  return node.text.substr(prefix.size(), node.text.find_first_of("_(") - prefix.size());
}

/// For an atomic that is a whole statement and whose order among its like does not matter: its
/// kind.
std::string deferrableKind(const Stmt &stmt) {
  static const std::set<std::string> kKinds = {"Add", "Sub", "Min", "Max", "And", "Or", "Xor"};
  const std::string kind = stmt.kind == Kind::Evaluate && stmt.value ? atomicKind(*stmt.value) : "";
  return kKinds.contains(kind) ? kind : "";
}

const Expr &addressOf(const Stmt &atomic) {
  return atomic.value->operands[0]; // NOLINT(bugprone-unchecked-optional-access): it is a call.
}

/// Holds atomics back, to make fewer of them.
class Gatherer {
public:
  explicit Gatherer(Plan &plan) : plan_(plan) {}

  void run() {
    size_t observed = 0;
    forEachExpr(plan_.body, [&](const Expr &node) {
      observed += (node.effects & effect::kAtomic) && !node.text.starts_with("cu2cpp::plain");
    });
    std::vector<Stmt *> deferrable;
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      // An atomic whose result is unused cannot tell this thread about another.
      observed -= stmt.kind == Kind::Evaluate && stmt.value && !atomicKind(*stmt.value).empty();
      if (!deferrableKind(stmt).empty())
        deferrable.push_back(&stmt);
    });
    if (observed > 0)
      return;
    // Totals reach memory in the order of their statements. That is each thread's own order, unless
    // a loop repeats them.
    const bool alike = std::ranges::all_of(deferrable, [&](const Stmt *one) {
      return deferrableKind(*one) == deferrableKind(*deferrable[0]);
    });
    if (!(std::ranges::all_of(
              deferrable,
              [&](const Stmt *one) { return hasTotal(*one) && (alike || !isInLoop(*one)); }) &&
          holdBack(deferrable))) {
      std::erase_if(deferrable, [](const Stmt *one) { return deferrableKind(*one) != "Add"; });
      holdBack(deferrable);
    }
    for (Stmt &total : totals_)
      plan_.body.insert(plan_.body.begin(), std::move(total));
  }

private:
  /// Whether all threads of a long run of blocks have the same address, known from the start.
  bool hasTotal(const Stmt &stmt) const {
    const Expr &address = addressOf(stmt);
    return plan_.geometry.fused && levelOf(address) == Level::Block && effectsOf(address) == 0 &&
           std::ranges::all_of(variablesIn(address), [](const Variable *one) {
             return one->home == Variable::Parameter;
           });
  }

  bool isInLoop(const Stmt &atomic) const {
    bool found = false;
    forEachStmt(plan_.body, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Loop)
        forEachStmt(stmt, [&](const Stmt &inner) { found = found || &inner == &atomic; });
    });
    return found;
  }

  /// Whether a statement could tell that an earlier atomic has not reached memory yet. Two
  /// arguments may be one array, so any pointer that allows writing could.
  static bool mayNotice(const Stmt &stmt, const std::vector<Stmt *> &held) {
    if (!stmt.value)
      return stmt.kind == Kind::Barrier;
    const bool isHeld = std::ranges::count(held, &stmt) > 0;
    return std::ranges::any_of(
        variablesIn(isHeld ? stmt.value->operands[1] : *stmt.value), [](const Variable *one) {
          const Type &type = one->type;
          return type.kind == Type::Pointer
                     ? !type.name.starts_with("const ")
                     : type.kind == Type::Record && type.bytes >= sizeof(void *) &&
                           one->home == Variable::Parameter;
        });
  }

  /// Whether such a statement comes after `atomic`, or in a loop around it.
  bool isNoticed(const Stmt &atomic, const std::vector<Stmt *> &held) const {
    bool reached = false, noticed = false;
    forEachStmt(plan_.body, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Loop)
        forEachStmt(stmt, [&](const Stmt &inner) { reached = reached || &inner == &atomic; });
      reached = reached || &stmt == &atomic;
      noticed = noticed || (reached && mayNotice(stmt, held));
    });
    return noticed;
  }

  /// Whether its array is an argument or a global that only such atomics name.
  bool hasOwnArray(const Stmt &atomic, const std::vector<Stmt *> &held) const {
    const Expr *origin = originOf(addressOf(atomic));
    if (!origin || (origin->variable && origin->variable->home != Variable::Parameter))
      return false;
    const auto isOrigin = [&](const Expr *one) {
      return one && one->op == origin->op && one->variable == origin->variable &&
             one->text == origin->text;
    };
    long uses = 0;
    forEachExpr(plan_.body, [&](const Expr &node) { uses += isOrigin(&node); });
    return uses == std::ranges::count_if(
                       held, [&](const Stmt *one) { return isOrigin(originOf(addressOf(*one))); });
  }

  /// Holds back those that it can, if they are all additions, and otherwise all or none.
  bool holdBack(const std::vector<Stmt *> &atomics) {
    std::vector<Stmt *> held = atomics;
    std::erase_if(held, [&](const Stmt *one) {
      return isNoticed(*one, atomics) || !hasOwnArray(*one, atomics);
    });
    if (held.size() < atomics.size() &&
        std::ranges::any_of(atomics, [](const Stmt *one) { return deferrableKind(*one) != "Add"; }))
      return false;
    for (Stmt *stmt : held)
      if (stmt->value && hasTotal(*stmt))
        addToTotal(*stmt->value, stmt->place);
      else if (stmt->value)
        addToTable(*stmt->value);
    return true;
  }

  void addToTotal(Expr &atomic, const Place &place) {
    Type type;
    type.kind = Type::Record;
    type.name =
        "cu2cpp::Total<cu2cpp::Combine::" + atomicKind(atomic) + ", " + atomic.type.name + '>';
    Variable &total = plan_.add("total", type);
    total.reduced = true;
    totals_.push_back(declare(total, call(type.name, {atomic.operands[0]}, type), place));
    atomic = call(kHole + std::string(".take"), {atomic.operands[1]}, Type());
    atomic.operands.insert(atomic.operands.begin(), read(total))->passing = Expr::Modified;
  }

  void addToTable(Expr &atomic) {
    const std::string name = "cu2cpp_sum" + std::to_string(plan_.members.size());
    const bool oneAddress = levelOf(atomic.operands[0]) != Level::Lane;
    plan_.members.push_back("cu2cpp::Gathered<" + atomic.type.name +
                            (oneAddress ? ", 1> " : ", 1024> ") + name + ';');
    atomic.text = name + ".add" + atomic.text.substr(atomic.text.find('('));
  }

  Plan &plan_;
  Body totals_;
};

} // namespace

void plainSharedAtomics(Plan &plan) {
  forEachExpr(plan.body, [&](Expr &node) {
    if (const std::string kind = atomicKind(node); !kind.empty() && isShared(node.operands[0]))
      node.text = "cu2cpp::plain::atomic" + kind + node.text.substr(node.text.find('('));
  });
}

void gatherAtomics(Plan &plan) {
  if (!(effectsIn(plan.body) & (effect::kFence | effect::kVolatile | effect::kOpaque)))
    Gatherer(plan).run();
}

} // namespace cu2cpp::plan
