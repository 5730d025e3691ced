// Finds the device variables whose addresses may leave device code. Such an address must say which
// device's copy it names, so those variables get memory of their own on each.
#pragma once

#include "clang/AST/Decl.h"

#include <set>
#include <vector>

namespace cu2cpp {

/// All by their canonical declarations.
struct StoredAddresses {
  /// Those whose address device code or an initialiser may put in memory, and those whose
  /// initialiser holds such an address.
  std::set<const clang::VarDecl *> stored;
  /// Those whose address goes to a function that is not known here.
  std::set<const clang::VarDecl *> passedOn;
  /// Those named in text that must stay as it is: a constant expression, or a default that host
  /// code shares.
  std::set<const clang::VarDecl *> namedInFixedText;
  /// Those that device code names, and another file defines.
  std::set<const clang::VarDecl *> definedElsewhere;
};

/// `functions` are the instances of all device code, and `globals` the variables outside functions.
StoredAddresses findStoredAddresses(std::vector<const clang::FunctionDecl *> functions,
                                    const std::vector<const clang::VarDecl *> &globals);

} // namespace cu2cpp
