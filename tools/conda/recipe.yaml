# The conda package, for rattler-build; see docs/building.md.
package:
  name: cu2cpp
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  script: |
    cmake -S . -B build -G Ninja -C tools/conda/settings.cmake -DCMAKE_PREFIX_PATH="$PREFIX" \
      -DCMAKE_INSTALL_PREFIX="$PREFIX" ${CMAKE_ARGS:-}
    cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$CPU_COUNT}"
    cmake --install build --strip

requirements:
  build:
    - cmake >=3.25
    - ninja
  # The compilers are here because cu2cc runs them, and remembers where it found their files.
  host:
    - binutils
    - clangdev 19.*
    - clangxx 19.*
    - cli11
    - eigen 3.4.*
    - gxx 14.*
    - libboost-devel
    - llvmdev 19.*
    - openblas
    - tbb-devel
    - thrust
    - zlib
    - zstd
  run:
    - binutils
    - ${{ pin_compatible('clangxx', upper_bound='x.x') }}
    - ${{ pin_compatible('gxx', upper_bound='x.x.x') }}
    - libopenblas
    - tbb-devel
    - thrust

tests:
  - script:
      - cu2cc --sanitize samples/vector_add.cu --run
    files:
      source:
        - samples/vector_add.cu
        - samples/check.h

about:
  license: MIT
  license_file: LICENSE
  summary: Runs CUDA programs on CPU cores, with no GPU and no CUDA toolkit
