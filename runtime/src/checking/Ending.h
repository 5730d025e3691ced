// What the checker does as the program ends, by exit or by a signal.
#pragma once

#include "checking/Timelines.h"

namespace cu2cpp::runtime::checker {

/// Remembers the kernels of a task that has just been submitted. Needs no lock.
void noteLaunches(const Task &task, const Operation &operation);

/// For a grid, each time that it starts or ends a spell of work in which it waits for nobody.
void noteGridAtWork(bool isAtWork);

/// Notes the kernels that the host has not waited for, and lets them run so that they are checked.
void runUnfinishedKernels();

/// Call before the program's own start-up, so that the report follows all its destructors.
void reportAtExit();

/// From now on, a signal that ends the program first has the findings reported.
void reportOnSignals();

/// For the handler of a signal that ends the program.
void reportBeforeDying();

} // namespace cu2cpp::runtime::checker
