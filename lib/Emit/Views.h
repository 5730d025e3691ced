// Relates the device's view of a file to the host's, and merges the two: the host's view, with the
// device's function bodies, and with the declarations that only the device sees. Differences.h says
// whether that keeps both meanings.
#pragma once

#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

#include "llvm/ADT/MapVector.h"

#include <set>
#include <string>

namespace cu2cpp {

struct View {
  const SourceLog &log;
  const Inventory &inventory;
};

/// A name that holds across the views. It has all template arguments, and a lambda among them is
/// named by its place.
std::string fullName(const clang::FunctionDecl &function);

/// The identifiers and numbers in such a name.
std::vector<llvm::StringRef> wordsOf(llvm::StringRef name);

/// Holds across the views; empty in a file that stays an #include.
std::string placeOf(clang::SourceLocation location, const SourceLog &log);

/// Whether ViewPair::merge() takes out this function, which only the host's view has.
bool isLeftOutOfMerge(const clang::FunctionDecl &hostOnly);

/// Declarations of the two views, paired where they are the same one.
struct Matches {
  std::vector<std::pair<const clang::Decl *, const clang::Decl *>> pairs; ///< {host's, device's}
  std::vector<const clang::Decl *> hostOnly, deviceOnly;
};

class ViewPair {
public:
  ViewPair(View host, View device);

  View host() const { return host_; }
  View device() const { return device_; }
  const Matches &declarations() const { return declarations_; }
  /// For Inventory::lambdaContext.
  const Matches &locals() const { return locals_; }

  /// The same function as the host sees it, perhaps in another arm of a conditional; or null.
  const FunctionText *onHost(const FunctionText &function) const;
  /// Whether the two have the same tokens from their names to the ends of their bodies.
  bool agree(const FunctionText &host, const FunctionText &device) const;
  /// Macros that the two views define differently.
  const std::set<std::string> &unstableMacros() const { return unstableMacros_; }
  /// Whether merge() puts this declaration of the device's in the place of the host's.
  bool replaces(const clang::Decl &onDevice) const { return replaced_.count(&onDevice) != 0; }
  /// A declaration that the device needs where the host lacks it, and that merge() has no place
  /// for; or null.
  const clang::Decl *findUnplaceable() const;

  /// Adds to the host's view what only the device sees, as `deviceEdits` has rewritten it, and
  /// takes out the device functions that only the host sees.
  void merge(Rewrite &hostEdits, const Rewrite &deviceEdits) const;

private:
  void findUnstableMacros();
  void matchDeclarations();
  /// The outermost of the declarations that only the device sees.
  std::vector<const clang::Decl *> additions() const;
  /// One in a header that the host includes only after a function that uses it on the device.
  const clang::Decl *findLateOnHost() const;
  const Directive *inactiveOnHost(const Span &deviceSpan) const;

  View host_, device_;
  std::map<const FunctionText *, const FunctionText *> functions_;
  /// By the identity of the file.
  std::map<std::string, std::vector<const Directive *>> skippedOnHost_;
  std::set<std::string> unstableMacros_;
  Matches declarations_, locals_;
  /// What only device code uses, from the device's declaration to the host's.
  llvm::MapVector<const clang::Decl *, const clang::Decl *> replaced_;
};

} // namespace cu2cpp
