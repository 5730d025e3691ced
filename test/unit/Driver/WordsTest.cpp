// Splitting and joining command lines, and editing make rules.
#include "Driver/Words.h"

#include "Catch.h"
#include "Driver/Error.h"
#include "Driver/MakeRules.h"

#include <random>

using namespace cu2cpp::driver;

TEST_CASE("words split as in a shell, and nothing is expanded") {
  CHECK(splitWords(" a\t'b c'\r\n\"d \\\"e\" f\\ g '' $(h) `i`;") ==
        Words{"a", "b c", "d \"e", "f g", "", "$(h)", "`i`;"});
  CHECK(splitWords(R"("a\b" -DX=\"y\")") == Words{R"(a\b)", R"(-DX="y")"});
  CHECK_THROWS_AS(splitWords("a 'b"), UsageError);
}

TEST_CASE("lists split at bare commas only") {
  CHECK(splitList("a,,b,") == Words{"a", "b"});
  CHECK(splitList(R"(-Wl\,-z\,now,"x,y",F(a,b)=a,[p,q])") ==
        Words{"-Wl,-z,now", "\"x,y\"", "F(a,b)=a", "[p,q]"});
}

TEST_CASE("any words survive being joined and split") {
  std::mt19937 random(1);
  constexpr std::string_view kAlphabet = "ab \t\n'\"\\$`,=-\xC3\xA9";
  for (int round = 0; round < 500; ++round) {
    Words words(random() % 4);
    for (std::string &word : words)
      for (auto length = random() % 6; length > 0; --length)
        word += kAlphabet[random() % kAlphabet.size()];
    REQUIRE(splitWords(joinWords(words)) == words);
  }
}

TEST_CASE("each header gets an empty rule, with its escapes") {
  CHECK(phonyRules("a.o: a.cu \\\n my\\ dir/b.h c.h\n") == "my\\ dir/b.h:\nc.h:\n");
  CHECK(phonyRules("a.o: a.cu\n").empty());
  CHECK(phonyRules("").empty());
}
