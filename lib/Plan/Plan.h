// A kernel as a small typed tree, which the lowering passes rewrite. docs/lowering.md explains it.
//
// The passes turn the code of one thread into code for a whole block. A block is cut into strips:
// threads that are neighbours in x, whose index in x is called `tx`. Each statement comes to run
// once per block, once per strip, or in a loop over the lanes of a strip. Any order that keeps each
// thread's own is right for a kernel without races, and lanes that move together are also what a
// warp promises.
#pragma once

#include "Plan/Stmt.h"

#include <deque>
#include <map>

namespace cu2cpp::plan {

using Shape = std::array<unsigned, 3>;
constexpr unsigned kWarpSize = 32, kMaxThreads = 1024;

struct Geometry {
  unsigned width = kMaxThreads; ///< The most lanes in a strip.
  bool warps = false;           ///< Each strip is a warp.
  bool flat = false;            ///< tx is the thread's linear index in the block.
  unsigned dimensions = 3;      ///< Those beyond must have one thread, unless `flat`.
  bool fused = false;           ///< tx runs on through blocks that are neighbours in x...
  unsigned fusedAt = 0;         ///< ...if blockDim.x is this, or always if this is 0.
  bool transposed = false;      ///< x and y have changed places in all the built-in variables.
  bool staged = false; ///< Lanes keep rows side by side, which pays only if they fill vectors.

  /// Whether a strip runs through all the rows before the next starts. They often read the same
  /// data.
  bool stripsGoDown() const { return fused && width <= kMaxThreads; }
  bool cutsRows() const { return fused || width < kMaxThreads; }
};

/// A fact that a form rests on, and that each launch is tested for. Its operands are made of
/// built-in variables, parameters, constants and the addresses of globals.
struct Requirement {
  enum Kind {
    // Its operand may hold `0 % n`, which stands for any number below n.
    Fits,       ///< In exact arithmetic, the operand is a value of `type` in every thread.
    Natural,    ///< The same, and it is not negative.
    SmallArray, ///< An int can index elements of `elementBytes` in the operand's array, or in all.
    Disjoint,   ///< The two operands point into different allocations.
    Holds,      ///< The operand, a call that any launch can make, is true.
  };

  Kind kind = Fits;
  std::vector<Expr> operands;
  Type type;
  size_t elementBytes = 0;
  /// It fails only if a thread's index in the whole grid wraps, which no sound launch lets it.
  bool routine = false;
  unsigned number = 0;
};

/// Atomics whose results nobody uses, combined over a run of blocks before they reach memory.
struct Accumulator {
  Intrinsic atomic = Intrinsic::AtomicAdd;
  Type type;
  std::optional<Expr> address; ///< If there is only one, and it is known from the start.
  unsigned slots = 0; ///< Otherwise, how many recent addresses it has room for. 0 if it is unused.
};

/// One of wmma's types of fragment, and the dense tile that can stand for a warp's 32 of them.
struct Fragment {
  Type type;
  Type element; ///< Of the tile.
  size_t count = 0;
  /// (tx, i): where a thread's `x[i]` lies in the tile. Null if the tile holds it in another form.
  const Callee *indexOf = nullptr;
};

/// What kind of code the body is. Each stage keeps the invariants that Verify.h lists for it.
enum class Stage {
  Lifted,     ///< One thread's code, with jumps.
  Structured, ///< No jumps.
  Levelled,   ///< Variables have levels.
  Strips,     ///< A block's code, cut at barriers. A Strips statement holds one thread's code.
  Lanes,      ///< That is cut into loops over lanes.
  Stored,     ///< Values that outlive such a loop have storage.
};

class Plan {
public:
  Plan() = default;
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;

  Variable &add(std::string name, Type type, Variable::Kind kind);
  Variable &addCopy(const Variable &original);
  Type arrayOf(Type element, size_t count);

  /// The proof that rests on this alone; nothing if the form may not rest on it.
  Proof assume(Requirement requirement);
  /// Makes each launch test what a proof rests on.
  void adopt(const Requirements &needed);
  bool hasAdopted(const Proof &proof) const;

  Stage stage = Stage::Lifted;
  Body body;
  Body tables; ///< Declares the constant arrays.
  Site site;
  Geometry geometry;
  Requirements requirements;
  std::deque<Accumulator> accumulators;
  std::vector<Fragment> fragments; ///< Those that a TileOperation takes.

  std::vector<Shape> shapes; ///< Block sizes that the program probably launches with.
  /// This is the form for launches that fail the tests of the fastest. It takes any block, and
  /// rests on routine requirements alone.
  bool general = false;
  /// cu2cc's plugin will make the vector code, and can do so around loops and branches. This bears
  /// only on speed.
  bool explicitVectors = false;
  std::set<std::string> disabled; ///< Names of passes.

  std::vector<Text> definitions;  ///< Of types that the statements name.
  std::set<std::string> reserved; ///< Names that no variable may take.

  // What the nodes point to.
  std::deque<Variable> variables;
  std::deque<TypeNode> types;
  std::deque<Global> globals;
  std::deque<Field> fields;
  std::deque<Callee> callees;
  std::deque<Text> texts;

private:
  std::deque<Requirement> known_;
  std::multimap<size_t, const Requirement *> byHash_;
};

/// The proof of both.
Proof together(Proof a, const Proof &b);

/// Thrown when a kernel holds something that cannot be lowered.
struct Declined {
  Site site;
  std::string reason;
};

} // namespace cu2cpp::plan
