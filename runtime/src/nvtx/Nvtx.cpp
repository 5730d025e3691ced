// Puts NVTX's marks, ranges and names on the timeline.
#include "device/Device.h"
#include "device/Entry.h"
#include "profile/Trace.h"
#include "streams/StreamCalls.h"
#include "system/ThreadOwned.h"

#include <nvtx3/nvToolsExt.h>

#include <map>
#include <set>

using namespace cu2cpp::runtime;

namespace {

struct Annotations {
  std::mutex mutex;
  std::set<std::string> registered;            ///< A string's handle is its address.
  std::map<nvtxRangeId_t, std::string> ranges; ///< Their ends must repeat their names.
  nvtxRangeId_t lastRange = 0;
};

/// The calling thread's open ranges, innermost last. Each domain has a stack of its own, so ranges
/// of different domains may overlap; only those of the default domain are sure to nest.
struct PushedRanges {
  int defaultDepth = 0;
  std::map<nvtxDomainHandle_t, std::vector<nvtxRangeId_t>> ofDomain;
};

std::string toUtf8(const wchar_t *text) {
  std::string result;
  for (; *text != 0; ++text) {
    const auto code = uint32_t(*text);
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    result += char((more == 0 ? 0 : 0xff80U >> more) | code >> 6 * more);
    for (unsigned i = more; i-- > 0;)
      result += char(0x80 | (code >> 6 * i & 0x3f));
  }
  return result;
}

std::string messageOf(const nvtxEventAttributes_t *attributes) {
  if (!attributes || attributes->messageType == NVTX_MESSAGE_UNKNOWN || !attributes->message.ascii)
    return "";
  if (attributes->messageType == NVTX_MESSAGE_TYPE_UNICODE)
    return toUtf8(attributes->message.unicode);
  return attributes->message.ascii; // A registered one too.
}

nvtxRangeId_t startRange(const std::string &name) {
  auto &annotations = immortal<Annotations>();
  const std::lock_guard lock(annotations.mutex);
  annotations.ranges[++annotations.lastRange] = name;
  traceHostEvent('b', name, annotations.lastRange);
  return annotations.lastRange;
}

void endRange(nvtxRangeId_t id) {
  auto &annotations = immortal<Annotations>();
  const std::lock_guard lock(annotations.mutex);
  if (const auto range = annotations.ranges.extract(id))
    traceHostEvent('e', range.mapped(), id);
}

/// Returns the depth of the range, from 0.
int pushRange(nvtxDomainHandle_t domain, const std::string &name) {
  auto &pushed = threadOwned<PushedRanges>();
  if (!domain) {
    traceHostEvent('B', name);
    return pushed.defaultDepth++;
  }
  pushed.ofDomain[domain].push_back(startRange(name));
  return int(pushed.ofDomain[domain].size()) - 1;
}

/// Likewise, or -1 if none is open.
int popRange(nvtxDomainHandle_t domain) {
  auto &pushed = threadOwned<PushedRanges>();
  if (!domain) {
    if (pushed.defaultDepth == 0)
      return -1;
    traceHostEvent('E', "");
    return --pushed.defaultDepth;
  }
  std::vector<nvtxRangeId_t> &stack = pushed.ofDomain[domain];
  if (stack.empty())
    return -1;
  endRange(stack.back());
  stack.pop_back();
  return int(stack.size());
}

const void *registerString(const std::string &text) {
  auto &annotations = immortal<Annotations>();
  const std::lock_guard lock(annotations.mutex);
  return annotations.registered.insert(text).first->c_str();
}

void nameStream(cudaStream_t handle, const std::string &name) {
  StreamPtr stream;
  if (runtimeHasStarted() && deviceCount() > 0 && findStream(handle, stream) == cudaSuccess)
    nameStreamTrack(stream->owner.device, stream->id, name);
}

} // namespace

int64_t cu2cppAnnotate(cu2cppAnnotation what, uint64_t subject,
                       const nvtxEventAttributes_t *attributes) {
  if (!isTracing())
    return cu2cppUntraced(what);
  const std::string message = messageOf(attributes);
  void *handle = reinterpret_cast<void *>(subject);
  switch (what) {
  case cu2cppAnnotationPush:
    return pushRange(static_cast<nvtxDomainHandle_t>(handle), message);
  case cu2cppAnnotationPop:
    return popRange(static_cast<nvtxDomainHandle_t>(handle));
  case cu2cppAnnotationStart:
    return int64_t(startRange(message));
  case cu2cppAnnotationRegister:
    return reinterpret_cast<int64_t>(registerString(message));
  case cu2cppAnnotationEnd:
    endRange(subject);
    break;
  case cu2cppAnnotationMark:
    traceHostEvent('i', message);
    break;
  case cu2cppAnnotationNameThread:
    nameThreadTrack(unsigned(subject), message);
    break;
  case cu2cppAnnotationNameStream:
    nameStream(static_cast<cudaStream_t>(handle), message);
    break;
  }
  return 0;
}
