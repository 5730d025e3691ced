// The grammar of the generated kernels: tables of patterns for values, conditions and statements.
//
// A pattern is C++ with blanks, which Writer fills from left to right. Each use of a pattern has a
// reach, R, picked at random: the threads that are sure to agree on `$r` and `$c`.
//
//   $(a | b)          One of these. An "or" in C++ is written without spaces, or as ||.
//   ${T:...}, ${T}    Gives a name to a part, and repeats it.
//   @name             An identifier that is new in this use of the pattern.
//   $x, $r, $b        An unsigned value with no side effect: any, of reach R, the block's.
//   $l, $k            The same without operators: of reach R, the block's.
//   $t, $c            A condition: any, of reach R.
//   $i                A thread's index, of any integer type, below kMostThreads.
//   $own              A word of global memory that only this thread uses.
//   $v, $w            Two unsigned lvalues of the thread, perhaps one object; fixed within a use.
//   $p, $f            An unsigned lvalue of any width that may take `$r`; a float or double one.
//   $body             Statements that the threads of reach R run together.
//   $loop(i)          The same as the body of a loop with this counter, perhaps with jumps.
//   $callee(x)        The same as the body of a lambda with this parameter.
//   $word(e), $integer(e), $real(e), $known(e)
//                     Let later statements use `e` as `$v`, `$p` or `$f`, or only read it.
//
// Every pattern must be valid whatever fills its blanks: no race, no signed overflow, no unset
// read, no unsequenced side effect, no index out of bounds, no long loop, and no inexact product of
// floats, which a compiler may fuse. That must hold whatever memory holds and helpers return.
// Deleting whole lines of a kernel, with matching braces, keeps it valid if it still compiles.
#pragma once

#include <string_view>
#include <vector>

namespace fuzz {

/// What a pattern asks of the place where it stands.
enum Needs : unsigned {
  kVarying = 1 << 0,   ///< R is a single thread.
  kInKernel = 1 << 1,  ///< The kernel's parameters are in scope, as they are not in its helper.
  kThreadIdx = 1 << 2, ///< Built-in variables may be named, which keeps blocks from being fused.
  kBlock = 1 << 3,     ///< The whole block is here, and has the shared array `s`.
  kWarp = 1 << 4,      ///< All lanes of the warp that have not returned are here.
  kFullWarp = 1 << 5,  ///< All 32 lanes are here.
  kShared = 1 << 6,    ///< There is a shared array `s`.
  kJumps = 1 << 7,     ///< `break` and `continue` may depend on `$c`.
  kReturns = 1 << 8,   ///< A thread may leave the kernel.
  kResult = 1 << 9,    ///< A thread may return a value from its function.
  kHelper = 1 << 10,   ///< The kernel's helper may be called.
  kReal = 1 << 11,     ///< There is an `$f`.
  kNests = 1 << 12,    ///< There is room for statements inside this one.
};

struct Rule {
  std::string_view pattern;
  unsigned needs = 0;
};

/// A family of constructs. Each kernel uses only a few, so that each gets dense use.
struct Feature {
  std::string_view name;
  std::vector<Rule> statements, values, conditions;
};

/// What every kernel may use.
const Feature &basicFeature();
/// Barriers and warp operations, which the kernel's style allows or forbids.
const Feature &cooperationFeature();
/// The loops and indices that passes look for.
std::vector<Feature> indexFeatures();
/// The parts of C++ that a lifter must get right.
std::vector<Feature> languageFeatures();

/// The types and helpers that the patterns name.
extern const std::string_view kLibrary;

// Pointer arguments may all be one buffer, so each use of memory keeps to its own bytes of it:
//
//   Bytes           Elements                          Use
//       0 -  4095   in[0] to in[1023]                 Only read
//    4096 - 12287   out[1024 + 4 * gid + 0 to 3]      The thread's own, as are those of `alias`
//   12288 - 12323   total[3072] to total[3080]        One kind of atomic each, in any order
//   14336 - 16383   out[3584 + gid]                   The thread's own
//   16384 - 20479   cells[2048 + gid]                 The thread's own, as is that of `seen`
constexpr unsigned kMostThreads = 512, kBufferWords = 5120;

} // namespace fuzz
