// Turns a request into the list of things to do.
#include "Driver/Plan.h"

#include "Driver/Commands.h"
#include "Driver/Error.h"

#include <map>

namespace cu2cpp::driver {
namespace {

constexpr const char *kTranslatedSuffix = ".cpp.ii";

struct Input {
  Path path;
  Language language;
};

Language languageOf(const Path &input, std::optional<Language> forced) {
  const std::string extension = input.extension();
  if (isOneOf(extension, std::array{".o", ".obj", ".a", ".lib", ".so"}) ||
      input.filename().string().find(".so.") != std::string::npos)
    return Language::Binary;
  if (input.string().ends_with(kTranslatedSuffix))
    return Language::Translated;
  if (forced)
    return *forced;
  if (extension == ".cu")
    return Language::Cuda;
  if (extension == ".c")
    return Language::C;
  if (isOneOf(extension, std::array{".cc", ".cpp", ".cxx", ".c++", ".C", ".ii"}))
    return Language::Cxx;
  if (isOneOf(extension, std::array{".ptx", ".cubin", ".fatbin"}))
    throw UsageError("'" + input.string() +
                     "' is GPU code, which is not supported; give its source");
  throw UsageError("cannot tell what '" + input.string() + "' is; name its language with -x");
}

/// The program, if the request is only to run one that exists. Meson does that, and puts its name
/// in quotes for nvcc's shell.
std::optional<Path> programToRun(const Request &request) {
  if (!request.run || request.language || request.inputs.size() != 1)
    return std::nullopt;
  std::string name = request.inputs.front();
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
    name = name.substr(1, name.size() - 2);
  if (!isOneOf(Path(name).extension().string(), std::array{"", ".exe", ".out"}))
    return std::nullopt;
  return name;
}

Words runCommand(const Path &program, const Request &request) {
  Words command{program.has_parent_path() ? program : "." / program};
  append(command, request.runArguments);
  return command;
}

class Planner {
public:
  Planner(const Request &request, const Installation &installation, const Path &scratch)
      : request_(request), installation_(installation), commands_(request, installation),
        scratch_(scratch) {
    for (const std::string &input : request.inputs)
      inputs_.push_back({input, request.goal == Goal::Precompile
                                    ? Language::Cuda
                                    : languageOf(input, request.language)});
  }

  Plan plan() && {
    if (inputs_.empty())
      throw UsageError("no input files; see --help");
    if (request_.run && (request_.goal != Goal::Link || request_.shared))
      throw UsageError("--run needs a program, but the other options do not make one");
    switch (request_.goal) {
    case Goal::Dependencies:
    case Goal::Preprocess:
      planText();
      break;
    case Goal::Precompile:
      planHeaders();
      break;
    case Goal::DeviceLink:
      add(commands_.processOnHost("/dev/null", Language::C, "-c"), output("a_dlink.o"));
      break;
    case Goal::Archive:
      planArchive();
      break;
    case Goal::Link:
      planLink();
      break;
    default:
      planEachSource();
    }
    return std::move(plan_);
  }

private:
  void add(Words command, const Path &output) {
    append(command, {"-o", output});
    plan_.commands.push_back(std::move(command));
  }

  Path output(const Path &defaultName) {
    return plan_.outputs.emplace_back(request_.output.empty() ? request_.outputFolder / defaultName
                                                              : Path(request_.output));
  }

  /// A file named after `source`, with a number if another input has the same name.
  Path intermediate(const Path &source, const char *suffix, bool worthKeeping) {
    std::string name = source.filename().string() + suffix;
    if (const int earlier = intermediates_[name]++)
      name = std::to_string(earlier) + '-' + name;
    if (request_.keep && worthKeeping)
      return plan_.outputs.emplace_back(Path(request_.keepFolder) / name);
    return scratch_ / name;
  }

  static Path objectName(const Input &input) {
    return input.path.filename().replace_extension("o");
  }

  std::vector<Input> sources() const {
    std::vector<Input> sources = inputs_;
    std::erase_if(sources, [](const Input &input) { return input.language == Language::Binary; });
    if (sources.empty())
      throw UsageError("none of the inputs is a source file");
    return sources;
  }

  /// Makes `command` write its rules for make, and returns where.
  Path requestRules(Words &command, const Input &input, const Path &object) {
    Path file = intermediate(input.path, ".d", false);
    const std::string &target = request_.dependencies.target;
    append(command, {"-MF", file, "-MT", target.empty() ? object.string() : target});
    return file;
  }

  void deliver(const Path &part, const Path &destination, bool phonyTargets) {
    if (plan_.deliveries.empty() || plan_.deliveries.back().destination != destination) {
      plan_.deliveries.push_back({{}, destination, phonyTargets});
      if (!destination.empty())
        plan_.outputs.push_back(destination);
    }
    plan_.deliveries.back().parts.push_back(part);
  }

  /// Adds the first command that reads `input`, which is the one that knows its headers.
  void addReader(Words command, const Input &input, const Path &output, const Path &target) {
    if (const DependencyRequest &wanted = request_.dependencies; wanted.whileCompiling) {
      if (input.language != Language::Cuda)
        command.emplace_back(wanted.skipSystemHeaders ? "-MMD" : "-MD");
      deliver(requestRules(command, input, target),
              wanted.file.empty() ? Path(target).replace_extension("d") : Path(wanted.file),
              wanted.phonyTargets);
    }
    add(std::move(command), output);
  }

  /// For the latest command.
  void describeCompilation(const Path &translated, const Path &source) {
    Compilation compilation = commands_.compilation(translated, source);
    const Words &planned = plan_.commands.back();
    compilation.object = planned.back();
    compilation.ruleFlags.assign(planned.begin() + std::ssize(compilation.compiler.command),
                                 planned.end() - 2);
    compilation.scratchStem = intermediate(source, ".side", false);
    plan_.compilations[plan_.commands.size() - 1] = std::move(compilation);
  }

  /// `target` is the file that the user's makefile knows the result by.
  void compile(const Input &input, const Path &object, const Path &target) {
    if (input.language == Language::Cuda) {
      const Path translated = intermediate(input.path, ".cpp", true);
      addReader(commands_.translate(input.path), input, translated, target);
      add(commands_.compileTranslated(translated, input.path), object);
      describeCompilation(translated, input.path);
    } else if (input.language == Language::Translated) {
      addReader(commands_.compileTranslated(input.path, input.path), input, object, target);
      describeCompilation(input.path, input.path);
    } else {
      addReader(commands_.processOnHost(input.path, input.language, "-c"), input, object, target);
    }
  }

  Words compileAll(const Path &target) {
    Words objects;
    for (const Input &input : inputs_) {
      const bool built = input.language == Language::Binary;
      objects.push_back(built ? input.path : intermediate(input.path, ".o", true));
      if (!built)
        compile(input, objects.back(), target);
    }
    return objects;
  }

  void planText() {
    const DependencyRequest &wanted = request_.dependencies;
    for (const Input &input : sources()) {
      const Path result = intermediate(input.path, ".ii", false);
      if (request_.goal == Goal::Preprocess) {
        add(commands_.processOnHost(input.path, input.language, "-E"), result);
        deliver(result, request_.output, false);
        continue;
      }
      Words command = input.language == Language::Cuda
                          ? commands_.translate(input.path)
                          : commands_.processOnHost(input.path, input.language,
                                                    wanted.skipSystemHeaders ? "-MM" : "-M");
      deliver(requestRules(command, input, request_.outputFolder / objectName(input)),
              wanted.file.empty() ? request_.output : wanted.file, wanted.phonyTargets);
      if (input.language == Language::Cuda)
        append(plan_.commands.emplace_back(std::move(command)), {"--check", "--preprocess-only"});
      else
        add(std::move(command), result);
    }
  }

  void planEachSource() {
    const std::vector<Input> all = sources();
    if (all.size() > 1 && !request_.output.empty() && request_.goal != Goal::Check)
      throw UsageError("-o names one file, but each of the sources makes its own");
    for (const Input &input : all) {
      if (request_.goal == Goal::Compile) {
        const Path object = output(objectName(input));
        compile(input, object, object);
      } else if (input.language != Language::Cuda) {
        throw UsageError("'" + input.path.string() + "' is not CUDA; say -x cu if it is");
      } else if (request_.goal == Goal::Translate) {
        const Path translated = output(input.path.filename().concat(kTranslatedSuffix));
        addReader(commands_.translate(input.path), input, translated, translated);
      } else {
        plan_.commands.push_back(commands_.translate(input.path));
        plan_.commands.back().emplace_back("--check");
      }
    }
  }

  void planHeaders() {
    for (const Input &input : inputs_) {
      Words parse = commands_.translate(input.path);
      parse.emplace_back("--precompile");
      add(std::move(parse), plan_.outputs.emplace_back(input.path.string() + kParsedSuffix));
      if (kernelCompiler(request_, installation_).program != installation_.clang &&
          !mayShareWithClang(request_, installation_))
        continue;
      const Compilation ways = commands_.compilation(input.path, input.path);
      const Path compiled = plan_.outputs.emplace_back(input.path.string() + kCompiledSuffix);
      addReader(ways.clang.value_or(ways.compiler).command, {input.path, Language::Cxx}, compiled,
                compiled);
    }
  }

  void planArchive() {
    plan_.staleArchive = output("a.a");
    Words command{request_.archiver, "crs"};
    append(command, request_.archiverFlags);
    command.push_back(plan_.staleArchive);
    append(command, compileAll(plan_.staleArchive));
    plan_.commands.push_back(std::move(command));
  }

  void planLink() {
    const Path program = output("a.out");
    add(commands_.link(compileAll(program)), program);
    if (request_.run)
      plan_.run = runCommand(program, request_);
  }

  const Request &request_;
  const Installation &installation_;
  Commands commands_;
  const Path &scratch_;
  std::vector<Input> inputs_;
  std::map<std::string, int> intermediates_;
  Plan plan_;
};

} // namespace

Plan makePlan(const Request &request, const Installation &installation, const Path &scratch) {
  if (const std::optional<Path> program = programToRun(request)) {
    Plan plan;
    plan.run = runCommand(*program, request);
    return plan;
  }
  // Build files learn the host compiler's version so, and name an input that need not exist.
  if (std::ranges::any_of(request.hostFlags, [](const std::string &flag) {
        return isOneOf(flag,
                       std::array{"--version", "-dumpversion", "-dumpfullversion", "-dumpmachine"});
      })) {
    Plan plan;
    plan.question = {hostCompiler(request).program};
    append(plan.question, request.hostFlags);
    return plan;
  }
  return Planner(request, installation, scratch).plan();
}

} // namespace cu2cpp::driver
