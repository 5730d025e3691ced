// An atomic whose result is unused tells its thread nothing, so it can be held back until a run of
// blocks ends, and combined with others on the way. Nothing may look at its address meanwhile.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

struct Candidate {
  Stmt *stmt;
  Origin origin;
  /// The number of the first statement that may run after it: its own, or its outermost loop's.
  size_t since;
  bool inLoop;
  bool hasTotal; ///< It gets an accumulator of its own, for one address.
  Requirements needs;

  Expr &call() const { return stmt->value(); }
  bool isFloat() const { return call().type.is(TypeKind::Float); }
};

struct NumberedAccess {
  const Stmt *stmt;
  size_t number;
  Origin origin;
  bool isTarget; ///< Of an atomic.
};

class Gatherer {
public:
  explicit Gatherer(Plan &plan) : plan_(plan), aliases_(plan) {}

  void run() {
    constexpr size_t kMostCandidates = 64;
    survey(plan_.body, std::nullopt);
    if (held_.size() > kMostCandidates)
      return;
    keepFloatsInOrder();
    for (size_t known = -1; known != held_.size();) {
      known = held_.size();
      for (size_t i = held_.size(); i-- > 0;)
        if (const Proof proof = canHold(held_[i]))
          held_[i].needs = *proof;
        else
          held_.erase(held_.begin() + long(i));
    }
    for (Candidate &atomic : held_) {
      plan_.adopt(atomic.needs);
      Callee &callee = plan_.callees.emplace_back(calleeFor(Intrinsic::Accumulate));
      callee.accumulator = atomic.hasTotal ? &totalFor(atomic) : &tableFor(atomic);
      // A table is memory that all lanes share, and exact sums of floats take one at a time.
      if (!atomic.hasTotal || atomic.isFloat())
        callee.effects |= effect::kAtomic;
      atomic.call().callee = &callee;
    }
  }

private:
  void survey(Body &body, std::optional<size_t> loop) {
    for (Stmt &stmt : body) {
      const size_t number = count_++;
      const bool isTarget = stmt.kind == Kind::Call && isAtomic(stmt.value().intrinsic());
      for (MemoryAccess &access : aliases_.accessesOf(stmt))
        accesses_.push_back({&stmt, number, std::move(access.origin), isTarget && access.writes});
      if (isTarget && !stmt.variable)
        consider(stmt, loop.value_or(number + 1), loop.has_value());
      for (Body *part : stmt.parts())
        survey(*part, loop || stmt.kind != Kind::Loop ? loop : number);
    }
  }

  void consider(Stmt &stmt, size_t since, bool inLoop) {
    const Intrinsic kind = stmt.value().intrinsic();
    const Expr &address = stmt.value().operands[0];
    // A total costs one atomic for each run of blocks, and only fused blocks have long runs.
    const bool isFixed =
        plan_.geometry.fused && levelOf(address) == Level::Block && canSpeculate(address) &&
        std::ranges::all_of(variablesIn(address),
                            [](const Variable *one) { return one->kind == Variable::Parameter; });
    Origin origin = aliases_.originOfPointer(address);
    const bool commutes = kind <= Intrinsic::AtomicXor;
    if ((kind == Intrinsic::AtomicAdd || (isFixed && commutes)) &&
        (origin.kind == Origin::Argument || origin.kind == Origin::Global))
      held_.push_back({&stmt, std::move(origin), since, inLoop, isFixed, {}});
  }

  /// Two sums for one address could reach it in an order that no thread's additions have. In one
  /// table they share a slot.
  void keepFloatsInOrder() {
    const auto needsTable = [](const Candidate &one) {
      return one.isFloat() && (one.inLoop || !one.hasTotal);
    };
    if (std::ranges::count_if(held_, &Candidate::isFloat) > 1 &&
        std::ranges::any_of(held_, needsTable))
      for (Candidate &atomic : held_)
        atomic.hasTotal = atomic.hasTotal && !atomic.isFloat();
  }

  /// Whether both can be held though they may have one address.
  static bool keepOrder(const Candidate &a, const Candidate &b) {
    if (a.call().type != b.call().type)
      return false;
    const bool sameKind = a.call().intrinsic() == b.call().intrinsic();
    // Totals reach memory in the order of their statements, which is each thread's own.
    return &a == &b || (sameKind && (!a.isFloat() || (!a.hasTotal && !b.hasTotal))) ||
           (a.hasTotal && b.hasTotal && !a.inLoop && !b.inLoop);
  }

  Proof canHold(const Candidate &atomic) const {
    Proof proof = Requirements();
    for (const NumberedAccess &access : accesses_) {
      if (!proof || access.number < atomic.since)
        continue;
      const auto other = std::ranges::find(held_, access.stmt, &Candidate::stmt);
      if (!access.isTarget || other == held_.end() || !keepOrder(atomic, *other))
        proof = together(std::move(proof), aliases_.apart(atomic.origin, access.origin));
    }
    return proof;
  }

  Accumulator &totalFor(const Candidate &atomic) {
    const Expr &call = atomic.call();
    return plan_.accumulators.emplace_back(
        Accumulator{call.intrinsic(), call.type, call.operands[0], 0});
  }

  Accumulator &tableFor(const Candidate &atomic) {
    constexpr unsigned kSlots = 1024, kSlotsForFewAddresses = 64;
    const Expr &call = atomic.call();
    const bool scatters = levelOf(call.operands[0]) == Level::Lane;
    for (Accumulator &table : plan_.accumulators)
      if (!table.address && table.type == call.type) {
        table.slots = std::max(table.slots, scatters ? kSlots : kSlotsForFewAddresses);
        return table;
      }
    return plan_.accumulators.emplace_back(
        Accumulator{Intrinsic::AtomicAdd, call.type, std::nullopt, scatters ? kSlots : 1});
  }

  Plan &plan_;
  Aliases aliases_;
  std::vector<Candidate> held_;
  std::vector<NumberedAccess> accesses_;
  size_t count_ = 0;
};

/// Whether the statement could tell another thread, or learn from one, that an atomic has happened.
bool mayOrderThreads(const Stmt &stmt) {
  if (stmt.kind != Kind::Call)
    return false;
  const Intrinsic intrinsic = stmt.value().intrinsic();
  using namespace effect;
  return isAtomic(intrinsic)
             ? stmt.variable != nullptr
             : !atomicBehind(intrinsic) &&
                   (stmt.value().callee->effects & (kAtomic | kFence | kVolatile | kOpaque));
}

} // namespace

void gatherAtomics(Plan &plan) {
  const auto isVolatile = [](const Expr &node) {
    return (node.op == Op::Deref || node.op == Op::Index) && node.base().type->toVolatile;
  };
  if (anyExpr(plan.body, [](const Expr &node) { return isAtomic(node.intrinsic()); }) &&
      !anyStmt(plan.body, mayOrderThreads) && !anyExpr(plan.body, isVolatile))
    Gatherer(plan).run();
}

} // namespace cu2cpp::plan
