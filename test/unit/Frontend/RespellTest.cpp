// What respell() changes, and what it must leave alone.
#include "Frontend/Respell.h"

#include "Catch.h"

#include <algorithm>
#include <array>
#include <random>

using cu2cpp::respell;

TEST_CASE("spaced chevrons are joined in place") {
  CHECK(respell("k << <1, 2 >> > (x);") == "k <<< 1, 2 >>>  (x);");
  CHECK(respell("k<T> <<\\\n<n >> 1, f(a >> b > c)>>\r\n>();") ==
        "k<T> <<<\\\nn >> 1, f(a >> b > c)>>>\r\n();");
  CHECK(respell("k<<<1, size<int> >> >();") == "k<<<1, size<int> >>> ();");
}

TEST_CASE("braced launch parameters get their types") {
  CHECK(respell("k<<<{1, 2}, {3}, {}>>>({4});") == "k<<<dim3{1, 2}, dim3{3}, size_t{}>>>({4});");
}

TEST_CASE("operator<< is parted from its template arguments") {
  CHECK(respell("friend S &operator<<<T>(S &, T);") == "friend S &operator<< <T>(S &, T);");
}

TEST_CASE("attributes move before qualifiers") {
  CHECK(respell("; extern __shared__ alignas(alignof(T)) char b[];") ==
        "; alignas(alignof(T)) extern __shared__ char b[];");
  CHECK(respell("__device__ [[a]] [[b(1)]] int f();") == "[[a]] [[b(1)]] __device__ int f();");
}

TEST_CASE("operands of inline PTX get their commas") {
  CHECK(respell(
            R"x(__device__ void f() { asm(S(a) "b" :: "r"(g(c)) "l"(d), "r"(e) : "memory"); })x") ==
        R"x(__device__ void f() { asm(S(a) "b" :: "r"(g(c)) ,"l"(d), "r"(e) : "memory"); })x");
}

TEST_CASE("other text is left alone") {
  CHECK_FALSE(respell("k<<<dim3{1}, 2>>>(); A<B<C<int> >> c;"));
  CHECK_FALSE(respell("puts(\"<< < >> >\"); // << <\n R\"(<< <)\""));
  CHECK_FALSE(respell("S &operator<< <T>(S &, A<B<T>> >);"));
  CHECK_FALSE(respell("#define D __device__\nalignas(8) int x; static alignas(8) int y;"));
}

TEST_CASE("any text keeps its lines") {
  constexpr std::array kPieces = {
      "<", "<<", ">",        ">>",          " ",       "\n", "(", ")",  "{",  "}",  ",",
      ";", "#",  "operator", "__shared__ ", "alignas", "[[", "]", "\"", "/*", "*/", "\\\n"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (int i = 0; i < 30; ++i)
      text += kPieces[random() % kPieces.size()];
    CAPTURE(text);
    REQUIRE(std::ranges::count(respell(text).value_or(text), '\n') ==
            std::ranges::count(text, '\n'));
  }
}
