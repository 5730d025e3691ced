#include "Emit/PlainHeaders.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Kind = Directive::Kind;

/// The front end respells and mends some files before it parses them.
bool isAsOnDisk(FileID file, const SourceManager &sources) {
  const auto disk = llvm::MemoryBuffer::getFile(sources.getFileEntryRefForID(file)->getName());
  return disk && (*disk)->getBuffer() == sources.getBufferData(file);
}

/// The text of such a function is printed apart from the file's.
bool isInFunction(unsigned token, const Inventory &inventory) {
  return llvm::any_of(llvm::make_second_range(inventory.functions), [&](const FunctionText &one) {
    return one.body.first < token && token <= one.body.last;
  });
}

std::set<FileID> changedFiles(View view, const Rewrite &edits) {
  const SourceLog &log = view.log;
  std::set<FileID> changed = {log.sources->getMainFileID()};
  for (unsigned i = 0; i < log.tokens.size(); ++i)
    if (log.tokens[i].hidden || edits.touches({i, i}))
      changed.insert(log.spanOf(i).file);
  for (const Directive &one : log.directives) {
    if (edits.insertsBefore(one))
      changed.insert(one.span.file);
    // No #include stands for a file that the command line names.
    if (one.kind == Kind::Enter && (one.span.end == 0 || !isAsOnDisk(one.included, *log.sources) ||
                                    isInFunction(one.nextToken, view.inventory)))
      changed.insert(one.included);
  }
  return changed;
}

} // namespace

std::set<FileID> findPlainHeaders(View view, const Rewrite &edits) {
  const SourceLog &log = view.log;
  const auto folderOf = [&](FileID file) {
    return &log.sources->getFileEntryRefForID(file)->getDir().getDirEntry();
  };
  std::set<FileID> copied = changedFiles(view, edits);
  for (size_t known = 0; known != copied.size();) {
    known = copied.size();
    // It would include the untranslated original.
    for (const Directive &one : log.directives)
      if (copied.contains(one.included))
        copied.insert(one.span.file);
    // Only the source's own folder is known to whoever builds the output.
    for (const auto &[includer, included] : log.siblings)
      if (copied.contains(includer) && folderOf(includer) != folderOf(log.sources->getMainFileID()))
        copied.insert(included);
  }
  std::set<FileID> plain;
  for (const auto &[file, entry] : log.inclusions)
    if (!copied.contains(file))
      plain.insert(file);
  return plain;
}

} // namespace cu2cpp
