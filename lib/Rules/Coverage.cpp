// Looks up the names in Clang's errors in Coverage.def.
#include "Rules/Coverage.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

#include <algorithm>

namespace cu2cpp {
namespace {

enum class Kind { ClosedArea, OpenArea, Has, Lacks, LacksHeader };

struct Entry {
  Kind kind;
  std::string_view name; ///< For an area, its pattern.
  bool operator==(const Entry &) const = default;
};

constexpr Entry kEntries[] = {
#define AREA(title, header, pattern, open) {open ? Kind::OpenArea : Kind::ClosedArea, pattern},
#define HAS(name) {Kind::Has, #name},
#define LACKS(name) {Kind::Lacks, #name},
#define LACKS_HEADER(path) {Kind::LacksHeader, path},
#include "Rules/Coverage.def"
};

bool lists(Kind kind, std::string_view name) {
  return std::ranges::find(kEntries, Entry{kind, name}) != std::end(kEntries);
}

/// The text of the pattern's first group, or nothing.
llvm::StringRef capture(llvm::StringRef pattern, llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef, 2> groups;
  return llvm::Regex(pattern).match(text, &groups) ? groups[1] : "";
}

bool lacksFunction(llvm::StringRef name) {
  name.consume_back("_v2");
  const auto holdsName = [&](const Entry &entry) {
    return entry.kind == Kind::OpenArea && llvm::Regex("^" + std::string(entry.name)).match(name);
  };
  return lists(Kind::Lacks, name) || (!lists(Kind::Has, name) && !name.ends_with("_t") &&
                                      std::ranges::any_of(kEntries, holdsName));
}

std::string unsupported(const std::string &what) { return what + " is not supported by cu2cpp"; }

} // namespace

std::optional<std::string> explainAsUnsupported(std::string_view text, std::string_view file) {
  const llvm::StringRef header = capture("^'([^']+)' file not found", text);
  if (header.starts_with("thrust/"))
    return std::string(text) + "; cu2cpp takes Thrust from the package libthrust-dev";
  if (lists(Kind::LacksHeader, header) || header.starts_with("cub/") || header.starts_with("cuda/"))
    return unsupported("<" + header.str() + ">");

  // Where we lack a header of CUB, or of Thrust's back end, the system's copy for GPUs may be
  // found.
  if (const llvm::StringRef foreign = capture("^/usr/include/((cub|thrust/system/cuda)/.*)", file);
      !foreign.empty())
    return unsupported("this header, which needs <" + foreign.str() + ">,");

  const llvm::StringRef name = capture("^use of undeclared identifier '([^']+)'", text);
  if (!name.empty() && lacksFunction(name))
    return unsupported("'" + name.str() + "'");
  // An unknown type or undeclared constant, of a feature that is missing as a whole.
  if (const llvm::StringRef other =
          capture("^u[a-z ]+ '(cuda(Graphics|External|LibXt)[^']*)'", text);
      !other.empty())
    return unsupported("'" + other.str() + "'");
  const llvm::StringRef member = capture("^no [a-z]+ named '([^']+)' in namespace 'cub'", text);
  if (!member.empty() && !lists(Kind::Has, member))
    return unsupported("'cub::" + member.str() + "'");
  return std::nullopt;
}

} // namespace cu2cpp
