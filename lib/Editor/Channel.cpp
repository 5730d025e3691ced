// The Language Server Protocol's framing of messages, on the standard input and output.
#include "Editor/Channel.h"

#include "Frontend/Limits.h"

#include "llvm/Support/FileSystem.h"

#include <poll.h>
#include <unistd.h>

namespace cu2cpp {
namespace {

constexpr size_t kMaxHeaderBytes = 4096;
/// Room for the largest file, with every byte escaped.
constexpr size_t kMaxBodyBytes = 8 * kMaxFileBytes;

} // namespace

std::optional<std::string> Channel::receive() {
  constexpr llvm::StringRef kSeparator = "\r\n\r\n", kLength = "content-length:";
  while (!llvm::StringRef(buffer_).contains(kSeparator) && buffer_.size() < kMaxHeaderBytes)
    if (!readMore())
      return std::nullopt;
  const llvm::StringRef header = llvm::StringRef(buffer_).split(kSeparator).first;
  const size_t start = header.size() + kSeparator.size();
  llvm::StringRef field = header.substr(header.find_insensitive(kLength)).substr(kLength.size());
  size_t length = 0;
  if (field.split('\r').first.trim().getAsInteger(10, length) || length > kMaxBodyBytes)
    throw std::runtime_error("a message from the editor has no valid Content-Length");
  while (buffer_.size() < start + length)
    if (!readMore())
      return std::nullopt;
  std::string body = buffer_.substr(start, length);
  buffer_.erase(0, start + length);
  return body;
}

bool Channel::hasInput(int milliseconds) const {
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  return !buffer_.empty() || poll(&input, 1, milliseconds) > 0;
}

void Channel::send(llvm::json::Object message) {
  message["jsonrpc"] = "2.0";
  const std::string body = llvm::formatv("{0}", llvm::json::Value(std::move(message)));
  (llvm::outs() << "Content-Length: " << body.size() << "\r\n\r\n" << body).flush();
}

bool Channel::readMore() {
  std::array<char, 1 << 16> chunk;
  const size_t count =
      expectedToOptional(llvm::sys::fs::readNativeFile(STDIN_FILENO, chunk)).value_or(0);
  buffer_.append(chunk.data(), count);
  return count != 0;
}

} // namespace cu2cpp
