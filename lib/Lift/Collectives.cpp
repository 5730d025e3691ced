// Barriers and warp primitives. A warp operation becomes three steps: each lane leaves its value in
// an array, the warp meets, and a plain function of cu2cpp/lowered/warp.h reads the array.
#include "Lift/Lifter.h"

#include "Analysis/Spaces.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Kind;
using plan::Op;

const char *warpFunction(StringRef name) {
  return llvm::StringSwitch<const char *>(name)
      .Case("__shfl_sync", "shuffle<cu2cpp::Shuffle::Index>")
      .Case("__shfl_up_sync", "shuffle<cu2cpp::Shuffle::Up>")
      .Case("__shfl_down_sync", "shuffle<cu2cpp::Shuffle::Down>")
      .Case("__shfl_xor_sync", "shuffle<cu2cpp::Shuffle::Xor>")
      .Case("__ballot_sync", "ballot")
      .Case("__any_sync", "any")
      .Case("__all_sync", "all")
      .Case("__uni_sync", "uni")
      .Case("__match_any_sync", "matchAny")
      .Case("__match_all_sync", "matchAll")
      .Case("__reduce_add_sync", "reduce<cu2cpp::Reduce::Add>")
      .Case("__reduce_min_sync", "reduce<cu2cpp::Reduce::Min>")
      .Case("__reduce_max_sync", "reduce<cu2cpp::Reduce::Max>")
      .Case("__reduce_and_sync", "reduce<cu2cpp::Reduce::And>")
      .Case("__reduce_or_sync", "reduce<cu2cpp::Reduce::Or>")
      .Case("__reduce_xor_sync", "reduce<cu2cpp::Reduce::Xor>")
      .Default(nullptr);
}

plan::Expr isZero(plan::Expr value, bool wanted) {
  return plan::binary(wanted ? "==" : "!=", plan::explicitly(std::move(value)),
                      plan::literal(0, plan::intType()), plan::boolType());
}

} // namespace

std::optional<Lifter::Value> Lifter::collective(const CallExpr &source,
                                                const FunctionDecl &callee) {
  if (!callee.getIdentifier() || !findQualifier(callee, "effect") ||
      !(effects_.of(callee) & (effect::kBarrier | effect::kWarp)))
    return std::nullopt;
  const StringRef name = callee.getName();
  Value nothing = node(Op::Literal, source.getType(), "void()", {});
  if (name == "__syncthreads" || name == "barrier") {
    emit(plan::marker(Kind::Barrier, place_));
    return nothing;
  }
  if (name.starts_with("__syncthreads_"))
    return votingBarrier(name, *source.getArg(0));
  if (name == "__syncwarp") {
    discard(*source.getArg(0));
    emit(plan::marker(Kind::WarpSync, place_));
    return nothing;
  }
  if (name == "__activemask")
    return activeLanes(false);
  if (const char *function = warpFunction(name))
    return warpOperation(source, name, function);
  return std::nullopt;
}

Lifter::Value Lifter::votingBarrier(StringRef name, const Expr &predicate) {
  const bool all = name.ends_with("_and");
  Value vote = isZero(value(predicate), all);
  const Value count = spill(plan::literal(0, plan::intType()), "votes");
  count.variable->reduced = true;
  emit(plan::evaluate(plan::assign(count, std::move(vote), "+="), place_));
  emit(plan::marker(Kind::Barrier, place_));
  return spill(name.ends_with("_count") ? count
                                        : plan::convert(isZero(count, all), plan::intType()),
               "outcome");
}

Lifter::Value Lifter::activeLanes(bool meetsOtherPlaces) {
  plan::Stmt meet = plan::marker(Kind::WarpSync, place_);
  meet.label = meetsOtherPlaces ? 0 : 1;
  emit(std::move(meet));
  return spill(leaf(Op::Active, plan::unsignedType()), "present");
}

Lifter::Value Lifter::warpOperation(const CallExpr &source, StringRef name,
                                    const std::string &function) {
  const bool shuffles = name.starts_with("__shfl");
  const size_t count = shuffles ? 4 : name == "__match_all_sync" ? 3 : 2;
  std::vector<Value> given;
  for (size_t i = 0; i < count; ++i) {
    const char *role = i == 0 ? "mask" : i == 1 ? "offered" : i == 2 ? "source" : "width";
    plan::Variable &holder = addVariable(role, typeOf(source.getArg(i)->getType()));
    emit(plan::declare(holder, value(*source.getArg(i)), place_));
    given.push_back(plan::read(holder));
  }
  given[1].op = Op::AllLanes;
  given[1].variable->exchanged = true;
  std::vector<Value> operands = {activeLanes(true), given[0], given[1]};
  if (shuffles)
    operands.insert(operands.end(), {given[2], given[3]});
  if (shuffles || name == "__match_any_sync")
    operands.push_back(leaf(Op::Tx, plan::intType()));
  Value operation =
      plan::call("cu2cpp::" + function, std::move(operands), typeOf(source.getType()));
  operation.role = shuffles ? Value::Shuffle : Value::Unknown;
  Value result = spill(std::move(operation), "received");
  if (count == 3)
    emit(plan::evaluate(
        plan::assign(plan::dereference(given[2], plan::intType()), isZero(result, false)), place_));
  return result;
}

} // namespace cu2cpp
