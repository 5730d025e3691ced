// Writes random statements and values, by filling in the patterns of Rules.h.
#pragma once

#include "Rules.h"

#include <map>
#include <optional>
#include <random>
#include <string>

namespace fuzz {

/// The threads that are sure to come to a statement together, or to agree on a value.
enum class Reach { Block, Warp, Thread };

struct Variable {
  enum Kind { Known, Integer, Word, Real }; ///< As `$known` and its kin in Rules.h.
  std::string text;
  Kind kind;
  Reach reach;
};

/// What holds at the statement that is being written.
struct Context {
  unsigned offers = 0; ///< The Needs that are met wherever the reach allows.
  Reach reach = Reach::Block;
  /// How far the threads may part at a jump; nothing outside a loop that allows jumps.
  std::optional<Reach> jumps;
  unsigned depth = 3; ///< How many more statements may nest.
  std::vector<Variable> variables;
};

class Writer {
public:
  explicit Writer(std::seed_seq &seed) : random_(seed) {}

  unsigned below(unsigned limit) { return random_() % limit; }
  bool chance(unsigned inverse) { return below(inverse) == 0; }

  /// A pattern as one use, in which R is `reach`.
  std::string expand(std::string_view pattern, Reach reach = Reach::Thread);
  /// Up to `count` statements, within the budget, and then a use of each variable that they
  /// declare.
  std::string statements(Context inner, unsigned count);

  /// The basic feature must be among them.
  std::vector<const Feature *> features;
  Context context;
  unsigned budget = 0; ///< How many more statements the function may have.
  std::string helper;  ///< What `$helper` stands for.

private:
  /// One use of a pattern.
  struct Use {
    Reach reach;
    unsigned depth; ///< How many more operators may nest.
    std::map<std::string, std::string, std::less<>> names;
  };

  std::string fill(std::string_view pattern, Use &use);
  std::string blank(std::string_view name, const std::string &argument, Use &use);
  std::string nested(std::string_view kind, const std::string &parameter, Reach reach);
  std::string statement();
  std::string expression(std::vector<Rule> Feature::*table, Reach reach, unsigned depth);
  std::string leaf(Reach reach);
  std::string lvalue(Variable::Kind least, Variable::Kind most, Reach reach);
  const Rule &pickRule(std::vector<Rule> Feature::*table, unsigned offers);
  unsigned offers() const;
  Reach anyReachWithin(Reach reach);

  std::mt19937 random_;
  unsigned identifiers_ = 0;
};

} // namespace fuzz
