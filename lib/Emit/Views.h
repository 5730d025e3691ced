// Relates the device's view of a file to the host's. The output is the host's view, with the
// device's function bodies, and with the declarations that only the device sees.
#pragma once

#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

#include <set>
#include <string>

namespace cu2cpp {

struct View {
  const SourceLog &log;
  const Inventory &inventory;
};

class ViewPair {
public:
  ViewPair(View host, View device);

  /// The same function as the host sees it, perhaps in another arm of a conditional; or null.
  const FunctionText *onHost(const FunctionText &function) const;
  /// Whether the two have the same tokens from their names to the ends of their bodies.
  bool agree(const FunctionText &host, const FunctionText &device) const;
  /// Macros that the two views define differently.
  const std::set<std::string> &unstableMacros() const { return unstableMacros_; }
  /// The device's variables that the host declares otherwise.
  const std::set<const clang::Decl *> &unlikeHost() const { return unlikeHost_; }

  /// Adds to the host's view what only the device sees, as `deviceEdits` has rewritten it, and
  /// takes out the device functions that only the host sees.
  void merge(Rewrite &hostEdits, const Rewrite &deviceEdits) const;

private:
  void findUnstableMacros();
  void matchDeclarations();
  const Directive *inactiveOnHost(const Span &deviceSpan) const;

  View host_, device_;
  std::map<const FunctionText *, const FunctionText *> functions_;
  std::set<std::string> unstableMacros_;
  std::set<const clang::Decl *> unlikeHost_;
  std::vector<const clang::Decl *> deviceOnly_, hostOnly_;
  /// What only device code uses, as {host's, device's}, of which the output takes the second.
  std::vector<std::pair<const clang::Decl *, const clang::Decl *>> replaced_;
};

} // namespace cu2cpp
