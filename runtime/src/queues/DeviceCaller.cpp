// Says whether the calling thread is running device code.
#include "queues/DeviceCaller.h"

__thread cu2cpp::runtime::DeviceCaller *cu2cpp::runtime::runningGrid;

bool cu2cpp::v1::runsOnDevice() noexcept { return runtime::runningGrid != nullptr; }
