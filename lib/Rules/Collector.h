// Gathers Clang's diagnostics and ours as messages that point into the user's files.
#pragma once

#include "Rules/Check.h"

#include "clang/Basic/Diagnostic.h"

#include <set>
#include <string>
#include <vector>

namespace cu2cpp {

class Collector : public clang::DiagnosticConsumer {
public:
  /// The options must outlive it. No message shows one of our own headers.
  explicit Collector(const CheckOptions &options) : options_(options) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  void clear() override;

  bool hasErrors() const { return cu2cpp::hasErrors(messages_); }

  /// What was reported, without repeats, and within a file by line.
  std::vector<Message> take();

private:
  void addMessage(Message message, const clang::Diagnostic &diagnostic);
  void addNote(Message note, const clang::Diagnostic &diagnostic);
  bool isInToolkit(const Place &place) const;
  void settleLatest();

  const CheckOptions &options_;
  std::vector<Message> messages_;
  std::set<std::string> seen_;
  bool sawLibraryError_ = false;
  bool aroseInLibrary_ = false; ///< The latest message did.
  bool keepsNotes_ = false;     ///< The latest message was not dropped.
  bool seeksUserPlace_ = false; ///< It arose in a library, and no note has named user code yet.
};

} // namespace cu2cpp
