// Starts tools, and leaves nothing behind when interrupted.
#include "Driver/Process.h"

#include "Driver/Error.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cu2cpp::driver {
namespace {

constexpr std::array kEndingSignals{SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};

std::atomic<pid_t> runningTool = 0;
std::atomic<int> deferredSignal = 0;

void deferSignal(int signal) {
  deferredSignal = signal;
  if (const pid_t tool = runningTool)
    kill(tool, signal);
}

/// Signals that our parent told us to ignore, as nohup does, stay ignored.
void handleEndingSignals(void (*handler)(int)) {
  for (const int signal : kEndingSignals)
    if (std::signal(signal, handler) == SIG_IGN)
      std::signal(signal, SIG_IGN);
}

std::vector<char *> argumentVector(const Words &command) {
  std::vector<char *> arguments;
  for (const std::string &word : command)
    arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

BuildError cannotRun(const Words &command, int error) {
  return BuildError{"cannot run '" + command.front() + "': " + std::strerror(error)};
}

/// While it exists, a new process gets a large stack. A compiler goes down an expression by
/// recursion, and should take whatever the translator has taken.
class LargeStack {
public:
  LargeStack() {
    constexpr rlim_t kBytes = rlim_t(512) << 20;
    getrlimit(RLIMIT_STACK, &usual_);
    const rlimit large = {std::clamp(kBytes, usual_.rlim_cur, usual_.rlim_max), usual_.rlim_max};
    setrlimit(RLIMIT_STACK, &large);
  }
  ~LargeStack() { setrlimit(RLIMIT_STACK, &usual_); }
  LargeStack(const LargeStack &) = delete;
  LargeStack &operator=(const LargeStack &) = delete;

private:
  rlimit usual_{};
};

} // namespace

Scratch::Scratch() {
  handleEndingSignals(deferSignal);
  std::string name = std::filesystem::temp_directory_path() / "cu2cc-XXXXXX";
  if (!mkdtemp(name.data()))
    throw BuildError("cannot make '" + name + "': " + std::strerror(errno));
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
  handleEndingSignals(SIG_DFL);
  if (const int signal = deferredSignal)
    std::raise(signal);
}

bool runTool(const Words &command, const Path &messages) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!messages.empty())
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  pid_t tool = 0;
  const LargeStack stack;
  const int error = posix_spawnp(&tool, command.front().c_str(), &actions, nullptr,
                                 argumentVector(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    throw cannotRun(command, error);
  runningTool = tool;
  if (const int signal = deferredSignal) // It came while no tool was running.
    kill(tool, signal);
  int status = 0;
  if (waitpid(tool, &status, 0) < 0)
    throw cannotRun(command, errno);
  runningTool = 0;
  if (WIFSIGNALED(status) && !deferredSignal)
    throw BuildError("'" + command.front() + "' died: " + strsignal(WTERMSIG(status)));
  return status == 0 && !deferredSignal;
}

std::string outputOf(const Words &command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw cannotRun(command, errno);
  const auto [reading, writing] = ends;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, writing, STDOUT_FILENO);
  pid_t tool = 0;
  const int error = posix_spawnp(&tool, command.front().c_str(), &actions, nullptr,
                                 argumentVector(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(writing);
  std::string output;
  for (char one = 0; read(reading, &one, 1) == 1;)
    output += one;
  close(reading);
  if (error)
    throw cannotRun(command, error);
  waitpid(tool, nullptr, 0);
  return output;
}

void replaceProcess(const Words &command) {
  execv(command.front().c_str(), argumentVector(command).data());
  throw cannotRun(command, errno);
}

} // namespace cu2cpp::driver
