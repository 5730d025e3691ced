// Lowered code stands in the kernel, but holds the bodies of member functions. The classes whose
// private members it names are opened: the output makes all their members public.
#pragma once

#include "Lift/Probes.h"

#include "clang/AST/DeclCXX.h"

#include <optional>
#include <set>
#include <string>

namespace cu2cpp {

/// By their qualified names, which hold in both views of a file.
using OpenedClasses = std::set<std::string>;

/// Opens classes for one kernel.
class Opener {
public:
  /// `probes` are found when they are first needed, since that takes a while.
  explicit Opener(std::optional<Probes> &probes) : probes_(probes) {}

  /// Whether the declaration is public, or now is because its class has been opened.
  bool gainAccess(const clang::Decl &decl);
  OpenedClasses &opened() { return opened_; }

private:
  OpenedClasses opened_;
  std::optional<Probes> &probes_;
};

/// For a class as it is written: whether its layout and its type traits would stay as they are.
bool canOpen(const clang::CXXRecordDecl &written);

bool isPublic(const clang::Decl &decl);

} // namespace cu2cpp
