// The main function of every unit test program.
#define CATCH_CONFIG_RUNNER
#include "Catch.h"

int main(int argc, char **argv) { return Catch::Session().run(argc, argv); }
