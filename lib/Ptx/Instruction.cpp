// Sorts the dotted parts of an instruction's name into types, modifiers and the rest.
#include "Ptx/Instruction.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cu2cpp::ptx {
namespace {

constexpr auto kTypes = std::to_array<Type>({
    {"s8", 's', 8, "int8_t"},
    {"s16", 's', 16, "int16_t"},
    {"s32", 's', 32, "int32_t"},
    {"s64", 's', 64, "int64_t"},
    {"u8", 'u', 8, "uint8_t"},
    {"u16", 'u', 16, "uint16_t"},
    {"u32", 'u', 32, "uint32_t"},
    {"u64", 'u', 64, "uint64_t"},
    {"b8", 'u', 8, "uint8_t"},
    {"b16", 'u', 16, "uint16_t"},
    {"b32", 'u', 32, "uint32_t"},
    {"b64", 'u', 64, "uint64_t"},
    {"f32", 'f', 32, "float"},
    {"f64", 'f', 64, "double"},
    {"f16", 'h', 16, "uint16_t", "Half"},
    {"f16x2", 'h', 32, "uint32_t", "Half"},
    {"bf16", 'h', 16, "uint16_t", "Bfloat16"},
    {"bf16x2", 'h', 32, "uint32_t", "Bfloat16"},
    {"e4m3x2", 'e', 16, "uint16_t", "Float8<3>"},
    {"e5m2x2", 'e', 16, "uint16_t", "Float8<2>"},
    {"e4m3", 'q', 8, "ptx::narrow::ByteValue<ptx::narrow::Float8<3>>"},
    {"e5m2", 'q', 8, "ptx::narrow::ByteValue<ptx::narrow::Float8<2>>"},
    {"s4", 'x', 4, "cu2cpp::tile::Field<4, true>"},
    {"u4", 'x', 4, "cu2cpp::tile::Field<4, false>"},
    {"s2", 'y', 2, "cu2cpp::tile::Field<2, true>"},
    {"u2", 'y', 2, "cu2cpp::tile::Field<2, false>"},
    {"b1", 'b', 1, "bool"},
    {"tf32", 't', 32, "float"},
    {"pred", 'p', 1, "bool"},
});

using Meaning = std::pair<std::string_view, std::string_view>;

constexpr auto kRoundings =
    std::to_array<Meaning>({{"rn", "rn"}, {"rz", "rz"}, {"rp", "ru"}, {"rm", "rd"}});

constexpr auto kComparisons = std::to_array<Meaning>({
    {"eq", "$1 == $2"},
    {"ne", "$1 < $2 || $1 > $2"},
    {"lt", "$1 < $2"},
    {"le", "$1 <= $2"},
    {"gt", "$1 > $2"},
    {"ge", "$1 >= $2"},
    {"lo", "$1 < $2"},
    {"ls", "$1 <= $2"},
    {"hi", "$1 > $2"},
    {"hs", "$1 >= $2"},
    {"equ", "!($1 < $2 || $1 > $2)"},
    {"neu", "$1 != $2"},
    {"ltu", "!($1 >= $2)"},
    {"leu", "!($1 > $2)"},
    {"gtu", "!($1 <= $2)"},
    {"geu", "!($1 < $2)"},
    {"num", "$1 < $2 || $1 >= $2"},
    {"nan", "!($1 < $2 || $1 >= $2)"},
});

constexpr auto kSpaces = std::to_array<Meaning>({
    {"global", "global"},
    {"const", "global"},
    {"local", "global"},
    {"shared", "shared"},
    {"shared::cta", "shared"},
});

constexpr auto kWmmaShapes = std::to_array<Meaning>({
    {"m16n16k16", "16, 16, 16"},
    {"m8n32k16", "8, 32, 16"},
    {"m32n8k16", "32, 8, 16"},
    {"m16n16k8", "16, 16, 8"},
    {"m8n8k4", "8, 8, 4"},
});

/// Modifiers that allow less accuracy or ordering than we give, or that only steer caches.
constexpr auto kHints = std::to_array<std::string_view>({
    "approx", "full", "aligned", "weak", "nc", "ca", "cg", "cs", "lu",    "wb", "wt",
    "cta",    "gpu",  "gl",      "sys",  "sc", "v2", "v4", "v8", "noftz", "L1", "L2",
});

constexpr auto kOrderings = std::to_array<std::string_view>(
    {"volatile", "relaxed", "acquire", "release", "acq_rel", "cv", "mmio"});

template <class Table> bool contains(const Table &table, std::string_view word) {
  return std::find(table.begin(), table.end(), word) != table.end();
}

/// Sets `meaning` if the table has `word`.
template <class Table>
bool lookUp(const Table &table, std::string_view word, std::string_view &meaning) {
  const auto found = std::find_if(table.begin(), table.end(),
                                  [&](const Meaning &entry) { return entry.first == word; });
  if (found != table.end())
    meaning = found->second;
  return found != table.end();
}

bool isHint(std::string_view modifier) {
  return contains(kHints, modifier) || modifier.starts_with("L1::") || modifier.starts_with("L2::");
}

class Decoder {
public:
  explicit Decoder(std::string_view opcode) : opcode_(opcode) { result_.key = opcode; }

  void add(std::string_view modifier) {
    if (const Type *type = findType(modifier))
      result_.types.push_back(type);
    else if (modifier == "ftz")
      result_.flushes = true;
    else if (modifier == "relu")
      result_.clampsAtZero = true;
    else if (modifier == "sat")
      saturates_ = true;
    else if (modifier == "satfinite")
      result_.staysFinite = true;
    else if (modifier == "L2::cache_hint")
      result_.hasCachePolicy = true;
    else if (modifier == "approx" && opcode_ == "div") // It differs in more than its last bits.
      result_.key += ".approx";
    else if (modifier == "sp::ordered_metadata") // It only promises more about the metadata.
      result_.key += ".sp";
    else if (contains(kOrderings, modifier))
      ordered_ = true;
    else if (!isHint(modifier) && !addRounding(modifier) && !addSpace(modifier) &&
             !addComparison(modifier) && !addLayout(modifier))
      result_.key.append(".").append(modifier);
  }

  Instruction finish() && {
    const char kind = result_.types.empty() ? '\0' : result_.types[0]->kind;
    const bool floating = kind == 'f' || kind == 'h' || kind == 'e';
    result_.clampsToUnit = saturates_ && floating;
    if (saturates_ && !floating)
      result_.key += ".sat";
    if (result_.clampsAtZero && !floating)
      result_.key += ".relu";
    if (ordered_ && (opcode_ == "ld" || opcode_ == "st"))
      result_.key += ".ordered";
    if ((opcode_ == "set" || opcode_ == "setp") && result_.comparison.empty())
      result_.key += ".without a comparison";
    if (opcode_ == "wmma")
      finishWmma();
    return std::move(result_);
  }

private:
  bool addRounding(std::string_view modifier) {
    const bool toIntegral = modifier.size() == 3 && modifier.back() == 'i';
    if (!lookUp(kRoundings, toIntegral ? modifier.substr(0, 2) : modifier, result_.rounding))
      return false;
    if (toIntegral)
      result_.key += ".integral";
    return true;
  }

  /// Of two spaces, as in a copy, the first is the destination's.
  bool addSpace(std::string_view modifier) {
    std::string_view space;
    if (opcode_ == "isspacep" || !lookUp(kSpaces, modifier, space))
      return false;
    if (!std::exchange(hasSpace_, true))
      result_.space = space;
    return true;
  }

  bool addComparison(std::string_view modifier) {
    return (opcode_ == "set" || opcode_ == "setp") &&
           lookUp(kComparisons, modifier, result_.comparison);
  }

  /// A fragment of wmma has one layout in registers, whichever it had in memory.
  bool addLayout(std::string_view modifier) {
    const bool wmma = opcode_ == "wmma";
    if (wmma ? modifier == "col" : modifier == "trans" && opcode_.ends_with("matrix")) {
      result_.transposed = true;
      return true;
    }
    return wmma && (modifier == "row" || lookUp(kWmmaShapes, modifier, result_.shape));
  }

  /// A product of f16 names only the types of its two sums.
  void finishWmma() {
    if (result_.types.size() == 2)
      result_.types.insert(result_.types.begin() + 1, 2, findType("f16"));
    if (result_.shape.empty())
      result_.key += ".without a shape";
  }

  std::string_view opcode_;
  Instruction result_;
  bool saturates_ = false, ordered_ = false, hasSpace_ = false;
};

template <class Predicate> const Type *findTypeIf(Predicate matches) {
  const auto found = std::find_if(kTypes.begin(), kTypes.end(), matches);
  return found == kTypes.end() ? nullptr : &*found;
}

} // namespace

const Type *findType(std::string_view name) {
  return findTypeIf([&](const Type &type) { return type.name == name; });
}

const Type *findType(char kind, unsigned bits) {
  return findTypeIf([&](const Type &type) { return type.kind == kind && type.bits == bits; });
}

Instruction decode(std::string_view name) {
  size_t dot = name.find('.');
  Decoder decoder(name.substr(0, dot));
  while (dot != std::string_view::npos) {
    name.remove_prefix(dot + 1);
    dot = name.find('.');
    decoder.add(name.substr(0, dot));
  }
  return std::move(decoder).finish();
}

} // namespace cu2cpp::ptx
