// The table of cu2cc's options.
#include "Driver/Options.h"

#include "Driver/Architecture.h"
#include "Driver/Error.h"
#include "Driver/Files.h"

#include <sstream>

namespace cu2cpp::driver {
namespace {

using enum Support;
using Value = const std::string &;

auto aimAt(Goal goal) {
  return [=](Request &request, Value) { request.goal = std::min(request.goal, goal); };
}

auto enable(bool Request::*flag) {
  return [=](Request &request, Value) { request.*flag = true; };
}

auto store(std::string Request::*field) {
  return [=](Request &request, Value value) { request.*field = value; };
}

/// Adds `prefix` and the value, if there is one, to a list as one word.
auto add(Words Request::*list, const char *prefix = "") {
  return [=](Request &request, Value value) { (request.*list).push_back(prefix + value); };
}

/// nvcc hands these values to a shell, so that one of them can hold several words.
auto addWords(Words Request::*list) {
  return [=](Request &request, Value value) { append(request.*list, splitWords(value)); };
}

auto toHost(const char *prefix) { return add(&Request::hostFlags, prefix); }
auto toTranslator(const char *prefix) { return add(&Request::translatorFlags, prefix); }

/// `prefix`, followed by `=` and the value if there is one.
auto toTranslatorWithOptionalValue(const char *prefix) {
  return [=](Request &request, Value value) {
    request.translatorFlags.push_back(value.empty() ? prefix : prefix + ("=" + value));
  };
}

auto toBoth(const char *flag) {
  return [=](Request &request, Value) {
    request.hostFlags.emplace_back(flag);
    request.translatorFlags.emplace_back(flag);
  };
}

auto writeDependencies(Goal goal, bool skipSystemHeaders) {
  return [=](Request &request, Value) {
    request.goal = std::min(request.goal, goal);
    request.dependencies.whileCompiling = goal != Goal::Dependencies;
    request.dependencies.skipSystemHeaders = skipSystemHeaders;
  };
}

void compileRelocatable(Request &request, Value value) {
  aimAt(Goal::Compile)(request, value);
  request.translatorFlags.emplace_back("-rdc");
}

void setRelocatable(Request &request, Value value) {
  std::erase(request.translatorFlags, "-rdc");
  if (value == "true")
    request.translatorFlags.emplace_back("-rdc");
}

void setLanguage(Request &request, Value value) {
  if (value == "cu")
    request.language = Language::Cuda;
  else
    request.language = value == "c" ? Language::C : Language::Cxx;
}

void setDefaultStream(Request &request, Value value) {
  if (value == "per-thread")
    request.macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

void makeWarningsErrors(Request &request, Value kind) {
  if (kind == "all-warnings" || kind == "cross-execution-space-call")
    request.translatorFlags.emplace_back("-Werror");
  else if (kind == "reorder" || kind == "deprecated-declarations")
    request.hostFlags.push_back("-Werror=" + kind);
  else if (!isOneOf(kind, std::array{"default-stream-launch", "missing-launch-bounds",
                                     "ext-lambda-captures-this"}))
    throw UsageError("-Werror takes a kind of warning, such as all-warnings, but got '" + kind +
                     "'; the host compiler's is -Xcompiler -Werror");
}

/// Each line is one flag, whatever it holds, unless it has CMake's prefix for several.
void readCMakeFlags(Request &request, Value file) {
  constexpr std::string_view kSeveral = "SHELL:";
  std::istringstream lines(readText(file));
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with(kSeveral))
      append(request.hostFlags, splitWords(line.substr(kSeveral.size())));
    else if (!line.empty())
      request.hostFlags.push_back(line);
}

constexpr std::string_view kNoGpuCode = "no GPU code is made";

} // namespace

std::span<const Option> options() {
  using R = Request;
  static const std::vector<Option> kOptions{
      {"--rules classic|nvcc", Own, "Which rules device code must keep; the default is nvcc",
       toTranslator("--rules=")},
      {"--schedule auto|fibers", Own, "fibers runs every thread on a fiber of its own",
       toTranslator("--schedule=")},
      {"--vectors explicit|auto", Own, "auto leaves vector code to the host compiler",
       toTranslator("--vectors=")},
      {"--sides auto|two", Own, "two always compiles host and device code apart",
       toTranslator("--sides=")},
      {"--explain", Own, "Say how each kernel runs, and why", toTranslator("--explain")},
      {"--sanitize [=LIST]", Own, "Build a program that checks itself as it runs",
       toTranslatorWithOptionalValue("--sanitize")},
      {"--portable", Own, "Build a program for other machines too", enable(&R::portable)},
      {"--disable-pass PASS,", Own, "Turn off passes of the lowering",
       toTranslator("--disable-pass=")},
      {"--print-plans", Own, "Print each kernel's plan after each pass",
       toTranslator("--print-plans")},
      {"--precompile", Own, "Parse a library's header once, and save it beside the header",
       aimAt(Goal::Precompile)},
      {"--precompiled HEADER", Own, "Start each CUDA source with such a header",
       store(&R::precompiledHeader)},
      {"-Xcu2cpp OPTION,", Own, "Pass options to cu2cpp", addWords(&R::translatorFlags)},
      {"--cmake-flags FILE", Own, "Read a CMake target's C++ flags, one a line", readCMakeFlags},

      {"--compile -c", Implemented, "Make an object from each source", aimAt(Goal::Compile)},
      {"--device-c -dc", Implemented, "-c -rdc=true", compileRelocatable},
      {"--device-w -dw", Implemented, "-c", aimAt(Goal::Compile)},
      {"--device-link -dlink", Implemented, "Make an empty object: the host linker does the work",
       aimAt(Goal::DeviceLink)},
      {"--link -link", Implemented, "Make a program; the default", aimAt(Goal::Link)},
      {"--lib -lib", Implemented, "Make a static library", aimAt(Goal::Archive)},
      {"--shared -shared", Implemented, "Make a shared library", enable(&R::shared)},
      {"--run -run", Implemented, "Run the program, and exit with its status", enable(&R::run)},
      {"--run-args -run-args ARGUMENT,", Implemented, "Its arguments", addWords(&R::runArguments)},
      {"--cuda -cuda", Implemented, "Stop at C++, in FILE.cpp.ii, which is also an input",
       aimAt(Goal::Translate)},
      {"--fdevice-syntax-only -fdevice-syntax-only", Implemented, "Only check the CUDA sources",
       aimAt(Goal::Check)},
      {"--preprocess -E", Implemented, "Only preprocess", aimAt(Goal::Preprocess)},
      {"--generate-dependencies -M", Implemented, "Only write rules for make",
       writeDependencies(Goal::Dependencies, false)},
      {"--generate-nonsystem-dependencies -MM", Implemented, "The same without system headers",
       writeDependencies(Goal::Dependencies, true)},
      {"--generate-dependencies-with-compile -MD", Implemented, "Also write rules for make",
       writeDependencies(Goal::Link, false)},
      {"--generate-nonsystem-dependencies-with-compile -MMD", Implemented,
       "The same without system headers", writeDependencies(Goal::Link, true)},
      {"--dependency-output -MF FILE", Implemented, "Where the rules go",
       [](R &r, Value file) { r.dependencies.file = file; }},
      {"--dependency-target-name -MT TARGET", Implemented, "Their target",
       [](R &r, Value target) { r.dependencies.target = target; }},
      {"--generate-dependency-targets -MP", Implemented, "Add an empty rule for each header",
       [](R &r, Value) { r.dependencies.phonyTargets = true; }},
      {"--output-file -o FILE", Implemented, "The output", store(&R::output)},
      {"--output-directory -odir FOLDER", Implemented, "Where outputs with default names go",
       store(&R::outputFolder)},
      {"--x -x c|c++|cu", Implemented, "The language of every source", setLanguage},
      {"--std -std STANDARD", Implemented, "The C++ standard; c++14 at least, c++17 by default",
       store(&R::standard)},
      {"--define-macro -D MACRO,", Implemented, "Define macros", add(&R::macros, "-D")},
      {"--undefine-macro -U MACRO,", Implemented, "Undefine macros", add(&R::macros, "-U")},
      {"--include-path -I FOLDER,", Implemented, "Search for headers", add(&R::includeFolders)},
      {"--system-include -isystem FOLDER,", Implemented, "Search for system headers",
       add(&R::systemIncludeFolders)},
      {"--pre-include -include FILE,", Implemented, "Include headers first", add(&R::preIncludes)},
      {"--library -l NAME,", Implemented, "Link libraries", add(&R::libraries)},
      {"--library-path -L FOLDER,", Implemented, "Search for libraries", add(&R::libraryFolders)},
      {"--cudart -cudart none|shared|static", Implemented,
       "none leaves the runtime out; it is always a shared library",
       [](R &r, Value kind) { r.linkRuntime = kind != "none"; }},
      {"--compiler-bindir -ccbin PATH", Implemented, "The host compiler, or its folder",
       store(&R::hostCompiler)},
      {"--archiver-binary -arbin PATH", Implemented, "The archiver", store(&R::archiver)},
      {"--compiler-options -Xcompiler OPTION,", Implemented, "Pass options to the host compiler",
       addWords(&R::hostFlags)},
      {"--linker-options -Xlinker OPTION,", Implemented, "Pass options to the linker",
       addWords(&R::linkerFlags)},
      {"--archive-options -Xarchive OPTION,", Implemented, "Pass options to the archiver",
       addWords(&R::archiverFlags)},
      {"--forward-unknown-to-host-compiler -forward-unknown-to-host-compiler", Implemented,
       "Pass unknown options to the host compiler", enable(&R::forwardUnknown)},
      {"--forward-unknown-to-host-linker -forward-unknown-to-host-linker", Implemented, "The same",
       enable(&R::forwardUnknown)},
      {"--forward-unknown-opts -forward-unknown-opts", Implemented, "The same",
       enable(&R::forwardUnknown)},
      {"--optimize -O LEVEL", Implemented, "For C and C++ sources; CUDA gets -O3 unless -G",
       toHost("-O")},
      {"--debug -g", Implemented, "Add debugging information", toHost("-g")},
      {"--device-debug -G", Implemented, "--schedule=fibers, unoptimised, with -g",
       enable(&R::debugDevice)},
      {"--dopt -dopt on", Implemented, "Optimise in spite of -G", enable(&R::optimizeDebugged)},
      {"--generate-line-info -lineinfo", Implemented, "Add line tables, for profilers",
       [](R &r, Value) { r.hostFlags.insert(r.hostFlags.begin(), "-g1"); }},
      {"--profile -pg", Implemented, "Build for gprof", toHost("-pg")},
      {"--ftemplate-depth -ftemplate-depth LIMIT", Implemented, "As for the host compiler",
       toHost("-ftemplate-depth=")},
      {"--ftemplate-backtrace-limit -ftemplate-backtrace-limit LIMIT", Implemented,
       "As for the host compiler", toHost("-ftemplate-backtrace-limit=")},
      {"--no-exceptions -noeh", Implemented, "Turn exceptions off", toHost("-fno-exceptions")},
      {"--expt-relaxed-constexpr -expt-relaxed-constexpr", Implemented,
       "Let either side call the other's constexpr functions",
       toTranslator("--expt-relaxed-constexpr")},
      {"--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda",
       Implemented, "Allow __device__ on lambdas in host code", toTranslator("--extended-lambda")},
      {"--gpu-architecture -arch ARCH", Implemented, "Sets __CUDA_ARCH__",
       [](R &r, Value name) { r.architectures.insert(parseArchitecture(name)); }},
      {"--generate-code -gencode SPECIFICATION", Implemented,
       "The same; of several, the newest up to 9.0 counts",
       [](R &r, Value specification) { r.architectures.insert(parseGencode(specification)); }},
      {"--relocatable-device-code -rdc true|false", Implemented,
       "Let device code use other files' definitions", setRelocatable},
      {"--use_fast_math -use_fast_math", Implemented, "Faster, less exact math in device code",
       add(&R::macros, "-DCU2CPP_FAST_MATH")},
      {"--ftz -ftz true|false", Implemented, "Whether device code flushes subnormal floats",
       [](R &r, Value value) {
         r.macros.push_back(value == "true" ? "-DCU2CPP_FTZ=1" : "-DCU2CPP_FTZ=0");
       }},
      {"--fmad -fmad true|false", Implemented, "Whether device code fuses multiply and add",
       [](R &r, Value value) { r.fuseMultiplyAdd = value == "true"; }},
      {"--default-stream -default-stream legacy|null|per-thread", Implemented,
       "What stream 0 means", setDefaultStream},
      {"--disable-warnings -w", Implemented, "Show no warnings", toBoth("-w")},
      {"--Werror -Werror KIND,", Implemented, "Make warnings errors", makeWarningsErrors},
      {"--Wreorder -Wreorder", Implemented, "Warn of reordered member initialisers",
       toHost("-Wreorder")},
      {"--Wno-deprecated-declarations -Wno-deprecated-declarations", Implemented,
       "Do not warn of deprecated names", toHost("-Wno-deprecated-declarations")},
      {"--options-file -optf FILE,", Implemented, "Read more options from files"},
      {"--verbose -v", Implemented, "Print each command", enable(&R::verbose)},
      {"--dryrun -dryrun", Implemented, "Print the commands and run none", enable(&R::dryRun)},
      {"--keep -keep --save-temps -save-temps", Implemented,
       "Keep the translated files and objects", enable(&R::keep)},
      {"--keep-dir -keep-dir FOLDER", Implemented, "Where to keep them", store(&R::keepFolder)},
      {"--clean-targets -clean", Implemented, "Delete what the command would make",
       enable(&R::clean)},
      {"--list-gpu-arch -arch-ls", Implemented, "List the compute_NN names",
       aimAt(Goal::ListVirtualArchitectures)},
      {"--list-gpu-code -code-ls", Implemented, "List the sm_NN names",
       aimAt(Goal::ListRealArchitectures)},
      {"--version -V", Implemented, "Print the version", aimAt(Goal::Version)},
      {"--help -h", Implemented, "Print this text", aimAt(Goal::Help)},

      // They tune GPU code or the tools that make it.
      {"--gpu-code -code CODE,", Accepted},
      {"--ptxas-options -Xptxas OPTION,", Accepted},
      {"--nvlink-options -Xnvlink OPTION,", Accepted},
      {"--fatbin-options -Xfatbin -Xcudafe -Xcicc -Xopencc OPTION,", Accepted},
      {"--maxrregcount -maxrregcount COUNT", Accepted},
      {"--entries -e NAME,", Accepted},
      {"--extra-device-vectorization -extra-device-vectorization", Accepted},
      {"--restrict -restrict", Accepted},
      {"--dlink-time-opt -dlto", Accepted},
      {"--lto -lto", Accepted},
      {"--gen-opt-lto -gen-opt-lto", Accepted},
      {"--Ofast-compile -Ofc LEVEL", Accepted},
      {"--extensible-whole-program -ewp", Accepted},
      {"--no-device-link -nodlink", Accepted},
      {"--keep-device-functions -keep-device-functions", Accepted},
      {"--source-in-ptx -src-in-ptx", Accepted},
      {"--relocatable-ptx -reloc-ptx", Accepted},
      {"--jump-table-density -jtd PERCENT", Accepted},
      {"--device-stack-protector -device-stack-protector true|false", Accepted},
      {"--static-global-template-stub -static-global-template-stub true|false", Accepted},
      {"--device-entity-has-hidden-visibility -device-entity-has-hidden-visibility true|false",
       Accepted},
      {"--no-compress -no-compress", Accepted},
      {"--compress-mode -compress-mode MODE", Accepted},
      {"--frandom-seed -frandom-seed SEED", Accepted},
      {"--resource-usage -res-usage", Accepted},
      {"--optimization-info -opt-info KIND,", Accepted},
      {"--cudadevrt -cudadevrt none|static", Accepted},
      {"--libdevice-directory -ldir FOLDER", Accepted},
      {"--threads -t COUNT", Accepted},
      {"--split-compile -split-compile COUNT", Accepted},
      {"--split-compile-extended -split-compile-extended COUNT", Accepted},
      {"--jobserver -jobserver", Accepted},
      // They allow less exact results than ours.
      {"--prec-div -prec-div true|false", Accepted},
      {"--prec-sqrt -prec-sqrt true|false", Accepted},
      // They control diagnostics that only nvcc has.
      {"--Wno-deprecated-gpu-targets -Wno-deprecated-gpu-targets", Accepted},
      {"--Wdefault-stream-launch -Wdefault-stream-launch", Accepted},
      {"--Wmissing-launch-bounds -Wmissing-launch-bounds", Accepted},
      {"--Wext-lambda-captures-this -Wext-lambda-captures-this", Accepted},
      {"--diag-error -diag-error NUMBER,", Accepted},
      {"--diag-suppress -diag-suppress NUMBER,", Accepted},
      {"--diag-warn -diag-warn NUMBER,", Accepted},
      {"--display-error-number -err-no", Accepted},
      {"--no-display-error-number -no-err-no", Accepted},
      {"--brief-diagnostics -brief-diag true|false", Accepted},
      {"--no-host-device-initializer-list -nohdinitlist", Accepted},
      {"--no-host-device-move-forward -nohdmoveforward", Accepted},
      // They concern nvcc's own set-up, or other systems.
      {"--m64 -m64", Accepted},
      {"--machine -m 64", Accepted},
      {"--allow-unsupported-compiler -allow-unsupported-compiler", Accepted},
      {"--objdir-as-tempdir -objtemp", Accepted},
      {"--dont-use-profile -noprof", Accepted},
      {"--target-directory -target-dir NAME", Accepted},
      {"--use-local-env -use-local-env", Accepted},
      {"--force-cl-env-setup -force-cl-env-setup", Accepted},
      {"--input-drive-prefix -idp PREFIX", Accepted},
      {"--dependency-drive-prefix -ddp PREFIX", Accepted},
      {"--drive-prefix -dp PREFIX", Accepted},
      {"--no-align-double", Accepted},

      {"--cubin -cubin", Refused, kNoGpuCode},
      {"--fatbin -fatbin", Refused, kNoGpuCode},
      {"--ptx -ptx", Refused, kNoGpuCode},
      {"--optix-ir -optix-ir", Refused, kNoGpuCode},
      {"--ltoir -ltoir", Refused, kNoGpuCode},
      {"--compile-as-tools-patch -astoolspatch", Refused, kNoGpuCode},
      {"--host-linker-script -hls MODE", Refused, kNoGpuCode},
      {"--augment-host-linker-script -aug-hls", Refused, kNoGpuCode},
      {"--relocatable-link -r", Refused, "link the objects with ld -r"},
      {"--time -time FILE", Refused, "time the commands that --dryrun prints"},
      {"--fdevice-time-trace -fdevice-time-trace FILE", Refused,
       "time the commands that --dryrun prints"},
      {"--qpp-config -qpp-config CONFIGURATION", Refused, "only Linux is supported"},
      {"--m32 -m32", Refused, "only 64-bit programs are supported"},
  };
  return kOptions;
}

std::string_view Option::placeholder() const {
  const std::string_view last = spelling.substr(spelling.rfind(' ') + 1);
  return last.starts_with('-') ? "" : last;
}

Words Option::names() const {
  return splitWords(spelling.substr(0, spelling.size() - placeholder().size()));
}

} // namespace cu2cpp::driver
