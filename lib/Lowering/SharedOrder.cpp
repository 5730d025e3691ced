#include "Lowering/SharedOrder.h"

#include "Lowering/Pointers.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// A shared variable with all its subscripts.
struct Element {
  const Variable *variable; ///< Null for any of them, reached through a pointer.
  const Expr *place;
  bool written;
};

void addElements(const Expr &value, bool written, std::vector<Element> &elements) {
  const Expr *whole = &value;
  for (; whole->op == Op::Index && whole->operands[0].type.isArray();
       whole = whole->operands.data())
    addElements(whole->operands[1], false, elements);
  if (whole->op == Op::Variable && (whole->variable->home == Variable::Shared ||
                                    whole->variable->home == Variable::DynamicShared))
    elements.push_back({whole->variable, &value, written});
  else if ((whole->op == Op::Index || whole->op == Op::Deref) && isShared(whole->operands[0]))
    elements.push_back({nullptr, &value, written});
  if (whole->op == Op::Address || whole->op == Op::Decay)
    return;
  for (const Expr &operand : whole->operands) {
    const bool target =
        &operand == whole->operands.data() &&
        (whole->op == Op::Assign || whole->op == Op::Step || (whole->op == Op::Member && written));
    addElements(operand, target, elements);
  }
}

template <class S> std::vector<Element> elementsIn(const S &root) {
  std::vector<Element> elements;
  forEachStmt(root, [&](const Stmt &stmt) {
    if (stmt.value)
      addElements(*stmt.value, false, elements);
  });
  return elements;
}

bool meet(const std::vector<Element> &some, const std::vector<Element> &others) {
  return std::ranges::any_of(some, [&](const Element &one) {
    return std::ranges::any_of(others, [&](const Element &other) {
      return (one.variable == other.variable || !one.variable || !other.variable) &&
             one.written != other.written && !isSame(*one.place, *other.place);
    });
  });
}

const Expr &coreOf(const Expr &index) {
  return index.op == Op::Affine || index.op == Op::Cast ? coreOf(index.operands[0]) : index;
}

/// As `s[i - 1]` is for `s[i]`: an element that a lane before this one may have stored to.
bool comesEarlier(const Expr &element, const Expr &target) {
  if (element.op != Op::Index || !isSame(element.operands[0], target.operands[0]))
    return false;
  const Expr &index = coreOf(element.operands[1]);
  return index.op == Op::Binary && (index.text == "-" || index.text == "^") &&
         isSame(coreOf(index.operands[0]), coreOf(target.operands[1]));
}

} // namespace

bool meetInShared(const Body &earlier, const Stmt &later) {
  const std::vector<Element> elements = elementsIn(later);
  return !elements.empty() && meet(elementsIn(earlier), elements);
}

bool meetAtFence(const Body &earlier, const Stmt &later) {
  const Effects before = effectsIn(earlier);
  return (before & effect::kWrites) && ((before | effectsIn(later)) & effect::kFence);
}

bool handsOnThroughShared(const Body &body) {
  std::vector<Element> written;
  for (const Stmt &stmt : body) {
    const std::vector<Element> elements = elementsIn(stmt);
    if (meet(written, elements) || permutesShared(stmt) ||
        (stmt.kind == Kind::If &&
         (handsOnThroughShared(stmt.body) || handsOnThroughShared(stmt.other))))
      return true;
    std::ranges::copy_if(elements, std::back_inserter(written), &Element::written);
  }
  return false;
}

bool reliesOnLockstep(const Stmt &stmt) {
  if (!(effectsIn(stmt) & effect::kFence))
    return false;
  const std::vector<Element> elements = elementsIn(stmt);
  return meet(elements, elements);
}

bool permutesShared(const Stmt &stmt) {
  if (stmt.kind != Kind::Evaluate || !stmt.value || stmt.value->op != Op::Assign)
    return false;
  const Expr &target = stmt.value->operands[0], &source = stmt.value->operands[1];
  if (target.op != Op::Index || !source.type.plain || source.type.name.empty() ||
      source.role == Expr::Guard || levelOf(target.operands[1]) != Level::Lane)
    return false;
  const std::vector<Element> elements = elementsIn(stmt);
  return meet(elements, elements) &&
         ((stmt.value->text == "=" && target.operands[1].op != Op::Affine) ||
          std::ranges::any_of(
              elements, [&](const Element &one) { return comesEarlier(*one.place, target); }));
}

} // namespace cu2cpp::plan
