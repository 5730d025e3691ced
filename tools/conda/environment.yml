# Everything that builds and runs cu2cpp without root; see docs/building.md.
name: cu2cpp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - clangdev=19
  - clangxx=19
  - cli11
  - cmake>=3.25
  - eigen=3.4
  - gxx=14
  - libboost-devel
  - llvmdev=19
  - ninja
  - openblas
  - tbb-devel
  - thrust
  # LLVM's CMake package looks for these two.
  - zlib
  - zstd
