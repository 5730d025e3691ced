// Checks the accesses that libraries declare, at the line of the program's call. Each takes the
// WorldLock.
#pragma once

#include "observer/Observer.h"

namespace cu2cpp::runtime::checker {

/// Returns false if the access could crash the program.
bool checkLibraryAccess(const DeclaredAccess &access);
void checkLibraryHostAccess(const DeclaredAccess &access);

} // namespace cu2cpp::runtime::checker
