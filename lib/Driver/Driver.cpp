// cu2cc, the stand-in for nvcc: reads the command line, makes a plan and carries it out.
#include "Driver/Driver.h"

#include "Driver/Architecture.h"
#include "Driver/CommandLine.h"
#include "Driver/Error.h"
#include "Driver/Fallback.h"
#include "Driver/MakeRules.h"
#include "Driver/Options.h"
#include "Driver/Plan.h"
#include "Driver/Process.h"

#include <cstdlib>
#include <iostream>

namespace cu2cpp::driver {
namespace {

std::string environment(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

Request readRequest(const Words &arguments) {
  Words all = splitWords(environment("NVCC_PREPEND_FLAGS"));
  append(all, arguments);
  append(all, splitWords(environment("NVCC_APPEND_FLAGS")));
  Request request = parseCommandLine(all);
  if (request.hostCompiler.empty())
    request.hostCompiler = environment("NVCC_CCBIN");
  dropToolkitFolders(request);
  return request;
}

/// Build systems recognise the compiler, and its version, by the last two lines.
void printVersion() {
  std::cout << "cu2cc " CU2CPP_VERSION
               ", which builds CUDA programs for the CPU. It is not NVIDIA's\n"
            << "compiler, but stands in for nvcc: NVIDIA (R) Cuda compiler driver\n"
            << "Cuda compilation tools, release " << kCudaMajor << '.' << kCudaMinor << ", V"
            << kCudaMajor << '.' << kCudaMinor << '.' << kCudaBuild << '\n';
}

void listArchitectures(const char *prefix) {
  for (const int number : kListedArchitectures)
    std::cout << prefix << number << '\n';
}

/// CMake learns where the toolkit is, and the default architecture, from these lines.
void printSettings(const Request &request, const Installation &installation) {
  std::cerr << "#$ TOP=" << installation.toolkit.string() << '\n'
            << "#$ INCLUDES=" << joinWords({"-I" + installation.include().string()}) << '\n'
            << "#$ LIBRARIES=" << joinWords({"-L" + installation.libraries().string()}) << '\n'
            << "#$ TARGET=-arch compute_" << chooseArchitecture(request.architectures) << '\n';
}

void printCommand(const Words &command) { std::cerr << "#$ " << joinWords(command) << '\n'; }

void protectInputs(const Request &request, const Plan &plan) {
  for (const Path &output : plan.outputs)
    for (const std::string &input : request.inputs)
      if (std::error_code missing; equivalent(output, input, missing))
        throw UsageError("the output '" + output.string() + "' is also an input");
}

void deliver(const Delivery &delivery) {
  std::string text;
  for (const Path &part : delivery.parts) {
    const std::string more = readText(part);
    text += more;
    if (delivery.phonyTargets)
      text += phonyRules(more);
  }
  writeText(delivery.destination, text);
}

bool carryOut(const Request &request, const Plan &plan, const Path &scratch) {
  const bool strict = environment("CU2CPP_STRICT_LOWERING") == "1";
  if (!plan.commands.empty())
    for (const std::string &input : request.inputs)
      requireReadable(input);
  for (const Words &command : plan.commands) {
    if (&command == &plan.commands.back() && !plan.staleArchive.empty())
      remove(plan.staleArchive);
    const auto found = plan.compilations.find(&command - plan.commands.data());
    for (const Step &step :
         found == plan.compilations.end() ? std::vector<Step>{{command}} : stepsOf(found->second)) {
      if (request.verbose)
        printCommand(step.command);
      if (step.compilesKernels && !strict
              ? !compileWithFallback(step.command, found->second, scratch)
              : !runTool(step.command))
        return false;
    }
  }
  std::ranges::for_each(plan.deliveries, deliver);
  return true;
}

int build(const Request &request) {
  const Installation installation = findInstallation();
  if (request.verbose || request.dryRun)
    printSettings(request, installation);
  std::optional<Scratch> scratch(std::in_place);
  const Plan plan = makePlan(request, installation, scratch->path());
  protectInputs(request, plan);
  if (request.dryRun) {
    std::ranges::for_each(plan.commands, printCommand);
    return 0;
  }
  if (!plan.question.empty())
    return runTool(plan.question) ? 0 : 1;
  if (request.clean) {
    for (const Path &output : plan.outputs)
      if (is_regular_file(output))
        remove(output);
    return 0;
  }
  if (!carryOut(request, plan, scratch->path()))
    return 1;
  scratch.reset();
  if (!plan.run.empty())
    replaceProcess(plan.run);
  return 0;
}

} // namespace

int run(const Words &arguments) {
  try {
    const Request request = readRequest(arguments);
    if (request.goal == Goal::Help)
      std::cout << helpText();
    else if (request.goal == Goal::Version)
      printVersion();
    else if (request.goal == Goal::ListVirtualArchitectures)
      listArchitectures("compute_");
    else if (request.goal == Goal::ListRealArchitectures)
      listArchitectures("sm_");
    else
      return build(request);
    return 0;
  } catch (const std::runtime_error &error) {
    std::cerr << "cu2cc: error: " << error.what() << '\n';
    return dynamic_cast<const UsageError *>(&error) ? 2 : 1;
  }
}

} // namespace cu2cpp::driver
