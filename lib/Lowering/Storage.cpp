#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Half of the stack that the runtime promises to a block.
constexpr size_t kMostBytes = size_t(16) << 20;
constexpr size_t kMostElementsToExpand = 64;

/// A statement by its place in a body, with how often that body runs.
struct Position {
  Body *body;
  size_t index;
  Level level;
};
using Path = std::vector<Position>;

bool canHoldPointer(const Variable &variable) {
  return variable.type.kind == Type::Pointer || variable.type.kind == Type::Record ||
         variable.type.kind == Type::Other || variable.type.bytes >= sizeof(void *);
}

/// For each variable, the escaped ones that it may point into.
std::map<Variable *, Variables> findPointees(const Body &body) {
  std::map<Variable *, Variables> pointees;
  for (bool changed = true; std::exchange(changed, false);)
    forEachStmt(body, [&](const Stmt &stmt) {
      Variables reached, written;
      forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
        if (access == Access::Escape && variable.escapes)
          reached.insert(&variable);
        reached.insert(pointees[&variable].begin(), pointees[&variable].end());
        if (access != Access::Read && variable.type.kind != Type::Float && canHoldPointer(variable))
          written.insert(&variable);
      });
      // A store through a pointer may put one address where another leads.
      if (stmt.value && (effectsOf(*stmt.value) & effect::kWrites))
        for (Variable *target : reached)
          if (target->type.kind == Type::Pointer || target->type.kind == Type::Record)
            written.insert(target);
      for (Variable *holder : written)
        for (Variable *target : reached)
          changed = pointees[holder].insert(target).second || changed;
    });
  return pointees;
}

class Allocator {
public:
  explicit Allocator(Plan &plan) : plan_(plan), pointees_(findPointees(plan.body)) {}

  void run() {
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      if (stmt.kind == Kind::Lanes)
        inspect(stmt);
    });
    Path path;
    locate(plan_.body, Level::Block, path);
    for (Variable &variable : plan_.variables)
      if (const auto home = homes_.find(&variable);
          home != homes_.end() && variable.home == Variable::Local)
        settle(variable, home->second);
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      if (stmt.kind == Kind::Lanes)
        stmt.vectorise = stmt.vectorise && !losesByGathers(stmt) &&
                         std::ranges::none_of(variablesIn(stmt),
                                              [&](Variable *one) { return sharedByLanes(*one); });
    });
    chooseWidth();
    widenStrips();
  }

private:
  /// Learns how a loop uses its variables, and whether anything but them keeps it from vectors.
  void inspect(Stmt &lanes) {
    lanes.vectorise = !plan_.disabled.contains("vectorise") && !lanes.value &&
                      allowsVectors(effectsIn(lanes)) && gainsFromVectors(lanes, plan_.geometry) &&
                      !losesByGathers(lanes);
    forEachStmt(lanes.body, [&](const Stmt &stmt) {
      lanes.vectorise = lanes.vectorise && (stmt.kind != Kind::Loop || stmt.unroll);
      if (stmt.unroll && stmt.value)
        unrolledCounters_.insert(withoutIntegerCasts(stmt.value->operands[0]).variable);
      if (stmt.kind == Kind::Declare && stmt.value && stmt.variable->type.isArray())
        usedWhole_.insert(stmt.variable);
      if (stmt.value)
        inspect(*stmt.value);
    });
    if (lanes.vectorise)
      inVectorLoop_.merge(variablesIn(lanes));
  }

  /// Whether an index is a constant once the short loops are unrolled, so that the compiler turns
  /// the array into scalars before it vectorises.
  bool becomesConstant(const Expr &index) const {
    if (index.constant || index.op == Op::Variable)
      return index.constant || unrolledCounters_.contains(index.variable);
    return (index.op == Op::Binary || index.op == Op::Cast) &&
           std::ranges::all_of(index.operands,
                               [&](const Expr &one) { return becomesConstant(one); });
  }

  /// `indices` says how many subscripts are applied to the value.
  void inspect(const Expr &value, size_t indices = 0) {
    if (value.op == Op::Variable && indices < value.type.extents.size())
      usedWhole_.insert(value.variable);
    if (Variable *root = value.op == Op::Index ? rootOf(value) : nullptr;
        root && !becomesConstant(value.operands[1])) {
      indexed_.insert(root);
      if (!root->type.isArray() || value.type.name != root->type.name)
        usedWhole_.insert(root);
    }
    for (const Expr &operand : value.operands) {
      if (operand.op == Op::Conditional && takesPlace(value, operand))
        noteChosen(operand);
      inspect(operand,
              value.op == Op::Index && &operand == value.operands.data() ? indices + 1 : 0);
    }
  }

  /// Whether `user` does more with an operand than copy it.
  static bool takesPlace(const Expr &user, const Expr &operand) {
    if (user.op == Op::Assign || user.op == Op::Step || user.isLvalue)
      return &operand == user.operands.data() || user.op == Op::Call;
    return operand.passing == Expr::Modified || !operand.type.isScalar();
  }

  /// Choosing between locals is choosing an address, as indexing one is.
  void noteChosen(const Expr &place) {
    if (place.op == Op::Conditional) {
      noteChosen(place.operands[1]);
      noteChosen(place.operands[2]);
    } else if (Variable *root = rootOf(place)) {
      indexed_.insert(root);
      usedWhole_.insert(root);
    }
  }

  /// A local that stays in memory has one copy for all the lanes of a vectorised loop.
  bool sharedByLanes(Variable &variable) const {
    return variable.home == Variable::Local && variable.storage == Variable::None &&
           homes_.at(&variable).back().level == Level::Lane &&
           (variable.escapes || indexed_.contains(&variable));
  }

  /// Finds, for each variable, the innermost body that holds all its uses.
  void locate(Body &body, Level level, Path &path) {
    for (size_t i = 0; i < body.size(); ++i) {
      Stmt &stmt = body[i];
      path.push_back({&body, i, level});
      const AccessVisitor note = [&](Variable &variable, Access) {
        meet(variable, path);
        for (Variable *pointee : pointees_[&variable])
          meet(*pointee, path);
      };
      for (const Stmt &own : stmt.init) {
        forEachOwnAccess(own, note);
        declaredByLoop_.insert(own.variable);
      }
      forEachOwnAccess(stmt, note);
      const Level inner = stmt.kind == Kind::Strips  ? Level::Strip
                          : stmt.kind == Kind::Lanes ? Level::Lane
                                                     : level;
      locate(stmt.body, inner, path);
      locate(stmt.other, inner, path);
      path.pop_back();
    }
  }

  void meet(Variable &variable, const Path &path) {
    Path &home = homes_.try_emplace(&variable, path).first->second;
    size_t shared = 0;
    while (shared < home.size() && shared < path.size() && home[shared].body == path[shared].body)
      ++shared;
    home.resize(shared);
  }

  Variable::Storage storageFor(Variable &variable) const {
    const Type &type = variable.type;
    if (variable.escapes || !type.plain || usedWhole_.contains(&variable))
      return Variable::InPlace;
    if (type.isArray())
      return inVectorLoop_.contains(&variable) && type.kind != Type::Record ? Variable::Columns
                                                                            : Variable::InPlace;
    constexpr unsigned kLargestCopied = 128;
    return type.isScalar()                ? Variable::Scalars
           : type.bytes <= kLargestCopied ? Variable::Words
                                          : Variable::InPlace;
  }

  void settle(Variable &variable, Path home) {
    if (declaredByLoop_.contains(&variable))
      return;
    const bool expands = variable.level == Level::Lane && indexed_.contains(&variable) &&
                         storageFor(variable) == Variable::Columns &&
                         variable.type.totalBytes() <= kMostElementsToExpand * variable.type.bytes;
    // Splitting may have left the declaration inside a guard, and uses outside it.
    const Stmt &earliest = (*home.back().body)[home.back().index];
    const bool stranded = earliest.kind != Kind::Declare || earliest.variable != &variable;
    const bool needsRoom = expands || variable.exchanged || (stranded && !variable.type.isScalar());
    while (needsRoom && home.size() > 1 && home.back().level >= variable.level &&
           variable.level == Level::Lane)
      home.pop_back();
    Stmt &first = (*home.back().body)[home.back().index];
    if (variable.level > home.back().level) {
      variable.storage = storageFor(variable);
      variable.wholeBlock = home.back().level == Level::Block;
      first.arrays.push_back(&variable);
      (variable.wholeBlock ? blockBytes_ : stripBytes_) += variable.type.totalBytes();
    } else if (stranded) {
      if (!variable.type.isScalar())
        throw Declined{first.place,
                       "'" + variable.name + "' cannot be declared ahead of its value"};
      first.arrays.push_back(&variable);
    }
  }

  void chooseWidth() {
    constexpr size_t kCacheBytes = 16 << 10;
    constexpr unsigned kNarrowest = 32, kWidestFused = 4096;
    Geometry &geometry = plan_.geometry;
    if (geometry.fused && geometry.width == kMaxThreads)
      geometry.width = stripBytes_ == 0 ? kWidestFused : kMaxThreads / 2;
    while (geometry.width > kNarrowest && geometry.width * stripBytes_ > kCacheBytes &&
           (geometry.fused || stripBytes_ > kCacheBytes / 256))
      geometry.width /= 2;
    if (blockBytes_ * kMaxThreads + stripBytes_ * geometry.width > kMostBytes)
      throw Declined{plan_.place, "its threads keep too much local data alive at once"};
  }

  /// Where nothing depends on the warps, whole rows make longer loops and longer runs of memory.
  void widenStrips() {
    constexpr size_t kMostBytesPerLane = 64;
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      if (stmt.kind != Kind::Strips)
        return;
      stmt.wide = plan_.geometry.warps && !dependsOnWarps(stmt) &&
                  stripBytes_ <= kMostBytesPerLane &&
                  std::ranges::none_of(variablesIn(stmt), [](const Variable *one) {
                    return one->level == Level::Strip && one->wholeBlock;
                  });
    });
  }

  Plan &plan_;
  std::map<Variable *, Variables> pointees_;
  std::map<Variable *, Path> homes_;
  Variables usedWhole_, indexed_, inVectorLoop_, declaredByLoop_, unrolledCounters_;
  size_t blockBytes_ = 0, stripBytes_ = 0;
};

} // namespace

void assignStorage(Plan &plan) { Allocator(plan).run(); }

} // namespace cu2cpp::plan
