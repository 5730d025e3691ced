// The table of diagnostics, and a reported one as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp {

enum class Severity : uint8_t { Note, Remark, Warning, Error };

enum class Diag : uint8_t {
#define DIAG(id, severity, name, text) id,
#include "Rules/Diagnostics.def"
};

struct DiagEntry {
  Severity severity;
  std::string_view name, text;
};

const DiagEntry &entryOf(Diag id);

/// Whether a -W option, without its -W, is one that we understand.
bool isWarningFlag(std::string_view flag);

/// The severity that such options, in order, give a warning; nothing if they turn it off.
std::optional<Severity> severityOfWarning(const std::string &name,
                                          const std::vector<std::string> &flags);

/// A stretch of one source line. Lines and columns count from 1, and columns in bytes.
struct Place {
  std::string file;  ///< Empty if the message is about no file.
  unsigned line = 0; ///< 0 if it is about the whole file.
  unsigned column = 0, endColumn = 0;
  std::string lineText; ///< Empty if it is not to be shown.
};

struct FixIt {
  Place place;
  std::string replacement;
};

struct Message {
  Severity severity = Severity::Error;
  std::string name, text;
  Place place;
  std::vector<FixIt> fixIts;
  std::vector<Message> notes;
};

/// A message about a whole file, for an entry whose text is free.
Message messageAbout(const std::string &file, Diag id, std::string text);

bool hasErrors(std::span<const Message> messages);

std::string_view nameOf(Severity severity);

/// The message and its notes as a compiler prints them, with source lines, carets and fix-its.
std::string formatText(const Message &message, bool colored);

} // namespace cu2cpp
