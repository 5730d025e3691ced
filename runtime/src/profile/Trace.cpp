// Writes events as they come, so that a long run takes no more memory than a short one.
#include "profile/Trace.h"

#include "system/Immortal.h"
#include "system/Settings.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <mutex>
#include <set>

namespace cu2cpp::runtime {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kHostProcess = 1, kFirstDeviceProcess = 2;
constexpr size_t kBufferBytes = size_t(64) << 10;

/// The length of the well-formed UTF-8 sequence of several bytes that `text` starts with, or 0.
size_t sequenceLength(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? unsigned(uint8_t(text[i])) : 0U; };
  const unsigned lead = byte(0);
  const size_t length = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (size_t i = 1; i < length; ++i)
    if ((byte(i) & 0xc0) != 0x80)
      return 0;
  // Overlong forms, surrogates, and what lies past U+10FFFF.
  const bool isExcluded = (lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xed && byte(1) > 0x9f) ||
                          (lead == 0xf0 && byte(1) < 0x90) || (lead == 0xf4 && byte(1) > 0x8f);
  return isExcluded ? 0 : length;
}

/// A JSON string. A byte that is not part of UTF-8 is read as Latin-1.
std::string asJson(std::string_view text) {
  std::string result = "\"";
  while (!text.empty()) {
    const auto first = uint8_t(text.front());
    const size_t length = sequenceLength(text);
    if (length != 0)
      result += text.substr(0, length);
    else if (first < ' ' || first > '~' || first == '"' || first == '\\')
      result +=
          {'\\', 'u', '0', '0', "0123456789abcdef"[first / 16], "0123456789abcdef"[first % 16]};
    else
      result += text.front();
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result + '"';
}

std::string microseconds(Clock::duration time) {
  // Not by printf's %f, which follows the program's locale.
  const auto nanoseconds = std::chrono::nanoseconds(time).count();
  return std::to_string(nanoseconds / 1000) + '.' +
         std::to_string(1000 + nanoseconds % 1000).substr(1);
}

class Trace {
public:
  Trace() {
    const char *setting = std::getenv("CU2CPP_TRACE");
    if (!setting || !*setting)
      return;
    path_ = setting;
    if (const size_t mark = path_.find("%p"); mark != std::string::npos)
      path_.replace(mark, 2, std::to_string(process_));
    file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file_ < 0)
      rejectSetting("CU2CPP_TRACE",
                    std::string("that file cannot be written: ") + std::strerror(errno));
    buffer_ = "{\"traceEvents\":[\n" + metadata("process_name", kHostProcess, 0, "Host");
  }

  /// A forked child leaves the file to its parent.
  bool isOpen() const { return file_ >= 0 && getpid() == process_; }

  /// `fields` are the event's others, each after a comma.
  void add(char phase, int process, unsigned long long track, std::string_view name,
           Clock::time_point time, const std::string &fields) {
    append(head(phase, process, track, name) + ",\"ts\":" + microseconds(time - start_) + fields +
           '}');
  }

  /// With `ifUnnamed`, a track that has a name keeps it.
  void nameTrack(int process, unsigned long long track, std::string_view name, bool ifUnnamed) {
    std::unique_lock lock(mutex_);
    const bool isNew = tracks_.emplace(process, track).second;
    const bool isNewDevice = process != kHostProcess && devices_.insert(process).second;
    lock.unlock();
    if (isNewDevice)
      append(metadata("process_name", process, 0,
                      "Device " + std::to_string(process - kFirstDeviceProcess)));
    if (isNew || !ifUnnamed)
      append(metadata("thread_name", process, track, name));
  }

  void close() {
    const std::lock_guard lock(mutex_);
    buffer_ += "\n]}\n";
    flush();
    ::close(file_.exchange(-1));
  }

private:
  static std::string head(char phase, int process, unsigned long long track,
                          std::string_view name) {
    return std::string(R"({"ph":")") + phase + R"(","pid":)" + std::to_string(process) +
           ",\"tid\":" + std::to_string(track) + ",\"name\":" + asJson(name);
  }

  static std::string metadata(std::string_view kind, int process, unsigned long long track,
                              std::string_view name) {
    return head('M', process, track, kind) + R"(,"args":{"name":)" + asJson(name) + "}}";
  }

  void append(const std::string &event) {
    const std::lock_guard lock(mutex_);
    buffer_.append(",\n").append(event);
    if (buffer_.size() >= kBufferBytes)
      flush();
  }

  void flush() {
    for (std::string_view left = buffer_; !left.empty() && file_ >= 0 && !hasFailed_;) {
      const ssize_t written = write(file_, left.data(), left.size());
      hasFailed_ = written < 0 && errno != EINTR;
      if (hasFailed_)
        std::fprintf(stderr,
                     "cu2cpp: error: cannot write '%s', which CU2CPP_TRACE names: %s [report]\n",
                     path_.c_str(), std::strerror(errno));
      left.remove_prefix(written < 0 ? 0 : size_t(written));
    }
    buffer_.clear();
  }

  const pid_t process_ = getpid();
  const Clock::time_point start_ = Clock::now();
  std::string path_;
  std::atomic<int> file_ = -1;

  std::mutex mutex_; ///< Guards the rest.
  std::string buffer_;
  bool hasFailed_ = false;
  std::set<std::pair<int, unsigned long long>> tracks_;
  std::set<int> devices_;
};

std::atomic<bool> wasOpened = false;

/// Runs after the program's own exit handlers and destructors, which may still add events.
[[gnu::destructor]] void closeTrace() {
  if (wasOpened && isTracing())
    immortal<Trace>().close();
}

} // namespace

bool isTracing() {
  if (!immortal<Trace>().isOpen())
    return false;
  wasOpened = true;
  return true;
}

void traceWork(int device, unsigned long long stream, const Activity &activity,
               Clock::time_point start, Clock::time_point end) {
  std::string details;
  const auto detail = [&](const char *key, const std::string &value) {
    if (!value.empty())
      details += (details.empty() ? "" : ",") + asJson(key) + ':' + asJson(value);
  };
  detail("bytes", activity.bytes == 0 ? "" : std::to_string(activity.bytes));
  detail("source", activity.place);
  detail("launch", activity.shape);
  detail("form", activity.form);
  detail("because", activity.whyNotFaster);
  auto &trace = immortal<Trace>();
  trace.nameTrack(kFirstDeviceProcess + device, stream, "Stream " + std::to_string(stream),
                  /*ifUnnamed=*/true);
  trace.add('X', kFirstDeviceProcess + device, stream, activity.name, start,
            ",\"dur\":" + microseconds(end - start) + ",\"cat\":" + asJson(activity.category) +
                ",\"args\":{" + details + '}');
}

void traceHostEvent(char phase, std::string_view name, uint64_t id) {
  immortal<Trace>().add(phase, kHostProcess, gettid(), name, Clock::now(),
                        R"(,"cat":"nvtx")" + (id == 0 ? "" : ",\"id\":" + std::to_string(id)));
}

void nameStreamTrack(int device, unsigned long long stream, std::string_view name) {
  immortal<Trace>().nameTrack(kFirstDeviceProcess + device, stream, name, /*ifUnnamed=*/false);
}

void nameThreadTrack(unsigned thread, std::string_view name) {
  immortal<Trace>().nameTrack(kHostProcess, thread, name, /*ifUnnamed=*/false);
}

} // namespace cu2cpp::runtime
