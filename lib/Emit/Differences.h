// Finds what __CUDA_ARCH__ changes outside function bodies, and whether the merged view of Views.h
// still means to each side what that side's own view does.
#pragma once

#include "Emit/Views.h"

#include <optional>

namespace cu2cpp {

/// A use that would get the other side's meaning in the merged view.
struct Conflict {
  const clang::Decl *user;        ///< Gives the view that `location` is in.
  clang::SourceLocation location; ///< Of the use.
  const clang::Decl *cause;       ///< The declaration that depends on __CUDA_ARCH__.
};

struct Differences {
  /// Whether the views agree in all but the bodies of functions that are only called at run time.
  bool onlyInBodies = true;
  /// Nothing if the merged view is right, but for what MergeCheck.h may find.
  std::optional<Conflict> conflict;
  /// The device's constants that the merged view declares with the host's value.
  std::set<const clang::Decl *> unlikeHost;
  /// What the merged view adds to the other side, whose code may find it without naming it.
  std::vector<const clang::NamedDecl *> onlyOnHost, onlyOnDevice;
};

/// With `stopsEarly`, only `onlyInBodies` is of use if it is false.
Differences findDifferences(const ViewPair &views, bool stopsEarly);

} // namespace cu2cpp
