// Scalar expansion: a variable that one loop over lanes or strips sets and another uses gets a
// place for each of them.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Analysis/Uses.h"

#include <unordered_map>

namespace cu2cpp::plan {
namespace {

/// Half of the stack that the runtime promises to a block.
constexpr size_t kMostBytes = size_t(16) << 20;
constexpr size_t kMostElementsToExpand = 64;
constexpr unsigned kVectorAlignment = 16;

/// A statement by its place in a body, with how often that body runs.
struct Position {
  Body *body;
  size_t index;
  Level level;
};
using Path = std::vector<Position>;

class Allocator {
public:
  explicit Allocator(Plan &plan) : plan_(plan) {}

  void run() {
    forEachStmt(plan_.body, [&](Stmt &stmt) { inspect(stmt); });
    Path path;
    locate(plan_.body, Level::Block, path);
    for (Variable &variable : plan_.variables)
      if (const auto home = homes_.find(&variable); home != homes_.end() && variable.isLocal())
        settle(variable, home->second);
    chooseWidth();
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      if (stmt.kind == Kind::Strips)
        stmt.wide = canWiden(stmt);
      // Whole objects may have turned out to lie far apart.
      if (stmt.vectors == Vectors::Checked && losesByGathers(stmt))
        stmt.vectors = Vectors::Avoided;
    });
  }

private:
  /// Learns how a statement uses its variables.
  void inspect(const Stmt &stmt) {
    if (stmt.kind == Kind::Lanes)
      inspectLanes(stmt);
    if (stmt.variable && stmt.hasValue() && stmt.variable->type.isArray()) {
      usedWhole_.insert(stmt.variable);
      badToCopy_.insert(stmt.variable); // An array cannot be assigned to its copy.
    }
    for (const Stmt &own : stmt.init)
      declaredByLoop_.insert(own.variable);
    forEachOwnPlace(stmt, [&](const Expr &place, Use use) {
      Variable *local = localOf(place);
      if (!local)
        return;
      if ((use != Use::Load && use != Use::Store) || !place.type.isScalar())
        usedWhole_.insert(local);
      for (const Expr *part = &place; part->isPart(); part = &part->base()) {
        if (part->op != Op::Element)
          usedWhole_.insert(local);
        if (part->op != Op::Field && !part->index().constant)
          indexed_.insert(local);
        if (part->op == Op::View)
          local->alignment = std::max(local->alignment, alignmentOf(part->type));
      }
    });
  }

  void inspectLanes(const Stmt &lanes) {
    if (lanes.inStep || lanes.vectors == Vectors::Checked)
      inVectorLoop_.merge(variablesIn(lanes));
    if (!lanes.inStep && lanes.vectors == Vectors::Checked)
      inCheckedLoop_.merge(variablesIn(lanes));
    notePicks(lanes.body);
  }

  /// Outside a loop, an index that is not constant picks one element, for which the whole would be
  /// copied.
  void notePicks(const Body &body) {
    for (const Stmt &stmt : body) {
      if (stmt.kind == Kind::Loop)
        continue;
      for (const Expr &operand : stmt.operands)
        forEachExpr(operand, [&](const Expr &node) {
          if (node.isPart() && node.op != Op::Field && !node.index().constant && localOf(node))
            badToCopy_.insert(localOf(node));
        });
      notePicks(stmt.body);
      notePicks(stmt.otherwise);
    }
  }

  /// A GPU keeps a local in registers, where any view of it is aligned.
  static unsigned alignmentOf(Type view) {
    return std::min<size_t>(view->bytes & -view->bytes, kVectorAlignment);
  }

  /// Finds, for each variable, the innermost body that holds all its uses.
  void locate(Body &body, Level level, Path &path) {
    for (size_t i = 0; i < body.size(); ++i) {
      Stmt &stmt = body[i];
      path.push_back({&body, i, level});
      const auto note = [&](Variable &variable, Access) { meet(variable, path); };
      for (const Stmt &own : stmt.init)
        forEachOwnAccess(own, note);
      forEachOwnAccess(stmt, note);
      const Level inner = stmt.kind == Kind::Strips  ? Level::Strip
                          : stmt.kind == Kind::Lanes ? Level::Lane
                                                     : level;
      for (Body *part : {&stmt.body, &stmt.step, &stmt.otherwise})
        locate(*part, inner, path);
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
    constexpr size_t kLargestCopied = 128, kLargestSplit = 512;
    const Type type = variable.type;
    if (variable.kind == Variable::Object)
      return Variable::InPlace;
    if (type.isScalar())
      return Variable::Scalars;
    const bool inVectors = inVectorLoop_.contains(&variable) && variable.level == Level::Lane;
    if (type.isArray() && inVectors && !usedWhole_.contains(&variable))
      return Variable::Columns;
    // The plugin splits a copy into its fields, and moves only those that the loop uses.
    const Type element = type.innermost();
    if (plan_.explicitVectors && inVectors && isPlain(element) && !badToCopy_.contains(&variable) &&
        type->bytes <= kLargestSplit && type->bytes % 4 == 0 &&
        (!type.isArray() || element->startsUnset))
      return Variable::Words;
    // Copying all of it for one element would cost more than the element.
    return isPlain(type) && type->bytes <= kLargestCopied && !indexed_.contains(&variable)
               ? Variable::Words
               : Variable::InPlace;
  }

  void settle(Variable &variable, Path home) {
    if (declaredByLoop_.contains(&variable))
      return;
    const Type type = variable.type;
    // The lanes of a vector would share an array that stays in the frame.
    const bool expands = indexed_.contains(&variable) && inCheckedLoop_.contains(&variable) &&
                         storageFor(variable) == Variable::Columns &&
                         type->bytes <= kMostElementsToExpand * type.innermost()->bytes;
    // Splitting may have left the declaration inside a guard, and uses outside it.
    const bool stranded = (*home.back().body)[home.back().index].variable != &variable;
    const bool staysInLoop = home.back().level >= variable.level;
    if (variable.level == Level::Lane &&
        (expands || variable.exchanged || (stranded && !type.isScalar())))
      while (home.size() > 1 && home.back().level == Level::Lane)
        home.pop_back();
    Stmt &first = (*home.back().body)[home.back().index];
    if (variable.level > home.back().level) {
      variable.storage = storageFor(variable);
      variable.wholeBlock = home.back().level == Level::Block;
      if (variable.storage == Variable::InPlace && type->bytes >= kVectorAlignment)
        variable.alignment = std::max(variable.alignment, kVectorAlignment);
      first.storage.push_back(&variable);
      (variable.wholeBlock ? blockBytes_ : stripBytes_) += type->bytes;
      // The compiler forwards what one loop stores and loads, and then drops the stores.
      passingBytes_ += expands && staysInLoop ? type->bytes : 0;
    } else if (stranded) {
      if (!isPlain(type))
        throw Declined{first.site, "'" + variable.name + "' cannot be declared ahead of its value"};
      first.storage.push_back(&variable);
    }
  }

  void chooseWidth() {
    constexpr size_t kCacheBytes = 16 << 10;
    constexpr unsigned kNarrowest = 32, kWidestFused = 4096;
    Geometry &geometry = plan_.geometry;
    const size_t kept = stripBytes_ - passingBytes_;
    if (geometry.fused && geometry.width == kMaxThreads)
      geometry.width = stripBytes_ == 0 && !contains(plan_.body, Kind::SkipRows) ? kWidestFused
                                                                                 : kMaxThreads / 2;
    while (geometry.width > kNarrowest && geometry.width * kept > kCacheBytes &&
           (geometry.fused || kept > kCacheBytes / 256))
      geometry.width /= 2;
    if (blockBytes_ * kMaxThreads + stripBytes_ * geometry.width > kMostBytes)
      throw Declined{plan_.site, "its threads keep too much local data alive at once"};
  }

  /// Where nothing depends on the warps, whole rows make longer loops and longer runs of memory.
  bool canWiden(const Stmt &strips) const {
    constexpr size_t kMostBytesPerLane = 64;
    return plan_.geometry.warps && !dependsOnWarps(strips) && stripBytes_ <= kMostBytesPerLane &&
           std::ranges::none_of(variablesIn(strips), [](const Variable *one) {
             return one->level == Level::Strip && one->wholeBlock;
           });
  }

  Plan &plan_;
  std::unordered_map<Variable *, Path> homes_;
  Variables usedWhole_, indexed_, badToCopy_, declaredByLoop_;
  /// The second has those of the loops that only the host compiler will vectorise.
  Variables inVectorLoop_, inCheckedLoop_;
  size_t blockBytes_ = 0, stripBytes_ = 0, passingBytes_ = 0;
};

} // namespace

void expandScalars(Plan &plan) {
  Allocator(plan).run();
  plan.stage = Stage::Stored;
}

} // namespace cu2cpp::plan
