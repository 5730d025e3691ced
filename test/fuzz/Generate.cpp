// generate_kernels SEED COUNT: prints a CUDA program of random kernels without races. It prints a
// hash for each, which must not depend on how the kernels are run.
#include <array>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

using std::string;

/// The threads that are sure to come to a statement together, or to agree on a value.
enum Reach { Block, Warp, Thread };

const char *const kPreamble = R"(#include <cstdio>
constexpr unsigned kInputs = 1 << 15, kSlots = 4, kAll = 0xffffffff;
struct Pair {
  unsigned low, high;
  __device__ unsigned mix(unsigned x) { return low += high ^ x; }
};
__device__ unsigned rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ void exchange(unsigned &a, unsigned *b) { unsigned old = a; a = *b; *b = old; }
__device__ const unsigned &least(const unsigned &a, const unsigned &b) { return b < a ? b : a; }
)";

const char *const kMain = R"(
unsigned *in, *out, *total, host[kInputs];
template <class Launch> void run(const char *name, Launch launch) {
  cudaMemset(out, 0, sizeof host);
  cudaMemset(total, 0x55, kSlots * sizeof host[0]);
  launch();
  unsigned hash = cudaDeviceSynchronize();
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (unsigned value : host) hash = hash * 31 + value;
  cudaMemcpy(host, total, kSlots * sizeof host[0], cudaMemcpyDeviceToHost);
  printf("%s %08x %x %x %x %x %s\n", name, hash, host[0], host[1], host[2], host[3],
         cudaGetErrorName(cudaGetLastError()));
}
dim3 hidden(dim3 shape) { return shape; }
int main() {
  for (unsigned i = 0; i < kInputs; ++i) host[i] = (i * 2654435761u) >> (i % 23);
  for (unsigned **array : {&in, &out, &total}) cudaMalloc(array, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
)";

class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  /// Prints a kernel and its helper, and returns the statement that launches it.
  string kernel(const string &name) {
    if (chance(10))
      return matrixKernel(name);
    const unsigned style = below(8);
    barriers_ = style >= 3 && style != 6;
    warps_ = style >= 6;
    global_ = style < 2;
    const bool columns = !warps_ && chance(5); // Neighbours in y have neighbouring data.
    const unsigned dimensions = columns ? 2 : global_ || chance(2) ? 1 : 2 + below(2);
    helper_.clear();
    variables_ = {{"p", Thread}, {"q", Block}};
    budget_ = 4;
    inHelper_ = true;
    const string helperBody = statements(Block, 2);
    std::cout << "__device__ unsigned " << name << "Helper(const unsigned *in, unsigned *s, int n, "
              << "unsigned gid, unsigned p, unsigned q) {\n"
              << helperBody << "return " << value(Thread, 2) << ";\n}\n";
    helper_ = name + "Helper";

    variables_ = {{"a", Thread}, {"b", Thread}, {"u", Block}};
    budget_ = 6 + below(14);
    inHelper_ = false;
    std::cout << "__global__ void " << name
              << "(const unsigned *in, unsigned *out, unsigned *alias, unsigned *total, int n, "
                 "unsigned u) {\n"
              << pick({"int", "unsigned", "size_t"}) << " gid = "
              << (columns ? "(blockIdx.x * blockDim.x + threadIdx.x) * gridDim.y * blockDim.y + "
                            "blockIdx.y * blockDim.y + threadIdx.y"
                  : dimensions == 1 ? "blockIdx.x * blockDim.x + threadIdx.x"
                                    : "blockIdx.x * threads() + rank()")
              << ";\nunsigned a = gid, b = in[gid], local[4] = {1, a};\nPair pair = {b, u};\n"
              << (barriers_ ? "__shared__ unsigned s[257];\ns[rank()] = a;\nif (rank() == 0) "
                              "s[256] = 0;\n__syncthreads();\n"
                            : "unsigned *s = nullptr;\n")
              << statements(Block, 3)
              << "out[gid * kSlots] += a + 3 * b + 5 * u + local[a % 4] + pair.low;\n"
              << lastAtomics() << "}\n";
    const string shape = "dim3(" +
                         (dimensions == 1   ? pick({"1", "7", "32", "33", "64", "96", "100", "256"})
                          : dimensions == 2 ? pick({"16, 16", "32, 3", "5, 7", "64, 2", "1, 40"})
                                            : pick({"4, 4, 4", "32, 2, 2", "3, 5, 2"})) +
                         ')';
    return "  run(\"" + name + "\", [] { " + name + "<<<dim3(" + number(1, 9) +
           (columns ? ", 3), " : "), ") + (chance(4) || warps_ ? shape : "hidden(" + shape + ')') +
           ">>>(in, out, out, total, " + number(0, 700) + ", " + number(0, 50) + "); });\n";
  }

private:
  struct Variable {
    string name;
    Reach reach;
    bool writable = true;
  };

  unsigned below(unsigned limit) { return random_() % limit; }
  bool chance(unsigned inverse) { return below(inverse) == 0; }
  string number(unsigned low, unsigned high) { return std::to_string(low + below(high - low + 1)); }
  string pick(const std::vector<string> &choices) { return choices[below(choices.size())]; }
  string fresh() { return 'v' + std::to_string(names_++); }

  /// Joins parts that were made in order, whatever order the compiler gives to operands.
  static string join(std::initializer_list<string> parts) {
    string result;
    for (const string &part : parts)
      result += part;
    return result;
  }

  static string fill(string text, std::initializer_list<std::pair<string, string>> blanks) {
    for (const auto &[blank, part] : blanks)
      for (size_t at = 0; (at = text.find(blank, at)) != string::npos;)
        text.replace(at, blank.size(), part);
    return text;
  }

  /// A small kernel over rows and columns, with a loop in which the rows read the same elements.
  string matrixKernel(const string &name) {
    barriers_ = warps_ = false;
    global_ = inHelper_ = true;
    variables_ = {{"a", Thread}, {"b", Thread}, {"u", Block}, {"row", Thread, false}};
    const auto few = [&] {
      budget_ = below(2);
      return chance(4) ? "u += row;\n" : statements(Thread, 1);
    };
    const string type = pick({"int", "unsigned", "size_t"});
    std::cout << fill(
        "__device__ unsigned $nameCell(const unsigned *in, unsigned *cell, int n, unsigned u, "
        "$type row, $type gid) {\nunsigned a = gid, b = row;\n$before"
        "for (int k = 0; k < $rounds; ++k) {\n$sum += in[row * 3 + k] * in[k * 50 + gid];\n"
        "$inside}\n$after return a + 3 * b + 5 * u;\n}\n"
        "__global__ void $name(const unsigned *in, unsigned *out, int n, unsigned u) {\n"
        "$type col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + "
        "threadIdx.y;\nunsigned *cell = out + row * gridDim.x * blockDim.x + col;\n"
        "$guard *cell += $nameCell(in, cell, n, u, row, col);\n}\n",
        {{"$name", name},
         {"$type", type},
         {"$rounds", pick({"n % 23", "n % 23", "int(row % 5)", "int(u % 9)"})},
         {"$sum", pick({"a", "b", "*cell"})},
         {"$before", few()},
         {"$inside", few()},
         {"$after", few()},
         {"$guard", pick({"", "if (row < u && col < n)", "if (col < n && row + 3 < u)",
                          "if (row >= u || col >= n) return;", "if (row % 7 != 2)",
                          "if (row == 5 || row > u) *cell = 7; else", "if (col <= row)"})}});
    return join({"  run(\"", name, "\", [] { ", name, "<<<dim3(", number(1, 9), ", 3), dim3(",
                 pick({"16, 16", "32, 3", "5, 7", "64, 4", "1, 40"}), ")>>>(in, out, ",
                 number(0, 700), ", ", number(0, 50), "); });\n"});
  }

  string index() {
    return global_ ? "gid" : pick({"gid", "threadIdx.x", "rank()", "(int)threadIdx.x"});
  }

  string leaf(Reach reach) {
    const Variable &variable = variables_[below(variables_.size())];
    if (variable.reach <= reach && !chance(4))
      return "unsigned(" + variable.name +
             (chance(3) ? " / 3)" : ")"); // A quotient shows the high bits.
    if (reach == Thread && chance(2))
      return "unsigned(" +
             (global_ || chance(2) ? index()
                                   : pick({"threadIdx.y", "threadIdx.z", "rank() % 32"})) +
             ')';
    if (reach >= Warp && warps_ && chance(2))
      return "(rank() / 32)";
    return pick({number(0, 40) + 'u', "unsigned(n)", "0xfffffff0u", "0x7ffffff8u",
                 global_ ? "3u" : "blockIdx.x"});
  }

  /// An unsigned expression without side effects.
  string value(Reach reach, unsigned depth) {
    if (depth == 0 || chance(4))
      return leaf(reach);
    const auto inner = [&] { return value(reach, depth - 1); };
    switch (below(11)) {
    case 5:
      return reach == Thread ? join({"unsigned(", pick({"int", "unsigned", "size_t"}), "(", index(),
                                     " + ", leaf(Block), ")", pick({" / ", " % "}),
                                     pick({"n", "20", "(n % 40 - 3)"}), ")"})
                             : inner();
    case 0:
      return join({"in[", inner(), " % kInputs]"});
    case 1:
      return join({"(", condition(reach), " ? ", inner(), " : ", inner(), ")"});
    case 2:
      return reach == Thread ? join({"in[", index(), " + ", leaf(Block), " % 64]"}) : inner();
    case 3:
      return join({"(", inner(), pick({" / ", " % ", " << ", " >> "}), leaf(reach), ")"});
    case 4:
      return join({"(", inner(), " * ", number(0, 4), "u)"});
    default:
      return join({"(", inner(), pick({" + ", " + ", " - ", " ^ ", " * ", " & "}), inner(), ")"});
    }
  }

  string condition(Reach reach) {
    const string comparison = pick({" < ", " < ", " <= ", " > ", " >= ", " == ", " != "});
    if (chance(6))
      return join({"(", condition(reach), pick({" && ", " && ", " || "}), condition(reach), ")"});
    if (reach != Thread || chance(3))
      return join({value(reach, 1), " % 5", comparison, number(0, 4)});
    const string type = pick({"int", "unsigned", "size_t", "long"});
    if (chance(6))
      return join({pick({"", "!", "!"}), "(", type, "(", index(), pick({"", "", " - 9"}), ")",
                   pick({"", " % 12", " % (n % 20 - 4)", " % (n % 3)"}), ")"});
    return join({type, "(", number(1, 2), "u * ", index(), pick({" + ", " - "}), leaf(Block), ")",
                 comparison, type, "(", leaf(Block), ")"});
  }

  /// A variable that a statement which `reach` threads run together may set.
  const Variable &target(Reach reach) {
    for (;;)
      if (const Variable &one = variables_[below(variables_.size())];
          one.writable && one.reach >= reach)
        return one;
  }

  Reach anyReach(Reach reach) {
    return std::max(reach, std::array{Block, Block, Warp, Thread, Thread}[below(5)]);
  }

  string statements(Reach reach, unsigned depth) {
    const size_t known = variables_.size();
    string result;
    for (unsigned count = depth == 3 ? 20 : 1 + below(3); count > 0 && budget_ > 0; --count) {
      --budget_;
      result += depth > 0 && chance(2) ? compound(reach, depth - 1) : simple(reach);
    }
    variables_.resize(known);
    return result;
  }

  string loop(const string &head, const string &counter, Reach reach, unsigned depth) {
    // A jump makes the rest of the loop as divergent as its condition.
    const bool jumps = chance(3);
    const Reach inside = jumps ? anyReach(reach) : reach;
    variables_.push_back({counter, reach, false});
    string body = statements(inside, depth);
    if (jumps)
      body += join({"if (", condition(inside), pick({") break;\n", ") continue;\n"}),
                    statements(inside, depth)});
    body += target(Thread).name + " += " + counter + ";\n";
    variables_.pop_back();
    return head + " {\n" + body + "}\n";
  }

  /// Each word gets one kind, so that the order does not matter.
  string lastAtomics() {
    string result;
    for (unsigned count = below(3); count > 0; --count)
      result += join({chance(2) ? "if (" + condition(Thread) + ") " : "",
                      pick({"atomicAdd(total", "atomicSub(total", "atomicMax(total + 1",
                            "atomicMin(total + 2", "atomicXor(&total[3]"}),
                      ", ", value(Thread, 1), ");\n"});
    return result;
  }

  /// Reads around an index, with one of the usual treatments of the border.
  string stencil() {
    const string border = pick(
        {"$at = min(max($at, $type(0)), $w - 1);", "$at = $at < 0 ? 0 : $at >= $w ? $w - 1 : $at;",
         "if ($at < 0) $at += $w;\nelse if ($w <= $at) $at -= $w;", "$at = $at % $w;",
         "$at = ($at + $w) % $w;", "$at = $x == 0 || $x == $w - 1 ? $x : $at;",
         "if ($at < 2 || $at > $w - 3) continue;", "if ($at >= 0 && $test && $at < $w)",
         "if ($y + $d >= 0 && $at >= 0 && $at < $w && $y - $d < 7)",
         "if ($at < 0 || $y + $d <= 1 || $y + $d > $w) continue;",
         "$at = min($at, $w);\n$x += $d == 1;"});
    return fill("$type $x = $index, $w = $size;\nint $y = $row % 9;\n"
                "for (int $d = -($radius); $d $below $radius; ++$d) {\n"
                "$type $at = $x $plus $d;\n" +
                    border + "\n$sum += in[unsigned($at) % kInputs] * ($d + 9);\n}\n",
                {{"$type", pick({"int", "int", "unsigned"})},
                 {"$x", fresh()},
                 {"$y", fresh()},
                 {"$d", fresh()},
                 {"$at", fresh()},
                 {"$w", fresh()},
                 {"$index", join({index(), pick({"", "", " - 5", " % 50", " + n / 4"})})},
                 {"$size", pick({"n + 1", "40", "n / 8 + 1"})},
                 {"$row", chance(2) ? "threadIdx.y" : value(Block, 1)},
                 {"$radius", pick({"1", "2", "n % 4"})},
                 {"$below", pick({"<=", "<"})},
                 {"$plus", pick({"+", "-", "+ 2 *"})},
                 {"$test", condition(Block)},
                 {"$sum", target(Thread).name}});
  }

  /// Each thread adds up a row of its own, exactly.
  string rowSum() {
    return fill(
        "float $f = 0;\nfor (int $i = 0; $i < n % 37; ++$i)\n"
        "$f += in[($row * 37 + $i) % kInputs] & 255;\n$sum += unsigned($f);\n",
        {{"$f", fresh()}, {"$i", fresh()}, {"$row", index()}, {"$sum", target(Thread).name}});
  }

  /// Each thread compares a row of its own with several that all threads share.
  string comparisons() {
    return fill("const unsigned *$p = in + $row % 700 * $stride;\n"
                "for (int $j = $start; $j < $rounds; ++$j) {\nunsigned $t = $first;\n"
                "for (int $i = 0; $i < $length; ++$i)\n$guard $t += $p[$i] ^ in[$j * 3 + $i];\n"
                "$sum = $sum * 3 + $t;\n$more}\n",
                {{"$first", pick({"0", "$p[5]", "$p[$j]"})},
                 {"$more", pick({"", "", "if ($t % 7 == 0) break;\n", "++$p;\n"})},
                 {"$guard", pick({"", "", "", "if ($t & 1)"})},
                 {"$p", fresh()},
                 {"$j", fresh()},
                 {"$t", fresh()},
                 {"$i", fresh()},
                 {"$row", "unsigned(" + index() + ')'},
                 {"$stride", pick({"3", "40"})},
                 {"$start", pick({"0", "2"})},
                 {"$rounds", pick({"n % 5", "n % 9"})},
                 {"$length", pick({"6", "n % 11", "n % 150"})},
                 {"$sum", target(Thread).name}});
  }

  /// Several elements a round, and perhaps then the rest, with the same counter.
  string longSteps(unsigned depth) {
    const string i = fresh();
    const string start = join({pick({"int ", "unsigned ", "size_t "}), i, " = ", index(),
                               pick({"", " * 2", " * 4", " * 3 - 4"}), ";\n"});
    const string first =
        loop(join({"for (; ", i, pick({"", " + 70"}), " < n; ", i, " += 200)"}), i, Thread, depth);
    return join({start, first,
                 chance(2) ? ""
                           : fill("for (; $i < n; $i += 90) $sum ^= $i;\n$sum += $i;\n",
                                  {{"$i", i}, {"$sum", target(Thread).name}})});
  }

  /// Steps through planes, with an index that only some threads keep up.
  string march() {
    return fill(
        "$type $at = $index, $was = 0;\nconst unsigned $key = $index;\n"
        "const bool $on = $key + 3 < n && $key > 1;\nconst char *$p = (const char *)(in + $at);\n"
        "if ($on) $at += 5;\nfor (int $z = 0; $z < n % 5; ++$z) {\n"
        "if ($on) {\n$was = $at;\n$sum += in[$at];\n$step;\n$sum ^= in[$at] + *(const unsigned "
        "*)$p;\n$p += 40;\n}\n"
        "if ($second) $sum += $was;\n}\n$last\n",
        {{"$step",
          pick({"$at += 70", "$at += n", "$at += $sum % 9", "if ($z) ++$at", "$at = $was + $z"})},
         {"$second", pick({"$on", "$on", "!$on", "$key > 1"})},
         {"$last", pick({"", "", "$sum += $at;"})},
         {"$type", pick({"int", "unsigned", "size_t"})},
         {"$index", index()},
         {"$at", fresh()},
         {"$was", fresh()},
         {"$key", fresh()},
         {"$on", fresh()},
         {"$p", fresh()},
         {"$z", fresh()},
         {"$sum", target(Thread).name}});
  }

  string compound(Reach outer, unsigned depth) {
    const Reach reach = anyReach(outer);
    const string i = fresh();
    switch (below(14)) {
    case 13:
      return march();
    case 12:
      return comparisons();
    case 11:
      return longSteps(depth);
    case 10:
      return join({pick({"bool ", "int "}), i, " = ", condition(reach), ";\n", statements(outer, 0),
                   "if (", pick({"", "!"}), i, pick({"", " && n > 99"}), ") {\n",
                   statements(reach, depth), "}\n"});
    case 9:
      return warps_ ? loop(fill("for ($type $i = threadIdx.x % 32 + $start; $i < $end; $i += 32)",
                                {{"$type", pick({"int", "unsigned", "size_t"})},
                                 {"$i", i},
                                 {"$start", pick({"0", "3", "n % 7"})},
                                 {"$end", pick({"n / 4", "64", "70"})}}),
                           i, Thread, depth)
                    : rowSum();
    case 8:
      return stencil();
    case 0:
      return loop(
          join({"for (int ", i, " = 0; ", i, " < int(", value(reach, 1), " % 6); ++", i, ")"}), i,
          reach, depth);
    case 1:
      return loop(
          join({"for (unsigned ", i, " = ", number(1, 16), "; ", i, " > 0; ", i, " >>= 1)"}), i,
          outer, depth);
    case 2:
      return loop(join({"for (", pick({"int ", "unsigned ", "size_t "}), i, " = ", index(), "; ", i,
                        " < n; ", i, " += ", pick({"blockDim.x * gridDim.x + 50", "150"}), ")"}),
                  i, Thread, depth);
    case 3:
      return join({"switch (", value(reach, 1), " % 5) {\ncase 1: {\n", statements(Thread, depth),
                   pick({"}\n", "}\nbreak;\n"}), "default: {\n", statements(Thread, depth),
                   "}\nbreak;\ncase 3:\ncase 4: {\n", statements(reach, depth), "}\n}\n"});
    case 4:
      return join({"int ", i, " = ", value(reach, 1), " % 4;\n", loop("do", i, reach, depth),
                   "while (--", i, " > 0);\n"});
    case 5:
      return join({"if (", condition(reach), ") {\n", statements(reach, depth), "} else {\n",
                   statements(reach, depth), "}\n"});
    default:
      return join({"if (", condition(reach), ") {\n", statements(reach, depth), "}\n"});
    }
  }

  string cooperation(Reach reach) {
    const string v = target(Thread).name;
    if (barriers_ && reach == Block && (!warps_ || chance(2))) {
      if (chance(4))
        return join({v, " += __syncthreads_", pick({"count", "and", "or"}), "(", condition(Thread),
                     ");\n"});
      if (chance(4))
        return join({"__syncthreads();\nif (", pick({"threadIdx.x", "(int(threadIdx.x) - 9)"}),
                     " % ", pick({"12", "(n % 20 - 4)", "(n % 3)"}), " == 0) ", v,
                     " += ", value(Thread, 1), ";\n__syncthreads();\n"});
      if (chance(4))
        return join({"atomicAdd(&s[256], ", value(Thread, 1), ");\n__syncthreads();\n", v,
                     " ^= s[256];\n__syncthreads();\n"});
      return join({"s[rank()] = ", value(Thread, 2), ";\n__syncthreads();\n",
                   chance(2) ? join({v, " += s[", value(anyReach(Block), 1), " % threads()];\n"})
                             : "if (rank() > 0) " + v + " += s[rank() - 1];\n",
                   "__syncthreads();\n"});
    }
    if (!warps_ || reach == Thread)
      return "";
    switch (below(4)) {
    case 0:
      return join({v, " += ",
                   pick({"__ballot_sync", "__any_sync", "__all_sync", "__match_any_sync",
                         "__reduce_max_sync"}),
                   "(kAll, ", value(Thread, 1), " % 3);\n"});
    case 1:
      return fill("const bool $in = $test;\nconst unsigned $mask = __ballot_sync(kAll, $in);\n"
                  "if ($in) $v += __reduce_add_sync($mask, unsigned($v)) + "
                  "__shfl_sync($mask, $v, __ffs($mask) - 1);\n",
                  {{"$in", fresh()}, {"$mask", fresh()}, {"$test", condition(Thread)}, {"$v", v}});
    default:
      return join({v, " += __shfl", pick({"", "_up", "_down", "_xor"}), "_sync(kAll, ",
                   value(Thread, 1), ", ",
                   chance(2) ? number(0, 31) : value(anyReach(Block), 1) + " % 32",
                   pick({"", "", ", 8"}), ");\n"});
    }
  }

  string simple(Reach reach) {
    if (const string together = chance(3) ? cooperation(reach) : ""; !together.empty())
      return together;
    const Variable set = target(reach);
    const string v = target(Thread).name;
    switch (below(inHelper_ ? 4 : 13)) {
    case 0: {
      const Reach own = anyReach(reach);
      const string name = fresh(), start = own == Thread && chance(2)
                                               ? join({index(), pick({"", "", " % 32", " % 50u"}),
                                                       " + ", value(Block, 1)})
                                               : value(own, 2);
      const string type = pick({"unsigned", "unsigned", "size_t", "int"});
      variables_.push_back({name, own, type != "int"});
      return type + ' ' + name + " = " + start + ";\n";
    }
    case 1:
      // Threads may leave a kernel early, but one that leaves a helper goes on to other barriers.
      return inHelper_ && (barriers_ || warps_) ? ""
             : inHelper_ ? join({"if (", condition(Thread), ") return ", value(Thread, 1), ";\n"})
                         : join({"if (", condition(Thread), " && ", condition(Thread),
                                 ") { out[gid * kSlots + 1] = ", v, "; return; }\n"});
    case 4:
      return join({"out[gid * kSlots + ", number(0, 3), "] = ", value(Thread, 2), ";\n", v,
                   " += alias[gid * kSlots + ", number(0, 3), "];\n"});
    case 5:
      return join({"local[", value(Thread, 1), " % 4] += ", value(Thread, 1), ";\n", v,
                   " ^= local[", number(0, 3), "];\n"});
    case 6:
      return join(
          {"atomicAdd(", pick({"total", "&alias[gid * kSlots]"}), ", ", value(Thread, 1), ");\n"});
    case 7:
      return join(
          {"exchange(a, ", pick({"&b", "local + 2", "&pair.high", "&local[b % 4]"}), ");\n"});
    case 8:
      return join({v, " += pair.mix(", value(Thread, 1), ") + least(a, b);\n"});
    case 9:
      return reach == Block || !(barriers_ || warps_)
                 ? join({v, " += ", helper_, "(in, s, n, gid, ", value(Thread, 1), ", ",
                         value(Block, 1), ");\n"})
                 : "";
    case 10: {
      const string pointer = fresh();
      return join({"unsigned *", pointer, " = ", condition(Thread),
                   " ? &a : ", pick({"&b", "out + gid * kSlots"}), ";\n", cooperation(reach), "*",
                   pointer, " += ", value(Thread, 1), ";\n"});
    }
    default:
      return join({set.name, pick({" = ", " += ", " ^= "}), value(set.reach, 3), ";\n"});
    }
  }

  std::mt19937 random_;
  std::vector<Variable> variables_;
  string helper_;
  unsigned budget_ = 0, names_ = 0;
  bool barriers_ = false, warps_ = false, inHelper_ = false;
  bool global_ = false; ///< Only the global index is used, so that blocks can be fused.
};

} // namespace

int main(int count, char **arguments) {
  if (count != 3) {
    std::cerr << "usage: generate_kernels SEED COUNT\n";
    return 2;
  }
  Generator generator(std::stoul(arguments[1]));
  std::cout << kPreamble;
  string launches;
  for (unsigned long i = 0; i < std::stoul(arguments[2]); ++i)
    launches += generator.kernel("kernel" + std::to_string(i));
  std::cout << kMain << launches << "}\n";
}
