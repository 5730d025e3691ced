#include "Vectors/Vectorise.h"

#include "Vectors/Chunk.h"
#include "Vectors/Costs.h"
#include "Vectors/Specialise.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

#include <cmath>

namespace cu2cpp::vectors {
namespace {

/// The costs are rough, and the scalar loop may yet get vectors of its own within each lane.
constexpr double kLeastGain = 1.4;
/// Where each lane goes along a row of its own, the scalar loop is also kinder to the cache.
constexpr double kLeastGainOverRows = 2.5;
/// A longer round gets one version, with a mask, rather than a second one without.
constexpr unsigned kMostCopiedInstructions = 400;

constexpr char kAdvice[] = "; neighbouring threads should use neighbouring elements";

/// Tests ask for vectors wherever they are possible.
bool ignoresCosts() { return std::getenv("CU2CPP_ALWAYS_VECTORS") != nullptr; }

MDNode *loopProperties(LLVMContext &context, std::initializer_list<const char *> names) {
  SmallVector<Metadata *> operands = {nullptr};
  for (const char *name : names)
    operands.push_back(MDNode::get(context, MDString::get(context, name)));
  MDNode *result = MDNode::getDistinct(context, operands);
  result->replaceOperandWith(0, result);
  return result;
}

/// Emits chunks at the end of the loop's preheader. The lanes are at most `mostLanes`, so none of
/// the arithmetic on them wraps.
class ChunkLoops {
public:
  explicit ChunkLoops(const LaneLoop &loop) : loop_(loop), builder_(loop.preheader) {
    for (const PHINode *variable : loop.carried)
      state_.push_back(variable->getIncomingValueForBlock(loop.preheader));
    state_.push_back(loop.begin());
    loop.preheader->getTerminator()->eraseFromParent();
    builder_.SetCurrentDebugLocation(loop.location);
  }

  /// Emits `if` or `while (end - next >= fewest) { chunk; next += width; }`.
  void add(const Version &version, unsigned fewest, bool masked, bool repeats) {
    const unsigned width = version.width();
    const std::vector<Reduction> &reductions = version.round().reductions();
    BasicBlock *before = builder_.GetInsertBlock();
    BasicBlock *body = addBlock(), *done = addBlock(), *after = addBlock();
    const auto hasRoom = [&](Value *lane) {
      return builder_.CreateICmpSLE(builder_.CreateNSWAdd(lane, builder_.getInt32(fewest)),
                                    loop_.end);
    };
    Value *starts = hasRoom(state_.back());
    for (const auto &[value, constant] : version.assumptions())
      starts =
          builder_.CreateAnd(builder_.CreateFreeze(builder_.CreateICmpEQ(value, constant)), starts);
    builder_.CreateCondBr(starts, body, after);

    builder_.SetInsertPoint(body);
    SmallVector<PHINode *> current;
    const auto carry = [&](Value *initial) {
      current.emplace_back(builder_.CreatePHI(initial->getType(), 2))->addIncoming(initial, before);
    };
    for (const Reduction &reduction : reductions)
      carry(ConstantVector::getSplat(ElementCount::getFixed(width), reduction.identity));
    carry(state_.back());
    Value *first = current.back(), *mask = nullptr;
    if (masked)
      mask = builder_.CreateICmpSLT(
          builder_.CreateStepVector(FixedVectorType::get(first->getType(), width)),
          builder_.CreateVectorSplat(width, builder_.CreateSub(loop_.end, first)));
    SmallVector<Value *> next =
        emitChunk(version.shapes(), version.accesses(), version.target(), builder_, first, mask);
    builder_.SetCurrentDebugLocation(loop_.location);
    for (const auto &[value, total, reduction] : zip(next, current, reductions)) {
      Value *sum = combine(reduction.kind, total, value);
      value = mask ? builder_.CreateSelect(mask, sum, total) : sum;
    }
    next.push_back(builder_.CreateNSWAdd(first, builder_.getInt32(width)));
    if (repeats) {
      for (const auto &[phi, value] : zip(current, next))
        phi->addIncoming(value, builder_.GetInsertBlock());
      builder_.CreateCondBr(hasRoom(next.back()), body, done)
          ->setMetadata(LLVMContext::MD_loop, loopProperties(builder_.getContext(),
                                                             {"llvm.loop.unroll.runtime.disable"}));
    } else {
      builder_.CreateBr(done);
    }

    builder_.SetInsertPoint(done);
    for (const auto &[value, total, reduction] : zip(next, state_, reductions))
      value = combine(reduction.kind, total,
                      createSimpleTargetReduction(builder_, value, reduction.kind));
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
    for (const auto &[value, changed] : zip(state_, next)) {
      PHINode *phi = builder_.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, before);
      phi->addIncoming(changed, done);
      value = phi;
    }
  }

  /// Lets the loop as it was go on from where the chunks have stopped. `mayRemain` says whether any
  /// lanes may be left, and `mayBeMany` whether the compiler should still work on it.
  void finish(bool mayRemain, bool mayBeMany) {
    for (const auto &[variable, value] : zip(loop_.carried, state_))
      variable->setIncomingValueForBlock(loop_.preheader, value);
    loop_.lane->setIncomingValueForBlock(loop_.preheader, state_.back());
    loop_.header->replacePhiUsesWith(loop_.preheader, builder_.GetInsertBlock());
    builder_.CreateBr(loop_.header);
    if (!mayBeMany)
      loop_.latch->getTerminator()->setMetadata(
          LLVMContext::MD_loop,
          loopProperties(builder_.getContext(), {"llvm.loop.disable_nonforced"}));
    if (auto *test = cast<BranchInst>(loop_.header->getTerminator()); !mayRemain)
      test->setCondition(builder_.getInt1(!is_contained(loop_.blocks, test->getSuccessor(0))));
  }

private:
  BasicBlock *addBlock() {
    return BasicBlock::Create(builder_.getContext(), "", &loop_.function());
  }

  Value *combine(RecurKind kind, Value *left, Value *right) {
    return RecurrenceDescriptor::isMinMaxRecurrenceKind(kind)
               ? createMinMaxOp(builder_, kind, left, right)
               : builder_.CreateBinOp(Instruction::BinaryOps(RecurrenceDescriptor::getOpcode(kind)),
                                      left, right);
  }

  const LaneLoop &loop_;
  IRBuilder<> builder_;
  /// The carried variables, and then the first lane that has yet to run.
  SmallVector<Value *> state_;
};

} // namespace

std::string vectorise(const LaneLoop &loop, const Storage &storage,
                      FunctionAnalysisManager &analyses) {
  std::list<Version> versions;
  const Version &general = versions.emplace_back(loop, storage, Assumptions(), 0, analyses);
  const unsigned width = general.width();
  const double scalar = scalarCost(general.shapes());
  const bool walksRows =
      loop.prefersScalar && countScattered(general.shapes(), general.accesses(), true) > 0;
  const auto pays = [&](const Version &version) {
    return ignoresCosts() ||
           version.cost(false) * (walksRows ? kLeastGainOverRows : kLeastGain) <= scalar * width;
  };
  specialise(versions, loop, storage, analyses);
  if (none_of(versions, pays))
    throw Declined{std::string("they would not pay") +
                   (countScattered(general.shapes(), general.accesses()) > 0 ? kAdvice : "")};

  const bool hasRest = !general.fillsChunks(width);
  ChunkLoops chunks(loop);
  for (const Version &version : versions) {
    if (!pays(version))
      continue;
    // With fewer lanes than this, the loop as it was is quicker than a masked chunk.
    const double fewest =
        ignoresCosts() ? 2 : std::max(std::ceil(version.cost(true) / scalar), 2.0);
    // The general version can take the rest of a short round.
    const bool masksRest = hasRest && fewest < width &&
                           (&version == &general || !version.shapes().flow().loops().empty());
    const bool onlyMasks =
        masksRest && version.round().function().getInstructionCount() > kMostCopiedInstructions;
    if (!onlyMasks)
      chunks.add(version, width, false, true);
    if (masksRest)
      chunks.add(version, unsigned(fewest), true, onlyMasks);
  }
  chunks.finish(hasRest || !pays(general), !pays(general));
  const unsigned scattered = countScattered(general.shapes(), general.accesses());
  return "runs " + std::to_string(width) + " at a time" +
         (scattered == 0 ? ""
                         : ", with " + std::to_string(scattered) +
                               " of its accesses made element by element" + kAdvice);
}

} // namespace cu2cpp::vectors
