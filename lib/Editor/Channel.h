// The Language Server Protocol's framing of messages, on the standard input and output.
#pragma once

#include "llvm/Support/JSON.h"

#include <optional>
#include <string>

namespace cu2cpp {

class Channel {
public:
  /// Waits for the next message's body; nothing at the end of the input. Throws
  /// std::runtime_error if the input is not framed.
  std::optional<std::string> receive();

  /// Whether more input has arrived, or does within the time.
  bool hasInput(int milliseconds) const;

  /// Adds the protocol's version to the message.
  static void send(llvm::json::Object message);

private:
  bool readMore();

  std::string buffer_;
};

} // namespace cu2cpp
