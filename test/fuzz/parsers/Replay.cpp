// Stands in for libFuzzer: gives a harness each line of a file, and every beginning of that line.
#include "Harness.h"

#include <fstream>

int main(int argc, char **argv) {
  require(argc == 2, "the one argument is a file of inputs");
  std::ifstream inputs(argv[1]);
  int count = 0;
  for (std::string line; std::getline(inputs, line); ++count)
    for (size_t size = 0; size <= line.size(); ++size)
      LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t *>(line.data()), size);
  require(count > 0, "the file has inputs");
}
