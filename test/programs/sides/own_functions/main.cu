// Without -rdc, each file runs its own copies of inline device functions and of kernel templates.
#include <cassert>
#define SCALE 1
#include "helpers.cuh"

void checkSecondFile(), checkThirdFile();

int main() {
  checkThisFile();
  checkSecondFile();
  checkThirdFile();
}
