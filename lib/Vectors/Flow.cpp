#include "Vectors/Flow.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"

namespace cu2cpp::vectors {
namespace {

void findDominators(std::vector<Node> &nodes) {
  std::vector<bool> reached(nodes.size());
  for (unsigned from = 0; from < nodes.size(); ++from)
    for (const unsigned to : nodes[from].next) {
      if (to == nodes.size())
        continue;
      unsigned a = from, b = reached[to] ? nodes[to].dominator : from;
      while (a != b) {
        unsigned &later = a > b ? a : b;
        later = nodes[later].dominator;
      }
      nodes[to].dominator = a;
      reached[to] = true;
    }
  for (Node &node : reverse(nodes)) {
    unsigned a = node.next.front();
    for (unsigned b : node.next)
      while (a != b) {
        unsigned &earlier = a < b ? a : b;
        earlier = nodes[earlier].postDominator;
      }
    node.postDominator = a;
  }
}

/// Follows the ways from a divergent node to where they all meet. Each node gets as its label the
/// first node of the one way that leads to it, or itself where two ways meet.
void spreadDivergence(std::vector<Node> &nodes, unsigned branch) {
  constexpr unsigned kNone = -1;
  std::vector<unsigned> labels(nodes.size(), kNone);
  for (unsigned from = branch; from < nodes[branch].postDominator; ++from) {
    if (from != branch) {
      if (labels[from] == kNone)
        continue;
      nodes[from].partial = true;
      nodes[from].hasOwnMask |= branch >= nodes[from].dominator;
    }
    for (const unsigned to : nodes[from].next) {
      if (to == nodes.size())
        continue;
      const unsigned label = from == branch ? to : labels[from];
      const bool meets = labels[to] != kNone && labels[to] != label;
      nodes[to].joins |= meets;
      labels[to] = meets ? to : label;
    }
  }
}

} // namespace

Flow::Flow(Function &round, const LoopInfo &loops) : loops_(loops) {
  ReversePostOrderTraversal<Function *> order(&round);
  if (containsIrreducibleCFG<const BasicBlock *>(order, loops))
    throw Declined{"it jumps into the middle of a loop"};
  blocks_.assign(order.begin(), order.end());
  for (BasicBlock *block : blocks_) {
    const auto add = [&](const Loop *owner, const Loop *whole) {
      indices_[{owner, block}] = graphs_[owner].nodes.size();
      graphs_[owner].nodes.push_back({block, whole, {}});
    };
    const Loop *loop = loops.getLoopFor(block);
    if (loops.isLoopHeader(block))
      add(loop->getParentLoop(), loop);
    add(loop, nullptr);
  }
  for (const auto &[loop, graph] : graphs_)
    connect(loop);
}

void Flow::connect(const Loop *loop) {
  std::vector<Node> &nodes = graphs_[loop].nodes;
  if (loop && (!loop->isLoopSimplifyForm() || loop->hasNoExitBlocks()))
    throw Declined{"a thread may never finish it"};
  for (unsigned index = 0; index < nodes.size(); ++index) {
    Node &node = nodes[index];
    SmallVector<BasicBlock *> targets;
    if (node.loop)
      node.loop->getExitBlocks(targets);
    else
      append_range(targets, successors(node.block));
    for (const BasicBlock *target : targets) {
      const bool ends = loop && (!loop->contains(target) || target == loop->getHeader());
      const unsigned next = ends ? nodes.size() : indices_.at({loop, target});
      if (next <= index)
        throw Declined{"it jumps into the middle of a loop"};
      if (!is_contained(node.next, next))
        node.next.push_back(next);
    }
    if (node.next.empty())
      node.next.push_back(nodes.size());
  }
  findDominators(nodes);
}

void Flow::update() { update(nullptr); }

void Flow::update(const Loop *loop) {
  Graph &graph = graphs_[loop];
  for (unsigned index = 0; index < graph.nodes.size(); ++index) {
    Node &node = graph.nodes[index];
    if (node.loop)
      update(node.loop);
    const bool diverges = node.loop ? graphs_[node.loop].diverges : divergent_.contains(node.block);
    if (!diverges || std::exchange(node.diverges, true))
      continue;
    spreadDivergence(graph.nodes, index);
    // With one latch, only an exit keeps the ways apart until the end of the iteration.
    graph.diverges |= node.postDominator == graph.nodes.size();
  }
  if (loop && graph.diverges) {
    SmallVector<BasicBlock *> exits;
    loop->getExitBlocks(exits);
    exitsOfDivergent_.insert(exits.begin(), exits.end());
  }
}

const Node &Flow::nodeOf(const BasicBlock &block) const {
  const Loop *loop = loops_.getLoopFor(&block);
  return graphOf(loop).nodes[indices_.at({loop, &block})];
}

const Node &Flow::entryOf(const BasicBlock &block) const {
  if (!loops_.isLoopHeader(&block))
    return nodeOf(block);
  const Loop *outer = loops_.getLoopFor(&block)->getParentLoop();
  return graphOf(outer).nodes[indices_.at({outer, &block})];
}

bool Flow::joins(const BasicBlock &block) const {
  return nodeOf(block).joins || exitsOfDivergent_.contains(&block);
}

} // namespace cu2cpp::vectors
