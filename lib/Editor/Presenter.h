// Shows messages in one document as the protocol's diagnostics, code actions and code lenses.
#pragma once

#include "Editor/Documents.h"

#include "llvm/Support/JSON.h"

namespace cu2cpp {

class Presenter {
public:
  Presenter(const Documents &documents, std::string path)
      : documents_(documents), path_(std::move(path)) {}

  /// The line, from 1, on which the document shows the message.
  unsigned lineOf(const Message &message) const;

  llvm::json::Object diagnostic(const Message &message) const;

  /// Adds a quick fix for the message's fix-its, and one for those of each note.
  void addActions(const Message &message, llvm::json::Array &actions) const;

  llvm::json::Object lens(const Message &remark) const;

private:
  Place placeOf(const Message &message) const;
  llvm::json::Object related(const Message &message) const;

  const Documents &documents_;
  std::string path_;
};

} // namespace cu2cpp
