// Where the lanes of a chunk part ways in a round, and where they come together again.
#pragma once

#include "Vectors/LaneLoop.h"

#include <map>

namespace cu2cpp::vectors {

/// A basic block, or a whole loop as the code around it sees it.
struct Node {
  BasicBlock *block; ///< The header, if it is a loop.
  const Loop *loop = nullptr;
  /// Later nodes of the same Graph. The one past its last stands for the end of an iteration.
  SmallVector<unsigned, 2> next;
  unsigned dominator = 0, postDominator = 0;

  bool diverges = false; ///< Lanes may leave it by different ways, or at different times.
  bool partial = false;  ///< Other lanes may be waiting at a later node while this one runs.
  /// The lanes that come here may be only some of its dominator's. Otherwise all come, or none.
  bool hasOwnMask = false;
  bool joins = false; ///< Lanes may come here by different ways.
};

/// The nodes of a function or of one iteration of a loop, each after those that lead to it.
struct Graph {
  std::vector<Node> nodes;
  bool diverges = false; ///< Some lanes may go round again while others have left.
};

class Flow {
public:
  /// Throws Declined if the function has a cycle that is no loop.
  Flow(Function &round, const LoopInfo &loops);

  /// Notes that lanes may disagree at this branch. Returns whether that is news.
  bool markDivergent(const BasicBlock &block) { return divergent_.insert(&block).second; }
  /// Brings the graphs up to date with the marks.
  void update();

  /// Null stands for the function.
  const Graph &graphOf(const Loop *loop) const { return graphs_.at(loop); }
  /// The node that the block is, in the graph of its innermost loop.
  const Node &nodeOf(const BasicBlock &block) const;
  /// The node by which the block is entered: for a header, that of its loop.
  const Node &entryOf(const BasicBlock &block) const;
  /// Whether the block's phis must keep a value for each lane, whatever they choose from.
  bool joins(const BasicBlock &block) const;

  const LoopInfo &loops() const { return loops_; }
  /// Each comes after its dominators.
  ArrayRef<BasicBlock *> blocks() const { return blocks_; }

private:
  void connect(const Loop *loop);
  void update(const Loop *loop);

  const LoopInfo &loops_;
  std::vector<BasicBlock *> blocks_;
  std::map<const Loop *, Graph> graphs_;
  std::map<std::pair<const Loop *, const BasicBlock *>, unsigned> indices_;
  SmallPtrSet<const BasicBlock *, 16> divergent_, exitsOfDivergent_;
};

} // namespace cu2cpp::vectors
