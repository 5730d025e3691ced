// The 32 fragments that the lanes of a warp hold are one matrix. Kept as a dense tile, it can be
// loaded by rows and multiplied in place. A lane's `x[i]` is then the element that it is on a GPU.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

/// A quarter of the stack that the runtime promises to a block.
constexpr size_t kMostBytes = size_t(8) << 20;

bool isTileOperation(const Stmt &stmt) {
  return stmt.kind == Kind::Call && stmt.value().intrinsic() == Intrinsic::TileOperation;
}

[[noreturn]] void decline(const Stmt &stmt) {
  throw Declined{stmt.site, "its fragments cannot be kept as tiles"};
}

/// The tiles that stand for one variable, which is a fragment or an array of them.
struct Tiles {
  const Fragment *fragment;
  Variable *ofWarps;
};

class Tiler {
public:
  explicit Tiler(Plan &plan) : plan_(plan) {}

  void run() {
    survey(plan_.body, true);
    forEachBody(plan_.body, [&](Body &body) {
      std::erase_if(body, [&](const Stmt &stmt) {
        return stmt.kind == Kind::Declare && !stmt.hasValue() && tiles_.contains(stmt.variable);
      });
    });
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      for (Expr &operand : stmt.operands)
        rewrite(operand);
      // Any other use, such as a copy or a pointer, needs the fragment itself.
      forEachOwnAccess(stmt, [&](const Variable &variable, Access) {
        if (tiles_.contains(&variable))
          decline(stmt);
      });
      if (isTileOperation(stmt) && levelOf(stmt.value()) == Level::Lane)
        decline(stmt);
    });
  }

private:
  /// `together` says that all the lanes of a warp run the body, or none.
  void survey(const Body &body, bool together) {
    for (const Stmt &stmt : body) {
      for (const Body *part : stmt.parts())
        survey(*part, together && controlLevel(stmt) != Level::Lane);
      if (!isTileOperation(stmt))
        continue;
      // A flat block may end in a part of a warp.
      if (!together || plan_.geometry.flat)
        decline(stmt);
      const Expr &call = stmt.value();
      for (size_t i = 0; i < call.operands.size(); ++i)
        if (call.callee->passingOf(i) != Passing::Value)
          addTilesFor(addressedBy(call.operands[i]), stmt);
    }
  }

  Type denseType(Type type, const Fragment &fragment) {
    return type.isArray() ? plan_.arrayOf(denseType(type->element(), fragment), type->count)
                          : plan_.arrayOf(fragment.element, fragment.count);
  }

  void addTilesFor(const Expr *place, const Stmt &stmt) {
    const Variable *local = place ? localOf(*place) : nullptr;
    if (!local || !local->isLocal() || local->type.innermost() != place->type)
      decline(stmt);
    const auto fragment = std::ranges::find(plan_.fragments, place->type, &Fragment::type);
    if (fragment == plan_.fragments.end())
      decline(stmt);
    if (tiles_.contains(local))
      return;
    const Type type = plan_.arrayOf(denseType(local->type, *fragment), kMaxThreads / kWarpSize);
    if ((bytes_ += type->bytes) > kMostBytes)
      decline(stmt);
    Variable &ofWarps = plan_.add(local->name, type, Variable::Shared);
    ofWarps.inFrame = true;
    ofWarps.alignment = 64;
    tiles_[local] = {&*fragment, &ofWarps};
  }

  Expr warpIndex() const {
    const auto plus = [](Expr index, Expr rows, Builtin::Axis axis) {
      return binary(Op::Add, std::move(index),
                    binary(Op::Mul, std::move(rows), builtin(Builtin::BlockDim, axis)));
    };
    Expr first = convert(leaf(Op::First, intType()), unsignedType());
    Expr row = builtin(Builtin::ThreadIdx, Builtin::Y);
    if (plan_.geometry.dimensions > 2)
      row = plus(std::move(row), builtin(Builtin::ThreadIdx, Builtin::Z), Builtin::Y);
    if (plan_.geometry.dimensions > 1)
      first = plus(std::move(first), std::move(row), Builtin::X);
    return binary(Op::Div, std::move(first), literal(kWarpSize, unsignedType()));
  }

  /// For `v`, `v[i]` and so on, where `v` has tiles; else null.
  const Tiles *tilesOf(const Expr &place) const {
    if (place.op == Op::Element)
      return tilesOf(place.base());
    const auto found = place.op == Op::Variable ? tiles_.find(place.variable) : tiles_.end();
    return found == tiles_.end() ? nullptr : &found->second;
  }

  Expr tileFor(Expr place) {
    if (place.op == Op::Variable)
      return subscript(read(*tilesOf(place)->ofWarps), warpIndex());
    rewrite(place.index());
    return subscript(tileFor(std::move(place.base())), std::move(place.index()));
  }

  /// Leaves alone the uses that a tile cannot serve.
  void rewrite(Expr &node) {
    const bool isElement = node.op == Op::Element && node.base().op == Op::Field;
    if (const Tiles *tiles = isElement ? tilesOf(node.base().base()) : nullptr;
        tiles && tiles->fragment->indexOf) {
      rewrite(node.index());
      Expr index =
          call(*tiles->fragment->indexOf,
               {leaf(Op::Tx, intType()), convert(std::move(node.index()), intType())}, intType());
      node = subscript(tileFor(std::move(node.base().base())), std::move(index));
      return;
    }
    for (size_t i = 0; i < node.operands.size(); ++i) {
      Expr &operand = node.operands[i];
      if (node.intrinsic() == Intrinsic::TileOperation &&
          node.callee->passingOf(i) != Passing::Value && tilesOf(*addressedBy(operand)))
        operand = unary(Op::Address, tileFor(std::move(*addressedBy(operand))), Type());
      else if (!mayReachNeighbours(node, operand))
        rewrite(operand);
    }
  }

  /// From `&x[0]`, a pointer can lead to `x[1]`, which in a tile lies elsewhere.
  bool mayReachNeighbours(const Expr &node, const Expr &operand) const {
    return (node.isAddress() || node.op == Op::View) && &operand == &node.base() &&
           tiles_.contains(localOf(operand));
  }

  Plan &plan_;
  std::map<const Variable *, Tiles> tiles_;
  size_t bytes_ = 0;
};

} // namespace

void keepFragmentsAsTiles(Plan &plan) {
  if (!plan.fragments.empty())
    Tiler(plan).run();
}

} // namespace cu2cpp::plan
