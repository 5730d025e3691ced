// A kernel as a small tree of plain data, which the lowering passes rewrite.
//
// The passes turn the code of one thread into code for a whole block. A block is cut into strips:
// threads that are neighbours in x, whose index in x is called `tx`. Each statement comes to run
// once per block, once per strip, or in a loop over the lanes of a strip. Any order that keeps each
// thread's own is right for a kernel without races, and lanes that move together are also what a
// warp promises.
#pragma once

#include "Analysis/Effect.h"

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cu2cpp::plan {

struct Type {
  enum Kind { Other, Bool, Signed, Unsigned, Float, Pointer, Record };
  Kind kind = Other;
  std::string name;              ///< Of an array's element. Empty if it cannot be spelt.
  unsigned bytes = 0;            ///< Likewise.
  unsigned pointeeBytes = 0;     ///< Of a pointer, unless casting it might change the address.
  std::vector<unsigned> extents; ///< 0 stands for an unknown bound.
  bool plain = true;             ///< Can be copied as bytes, and assigned.

  bool isArray() const { return !extents.empty(); }
  bool isInteger() const { return (kind == Signed || kind == Unsigned) && !isArray(); }
  bool isPointer() const { return kind == Pointer && !isArray(); }
  bool isScalar() const { return kind != Other && kind != Record && !isArray(); }
  size_t totalBytes() const;
};

Type boolType();
Type intType();
Type unsignedType();
Type longType();

/// The largest set of threads that agree on a value, or that one run of a statement serves.
enum class Level { Block, Strip, Lane };

struct Variable {
  enum Home { Local, Parameter, Table, Shared, DynamicShared };
  /// How the values of many threads are kept, when one loop over them is not enough.
  enum Storage {
    None,
    Scalars, ///< An array; each loop works on a copy of its element.
    Words,   ///< The same for a struct, with an array per word.
    Columns, ///< An array variable, with the thread as its last index.
    InPlace, ///< Whole objects side by side, reached by reference.
  };

  unsigned number = 0;
  std::string name;
  Type type;
  Home home = Local;
  Level level = Level::Block;
  bool escapes = false;   ///< A pointer to it may outlive the expression that makes it.
  bool reduced = false;   ///< Lanes add to it, whatever its level.
  bool exchanged = false; ///< Other lanes read it.
  bool pointsToShared = false;
  unsigned alignment = 1;
  Storage storage = None;
  bool wholeBlock = false; ///< Its storage has a place for each thread of the block, not a strip.
};

enum class Op {
  Literal,     ///< `text`
  Global,      ///< `text` names memory outside the kernel; kShared marks a __shared__ variable.
  Variable,    ///< `variable`
  Builtin,     ///< `text` is such as "blockIdx.y".
  Prefix,      ///< `text` is - + ! or ~.
  Binary,      ///< `text` is the operator.
  Conditional, ///< ?:
  Assign,      ///< `text` is = or a compound form.
  Step,        ///< `text` is ++ or --, with the operand's place marked as in a call.
  Index,       ///< Of a pointer or an array.
  Member,      ///< `text` is the name.
  Deref,
  Address,
  Decay,  ///< An array as a pointer.
  Cast,   ///< `text` is the type to write; empty if the conversion is implicit.
  Call,   ///< `text`, with each kHole standing for the next operand.
  Affine, ///< The operand + `stride` * tx, in the wrapping arithmetic of the type.
  Tx,     ///< An int.
  First,  ///< The tx at which the strip starts.
  /// True. As the value of an If, it asks for the body to run once for each run of lanes in which
  /// the first operand, divided by the second, is the same.
  Cut,
  /// As the value of an If: whether the first operand lies from the second to the third. The body
  /// is a shorter version of the other arm, which is right for any lane.
  Within,
  RunFirst, ///< The tx at which such a run starts, or else the strip.
  AllLanes, ///< A pointer to the strip's values of `variable`.
  Active,   ///< A bit for each lane that runs the expression; `variable` is the mask, if any.
  Lanes,    ///< The run of lanes that the statement serves.
  Closure,  ///< A lambda, which only inlining can use; `constant` numbers it.
};

constexpr char kHole = '\1';

/// What a launch must satisfy for an analysis to hold, as C++ conditions.
using Requirements = std::set<std::string>;

struct Expr {
  /// What a call may do to this operand, or to what it points to if it is an address.
  enum Passing { Read, Modified, Retained };
  /// The calls whose meaning a pass knows.
  enum Role {
    Unknown,
    Atomic, ///< One of CUDA's own, spelt `::atomic...`.
    Least,  ///< Of two integers.
    Most,   ///< Likewise.
    Guard,  ///< Wraps a divisor or a shift count, to give the operator a GPU's results.
    Shuffle,
    Anchored, ///< Makes an object that may point into itself, and so must stay where it is.
  };

  Op op = Op::Literal;
  Type type;
  std::string text;
  std::vector<Expr> operands;
  Variable *variable = nullptr;
  std::optional<int64_t> constant;
  Effects effects = 0; ///< Of a call, apart from its operands.
  Passing passing = Read;
  bool isLvalue = false; ///< Of a call or a cast.
  Role role = Unknown;
  bool inRun = false;        ///< A division, remainder, shift or mask that an enclosing Cut serves.
  unsigned elementBytes = 0; ///< Of what Index, or + and - on a pointer, counts.
  int64_t stride = 0;
  /// For Affine: present if the value does not wrap within a strip, provided that these hold.
  std::optional<Requirements> exact;
};

Expr leaf(Op op, const Type &type);
Expr literal(int64_t value, const Type &type);
Expr read(Variable &variable);
/// Such as "blockDim.x".
Expr builtin(std::string name);
Expr binary(std::string op, Expr left, Expr right, const Type &type);
Expr assign(Expr target, Expr value, std::string op = "=");
/// `name(operands...)`
Expr call(const std::string &name, std::vector<Expr> operands, const Type &type);
Expr convert(Expr value, const Type &type);
/// Writes out an implicit conversion at the top, so that the type holds in any context.
Expr explicitly(Expr value);
Expr negate(Expr condition);
/// The comparison that holds with the operands exchanged; empty for any other operator.
std::string mirror(const std::string &op);
Expr both(Expr left, Expr right);
Expr dereference(Expr pointer, const Type &type);

struct Place {
  std::string directive; ///< The #line that leads there.
  unsigned location = 0; ///< As Clang encodes it; 0 if there is none.
};

struct Stmt;
using Body = std::vector<Stmt>;

enum class Kind {
  Declare,  ///< `variable`, perhaps with a `value`.
  Evaluate, ///< `value`
  If,       ///< `value`, `body`, `other`
  /// `init`, and then `body` and `other` while `value`, if any, holds. The loop ends before `other`
  /// when one of `exits` has become false.
  Loop,
  Scope, ///< `body`, which a Jump with the same `label` leaves. `comment` names its flag.
  Jump,
  Barrier,  ///< All earlier statements of the block's threads come before all later ones.
  WarpSync, ///< The same for a warp. `label` is 1 if only lanes at this very place meet.
  Strips,   ///< Runs `body` for each strip.
  Lanes,    ///< Runs `body` for each active lane of the strip, or for the cu2cpp::Steps in `value`.
  Narrow, ///< Runs `body` with only the lanes active that pass `value`, a comparison of an Affine.
};

struct Stmt {
  Kind kind = Kind::Evaluate;
  Place place;
  std::optional<Expr> value;
  Variable *variable = nullptr;
  Body init, body, other;
  std::vector<Variable *> exits;
  int label = 0;
  Level level = Level::Lane;
  std::string comment;
  bool unroll = false;
  bool narrows = false; ///< A Loop whose `value` is as for Narrow, and drops lanes as they fail it.
  bool vectorise = false;
  bool wide = false; ///< A Strips whose strips are whole rows, though the kernel's are warps.
  std::vector<Variable *>
      arrays; ///< Variables whose storage is declared just ahead of the statement.
};

Stmt declare(Variable &variable, std::optional<Expr> value, const Place &place);
Stmt evaluate(Expr value, const Place &place);
Stmt when(Expr condition, Body body, const Place &place);
Stmt marker(Kind kind, const Place &place);
void append(Body &body, Body more);

using Shape = std::array<unsigned, 3>;
constexpr unsigned kWarpSize = 32, kMaxThreads = 1024;

struct Geometry {
  unsigned width = kMaxThreads; ///< The most lanes in a strip.
  bool warps = false;           ///< Each strip is a warp.
  bool flat = false;            ///< tx is the thread's linear index in the block.
  unsigned dimensions = 1;      ///< Those beyond must have one thread, unless `flat`.
  bool fused = false;           ///< tx runs on through blocks that are neighbours in x...
  unsigned fusedAt = 0;         ///< ...if blockDim.x is this, or always if this is 0.
  bool transposed = false;      ///< x and y have changed places in all the built-in variables.
  bool staged = false; ///< Lanes keep rows side by side, which pays only if they fill vectors.

  bool cutsRows() const { return fused || width < kMaxThreads; }
};

struct Plan {
  Variable &add(std::string name, Type type);
  Variable &addCopy(const Variable &original);

  std::deque<Variable> variables;
  Body body;
  Body tables; ///< Declares the constant arrays.
  Place place;
  std::vector<std::string> definitions; ///< Of types that the statements name.
  std::vector<Shape> shapes;            ///< Block sizes that the program probably launches with.
  Geometry geometry;
  Requirements requirements;
  std::vector<std::string> members; ///< Declarations that last for a whole run of blocks.
  std::set<std::string> reserved;   ///< Names that no variable may take.
  std::set<std::string> disabled;   ///< Names of passes.
};

/// Thrown when a kernel holds something that cannot be lowered.
struct Declined {
  Place place;
  std::string reason;
};

} // namespace cu2cpp::plan
