// Checks a thread's own variables and the indices that it computes.
#include "checking/GridChecker.h"

#include "checking/Regions.h"
#include "system/Immortal.h"

namespace cu2cpp::runtime::checker {

void GridChecker::pushLocalArray(uintptr_t start, size_t bytes, size_t spareBytes,
                                 const char *name) {
  stateOf(*runningThread).localArrays.push_back({start, bytes, spareBytes, name});
  ++localArrayCount_;
}

void GridChecker::popLocalArray() {
  stateOf(*runningThread).localArrays.pop_back();
  --localArrayCount_;
}

void GridChecker::checkLocalArrays(uintptr_t address, size_t size, AccessKind kind, Caller caller) {
  for (const LocalArray &array : stateOf(*runningThread).localArrays) {
    const uintptr_t end = array.start + array.bytes;
    if (address + size <= end || address >= end + array.spareBytes)
      continue;
    if (Finding &finding = report(Check::OutOfBounds, lineOf(caller)); finding.needsText())
      finding.message = std::string(verbOf(kind)) + " of " + std::to_string(size) +
                        " bytes at offset " + std::to_string(address - array.start) +
                        " of local array '" + array.name + "' (" + std::to_string(array.bytes) +
                        " bytes), which is past its end";
  }
}

void GridChecker::badIndex(long long index, size_t extent, const char *array, Caller caller) {
  if (Finding &finding = report(Check::OutOfBounds, lineOf(caller)); finding.needsText())
    finding.message = "index " + std::to_string(index) + " is outside '" + array + "', which has " +
                      std::to_string(extent) + " elements";
}

void GridChecker::wrappedIndex(long long exact, long long used, Caller caller) {
  if (Finding &finding = report(Check::IndexOverflow, lineOf(caller)); finding.needsText())
    finding.message = "the index should be " + std::to_string(exact) +
                      ", but is computed in 32 bits and wraps to " + std::to_string(used);
}

void GridChecker::unsetLocalUsed(const checking::UnsetRead *read, uintptr_t storedTo,
                                 Caller caller) {
  // Threads with nothing to do often put an unset value in shared memory, where nobody reads it.
  if (storedTo != 0 && immortal<Regions>().find(storedTo) == nullptr)
    return;
  const LineId readAt = lineIdOf({read->file, read->line}), usedAt = lineOf(caller);
  Finding &finding = report(Check::Uninitialized, readAt);
  if (!finding.needsText())
    return;
  finding.message =
      std::string("read of local variable '") + read->name + "', which nothing has set";
  if (usedAt != readAt)
    finding.notes.push_back({usedAt, "a value that depends on it is used here"});
  finding.notes.push_back({lineIdOf({read->file, read->declarationLine}),
                           std::string("'") + read->name + "' is declared here"});
  finding.advise(1, "give the variable an initial value, as in `= {}`");
}

} // namespace cu2cpp::runtime::checker
