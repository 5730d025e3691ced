// Checks that threads meet at the same barrier, and that warp calls have the right masks.
#include "checking/GridChecker.h"

#include "launch/Failure.h"

#include <sstream>

namespace cu2cpp::runtime::checker {
namespace {

std::string maskText(Lanes mask) {
  std::ostringstream text;
  text << "mask 0x" << std::hex << mask;
  return text.str();
}

bool isLive(const Thread &thread) { return (thread.warp->live & thread.bit) != 0; }

} // namespace

void GridChecker::barrierCalled(const Thread &thread, Caller caller) {
  if (isOn(Check::BarrierDivergence))
    listUserCalls(caller, stateOf(thread).barrierCalls);
}

void GridChecker::checkSameBarrier(const Block &block) {
  const Thread &first = *std::ranges::find_if(block.threads(), isLive);
  const std::vector<uintptr_t> &calls = stateOf(first).barrierCalls;
  for (const Thread &other : block.threads()) {
    const std::vector<uintptr_t> &otherCalls = stateOf(other).barrierCalls;
    if (!isLive(other) || otherCalls == calls)
      continue;
    // Report where their paths part, which may be a call some way out from the barrier.
    const auto [mine, theirs] =
        std::mismatch(calls.rbegin(), calls.rend(), otherCalls.rbegin(), otherCalls.rend());
    if (mine == calls.rend() || theirs == otherCalls.rend())
      continue;
    const LineId line = codePoint(*mine).userLine, otherLine = codePoint(*theirs).userLine;
    Finding &finding = reportFor(first, Check::BarrierDivergence, line, otherLine);
    if (!finding.needsText())
      return;
    finding.message = "the threads of a block wait at different barriers";
    finding.notes.push_back({otherLine, "thread " + toString(other.index) + " waits here"});
    for (const uintptr_t barrier : {calls.front(), otherCalls.front()})
      if (const LineId inner = codePoint(barrier).userLine;
          inner != line && inner != otherLine && inner != finding.notes.back().line)
        finding.notes.push_back({inner, "in a call that leads to this barrier"});
    return;
  }
}

void GridChecker::warpCalled(const Thread &thread, WarpRequest request, Caller caller) {
  if (!isOn(Check::WarpMask))
    return;
  const LineId line = stateOf(thread).warpLine = userLineOf(caller);
  if ((request.mask & thread.bit) != 0)
    return;
  if (Finding &finding = report(Check::WarpMask, line); finding.needsText())
    finding.message = "lane " + std::to_string(thread.rank % kWarpSize) +
                      " makes this call but is not in its " + maskText(request.mask);
}

void GridChecker::warpMet(const Warp &warp, Lanes lanes) {
  BlockState &block = stateOf(*warp.threads->block);
  const WarpOp op = warp.requests[std::countr_zero(lanes)].op;
  // CUDA promises an order of memory for __syncwarp alone.
  if (op == WarpOp::Sync)
    ordering_.warpSync(block.order, warp.threads->rank, lanes);
  if (!isOn(Check::WarpMask))
    return;
  ThreadState *states = &block.threads[warp.threads->rank];
  forEachLane(lanes, [&](unsigned lane) {
    const WarpRequest request = warp.requests[lane];
    ThreadState &state = states[lane];
    if ((request.mask & warp.live) != lanes)
      if (Finding &finding = reportFor(warp.threads[lane], Check::WarpMask, state.warpLine);
          finding.needsText())
        finding.message = "lanes in the " + maskText(request.mask) + " of lane " +
                          std::to_string(lane) + " give a different mask";
    if (!isShuffle(op))
      return;
    const unsigned source = shuffleSource(request, lane);
    const bool isAbsent = (lanes >> source & 1) == 0;
    block.hasAbsentReads |= isAbsent;
    state.received = isAbsent
                         ? AbsentRead{state.warpLine, warp.threads[lane].rank, uint16_t(source)}
                         : states[source].carried;
    state.receivedReplaces = op == WarpOp::Shuffle;
  });
}

// Reading an absent lane is harmless in itself: the upper lanes of a reduction do it, and their
// sums are thrown away. It is reported when a thread whose value depends on it stores something.
void GridChecker::shuffleUsed() {
  ThreadState &state = stateOf(*runningThread);
  if (state.receivedReplaces || state.carried.line == 0)
    state.carried = state.received;
}

void GridChecker::reportAbsentRead(LineId storeLine) {
  const AbsentRead read = std::exchange(stateOf(*runningThread).carried, {});
  Finding &finding =
      reportFor(runningThread->block->threads()[read.reader], Check::WarpMask, read.line);
  if (!finding.needsText())
    return;
  finding.message = "lane " + std::to_string(read.reader % kWarpSize) + " uses a value from lane " +
                    std::to_string(read.sourceLane) + ", which takes no part in this shuffle";
  finding.notes.push_back({storeLine, "thread " + toString(runningThread->index) +
                                          ", whose result depends on it, then stores here"});
}

void GridChecker::blockDeadlocked(const Block &block) {
  for (const Warp &warp : block.warps()) {
    if (warp.requesting == 0)
      continue;
    const auto lane = unsigned(std::countr_zero(warp.requesting));
    const WarpRequest request = warp.requests[lane];
    const Thread &thread = warp.threads[lane];
    Finding &finding = reportFor(thread, Check::WarpMask, stateOf(thread).warpLine);
    if (finding.needsText())
      finding.message = "lanes in the " + maskText(request.mask) + " never come to this call";
    return;
  }
  const Thread &waiting = *std::ranges::find_if(block.threads(), isLive);
  const std::vector<uintptr_t> &calls = stateOf(waiting).barrierCalls;
  Finding &finding = reportFor(waiting, Check::BarrierDivergence,
                               calls.empty() ? 0 : codePoint(calls.front()).userLine);
  if (finding.needsText())
    finding.message = "some of the threads that this barrier waits for never come to it";
}

} // namespace cu2cpp::runtime::checker
