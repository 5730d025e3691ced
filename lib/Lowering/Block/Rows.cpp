// In a matrix product, every row of threads reads all of the second matrix. Rows that go round that
// loop together load each element once, where one row after another would wait for the cache.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {
namespace {

constexpr unsigned kRows = 4, kMostExpandedNodes = 400;

bool isRowIndex(const Expr &value) { return value.is(Builtin::ThreadIdx, Builtin::Y); }

/// Makes it about the threads that are `offset` rows further on.
template <class S> void moveDown(S &root, unsigned offset) {
  rewriteExprs(root, [&](Expr &node) {
    if (offset > 0 && isRowIndex(node))
      node = binary(Op::Add, node, literal(offset, unsignedType()));
  });
}

/// Whether it has a loop that encloses a loop over lanes.
bool holdsRounds(const Body &body) {
  return std::ranges::any_of(body, [](const Stmt &stmt) {
    return stmt.kind == Kind::Loop ? contains(stmt, Kind::Lanes)
                                   : stmt.kind != Kind::Lanes &&
                                         (holdsRounds(stmt.body) || holdsRounds(stmt.otherwise));
  });
}

/// Turns the code of one row into that of several.
class RowGroup {
public:
  RowGroup(const Body &row, Plan &plan)
      : plan_(plan), body_(cloned(row, plan)), constants_(findConstants(body_)) {
    assumeGuards(body_);
    for (size_t known = -1; known != own_.size();) {
      known = own_.size();
      forEachStmt(body_, [&](const Stmt &stmt) {
        if (differs(stmt))
          own_.merge(writtenIn(stmt));
      });
      std::erase_if(own_, [](const Variable *one) { return !one->isLocal(); });
    }
  }

  /// Whether all rows take some loop together, and load the same elements in it.
  bool gains() const { return sharesLoads(body_, false); }

  /// The rows exist, and pass the guards that together() leaves out.
  Expr condition() const {
    Expr result = binary(Op::Less, builtin(Builtin::ThreadIdx, Builtin::Y),
                         builtin(Builtin::BlockDim, Builtin::Y));
    moveDown(result, kRows - 1);
    for (const Expr &guard : guards_)
      for (unsigned row = 0; row < kRows; ++row) {
        Expr test = guard;
        moveDown(test, row);
        result = binary(Op::And, std::move(result), std::move(test));
      }
    return result;
  }

  Body together() && {
    for (Variable *variable : own_)
      for (unsigned row = 0; row < kRows; ++row)
        copies_[row][variable] = row == 0 ? variable : &plan_.addCopy(*variable);
    return merge(std::move(body_));
  }

private:
  bool dependsOnRow(const Expr &value) const {
    return anyExpr(value, [&](const Expr &node) {
      return isRowIndex(node) || (node.variable && own_.contains(node.variable));
    });
  }

  /// Whether each row must run the whole statement for itself.
  bool differs(const Stmt &stmt) const {
    const auto isOwn = [&](Variable *one) { return one && own_.contains(one); };
    return stmt.kind == Kind::Lanes || stmt.kind == Kind::Call || isOwn(stmt.variable) ||
           std::ranges::any_of(stmt.exits, isOwn) ||
           std::ranges::any_of(stmt.operands, [&](const Expr &one) { return dependsOnRow(one); });
  }

  /// Rewrites it in terms of the launch alone, if it can be, so that it can be tested first.
  bool expand(Expr &value) {
    if (value.op == Op::Variable) {
      const auto found = constants_.find(value.variable);
      if (found == constants_.end() || !found->second || !value.type.isScalar())
        return value.variable->kind == Variable::Parameter;
      value = Expr(*found->second);
      return expand(value);
    }
    const bool isLocal = value.op >= Op::Call || value.isAddress() || value.op == Op::View;
    return !isLocal && ++expanded_ <= kMostExpandedNodes &&
           std::ranges::all_of(value.operands, [&](Expr &operand) { return expand(operand); });
  }

  /// Replaces a test of the row by the arm that has the loops.
  void assumeGuards(Body &body) {
    for (size_t i = 0; i < body.size(); ++i) {
      Stmt &stmt = body[i];
      if (stmt.kind == Kind::Lanes)
        continue;
      assumeGuards(stmt.body);
      assumeGuards(stmt.otherwise);
      const bool taken = holdsRounds(stmt.body);
      if (stmt.kind != Kind::If || taken == holdsRounds(stmt.otherwise))
        continue;
      Expr test = stmt.condition();
      if (!expand(test) || !canSpeculate(test) || !dependsOnRow(test))
        continue;
      guards_.push_back(taken ? std::move(test) : negate(std::move(test)));
      stmt.condition() = literal(1, boolType());
      if (!taken)
        stmt.body = std::move(stmt.otherwise);
      stmt.otherwise.clear();
    }
  }

  bool sharesLoads(const Body &body, bool inLoop) const {
    return std::ranges::any_of(body, [&](const Stmt &stmt) {
      if (stmt.kind != Kind::Lanes)
        return !differs(stmt) && (sharesLoads(stmt.body, inLoop || stmt.kind == Kind::Loop) ||
                                  sharesLoads(stmt.otherwise, inLoop));
      return inLoop && anyExpr(stmt, [&](const Expr &node) {
               return node.isSubscript() && node.index().op == Op::Affine && !dependsOnRow(node);
             });
    });
  }

  Body forEachRow(const Body &body) const {
    Body result;
    for (unsigned row = 0; row < kRows; ++row) {
      Body copy = body;
      rename(copy, copies_[row]);
      moveDown(copy, row);
      append(result, std::move(copy));
    }
    return result;
  }

  Body merge(Body body) const {
    Body result;
    for (Stmt &stmt : body) {
      if (stmt.kind == Kind::Lanes && !stmt.hasValue()) {
        stmt.body = forEachRow(stmt.body);
      } else if (differs(stmt)) {
        append(result, forEachRow({stmt}));
        continue;
      } else {
        for (Body *part : stmt.parts())
          *part = merge(std::move(*part));
      }
      const bool assumed = stmt.kind == Kind::If && stmt.condition().constant == 1;
      append(result, assumed ? std::move(stmt.body) : only(std::move(stmt)));
    }
    return result;
  }

  Plan &plan_;
  Body body_;
  Constants constants_;
  unsigned expanded_ = 0;
  std::vector<Expr> guards_;
  Variables own_; ///< Each row has its own copy of these.
  std::array<Renaming, kRows> copies_;
};

bool canGroup(const Stmt &strips) {
  constexpr unsigned kMostOperations = 150;
  return strips.kind == Kind::Strips && holdsRounds(strips.body) &&
         allowsVectors(effectsIn(strips)) && operationsOf(strips.body) <= kMostOperations &&
         std::ranges::none_of(variablesIn(strips), [](const Variable *one) {
           return one->kind == Variable::Object || one->combined || one->exchanged;
         });
}

} // namespace

void groupRows(Plan &plan) {
  const Geometry &geometry = plan.geometry;
  if (!geometry.fused || geometry.dimensions < 2 || geometry.width != kMaxThreads ||
      plan.body.size() != 1 || !canGroup(plan.body[0]))
    return;
  Stmt &strips = plan.body[0];
  RowGroup group(strips.body, plan);
  if (!group.gains())
    return;
  Stmt choice = when(group.condition(), {}, strips.site);
  choice.comment = "// Four rows at a time where there are four, since they read the same data.\n";
  choice.level = Level::Strip;
  choice.body = std::move(group).together();
  Stmt &skip = choice.body.emplace_back(marker(Kind::SkipRows, strips.site));
  skip.label = kRows - 1;
  skip.level = Level::Strip;
  choice.otherwise = std::move(strips.body);
  strips.body = only(std::move(choice));
}

} // namespace cu2cpp::plan
