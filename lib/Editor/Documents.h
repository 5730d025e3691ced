// The documents that an editor has open, and what cu2cpp makes of each.
#pragma once

#include "Emit/Translator.h"
#include "Rules/Check.h"

#include <map>

namespace cu2cpp {

/// The path under which the parser reads a document. One that is no file, such as
/// untitled:Untitled-1, gets a name in the current folder. Empty for an empty URI.
std::string pathOf(std::string_view uri);

struct Document {
  std::string uri; ///< As the editor spelled it.
  int64_t version = 0;
  std::vector<Message> diagnostics; ///< From the last check.
  std::vector<Message> remarks;     ///< From the last translation that succeeded.
  bool areRemarksStale = true;
};

struct Translation {
  std::string text; ///< Of no use if the messages hold an error.
  std::vector<Message> messages;
};

/// Each member takes a document's path.
class Documents {
public:
  /// With no `buildFolder`, each file's database is looked for above the file.
  Documents(CheckOptions options, TranslateOptions translation, std::string buildFolder);

  /// Opens the document if it is not open.
  void update(const std::string &uri, int64_t version, std::string text);
  void close(const std::string &path);

  bool isOpen(const std::string &path) const { return documents_.contains(path); }
  std::vector<std::string> paths() const;
  Document &at(const std::string &path) { return documents_.at(path); }

  /// The editor's own spelling if the file is open, since it may take another for another file.
  std::string uriOf(const std::string &file) const;

  std::vector<Message> check(const std::string &path) const;

  /// The document as C++, for a person to read.
  Translation translate(const std::string &path) const;

  /// What --explain says of the document's own kernels. While it has errors, the last remarks
  /// follow their lines, so that the text does not jump as the user types.
  const std::vector<Message> &explain(const std::string &path);

private:
  /// Throws std::runtime_error if the file's database is faulty.
  CheckOptions optionsFor(const std::string &path) const;
  Translation translate(const std::string &path, const TranslateOptions &how) const;

  CheckOptions options_; ///< Its unsaved files are the open documents' texts.
  TranslateOptions translation_;
  std::string buildFolder_;
  std::map<std::string, Document> documents_;
};

} // namespace cu2cpp
