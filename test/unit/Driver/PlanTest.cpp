// Which commands a command line leads to.
#include "Driver/Plan.h"

#include "Catch.h"
#include "Driver/CommandLine.h"
#include "Driver/Error.h"

using namespace cu2cpp::driver;

namespace {

Plan plan(const std::string &line, const char *clang = "clang++") {
  return makePlan(parseCommandLine(splitWords(line)), {"cu2cpp", "/kit", clang}, "/scratch");
}

Words toolsOf(const Plan &plan) {
  Words tools;
  for (const Words &command : plan.commands)
    tools.push_back(command.front());
  return tools;
}

Words translation(const std::string &flags) { return plan("-c a.cu " + flags).commands.at(0); }
Words compilation(const std::string &flags) { return plan("-c a.cu " + flags).commands.at(1); }

bool has(const Words &command, const char *word) { return isOneOf(word, command); }

} // namespace

TEST_CASE("CUDA is translated and compiled; the rest goes to the host compiler") {
  CHECK(toolsOf(plan("a.cu b.cpp c.o")) == Words{"cu2cpp", "clang++", "g++", "g++"});
  CHECK(toolsOf(plan("-x cu b.cpp c.o -lib")) == Words{"cu2cpp", "clang++", "ar"});
  CHECK(toolsOf(plan("a.cu.cpp.ii -c")) == Words{"clang++"});
  CHECK(toolsOf(plan("a.cu -c", "")) == Words{"cu2cpp", "g++"});
}

TEST_CASE("kernels get Clang unless the user's flags need another compiler") {
  CHECK(compilation("-O2 -g -Xcompiler -Wall,-fPIC,-march=haswell").front() == "clang++");
  for (const char *flag : {"-fopenmp", "-fpermissive", "--coverage", "-flto", "-Werror"})
    CHECK(compilation(std::string("-Xcompiler ") + flag).front() == "g++");
  CHECK(compilation("-ccbin gcc-12").front() == "gcc-12");
  CHECK(compilation("-ccbin /").front() == "/g++");
}

TEST_CASE("device code is optimised for this machine unless told otherwise") {
  CHECK(has(compilation("-O0"), "-O3"));
  CHECK_FALSE(has(compilation("-O0"), "-O0"));
  CHECK(has(translation(""), "--host-flag=-march=native"));
  CHECK_FALSE(has(compilation("--portable"), "-march=native"));
  CHECK_FALSE(has(compilation("-Xcompiler -march=haswell"), "-march=native"));
  CHECK(has(compilation("-G -O3"), "-O0"));
  CHECK(has(translation("-G"), "--schedule=fibers"));
  CHECK(has(translation("-G -dopt on"), "--schedule=auto"));
}

TEST_CASE("floating-point settings stay on their own side") {
  CHECK(has(translation("--use_fast_math"), "-DCU2CPP_FAST_MATH"));
  CHECK(has(translation("-fmad=false"), "-DCU2CPP_NO_FMAD"));
  CHECK_FALSE(has(compilation("--use_fast_math -Xcompiler -ffast-math"), "-ffast-math"));
  CHECK(has(plan("-c b.cpp -Xcompiler -ffast-math").commands.at(0), "-ffast-math"));
}

TEST_CASE("the standard is at least C++14, and C has none") {
  CHECK(has(compilation(""), "-std=gnu++17"));
  CHECK(has(compilation("-std=c++11"), "-std=c++14"));
  CHECK_FALSE(has(plan("-c b.c -std=c++17").commands.at(0), "-std=c++17"));
}

TEST_CASE("outputs get nvcc's names") {
  using Paths = std::vector<Path>;
  CHECK(plan("-c src/a.cu b.cpp -odir out").outputs == Paths{"out/a.o", "out/b.o"});
  CHECK(plan("-c a.cu -MD -o x/y.o").outputs == Paths{"x/y.o", "x/y.d"});
  CHECK(plan("-dlink a.o").outputs == Paths{"a_dlink.o"});
  CHECK(plan("x/a.cu y/a.cu --keep --keep-dir k").outputs ==
        Paths{"a.out", "k/a.cu.o", "k/a.cu.cpp", "k/1-a.cu.o", "k/1-a.cu.cpp"});
  CHECK(plan("a.cu --run --run-args 1,2").run == Words{"./a.out", "1", "2"});
  CHECK(plan("--run '\"/x/built.exe\"'").run == Words{"/x/built.exe"});
}

TEST_CASE("inputs that do not fit the goal are refused") {
  const char *line = GENERATE("", "a.txt", "a.ptx", "-c a.o", "-c a.cu b.cu -o x.o",
                              "-c a.cu --run", "-cuda b.cpp");
  CAPTURE(line);
  CHECK_THROWS_AS(plan(line), UsageError);
}

TEST_CASE("a library that is given to the linker comes after the objects that need it") {
  const Words link = plan("-Xlinker libx.a a.o").commands.at(0);
  CHECK(has(link, "libx.a"));
  CHECK(std::ranges::find(link, "a.o") < std::ranges::find(link, "libx.a"));
}
