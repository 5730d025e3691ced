// The nodes of each graph are laid out one after another, each behind a test of whether any lane
// has come to it. A divergent branch adds lanes to the masks of both its targets, and goes on to
// the next node. A uniform branch stays a branch.
#include "Vectors/Chunk.h"

#include "llvm/Analysis/ValueTracking.h"

namespace cu2cpp::vectors {
namespace {

/// The block whose mask the given one runs under; null for the chunk's own.
const BasicBlock *maskOwner(const BasicBlock &block, const Flow &flow) {
  const Loop *loop = flow.loops().getLoopFor(&block);
  for (const Node *node = &flow.nodeOf(block);;) {
    const Graph &graph = flow.graphOf(loop);
    if (node->hasOwnMask)
      return node->block;
    if (node != graph.nodes.data()) {
      node = &graph.nodes[node->dominator];
      continue;
    }
    if (!loop || graph.diverges)
      return loop ? loop->getHeader() : nullptr;
    node = &flow.entryOf(*loop->getHeader());
    loop = loop->getParentLoop();
  }
}

class ChunkEmitter {
public:
  ChunkEmitter(const Shapes &shapes, const Accesses &accesses, const TargetTransformInfo &target,
               IRBuilder<> &builder, Value *firstLane, Value *mask)
      : shapes_(shapes), accesses_(accesses), flow_(shapes.flow()), builder_(builder),
        values_(shapes, builder, firstLane), memory_(accesses, values_, target), chunkMask_(mask),
        maskType_(values_.vectorOf(builder.getInt1Ty())) {}

  SmallVector<Value *> run() {
    emitGraph(nullptr);
    return map_to_vector(results_, [&](AllocaInst *one) -> Value * { return values_.read(one); });
  }

private:
  /// The code of one graph. `tests` has the start of each node's code, and then what follows.
  struct Layout {
    const Loop *loop;
    const Graph &graph;
    BasicBlock *start;
    std::vector<BasicBlock *> tests;
  };

  void emitGraph(const Loop *loop) {
    Layout layout{loop, flow_.graphOf(loop), values_.addBlock(), {}};
    for (size_t i = 0; i <= layout.graph.nodes.size(); ++i)
      layout.tests.push_back(values_.addBlock());
    builder_.CreateBr(layout.start);
    builder_.SetInsertPoint(layout.start);
    values_.startIteration(loop);
    builder_.CreateBr(layout.tests.front());

    for (const auto &[index, node] : enumerate(layout.graph.nodes)) {
      builder_.SetInsertPoint(layout.tests[index]);
      BasicBlock *next = layout.tests[index + 1];
      const bool skipsTest = index == 0 || isCheaperThanTest(node);
      if (!skipsTest) {
        BasicBlock *body = values_.addBlock();
        builder_.CreateCondBr(node.hasOwnMask ? values_.any(values_.read(maskOf(*node.block)))
                                              : values_.read(flagOf(*node.block)),
                              body, next);
        builder_.SetInsertPoint(body);
      }
      if (node.loop) {
        expectAtMeeting(node, layout, builder_.getTrue());
        emitGraph(node.loop);
        builder_.CreateBr(next);
      } else {
        emitBlock(*node.block);
        emitBranch(node, layout, next, index != 0 && skipsTest);
      }
    }
    builder_.SetInsertPoint(layout.tests.back());
  }

  /// Whether the node is short, and harmless when no lane has come to it.
  bool isCheaperThanTest(const Node &node) const {
    constexpr size_t kMostInstructions = 12;
    const BasicBlock &block = *node.block;
    if (!node.hasOwnMask || node.loop || block.size() > kMostInstructions ||
        (block.getTerminator()->getNumSuccessors() != 1 && !node.diverges))
      return false;
    return all_of(block,
                  [&](const Instruction &one) {
                    return isa<PHINode, BranchInst>(one) ||
                           (isa<LoadInst, StoreInst>(one) && accesses_.isAlwaysSafe(one)) ||
                           (isSafeToSpeculativelyExecute(&one) && !one.mayReadFromMemory() &&
                            !isa<CallBase>(one) && !one.isIntDivRem());
                  }) &&
           all_of(successors(&block), [&](const BasicBlock *target) {
             return !flow_.loops().isLoopHeader(target) &&
                    (target->phis().empty() || flow_.joins(*target));
           });
  }

  /// The loop in each of whose iterations the block is entered at most once from outside.
  const Loop *loopAround(const BasicBlock &block) const {
    const Loop *loop = flow_.loops().getLoopFor(&block);
    return flow_.loops().isLoopHeader(&block) ? loop->getParentLoop() : loop;
  }

  AllocaInst *variableFor(DenseMap<const Value *, AllocaInst *> &known, const Value &key,
                          const BasicBlock &block, Constant *initial) {
    AllocaInst *&variable = known[&key];
    return variable ? variable : variable = values_.addVariable(loopAround(block), initial);
  }
  AllocaInst *maskOf(const BasicBlock &block) {
    return variableFor(masks_, block, block, Constant::getNullValue(maskType_));
  }
  /// Whether the lanes of its dominator have come to the block.
  AllocaInst *flagOf(const BasicBlock &block) {
    return variableFor(flags_, block, block, builder_.getFalse());
  }
  /// The variables for the forms of a phi. It has only those that its shape calls for.
  AllocaInst *baseOf(const PHINode &phi) {
    return variableFor(bases_, phi, *phi.getParent(), PoisonValue::get(phi.getType()));
  }
  AllocaInst *guardOf(const PHINode &phi) {
    return variableFor(flags_, phi, *phi.getParent(), builder_.getFalse());
  }
  AllocaInst *vectorOf(const PHINode &phi) {
    return variableFor(vectors_, phi, *phi.getParent(),
                       PoisonValue::get(values_.vectorOf(phi.getType())));
  }

  void readPhi(const PHINode &phi) {
    const Shape shape = shapes_.of(&phi);
    values_.define(phi, values_.read(shape.varies() ? vectorOf(phi) : baseOf(phi)));
    if (!shape.varies() && !shape.isExact()) {
      Value *holds = values_.read(guardOf(phi));
      values_.defineGuarded(phi, holds, values_.read(vectorOf(phi)));
    }
  }

  void writePhi(const PHINode &phi, Value *source, Value *lanes) {
    const Shape shape = shapes_.of(&phi);
    if (!shape.varies())
      builder_.CreateStore(values_.base(source), baseOf(phi));
    if (shape.isExact())
      return;
    if (!shape.varies())
      builder_.CreateStore(shapes_.of(source).offsets == shape.offsets ? values_.guard(source)
                                                                       : builder_.getFalse(),
                           guardOf(phi));
    Value *value = values_.vector(source);
    if (flow_.joins(*phi.getParent()))
      value = builder_.CreateSelect(lanes, value, values_.read(vectorOf(phi)));
    builder_.CreateStore(value, vectorOf(phi));
  }

  void raise(AllocaInst *variable, Value *more) {
    builder_.CreateStore(builder_.CreateOr(values_.read(variable), more), variable);
  }

  void emitBlock(BasicBlock &block) {
    const BasicBlock *owner = maskOwner(block, flow_);
    values_.enterBlock(block, owner ? values_.read(maskOf(*owner)) : chunkMask_);
    for (Instruction &instruction : drop_end(block)) {
      if (instruction.getDebugLoc())
        builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (&instruction == shapes_.round().results())
        for (Value *result : shapes_.round().results()->args())
          builder_.CreateStore(values_.vector(result), results_.emplace_back(values_.addLocal(
                                                           values_.vectorOf(result->getType()))));
      else if (const auto *phi = dyn_cast<PHINode>(&instruction))
        readPhi(*phi);
      else if (auto *store = dyn_cast<StoreInst>(&instruction))
        memory_.store(*store);
      else if (instruction.getType()->isVoidTy())
        widen(instruction, values_);
      else if (isa<LoadInst>(instruction) && shapes_.of(&instruction).varies())
        values_.define(instruction, memory_.load(cast<LoadInst>(instruction)));
      else
        values_.compute(instruction);
    }
    values_.leaveBlock();
  }

  /// The lanes that part at a node all come to its post-dominator.
  void expectAtMeeting(const Node &node, const Layout &layout, Value *runs) {
    if (node.diverges && node.postDominator < layout.graph.nodes.size())
      raise(flagOf(*layout.graph.nodes[node.postDominator].block), runs);
  }

  /// Sends `lanes` along an edge.
  void follow(BasicBlock &from, BasicBlock &to, Value *lanes) {
    for (const PHINode &phi : to.phis())
      writePhi(phi, phi.getIncomingValueForBlock(&from), lanes);
    if (flow_.loops().isLoopHeader(&to))
      builder_.CreateStore(lanes, maskOf(to));
    else if (flow_.nodeOf(to).hasOwnMask)
      raise(maskOf(to), lanes);
  }

  /// `mayBeIdle` says that the code runs even if no lane has come.
  void emitBranch(const Node &node, const Layout &layout, BasicBlock *next, bool mayBeIdle) {
    BasicBlock &block = *node.block;
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch) {
      builder_.CreateBr(next);
      return;
    }
    Value *lanes = values_.mask() ? values_.mask() : Constant::getAllOnesValue(maskType_);
    Value *runs = mayBeIdle ? values_.any(lanes) : builder_.getTrue();
    const auto goesRound = [&](const BasicBlock *target) {
      return layout.loop && target == layout.loop->getHeader();
    };
    if (node.diverges) {
      expectAtMeeting(node, layout, runs);
      Value *test = values_.vector(branch->getCondition()), *again = builder_.getFalse();
      for (const unsigned way : {0, 1}) {
        // Unlike `and`, this ignores what the test holds in the other lanes.
        Value *taken = builder_.CreateLogicalAnd(lanes, way == 0 ? test : builder_.CreateNot(test));
        follow(block, *branch->getSuccessor(way), taken);
        again = goesRound(branch->getSuccessor(way)) ? values_.any(taken) : again;
      }
      if (isa<Constant>(again) && cast<Constant>(again)->isNullValue())
        builder_.CreateBr(next);
      else
        builder_.CreateCondBr(again, layout.start, next);
      return;
    }

    BasicBlock *ways[] = {values_.addBlock(),
                          branch->isConditional() ? values_.addBlock() : nullptr};
    if (branch->isConditional())
      builder_.CreateCondBr(values_.base(branch->getCondition()), ways[0], ways[1]);
    else
      builder_.CreateBr(ways[0]);
    for (unsigned way = 0; way < branch->getNumSuccessors(); ++way) {
      BasicBlock &target = *branch->getSuccessor(way);
      builder_.SetInsertPoint(ways[way]);
      values_.enterBlock(block, values_.mask());
      follow(block, target, lanes);
      if (goesRound(&target)) {
        builder_.CreateBr(layout.start);
        continue;
      }
      raise(flagOf(target), runs);
      // With no lanes waiting elsewhere, the nodes in between can be passed over.
      const bool leaves = layout.loop && !layout.loop->contains(&target);
      builder_.CreateBr(node.partial ? next
                        : leaves
                            ? layout.tests.back()
                            : layout.tests[&flow_.entryOf(target) - layout.graph.nodes.data()]);
    }
  }

  const Shapes &shapes_;
  const Accesses &accesses_;
  const Flow &flow_;
  IRBuilder<> &builder_;
  Values values_;
  Memory memory_;
  Value *chunkMask_;
  Type *maskType_;
  DenseMap<const Value *, AllocaInst *> masks_, flags_, bases_, vectors_;
  SmallVector<AllocaInst *> results_;
};

} // namespace

SmallVector<Value *> emitChunk(const Shapes &shapes, const Accesses &accesses,
                               const TargetTransformInfo &target, IRBuilder<> &builder,
                               Value *firstLane, Value *mask) {
  return ChunkEmitter(shapes, accesses, target, builder, firstLane, mask).run();
}

bool runsMasked(const BasicBlock &block, const Flow &flow) {
  return maskOwner(block, flow) != nullptr;
}

} // namespace cu2cpp::vectors
