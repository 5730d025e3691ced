// Builds, copies and sorts graphs.
#include "graphs/Graph.h"

#include "execution/Launch.h"
#include "observer/Observer.h"

#include <algorithm>
#include <queue>

namespace cu2cpp::runtime {

Work workOf(TaskPtr task) {
  cudaGraphNodeParams description{};
  task->describe(description);
  Work work;
  work.type = description.type;
  work.task = std::move(task);
  return work;
}

Node::Node(Graph &graph, Work work) : graph(graph) {
  static uint64_t lastId = 0;
  id = ++lastId;
  setWork(std::move(work));
}

Node::~Node() { setWork({}); }

void Node::setWork(Work work) {
  for (cudaGraph_t body : bodyHandles)
    graphs().remove(body);
  bodyHandles.clear();
  work_ = std::move(work);
  if (observer && work_.task && !work_.origin)
    work_.origin = observer->nodeMade(*work_.task);
  for (const GraphPtr &body : work_.bodies) {
    body->isBody = true;
    bodyHandles.push_back(graphs().add(body));
  }
}

Graph::~Graph() {
  for (const auto &node : nodes)
    graphNodes().remove(handleOf(node.get()));
}

Node &Graph::add(Work work, std::vector<Node *> dependencies) {
  const auto &node = nodes.emplace_back(std::make_shared<Node>(*this, std::move(work)));
  node->dependencies = std::move(dependencies);
  graphNodes().add(node);
  return *node;
}

void Graph::remove(Node &node) {
  const auto removed = graphNodes().remove(handleOf(&node));
  std::erase(nodes, removed);
  for (const auto &other : nodes)
    std::erase(other->dependencies, &node);
}

cudaError_t Graph::find(std::span<const cudaGraphNode_t> handles,
                        std::vector<Node *> &found) const {
  if (!handles.data() && !handles.empty())
    return cudaErrorInvalidValue;
  for (cudaGraphNode_t handle : handles) {
    const auto node = graphNodes().find(handle);
    if (!node || &node->graph != this || std::ranges::count(found, node.get()) != 0)
      return cudaErrorInvalidValue;
    found.push_back(node.get());
  }
  return cudaSuccess;
}

Node *Graph::findClone(const Node &original) const {
  for (const auto &node : nodes) {
    if (node->originalId == original.id)
      return node.get();
    for (const GraphPtr &body : node->work().bodies)
      if (Node *inner = body->findClone(original))
        return inner;
  }
  return nullptr;
}

bool Graph::isUnique() const {
  return hasMemoryNodes() || std::ranges::any_of(nodes, [](const auto &node) {
           return node->work().type == cudaGraphNodeTypeConditional;
         });
}

GraphPtr Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  copy->conditions = conditions;
  std::unordered_map<const Node *, Node *> cloneOf;
  for (const auto &node : nodes) {
    Work work = node->work();
    for (GraphPtr &body : work.bodies)
      body = body->clone();
    // The program can change a launch's arguments through the pointers that its node hands out.
    if (const auto *launch = dynamic_cast<const Launch *>(work.task.get()))
      work.task = launch->copy();
    Node &added = copy->add(std::move(work), node->dependencies);
    added.originalId = node->id;
    cloneOf[node.get()] = &added;
  }
  for (const auto &node : copy->nodes)
    for (Node *&dependency : node->dependencies)
      dependency = cloneOf[dependency];
  return copy;
}

std::optional<std::vector<const Node *>> Graph::sorted() const {
  struct Progress {
    size_t unmet = 0;
    std::vector<const Node *> dependents;
  };
  std::unordered_map<const Node *, Progress> progress;
  const auto isNewer = [](const Node *a, const Node *b) { return a->id > b->id; };
  std::priority_queue<const Node *, std::vector<const Node *>, decltype(isNewer)> ready;
  for (const auto &node : nodes) {
    progress[node.get()].unmet = node->dependencies.size();
    for (const Node *dependency : node->dependencies)
      progress[dependency].dependents.push_back(node.get());
    if (node->dependencies.empty())
      ready.push(node.get());
  }

  std::vector<const Node *> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const Node *dependent : progress[order.back()].dependents)
      if (--progress[dependent].unmet == 0)
        ready.push(dependent);
  }
  return order.size() == nodes.size() ? std::optional(order) : std::nullopt;
}

} // namespace cu2cpp::runtime
