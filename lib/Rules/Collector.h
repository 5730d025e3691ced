// Gathers Clang's diagnostics and ours as messages that point into the user's files.
#pragma once

#include "Rules/Message.h"

#include "clang/Basic/Diagnostic.h"

#include <set>
#include <string>
#include <vector>

namespace cu2cpp {

class Collector : public clang::DiagnosticConsumer {
public:
  /// `warningFlags` are the -W options without the -W, in order: error, no-NAME, error=NAME...
  /// No message shows a file under `toolkitInclude`.
  Collector(std::vector<std::string> warningFlags, std::string toolkitInclude);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  bool hasErrors() const { return cu2cpp::hasErrors(messages_); }

  /// What was reported, without repeats, and within a file by line.
  std::vector<Message> take();

private:
  void addMessage(Message message, const clang::Diagnostic &diagnostic);
  void addNote(Message note, const clang::Diagnostic &diagnostic);

  std::vector<std::string> warningFlags_;
  std::string toolkitInclude_;
  std::vector<Message> messages_;
  std::set<std::string> seen_;
  bool keepsNotes_ = false;     ///< The latest message was not dropped.
  bool seeksUserPlace_ = false; ///< It arose in a library, and no note has named user code yet.
};

} // namespace cu2cpp
