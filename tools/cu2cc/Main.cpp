// cu2cc: takes nvcc's command line, and translates, compiles and links.
#include "Driver/Driver.h"

int main(int argc, char **argv) { return cu2cpp::driver::run({argv + 1, argv + argc}); }
