#include "Plan/Interpreter/Machine.h"

#include "Plan/Arithmetic.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace cu2cpp::plan::interpreter {
namespace {

void merge(std::vector<unsigned> &threads, const std::vector<unsigned> &more) {
  if (more.empty())
    return;
  std::vector<unsigned> both(threads.size() + more.size());
  std::ranges::merge(threads, more, both.begin());
  threads = std::move(both);
}

} // namespace

Machine::Machine(const Plan &plan, Launch launch)
    : plan_(plan), launch_(std::move(launch)), memory_(launch_.memory), grid_(launch_.grid),
      block_(launch_.block) {
  if (plan.geometry.transposed) {
    std::swap(grid_[0], grid_[1]);
    std::swap(block_[0], block_[1]);
  }
}

Machine::Range Machine::rangeOf(const Expr &value) {
  if (value.op == Op::Tx)
    return {0, block_[0] * block_[1] * block_[2] - 1.0L};
  if (value.is(Builtin::ThreadIdx) || value.is(Builtin::BlockIdx))
    return {0, (value.is(Builtin::ThreadIdx) ? block_ : grid_)[value.builtin.axis] - 1.0L};
  if (!value.isBinary()) {
    const uint64_t bits = scalar(value);
    const long double number =
        value.type->isSigned ? (long double)int64_t(bits) : (long double)bits;
    return {number, number};
  }
  const Range a = rangeOf(value.left()), b = rangeOf(value.right());
  if (value.op == Op::Rem || value.op == Op::Div)
    return {0, value.op == Op::Rem ? b.high - 1 : std::floor(a.high / b.low)};
  if (value.op != Op::Mul)
    return value.op == Op::Add ? Range{a.low + b.low, a.high + b.high}
                               : Range{a.low - b.high, a.high - b.low};
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

bool Machine::accepts() {
  return std::ranges::all_of(plan_.requirements, [&](const Requirement *one) {
    if (one->kind == Requirement::Disjoint)
      return regionOf(scalar(one->operands[0])) != regionOf(scalar(one->operands[1]));
    if (one->kind == Requirement::SmallArray || one->kind == Requirement::Holds)
      return true;
    const Range range = rangeOf(one->operands[0]);
    const bool isSigned = one->type->isSigned;
    const long double limit = std::ldexp(1.0L, int(8 * one->type->bytes) - isSigned);
    return range.high < limit &&
           range.low >= (isSigned && one->kind == Requirement::Fits ? -limit : 0);
  });
}

Memory Machine::run() {
  const Geometry &geometry = plan_.geometry;
  const bool fused = geometry.fused && (geometry.fusedAt == 0 || geometry.fusedAt == block_[0]);
  const unsigned run = fused ? grid_[0] : 1;
  threadCount_ = run * block_[0] * block_[1] * block_[2];
  width_ = geometry.flat ? threadCount_ : run * block_[0];
  Threads first = {0};
  execute(plan_.tables, first, true);
  for (blockIdx_[2] = 0; blockIdx_[2] < grid_[2]; ++blockIdx_[2])
    for (blockIdx_[1] = 0; blockIdx_[1] < grid_[1]; ++blockIdx_[1])
      for (blockIdx_[0] = 0; blockIdx_[0] < grid_[0]; blockIdx_[0] += run)
        runBlock();
  settleAccumulators();
  return std::move(memory_);
}

void Machine::runBlock() {
  races_.startBlock();
  const auto clear = [&](Address start) {
    if (memory_.has(regionOf(start)))
      std::ranges::fill(memory_.bytesOf(regionOf(start)), launch_.filler);
  };
  for (const Variable &variable : plan_.variables)
    if (variable.isShared())
      clear(addressOf(variable, 0));
  Threads threads(threadCount_);
  std::iota(threads.begin(), threads.end(), 0);
  execute(plan_.body, threads, plan_.stage >= Stage::Strips);
}

void Machine::execute(const Body &body, Threads &threads, bool once) {
  for (const Stmt &stmt : body)
    if (!threads.empty())
      execute(stmt, threads, once);
}

template <class Test>
Machine::Threads Machine::dropFailing(Threads &threads, bool once, const Test &test) {
  active_ = &threads;
  Threads passing, failing;
  bool holds = false;
  for (const unsigned thread : threads) {
    thread_ = thread;
    if (!once || thread == threads.front())
      holds = test();
    (holds ? passing : failing).push_back(thread);
  }
  threads = std::move(passing);
  return failing;
}

void Machine::execute(const Stmt &stmt, Threads &threads, bool once) {
  if (++steps_ > launch_.mostSteps)
    throw Stop{"too many steps"};
  site_ = stmt.site;
  switch (stmt.kind) {
  case Kind::If:
  case Kind::Narrow:
  case Kind::Interior:
    return executeBranch(stmt, threads, once);
  case Kind::Loop:
    return executeLoop(stmt, threads, once);
  case Kind::Scope:
    execute(stmt.body, threads, once);
    return merge(threads, std::exchange(leaving_[stmt.label], {}));
  case Kind::Leave:
    return merge(leaving_[stmt.label], std::exchange(threads, {}));
  case Kind::Barrier:
    return races_.barrier();
  case Kind::WarpSync:
    for (const unsigned thread : launch_.findsRaces ? threads : Threads())
      races_.warpSync(thread);
    return;
  case Kind::Runs:
    return executeRuns(stmt, threads, once);
  case Kind::WrapGuard:
    return execute(stmt.body, threads, once);
  case Kind::Strips:
    return executeStrips(stmt);
  case Kind::Lanes:
    return executeLanes(stmt, threads);
  case Kind::SkipRows:
    rowsToSkip_ = stmt.label;
    return;
  default:
    active_ = &threads;
    once = once || (stmt.kind == Kind::Call && (stmt.value().callee->effects & effect::kPerStrip));
    for (size_t i = 0; i < (once ? 1 : threads.size()); ++i) {
      thread_ = threads[i];
      executeSimple(stmt);
    }
  }
}

void Machine::executeSimple(const Stmt &stmt) {
  if (stmt.kind == Kind::Assign)
    return store(stmt.target(), stmt.value());
  if (stmt.kind == Kind::Combine)
    return store(stmt.target(), binary(stmt.op, stmt.target(), stmt.value()));
  const Variable *variable = stmt.kind == Kind::Release ? stmt.target().variable : stmt.variable;
  if (!variable) {
    std::vector<uint8_t> unused(stmt.value().type->bytes + sizeof(uint64_t));
    return call(stmt.value(), unused.data(), false);
  }
  const size_t size = variable->type->bytes;
  uint8_t *bytes = memory_.at(addressOf(*variable, thread_), size);
  std::memset(bytes, launch_.filler, size);
  if (stmt.variable && stmt.hasValue())
    evaluateInto(stmt.value(), bytes);
}

void Machine::executeBranch(const Stmt &branch, Threads &threads, bool once) {
  Threads others = dropFailing(threads, once && branch.kind == Kind::If, [&] {
    const auto value = int64_t(scalar(branch.operands[0]));
    return branch.kind != Kind::Interior ? value != 0
                                         : value >= int64_t(scalar(branch.operands[1])) &&
                                               value <= int64_t(scalar(branch.operands[2]));
  });
  execute(branch.body, threads, once);
  execute(branch.otherwise, others, once);
  merge(threads, others);
}

void Machine::executeLoop(const Stmt &loop, Threads &threads, bool once) {
  Threads done;
  execute(loop.init, threads, once);
  while (!threads.empty()) {
    if (++steps_ > launch_.mostSteps)
      throw Stop{"too many steps"};
    if (loop.hasValue())
      merge(done,
            dropFailing(threads, once && !loop.narrows, [&] { return scalar(loop.condition()); }));
    execute(loop.body, threads, once);
    for (const Variable *exit : loop.exits)
      merge(done, dropFailing(threads, once,
                              [&] { return load(addressOf(*exit, thread_), exit->type); }));
    execute(loop.step, threads, once);
  }
  threads = std::move(done);
}

void Machine::executeRuns(const Stmt &runs, const Threads &threads, bool once) {
  const Type type = runs.operands[0].type;
  const auto isPositive = [&](uint64_t value) { return computed(Op::Greater, value, 0, type); };
  const unsigned outer = runFirst_;
  for (size_t next = 0; next < threads.size();) {
    const unsigned first = thread_ = threads[next];
    runFirst_ = outer;
    const uint64_t start = scalar(runs.operands[0]), divisor = scalar(runs.operands[1]);
    const bool isRegular = isPositive(divisor) && (start == 0 || isPositive(start));
    const uint64_t length = isRegular ? divisor - start % divisor : 1;
    Threads run;
    // A run also ends with its strip, and where the index wraps.
    for (; next < threads.size() && threads[next] - first < length &&
           stripStart(threads[next]) == stripStart(first) &&
           computed(Op::GreaterEqual, wrapped(start + threads[next] - first, type), start, type);
         ++next)
      run.push_back(threads[next]);
    runFirst_ = tx();
    execute(runs.body, run, once);
  }
  runFirst_ = outer;
}

void Machine::executeStrips(const Stmt &strips) {
  const bool merged = strips.mergedAt == 0U || strips.mergedAt == block_[0];
  const unsigned rowWidth = std::exchange(width_, merged ? threadCount_ : width_);
  const unsigned most = plan_.geometry.width;
  for (unsigned first = 0; first < width_; first += most)
    for (unsigned row = 0; row < threadCount_ / width_; row += 1 + std::exchange(rowsToSkip_, 0)) {
      Threads threads(std::min(most, width_ - first));
      std::iota(threads.begin(), threads.end(), row * width_ + first);
      execute(strips.body, threads, plan_.stage >= Stage::Lanes);
    }
  width_ = rowWidth;
}

void Machine::executeLanes(const Stmt &lanes, const Threads &threads) {
  for (const unsigned thread : threads) {
    thread_ = thread;
    Threads alone = {thread};
    if (!lanes.hasValue() || computed(Op::Rem, scalar(lanes.operands[0]), scalar(lanes.operands[1]),
                                      lanes.operands[0].type) == 0)
      execute(lanes.body, alone, false);
  }
}

} // namespace cu2cpp::plan::interpreter
