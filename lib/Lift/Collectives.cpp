// Barriers and warp primitives. A warp operation becomes three steps: each lane leaves its value in
// an array, the warp meets, and a plain function of cu2cpp/lowered/warp.h reads the array.
#include "Lift/Lifter.h"

#include "Analysis/Assembly.h"
#include "Analysis/Calls.h"
#include "Analysis/LockstepIdioms.h"
#include "Analysis/Spaces.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Intrinsic;
using plan::Kind;
using plan::Op;

Intrinsic warpPrimitive(StringRef name) {
  return llvm::StringSwitch<Intrinsic>(name)
      .Case("__shfl_sync", Intrinsic::ShuffleIndex)
      .Case("__shfl_up_sync", Intrinsic::ShuffleUp)
      .Case("__shfl_down_sync", Intrinsic::ShuffleDown)
      .Case("__shfl_xor_sync", Intrinsic::ShuffleXor)
      .Case("__ballot_sync", Intrinsic::Ballot)
      .Case("__any_sync", Intrinsic::Any)
      .Case("__all_sync", Intrinsic::All)
      .Case("__uni_sync", Intrinsic::Uni)
      .Case("__match_any_sync", Intrinsic::MatchAny)
      .Case("__match_all_sync", Intrinsic::MatchAll)
      .Case("__reduce_add_sync", Intrinsic::ReduceAdd)
      .Case("__reduce_min_sync", Intrinsic::ReduceMin)
      .Case("__reduce_max_sync", Intrinsic::ReduceMax)
      .Case("__reduce_and_sync", Intrinsic::ReduceAnd)
      .Case("__reduce_or_sync", Intrinsic::ReduceOr)
      .Case("__reduce_xor_sync", Intrinsic::ReduceXor)
      .Default(Intrinsic::None);
}

/// As an int.
plan::Expr comparedWithZero(Op op, plan::Expr value) {
  const plan::Type type = value.type;
  return plan::convert(plan::binary(op, std::move(value), plan::literal(0, type)), plan::intType());
}

plan::Expr activeLanes() { return plan::leaf(Op::Active, plan::unsignedType()); }

} // namespace

std::optional<Lifter::Value> Lifter::collective(const CallExpr &source,
                                                const FunctionDecl &callee) {
  if (!callee.getIdentifier() || !findQualifier(callee, "effect"))
    return std::nullopt;
  if (liftsWait(source, callee))
    return Value();
  if (!(context_.effects.of(callee) & (effect::kBarrier | effect::kWarp)))
    return std::nullopt;
  const StringRef name = callee.getName();
  if (name == "__syncthreads" || name == "barrier") {
    emit(plan::marker(Kind::Barrier, site_));
    return Value();
  }
  if (name.starts_with("__syncthreads_"))
    return votingBarrier(name, *source.getArg(0));
  if (name == "__syncwarp") {
    discard(*source.getArg(0));
    emitMeeting(plan::Meeting::Syncwarp, Intrinsic::None, source.getArg(0));
    return Value();
  }
  if (name == "__activemask") {
    emitMeeting(plan::Meeting::Here, Intrinsic::None, nullptr);
    return spill(activeLanes(), "present");
  }
  if (const Intrinsic primitive = warpPrimitive(name); primitive != Intrinsic::None)
    return warpOperation(source, primitive);
  return std::nullopt;
}

bool Lifter::liftsWait(const CallExpr &source, const FunctionDecl &callee) {
  if (!(context_.effects.of(callee) & effect::kSpins))
    return false;
  if (callee.getName() == "gridBarrier") {
    emit(plan::marker(Kind::Barrier, site_));
    emit(plan::invoke(plan::call(Intrinsic::GridSync, {}, plan::Type()), nullptr, site_));
    emit(plan::marker(Kind::Barrier, site_));
    return true;
  }
  // Elsewhere a sleep may be all that lets another thread of the block go first.
  if (callee.getName() != "sleepFor" || !inWait_)
    decline("a thread may wait for another, other than at a barrier");
  Value sleep = plan::call(Intrinsic::Sleep, {value(*source.getArg(0))}, plan::Type());
  emit(plan::invoke(std::move(sleep), nullptr, site_));
  return true;
}

/// Code that polls or that uses a warp's instructions of PTX is written with warps in mind. In
/// other kernels the cuts would only cost time.
bool Lifter::leansOnLockstep() const {
  const Effects effects = context_.effects.of(kernel_);
  if (!(effects & (effect::kWarp | effect::kBarrier)))
    return false;
  bool found = effects & effect::kSpins;
  for (const FunctionDecl *function : context_.effects.bodiesRunBy(kernel_))
    forEachEvaluated(*function, [&](const Stmt &node) {
      const auto *ptx = dyn_cast<GCCAsmStmt>(&node);
      found = found || (ptx && (effectsOfAssembly(*ptx) & effect::kWarp));
    });
  return found;
}

void Lifter::findSkippedBarriers() {
  for (const FunctionDecl *function : context_.effects.bodiesRunBy(kernel_)) {
    const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    forEachEvaluated(pattern ? *pattern : *function, [&](const Stmt &node) {
      if (const auto *branch = dyn_cast<IfStmt>(&node);
          branch && maySkipBarrier(*branch, context_.effects))
        skippedBarriers_.insert(branch->getIfLoc());
    });
  }
}

Lifter::Value Lifter::votingBarrier(StringRef name, const Expr &predicate) {
  // A vote for all counts those against.
  const Op test = name.ends_with("_and") ? Op::Equal : Op::NotEqual;
  Value vote = comparedWithZero(test, value(predicate));
  plan::Variable &count = materialize(plan::literal(0, plan::intType()), "votes");
  count.combined = true;
  count.level = plan::Level::Block;
  emit(plan::combine(Op::Add, count, std::move(vote), site_));
  emit(plan::marker(Kind::Barrier, site_));
  return spill(name.ends_with("_count") ? plan::read(count)
                                        : comparedWithZero(test, plan::read(count)),
               "outcome");
}

void Lifter::emitMeeting(plan::Meeting meeting, Intrinsic primitive, const Expr *mask) {
  plan::Stmt meet = plan::marker(Kind::WarpSync, site_);
  meet.meeting = meeting;
  meet.label = int(primitive);
  if (const std::optional<Value> known = mask ? constant(*mask) : std::nullopt)
    meet.mask = known->bits;
  emit(std::move(meet));
}

Lifter::Value Lifter::warpOperation(const CallExpr &source, Intrinsic primitive) {
  const bool shuffles = plan::isShuffle(primitive);
  const size_t count = shuffles ? 4 : primitive == Intrinsic::MatchAll ? 3 : 2;
  std::vector<Value> given;
  for (size_t i = 0; i < count; ++i) {
    constexpr const char *kRoles[] = {"mask", "offered", "source", "width"};
    given.push_back(plan::read(materialize(value(*source.getArg(i)), kRoles[i])));
  }
  plan::Variable &offered = *given[1].variable;
  if (!offered.type.isScalar())
    decline("a warp operation exchanges a struct");
  offered.exchanged = true;
  given[1].op = Op::AllLanes;
  emitMeeting(plan::Meeting::Operation, primitive, source.getArg(0));
  std::vector<Value> operands = {spill(activeLanes(), "present"), given[0], given[1]};
  if (shuffles)
    operands.insert(operands.end(), {given[2], given[3]});
  if (shuffles || primitive == Intrinsic::MatchAny)
    operands.push_back(plan::leaf(Op::Tx, plan::intType()));
  Value result =
      spill(plan::call(primitive, std::move(operands), types_.of(source.getType())), "received");
  if (primitive == Intrinsic::MatchAll)
    emit(plan::assign(plan::dereference(given[2]), comparedWithZero(Op::NotEqual, result), site_));
  return result;
}

} // namespace cu2cpp
