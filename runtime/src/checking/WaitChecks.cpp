// Checks that threads meet at the same barrier, and that warp calls have the right masks.
#include "checking/GridChecker.h"

#include "execution/Failure.h"

#include <sstream>

namespace cu2cpp::runtime::checker {
namespace {

std::string maskText(Lanes mask) {
  std::ostringstream text;
  text << "mask 0x" << std::hex << mask;
  return text.str();
}

bool isLive(const Thread &thread) { return (thread.warp->live & thread.bit) != 0; }

std::vector<uintptr_t> userCallsOf(std::vector<uintptr_t> calls) {
  std::erase_if(calls, [](uintptr_t pc) { return codePoint(pc).userLine == 0; });
  return calls;
}

/// The lines at which two ways to a barrier part, which may be calls some way out from it.
std::optional<std::pair<LineId, LineId>> findParting(const std::vector<uintptr_t> &calls,
                                                     const std::vector<uintptr_t> &otherCalls) {
  const std::vector<uintptr_t> one = userCallsOf(calls), other = userCallsOf(otherCalls);
  const auto [mine, theirs] = std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend());
  if (mine == one.rend() || theirs == other.rend())
    return std::nullopt;
  return {{codePoint(*mine).userLine, codePoint(*theirs).userLine}};
}

LineId innermostLineOf(const std::vector<uintptr_t> &calls) {
  const std::vector<uintptr_t> own = userCallsOf(calls);
  return own.empty() ? 0 : codePoint(own.front()).userLine;
}

} // namespace

void GridChecker::barrierCalled(const Thread &thread, Caller caller) {
  if (!isOn(Check::BarrierDivergence))
    return;
  BlockState &block = stateOf(*thread.block);
  if (block.first.thread == nullptr) {
    block.first.thread = &thread;
    listCalls(caller, block.first.calls);
  } else if (!cameThrough(caller, block.first.calls) && block.astray.thread == nullptr) {
    listCalls(caller, block.astray.calls);
    if (findParting(block.first.calls, block.astray.calls))
      block.astray.thread = &thread;
  }
}

void GridChecker::reportDivergence(const BlockState &block) {
  const auto [line, otherLine] = *findParting(block.first.calls, block.astray.calls);
  Finding &finding = reportFor(*block.first.thread, Check::BarrierDivergence, line, otherLine);
  if (!finding.needsText())
    return;
  finding.message = "the threads of a block wait at different barriers";
  finding.notes.push_back(
      {otherLine, "thread " + toString(block.astray.thread->index) + " waits here"});
  for (const Arrival *arrival : {&block.first, &block.astray})
    if (const LineId inner = innermostLineOf(arrival->calls);
        inner != line && inner != otherLine && inner != finding.notes.back().line)
      finding.notes.push_back({inner, "in a call that leads to this barrier"});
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
  if (op == WarpOp::Sync) {
    stopSettlingReads();
    ordering_.warpSync(block.order, warp.threads->rank, lanes);
  }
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
    if (isAbsent && !std::exchange(block.hasAbsentReads, true))
      shortcuts_.closeAll();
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
  settleOverwrite(); // While the block still has its shared memory.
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
  const Arrival &first = stateOf(block).first;
  Finding &finding =
      first.thread != nullptr
          ? reportFor(*first.thread, Check::BarrierDivergence, innermostLineOf(first.calls))
          : reportFor(*std::ranges::find_if(block.threads(), isLive), Check::BarrierDivergence, 0);
  if (finding.needsText())
    finding.message = "some of the threads that this barrier waits for never come to it";
}

} // namespace cu2cpp::runtime::checker
