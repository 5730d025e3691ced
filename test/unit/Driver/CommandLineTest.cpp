// Reading nvcc's command line.
#include "Driver/CommandLine.h"

#include "Catch.h"
#include "Driver/Architecture.h"
#include "Driver/Error.h"
#include "Driver/Options.h"

using namespace cu2cpp::driver;

namespace {

Request parse(const char *line) { return parseCommandLine(splitWords(line)); }

int architectureOf(const char *line) { return chooseArchitecture(parse(line).architectures); }

} // namespace

TEST_CASE("a value may be joined, follow an equals sign, or stand apart") {
  for (const char *line : {"-Iinc", "-I inc", "-I=inc", "--include-path inc", "--include-path=inc"})
    CHECK(parse(line).includeFolders == Words{"inc"});
  CHECK(parse("-DA=1,B -UA '-DS=\"x,y\"'").macros == Words{"-DA=1", "-DB", "-UA", "-DS=\"x,y\""});
  CHECK(parse("-isystem=a -isystem b -isystem/c").systemIncludeFolders == Words{"a", "b", "/c"});
}

TEST_CASE("a longer name wins over a letter with a joined value") {
  const Request request = parse("-lineinfo -lib -lm -odir out -optf= -oprog -t4");
  CHECK(request.libraries == Words{"m"});
  CHECK(request.goal == Goal::Archive);
  CHECK(request.outputFolder == "out");
  CHECK(request.output == "prog");
}

TEST_CASE("the earliest phase wins") {
  CHECK(parse("-c -E").goal == Goal::Preprocess);
  CHECK(parse("-MD -c").goal == Goal::Compile);
  CHECK(parse("-shared -dlink").goal == Goal::DeviceLink);
}

TEST_CASE("__CUDA_ARCH__ is that of the code which the device would run") {
  CHECK(architectureOf("") == 90);
  CHECK(architectureOf("-arch sm_60") == 60);
  CHECK(architectureOf("-arch=sm_90a") == 90);
  CHECK(architectureOf("-arch=native") == 90);
  CHECK(architectureOf("-gencode arch=compute_75,code=sm_80") == 75);
  CHECK(architectureOf("--generate-code=arch=compute_86,code=[compute_86,sm_86] "
                       "'-gencode=code=\"sm_120,compute_120\",arch=compute_120'") == 86);
  CHECK(architectureOf("-arch=sm_120 -arch=sm_100") == 100);
}

TEST_CASE("the host compiler's preprocessor options reach the translator") {
  const Request request =
      parse(R"(-Xcompiler "-Wall -DA=1\,2,-I inc" -Xcompiler=-std=c++20,-fPIC)");
  CHECK(request.hostFlags == Words{"-Wall", "-fPIC"});
  CHECK(request.macros == Words{"-DA=1,2"});
  CHECK(request.includeFolders == Words{"inc"});
  CHECK(request.standard == "c++20");
}

TEST_CASE("unknown options go to the host compiler only on request") {
  CHECK(parse("-march=native -Wl,-z,now -Werror=return-type -trigraphs -forward-unknown-opts")
            .hostFlags ==
        Words{"-march=native", "-Wl,-z,now", "-Werror=return-type", "-trigraphs"});
  CHECK_THROWS_WITH(parse("-fPIC"),
                    "unknown option '-fPIC'; pass the host compiler's options with -Xcompiler");
}

TEST_CASE("wrong usage is refused") {
  const char *line =
      GENERATE("-", "-o", "-c=1", "-x fortran", "-rdc=maybe", "'-rdc=true|false'", "-arch=gfx90",
               "-arch=sm_", "-arch=sm_99999999999999", "-m 32", "-gencode code=sm_80",
               "-Werror a.cu", "-Xcompiler -I", "-Xcompiler \"'\"", "--rules=strict");
  CAPTURE(line);
  CHECK_THROWS_AS(parse(line), UsageError);
}

TEST_CASE("the table is consistent") {
  std::set<std::string> seen;
  for (const Option &option : options()) {
    CAPTURE(option.spelling);
    CHECK(option.summary.empty() == (option.support == Support::Accepted));
    for (const std::string &name : option.names()) {
      CHECK(seen.insert(name).second);
      if (option.support == Support::Refused)
        CHECK_THROWS_WITH(parseCommandLine({name}),
                          name + " is not supported: " + std::string(option.summary));
    }
  }
}
