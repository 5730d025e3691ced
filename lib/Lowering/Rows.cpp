// In a matrix product, every row of threads reads all of the second matrix. Rows that go round that
// loop together load each element once, where one row after another would wait for the cache.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

constexpr unsigned kRows = 4;
const char *const kRowIndex = "threadIdx.y";

bool isRowIndex(const Expr &value) { return value.op == Op::Builtin && value.text == kRowIndex; }

/// Makes it about the threads that are `offset` rows further on.
template <class S> void moveDown(S &root, unsigned offset) {
  std::vector<Expr *> uses;
  forEachExpr(root, [&](Expr &node) {
    if (offset > 0 && isRowIndex(node))
      uses.push_back(&node);
  });
  for (Expr *use : uses)
    *use = binary("+", *use, literal(offset, intType()), unsignedType());
}

/// Whether it has a loop that encloses a loop over lanes.
bool holdsRounds(const Body &body) {
  return std::ranges::any_of(body, [](const Stmt &stmt) {
    return stmt.kind == Kind::Loop
               ? contains(stmt, Kind::Lanes)
               : stmt.kind != Kind::Lanes && (holdsRounds(stmt.body) || holdsRounds(stmt.other));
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
      std::erase_if(own_, [](const Variable *one) { return one->home != Variable::Local; });
    }
  }

  /// Whether all rows take some loop together, and load the same elements in it.
  bool gains() const { return sharesLoads(body_, false); }

  /// The rows exist, and pass the guards that together() leaves out.
  Expr condition() const {
    Expr result = binary("<", builtin(kRowIndex), builtin("blockDim.y"), boolType());
    moveDown(result, kRows - 1);
    for (const Expr &guard : guards_)
      for (unsigned row = 0; row < kRows; ++row) {
        Expr test = guard;
        moveDown(test, row);
        result = both(std::move(result), std::move(test));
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
    bool found = false;
    forEachExpr(value, [&](const Expr &node) {
      found = found || isRowIndex(node) || (node.variable && own_.contains(node.variable));
    });
    return found;
  }

  /// Whether each row must run the whole statement for itself.
  bool differs(const Stmt &stmt) const {
    if (stmt.kind == Kind::Lanes || (stmt.value && dependsOnRow(*stmt.value)))
      return true;
    if (stmt.kind == Kind::Declare)
      return own_.contains(stmt.variable) || (stmt.value && !isPure(*stmt.value));
    if (stmt.kind == Kind::Evaluate)
      return effectsIn(stmt) & effect::kSideEffects;
    return (stmt.value && !isPure(*stmt.value)) ||
           std::ranges::any_of(stmt.exits, [&](Variable *one) { return own_.contains(one); });
  }

  /// Rewrites it in terms of the launch alone, if it can be, so that it can be tested first.
  bool expand(Expr &value) const {
    if (value.op == Op::Variable) {
      const auto found = constants_.find(value.variable);
      if (found == constants_.end() || !found->second)
        return found != constants_.end();
      value = convert(explicitly(*found->second), value.variable->type);
      return expand(value);
    }
    constexpr Op kHarmless[] = {Op::Literal, Op::Builtin, Op::Prefix,
                                Op::Binary,  Op::Cast,    Op::Member};
    return std::ranges::count(kHarmless, value.op) > 0 &&
           !(value.text == "/" || value.text == "%") &&
           std::ranges::all_of(value.operands, [&](Expr &operand) { return expand(operand); });
  }

  /// Replaces a test of the row by the arm that has the loops.
  void assumeGuards(Body &body) {
    for (size_t i = 0; i < body.size(); ++i) {
      Stmt &stmt = body[i];
      if (stmt.kind == Kind::Lanes)
        continue;
      assumeGuards(stmt.body);
      assumeGuards(stmt.other);
      const bool taken = holdsRounds(stmt.body);
      Expr test = stmt.value.value_or(Expr());
      if (stmt.kind != Kind::If || taken == holdsRounds(stmt.other) || !expand(test) ||
          !dependsOnRow(test))
        continue;
      guards_.push_back(taken ? std::move(test) : negate(std::move(test)));
      stmt.value = literal(1, boolType());
      if (!taken)
        stmt.body = std::move(stmt.other);
      stmt.other.clear();
    }
  }

  bool sharesLoads(const Body &body, bool inLoop) const {
    return std::ranges::any_of(body, [&](const Stmt &stmt) {
      if (stmt.kind != Kind::Lanes)
        return !differs(stmt) && (sharesLoads(stmt.body, inLoop || stmt.kind == Kind::Loop) ||
                                  sharesLoads(stmt.other, inLoop));
      bool found = false;
      forEachExpr(stmt, [&](const Expr &node) {
        found = found ||
                (node.op == Op::Index && node.operands[1].op == Op::Affine && !dependsOnRow(node));
      });
      return found && inLoop;
    });
  }

  Body forEachRow(const Body &body) const {
    Body result;
    for (unsigned row = 0; row < kRows; ++row) {
      Body copy = body;
      replaceVariables(copy, copies_[row]);
      moveDown(copy, row);
      append(result, std::move(copy));
    }
    return result;
  }

  Body merge(Body body) const {
    Body result;
    for (Stmt &stmt : body) {
      if (stmt.kind == Kind::Lanes && !stmt.value) {
        stmt.body = forEachRow(stmt.body);
      } else if (differs(stmt)) {
        append(result, forEachRow({stmt}));
        continue;
      } else {
        for (Body *part : {&stmt.init, &stmt.body, &stmt.other})
          *part = merge(std::move(*part));
      }
      const bool assumed = stmt.kind == Kind::If && stmt.value && stmt.value->constant == 1;
      append(result, assumed ? std::move(stmt.body) : Body{std::move(stmt)});
    }
    return result;
  }

  Plan &plan_;
  Body body_;
  std::map<const Variable *, const Expr *> constants_;
  std::vector<Expr> guards_;
  Variables own_; ///< Each row has its own copy of these.
  std::array<std::map<Variable *, Variable *>, kRows> copies_;
};

bool canGroup(const Stmt &strips) {
  constexpr unsigned kMostOperations = 150;
  return strips.kind == Kind::Strips && holdsRounds(strips.body) &&
         allowsVectors(effectsIn(strips)) && operationsOf(strips.body) <= kMostOperations &&
         std::ranges::none_of(variablesIn(strips), [](const Variable *one) {
           return one->escapes || one->reduced || one->exchanged;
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
  Stmt choice = when(group.condition(), {}, strips.place);
  choice.comment = "// Four rows at a time where there are four, since they read the same data.\n";
  choice.level = Level::Strip;
  choice.body = std::move(group).together();
  choice.body.push_back(
      evaluate(assign(builtin(kRowIndex), literal(kRows - 1, intType()), "+="), strips.place));
  choice.other = std::move(strips.body);
  strips.body = {std::move(choice)};
}

} // namespace cu2cpp::plan
