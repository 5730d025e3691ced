// What translatePtx refuses, and what it says of the rest. Programs test what the C++ computes.
#include "Ptx/Ptx.h"

#include "Catch.h"

#include <algorithm>
#include <array>
#include <random>

namespace cu2cpp {
namespace {

PtxTranslation translate(std::string_view text) {
  return translatePtx(text, {{"=r", "out"}, {"r", "in"}, {"l", "address"}});
}

bool has(std::string_view text, std::string_view effect) {
  const PtxTranslation translation = translate(text);
  REQUIRE(translation.error.empty());
  return std::ranges::count(translation.effects, effect) == 1;
}

TEST_CASE("an input that is tied to an output is refused") {
  const PtxTranslation translation =
      translatePtx("add.s32 %0, %0, 1;", {{"=r", "out"}, {"0", "in"}});
  CHECK(translation.error.find("matching constraint '0'") != std::string::npos);
}

TEST_CASE("an error names what is wrong") {
  const std::array<std::pair<std::string, std::string>, 20> cases{{
      {"wgmma.fence.sync.aligned;", "'wgmma.fence.sync.aligned' is not supported"},
      {"add.hot.u32 %0, %1, 1;", "'add.hot.u32' is not supported"},
      {"mov.s4 %0, %1;", "'mov.s4' is not supported"},
      {"mul.wide.u64 %0, %1, %1;", "'mul.wide.u64' is not supported"},
      {"setp.u32 %0, %1, %1;", "'setp.u32' is not supported"},
      {"add.u32 %0, %1;", "with 2 operands"},
      {"add.u32 %0, [%1], 1;", "of this shape"},
      {"mov.b32 {%0, %0, %0}, %1;", "of this shape"},
      {"mov.u32 %0, %%pm3;", "'%pm3' is not declared"},
      {"mov.u32 %0, %3;", "'%3' is not declared"},
      {"mov.u32 %1, 0;", "%1, which is an input"},
      {"{ .reg .b32 t; } mov.u32 %0, t;", "'t' is not declared"},
      {".reg .b32 t, t;", "'t' is declared twice"},
      {".reg .b32 t<99999999999>;", "a count from 1 to 1024"},
      {".shared .b32 t;", "directive '.shared'"},
      {"mov.u32 %0, 1.5;", "'1.5' is not a number"},
      {"mov.u32 %0, 99999999999999999999;", "is not a number"},
      {"bra elsewhere;", "needs a label"},
      {"mov.u32 %0, %1", "expected ';' at the end"},
      {"{ mov.u32 %0, %1;", "expected '}'"},
  }};
  for (const auto &[text, message] : cases) {
    const std::string error = translate(text).error;
    CAPTURE(text, error);
    CHECK(error.find(message) != std::string::npos);
  }
}

TEST_CASE("effects say what the thread loop must allow for") {
  CHECK(translate("add.u32 %0, %1, 1;").effects == std::vector<std::string>{"pure"});
  CHECK(has("mov.u32 %0, %laneid;", "thread"));
  CHECK(has("ld.global.nc.u32 %0, [%2 + -4];", "reads"));
  CHECK(has("ld.acquire.gpu.u32 %0, [%2];", "atomic"));
  CHECK(has("st.cs.u32 [%2], %1;", "opaque"));
  CHECK(has("bar.sync 0;", "barrier"));
  CHECK(has("addc.u32 %0, %1, 0;", "waits"));
  CHECK_FALSE(has("add.cc.u32 %0, %1, %1; addc.u32 %0, %1, 0;", "waits"));
  CHECK(has(".reg .pred p; a: ld.volatile.u32 %0, [%2]; setp.eq.u32 p, %0, 0; @p bra a;", "waits"));
}

TEST_CASE("comments and line ends change nothing") {
  CHECK(translate("// a\r\n add.u32 /* b */ %0,\r\n\t%1, 1; // é").statements ==
        translate("add.u32 %0, %1, 1;").statements);
  CHECK(translate(" // nothing").statements.empty());
}

TEST_CASE("damaged text gives an error or one line of balanced C++") {
  const std::array<std::string, 4> seeds{
      "{ .reg .pred p, q; .reg .b16 h<2>; l: setp.lt.and.f32 p|q, %1, 0f3F800000, !q; @p bra l; }",
      "ld.global.v2.u32 {%0, _}, [%2+4]; red.shared.add.u32 [%1], -1; mov.b32 {%0, %0}, %1.h1;",
      "cvt.rn.relu.f16x2.f32 %0, %1, 1e-3; shfl.sync.up.b32 %0, %%tid.x, 1, 0, 0xffffffff; /* */",
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %0}, {%1, %1}, {%1}, {%1, %1};"};
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    std::string text = seeds[random() % seeds.size()];
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      const std::string &donor = seeds[random() % seeds.size()];
      const size_t from = random() % donor.size(), at = random() % text.size(),
                   length = random() % 6;
      text.replace(at, length,
                   round % 8 == 0 ? std::string(1, char(random()))
                                  : donor.substr(from, random() % 6));
    }
    const PtxTranslation result = translate(text);
    const auto count = [&](char c) { return std::ranges::count(result.statements, c); };
    CAPTURE(text);
    REQUIRE((result.error.empty() || result.statements.empty()));
    REQUIRE(
        (count('{') == count('}') && count('(') == count(')') && count('\n') + count('$') == 0));
  }
}

} // namespace
} // namespace cu2cpp
