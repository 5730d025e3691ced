#include <cassert>
#define SCALE 2
#include "helpers.cuh"

template __global__ void shared(int *);

void checkSecondFile() { checkThisFile(); }
