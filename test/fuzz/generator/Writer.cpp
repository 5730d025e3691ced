#include "Writer.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace fuzz {
namespace {

using std::string;
using std::string_view;

constexpr unsigned kOperatorDepth = 2;

string_view take(string_view &text, size_t count) {
  return std::exchange(text, text.substr(count)).substr(0, count);
}

string_view takeName(string_view &text) {
  return take(text, std::ranges::find_if_not(text, isalpha) - text.begin());
}

/// Takes the bracket that `text` starts with, and returns what it holds, cut at each " | ".
std::vector<string_view> takeBracket(string_view &text) {
  std::vector<string_view> parts;
  size_t start = 1, at = 0;
  for (int depth = 0;; ++at) {
    const char one = text.at(at);
    depth += (one == '(' || one == '{') - (one == ')' || one == '}');
    if (depth == 0)
      break;
    if (depth == 1 && at >= start && text.substr(at).starts_with(" | ")) {
      parts.push_back(text.substr(start, at - start));
      start = at + 3;
    }
  }
  parts.push_back(text.substr(start, at - start));
  take(text, at + 1);
  return parts;
}

string valueOf(const Variable &variable) {
  if (variable.kind == Variable::Word)
    return variable.text;
  // The upper half of a wide value shows too.
  const string wide =
      (variable.kind == Variable::Real ? "(long long)" : "(size_t)") + variable.text;
  return "unsigned(" + wide + " * 0x100000001ul >> 32)";
}

} // namespace

string Writer::expand(string_view pattern, Reach reach) {
  Use use = {reach, kOperatorDepth, {}};
  return fill(pattern, use);
}

string Writer::fill(string_view pattern, Use &use) {
  string result;
  for (size_t at; (at = pattern.find_first_of("$@")) != string_view::npos;) {
    result += take(pattern, at);
    if (take(pattern, 1) == "@") {
      const string name(takeName(pattern));
      const auto [known, isNew] = use.names.try_emplace('@' + name);
      result += isNew ? known->second = name + std::to_string(identifiers_++) : known->second;
    } else if (pattern.starts_with('(')) {
      const std::vector<string_view> choices = takeBracket(pattern);
      result += fill(choices[below(choices.size())], use);
    } else if (pattern.starts_with('{')) {
      string_view part = takeBracket(pattern).front();
      const string name(takeName(part));
      result += part.empty() ? use.names.at(name) : use.names[name] = fill(part.substr(1), use);
    } else {
      const string_view name = takeName(pattern);
      const bool hasArgument = name != "helper" && pattern.starts_with('(');
      result += blank(name, hasArgument ? fill(takeBracket(pattern).front(), use) : "", use);
    }
  }
  return result += pattern;
}

string Writer::blank(string_view name, const string &argument, Use &use) {
  static const std::map<string_view, Variable::Kind> kDeclarations = {
      {"known", Variable::Known},
      {"integer", Variable::Integer},
      {"word", Variable::Word},
      {"real", Variable::Real}};
  if (const auto kind = kDeclarations.find(name); kind != kDeclarations.end()) {
    context.variables.push_back({argument, kind->second, use.reach});
    return "";
  }
  if (name == "body" || name == "loop" || name == "callee")
    return nested(name, argument, use.reach);
  if (name == "v" || name == "w" || name == "p" || name == "f") {
    const auto [known, isNew] = use.names.try_emplace(string(name));
    if (isNew)
      known->second = name == "p"   ? lvalue(Variable::Integer, Variable::Word, use.reach)
                      : name == "f" ? lvalue(Variable::Real, Variable::Real, Reach::Thread)
                                    : lvalue(Variable::Word, Variable::Word, Reach::Thread);
    return known->second;
  }
  const Reach reach = name == "x" || name == "t"   ? Reach::Thread
                      : name == "b" || name == "k" ? Reach::Block
                                                   : use.reach;
  if (name == "x" || name == "r" || name == "b")
    return use.depth == 0 || chance(2) ? leaf(reach)
                                       : expression(&Feature::values, reach, use.depth - 1);
  if (name == "l" || name == "k")
    return leaf(reach);
  if (name == "t" || name == "c")
    return use.depth == 0 ? '(' + leaf(reach) + " % 3 == 1)"
                          : expression(&Feature::conditions, reach, use.depth - 1);
  if (name == "i")
    return expand(context.offers & kThreadIdx ? "$(gid | threadIdx.x | rank | int(threadIdx.x))"
                                              : "gid");
  if (name == "own")
    return expand(context.offers & kInKernel
                      ? "$(out | alias)[$(1024 + 4 * gid + $(0 | 0 | 1 | 3) | 3584 + gid)]"
                      : "mine[0]");
  if (name == "helper")
    return helper;
  throw std::logic_error("a pattern has the unknown blank $" + string(name));
}

string Writer::nested(string_view kind, const string &parameter, Reach reach) {
  Context inner = context;
  inner.reach = reach;
  --inner.depth;
  if (kind == "loop") {
    // A jump makes the rest of the loop as divergent as its condition.
    inner.jumps = chance(3) ? std::optional(inner.reach = anyReachWithin(reach)) : std::nullopt;
    inner.variables.push_back({parameter, Variable::Known, reach});
    const string body = statements(inner, 1 + below(2));
    return body + "a += " + (chance(3) ? valueOf(inner.variables.back()) : parameter) + ";\n";
  }
  if (kind == "callee") {
    inner.jumps.reset();
    inner.offers &= ~(kReturns | kResult);
    inner.offers |= reach == Reach::Thread ? kResult : 0U;
    inner.variables.push_back({parameter, Variable::Word, Reach::Thread});
  }
  return statements(inner, 1 + below(2));
}

string Writer::statements(Context inner, unsigned count) {
  const size_t known = inner.variables.size();
  std::swap(context, inner);
  string result;
  for (; count > 0 && budget > 0; --count) {
    --budget;
    result += statement() + '\n';
  }
  for (size_t i = known; i < context.variables.size(); ++i)
    result += "a = a * 3 + " + valueOf(context.variables[i]) + ";\n";
  std::swap(context, inner);
  return result;
}

string Writer::statement() {
  const Rule &rule = pickRule(&Feature::statements, offers() | kVarying);
  return expand(rule.pattern, rule.needs & kJumps     ? *context.jumps
                              : rule.needs & kVarying ? Reach::Thread
                                                      : anyReachWithin(context.reach));
}

string Writer::expression(std::vector<Rule> Feature::*table, Reach reach, unsigned depth) {
  Use use = {reach, depth, {}};
  return fill(pickRule(table, offers() | (reach == Reach::Thread ? kVarying : 0U)).pattern, use);
}

string Writer::leaf(Reach reach) {
  const Variable &variable = context.variables[below(context.variables.size())];
  if (variable.reach <= reach && !chance(4))
    return variable.kind == Variable::Known && chance(2) ? "unsigned(" + variable.text + ')'
                                                         : valueOf(variable);
  const bool builtins = context.offers & kThreadIdx;
  if (reach == Reach::Thread && chance(2))
    return expand(builtins && chance(2) ? "$(threadIdx.y | threadIdx.z | (rank % 32))"
                                        : "unsigned($i)");
  if (reach >= Reach::Warp && (context.offers & kWarp) && chance(2))
    return "(rank / 32)";
  return chance(3) ? std::to_string(below(41)) + 'u'
                   : expand(builtins && chance(4)
                                ? "$(blockIdx.x | blockDim.x)"
                                : "$(unsigned(n) | unsigned(n) | 0xfffffff0u | 0x7ffffff8u)");
}

/// Prefers a variable of just this reach, since others lose what is special about the value.
string Writer::lvalue(Variable::Kind least, Variable::Kind most, Reach reach) {
  std::vector<string> exact, all;
  for (const Variable &one : context.variables)
    if (one.kind >= least && one.kind <= most && one.reach >= reach) {
      all.push_back(one.text);
      if (one.reach == reach)
        exact.push_back(one.text);
    }
  const std::vector<string> &choices = exact.empty() || chance(4) ? all : exact;
  return choices[below(choices.size())];
}

const Rule &Writer::pickRule(std::vector<Rule> Feature::*table, unsigned offers) {
  for (;;) {
    const std::vector<Rule> &rules = features[below(features.size())]->*table;
    if (rules.empty())
      continue;
    if (const Rule &rule = rules[below(rules.size())]; (rule.needs & ~offers) == 0)
      return rule;
  }
}

unsigned Writer::offers() const {
  unsigned result = context.offers;
  // The helper of a kernel whose threads cooperate may have barriers and warp operations itself.
  if (context.reach != Reach::Block)
    result &= ~(kBlock | (result & (kBlock | kWarp) ? kHelper : 0U));
  if (context.reach == Reach::Thread)
    result &= ~kWarp;
  if (context.jumps && context.reach <= *context.jumps)
    result |= kJumps;
  if (context.depth > 0 && budget > 0)
    result |= kNests;
  if (std::ranges::any_of(context.variables, [](const Variable &one) {
        return one.kind == Variable::Real && one.reach == Reach::Thread;
      }))
    result |= kReal;
  return result;
}

Reach Writer::anyReachWithin(Reach reach) {
  using enum Reach;
  return std::max(reach, std::array{Block, Block, Warp, Thread, Thread}[below(5)]);
}

} // namespace fuzz
