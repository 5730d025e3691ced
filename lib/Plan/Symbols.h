// The things that a plan's expressions name: variables, globals and the fields of structs.
#pragma once

#include "Plan/Type.h"

#include <set>
#include <string>

namespace cu2cpp::plan {

/// The largest set of threads that agree on a value, or that one run of a statement serves.
enum class Level { Block, Strip, Lane };

struct Variable {
  enum Kind {
    /// A local that is memory: each thread has its own, at one address, for its whole scope. Every
    /// local starts as one.
    Object,
    /// A local whose address is never kept. Only the statements that name it can reach it, so it
    /// may be copied, moved, and shared by threads that agree on it.
    Value,
    Parameter, ///< The same, and it never changes.
    Table,     ///< A constant array.
    Shared,
    DynamicShared,
  };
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
  Kind kind = Object;
  unsigned alignment = 1;
  bool isRestrict = false;  ///< A parameter that is declared __restrict__.
  bool isQualified = false; ///< A parameter that is const or __restrict__, unlike a copy of it.
  bool anchored = false;    ///< It may hold its own address.
  bool combined = false;    ///< Threads add to one copy of it, with Combine statements.
  bool exchanged = false;   ///< Other lanes read it.
  bool inFrame = false;     ///< Shared memory that a pass has added, and that no callee can name.
  Level level = Level::Lane;
  Storage storage = None;
  bool wholeBlock = false; ///< Its storage has a place for each thread of the block, not a strip.

  bool isLocal() const { return kind == Object || kind == Value; }
  bool isShared() const { return kind == Shared || kind == DynamicShared; }
  /// Whether a pointer could lead to it.
  bool isMemory() const { return kind != Value && kind != Parameter; }
};

/// In the order of their making, so that the output does not depend on addresses.
struct ByNumber {
  bool operator()(const Variable *a, const Variable *b) const { return a->number < b->number; }
};
using Variables = std::set<Variable *, ByNumber>;

/// Memory that is declared outside the kernel.
struct Global {
  enum Space {
    Unknown, ///< Reached through a reference, so that it could be anything.
    Device,
    Constant, ///< No kernel changes it.
    Shared,
  };

  Text spelling;
  Space space = Unknown;
};

/// A member or a base class.
struct Field {
  Text spelling; ///< None for an anonymous struct or union. For a base, its type as a reference.
  size_t bitOffset = 0;
  unsigned bits = 0; ///< Of a bit-field.
  bool isBase = false;
};

} // namespace cu2cpp::plan
