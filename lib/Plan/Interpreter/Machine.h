// Runs a plan at any stage. This is the definition of what a plan means.
//
// One thread's code runs for all the threads of a block in step, which is one of the orders that a
// kernel without races allows. A block's code runs as it is printed: a statement outside the loops
// over strips and lanes runs once, on one copy of its variables. A call whose meaning is not known
// stands for an arbitrary function that uses all that its summary allows.
#pragma once

#include "Plan/Interpreter/Memory.h"
#include "Plan/Plan.h"

#include <functional>

namespace cu2cpp::plan::interpreter {

/// Regions below this hold the buffers and the globals, which are a kernel's result. Each variable
/// has the region of its number beyond it.
constexpr size_t kFirstVariable = 1024;

struct Launch {
  Shape grid, block;
  Memory memory; ///< With the parameters, and what they point to.
  std::map<const Global *, size_t> globals;
  uint8_t filler = 0; ///< What unset and dead bytes hold.
  uint64_t mostSteps = 0;
  bool findsRaces = false;
};

/// Fills an object with small numbers. `pointer` gives what its pointers hold.
void fillArbitrarily(uint8_t *bytes, Type type, uint64_t seed,
                     const std::function<Address()> &pointer);

class Machine {
public:
  Machine(const Plan &plan, Launch launch);

  /// Whether the launch meets the plan's requirements.
  bool accepts();
  /// Throws Stop.
  Memory run();
  /// Where the run has got to.
  const Site &site() const { return site_; }

private:
  /// Linear indices in the block, or in the run of fused blocks, in rising order.
  using Threads = std::vector<unsigned>;
  struct Range {
    long double low, high;
  };

  // Statements.cpp
  void runBlock();
  /// Takes out of `threads` those that leave by a jump. With `once`, the first stands for all.
  void execute(const Body &body, Threads &threads, bool once);
  void execute(const Stmt &stmt, Threads &threads, bool once);
  void executeSimple(const Stmt &stmt);
  void executeBranch(const Stmt &branch, Threads &threads, bool once);
  void executeLoop(const Stmt &loop, Threads &threads, bool once);
  void executeRuns(const Stmt &runs, const Threads &threads, bool once);
  void executeStrips(const Stmt &strips);
  void executeLanes(const Stmt &lanes, const Threads &threads);
  /// Moves to the result the threads that fail the test.
  template <class Test> Threads dropFailing(Threads &threads, bool once, const Test &test);
  Range rangeOf(const Expr &value);

  // Values.cpp, for the thread `thread_`.
  unsigned tx() const { return thread_ % width_; }
  unsigned stripStart(unsigned thread) const;
  uint64_t scalar(const Expr &value);
  uint64_t ofBuiltin(Builtin builtin) const;
  uint64_t ofBinary(const Expr &value);
  uint64_t activeLanes(const Expr &node);
  /// Of any type.
  void evaluateInto(const Expr &value, uint8_t *bytes);
  Address addressOf(const Expr &place);
  Address addressOf(const Variable &variable, unsigned thread);
  uint8_t *touch(Address address, size_t size, RaceDetector::Kind kind, uint8_t operation = 0);
  uint64_t load(Address address, Type type);
  uint64_t load(const Expr &place);
  void store(Address address, const uint8_t *bytes, size_t size);
  void store(const Expr &place, const Expr &value);
  void storeField(uint8_t *record, const Field &field, const Expr &value);

  // Calls.cpp
  void call(const Expr &node, uint8_t *result, bool resultIsUsed);
  uint64_t atomic(Intrinsic kind, Address address, Type type, uint64_t value, uint64_t expected,
                  bool resultIsUsed);
  uint64_t warpOperation(const Expr &node, Intrinsic kind, unsigned lane);
  uint64_t helper(const Expr &node);
  void aggregate(const Expr &node, uint8_t *result);
  void arbitraryCall(const Expr &node, uint8_t *result);
  void settleAccumulators();

  struct HeldAtomic {
    Address address;
    uint64_t value;
  };

  const Plan &plan_;
  Launch launch_;
  Memory &memory_;
  RaceDetector races_;
  Shape grid_, block_, blockIdx_{}; ///< As the plan sees them.
  unsigned width_ = 1, threadCount_ = 1;
  unsigned thread_ = 0, runFirst_ = 0, rowsToSkip_ = 0;
  const Threads *active_ = nullptr; ///< Those that run the current statement.
  uint64_t steps_ = 0;
  Site site_;                      ///< Of the current statement.
  std::map<int, Threads> leaving_; ///< By the label of the scope.
  std::map<const Accumulator *, std::vector<HeldAtomic>> held_;
};

} // namespace cu2cpp::plan::interpreter
