// Parses a file and checks it against CUDA's rules: text -> messages.
#include "Rules/Check.h"

#include "Frontend/CrashRecovery.h"
#include "Frontend/Precompile.h"
#include "Rules/Collector.h"
#include "Rules/Families.h"
#include "Rules/Survey.h"

namespace cu2cpp {
namespace {

void checkView(const Survey &survey, Side side, const CheckOptions &options, bool isComplete) {
  survey.context().getDiagnostics().setErrorLimit(0); // Our errors do not breed others.
  checkFunctions(survey);
  checkVariables(survey, side);
  checkCalls(survey, side, options.rules);
  if (side == Side::Host)
    checkExtendedLambdas(survey);
  else
    checkArchitecture(survey, options.parsing.arch);
  // These reason from what the code does not do, which a tree with holes cannot show.
  if (isComplete && side == Side::Host)
    checkHostArguments(survey);
  else if (isComplete)
    checkBarriers(survey);
  if (side == Side::Device)
    checkFormats(survey);
}

void checkRules(const Program &program, const CheckOptions &options, bool isComplete) {
  const Survey host(program.host->context());
  checkView(host, Side::Host, options, isComplete);
  if (program.device == program.host)
    checkView(host, Side::Device, options, isComplete);
  else
    checkView(Survey(program.device->context()), Side::Device, options, isComplete);
}

Message messageOf(const Fault &fault, const std::string &input) {
  Message message = fault.isOurs ? messageAbout(input, Diag::Internal,
                                                "cu2cpp failed here (" + fault.cause +
                                                    "); that is its own fault, not your code's")
                                 : messageAbout(input, Diag::Limit, fault.cause);
  if (!fault.file.empty())
    message.place = {fault.file, fault.line, fault.column, fault.column, ""};
  return message;
}

} // namespace

std::vector<Message> checkFile(const CheckOptions &options, const ParseObserver &observe,
                               const std::function<void(const Program &)> &onValid) {
  Collector collector(options);
  const std::optional<Fault> fault = runWithCrashRecovery([&] {
    const Program program = parse(options.parsing, collector, observe);
    if (!program.host || !program.device || program.host->diagnostics().hasFatalErrorOccurred() ||
        program.device->diagnostics().hasFatalErrorOccurred())
      return;
    checkRules(program, options, !collector.hasErrors());
    if (onValid && !collector.hasErrors())
      onValid(program);
  });
  std::vector<Message> messages = collector.take();
  if (fault)
    messages.push_back(messageOf(*fault, options.parsing.input));
  return messages;
}

std::vector<Message> precompileHeader(const CheckOptions &options, const std::string &output) {
  Collector collector(options);
  const std::optional<Fault> fault =
      runWithCrashRecovery([&] { precompile(options.parsing, output, collector); });
  std::vector<Message> messages = collector.take();
  if (fault)
    messages.push_back(messageOf(*fault, options.parsing.input));
  return messages;
}

} // namespace cu2cpp
