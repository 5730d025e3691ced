// Holds the observer, and passes on to it what libraries say of their accesses.
#include "observer/Observer.h"

#include <cu2cpp/accesses.h>

cu2cpp::runtime::Observer *cu2cpp::runtime::observer;

using cu2cpp::runtime::observer;

bool cu2cpp::v1::checksAccesses() { return observer != nullptr; }

bool cu2cpp::v1::declareAccess(const char *name, Use use, const void *first, size_t elementBytes,
                               const Dimension *dimensions, size_t rank) {
  return observer == nullptr ||
         observer->libraryAccess({name, use, first, elementBytes, {dimensions, rank}});
}

void cu2cpp::v1::declareHostAccess(const char *name, Use use, const void *start, size_t bytes) {
  if (observer != nullptr)
    observer->libraryHostAccess({name, use, start, bytes, {}});
}
