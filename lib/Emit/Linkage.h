// The symbols of __device__, __constant__ and __managed__ variables.
#pragma once

#include "Emit/Rewrite.h"
#include "Emit/Views.h"

#include <string>
#include <vector>

namespace cu2cpp {

struct DeviceVariable {
  const clang::VarDecl *definition;
  /// Without -rdc, nvcc gives each file its own copy of a variable, so two files may define one
  /// name. A variable that the file also declares `extern` is taken to be meant for sharing.
  bool isMadePrivate;

  bool isExternal() const { return definition->isExternallyVisible() && !isMadePrivate; }
  /// What other files call it.
  std::string publicSymbol() const;
  std::string symbol() const;
};

/// Whether the file is built with -rdc.
bool isRelocatable(View view);

std::vector<DeviceVariable> deviceVariables(View view);

/// Gives the variables their linkage and, if `labelsAll`, to all with internal linkage a symbol
/// that both sides agree on. Returns the weak aliases by which `extern` still finds a private copy.
/// Without `addsAliases`, such a copy is plainly `static`.
std::string settleLinkage(const ViewPair &views, bool labelsAll, bool addsAliases, Rewrite &edits);

} // namespace cu2cpp
