// What an instruction's name says: its types, its modifiers, and the C++ that computes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp::ptx {

struct Type {
  std::string_view name;
  /// 's' signed, 'u' unsigned or plain bits, 'f' float or double, 'h' 16-bit floats, 'e' a pair
  /// of 8-bit floats, 't' TF32, 'p' predicate. No register holds the rest alone: 'q' an 8-bit
  /// float, 'x' and 'y' integers of 4 and 2 bits, 'b' a bit.
  char kind;
  unsigned bits;
  std::string_view cpp;         ///< The C++ type that holds it.
  std::string_view format = {}; ///< For 'h' and 'e', the format's name in cu2cpp::narrow.

  bool isPair() const { return name.ends_with("x2"); }
  bool isOnlyPacked() const {
    return std::string_view("qxyb").find(kind) != std::string_view::npos;
  }
};

/// Null if `name`, which has no dot, is not a type.
const Type *findType(std::string_view name);
/// Null if there is no such type.
const Type *findType(char kind, unsigned bits);

/// One row of the table of instructions.
struct Variant {
  /// The name without types, and without the modifiers that Instruction has members for.
  std::string_view key;
  /// A letter for each type in the name: a Type's kind, or 'i' for s or u, 'r' for f or h, 'n' for
  /// any of those, '*' for any that a register holds.
  std::string_view types;
  /// A letter for each operand, with '-' first if none is the destination. 'T', 'U' and 'V' are the
  /// types in the name and 'W' is T widened; 'u', 's' and 'p' are u32, s32 and a predicate; 'A' is
  /// an address, and 'G' one in global memory. 'L' is a T or a vector of them, 'R' a vector of
  /// u32, and 'M' an 'L' of f64 or else an 'R'. '|' is a T and 'Q' a predicate, each with an
  /// optional predicate after a bar.
  std::string_view operands;
  /// C++, with $1... for the sources, $T for the first type, $R for the rounding direction, $C for
  /// the comparison of $1 with $2, $E for the types as elements of matrices, $M for wmma's shape,
  /// $X for whether the matrix is transposed, $F for .satfinite, $N for the destination's length
  /// and $S for the state space.
  std::string_view code;
  std::string_view effect = "pure";
};

struct Instruction {
  std::string key;
  std::vector<const Type *> types;
  std::string_view rounding = "rn"; ///< As cu2cpp::detail::Rounding spells it.
  std::string_view comparison;      ///< C++ in $1 and $2.
  std::string_view space = "global";
  std::string_view shape;      ///< wmma's, as the C++ arguments m, n and k.
  bool transposed = false;     ///< .trans, or wmma's .col
  bool staysFinite = false;    ///< .satfinite
  bool hasCachePolicy = false; ///< .L2::cache_hint, which adds a last operand
  bool flushes = false;        ///< .ftz
  bool clampsToUnit = false;   ///< .sat on a floating result
  bool clampsAtZero = false;   ///< .relu
};

/// Takes apart a name such as `fma.rn.ftz.f32`.
Instruction decode(std::string_view name);

/// The variants of the instruction, which differ in their number of operands. Empty if unsupported.
std::vector<const Variant *> findVariants(const Instruction &instruction);

/// A register such as %laneid, in the shape of an instruction with no sources.
const Variant *findSpecialRegister(std::string_view name);

} // namespace cu2cpp::ptx
