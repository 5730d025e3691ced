# CMake's settings for a build inside a conda environment, for `cmake -C`.
set(CMAKE_C_COMPILER gcc CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER g++ CACHE FILEPATH "")
# The system's libraries and headers do not suit the environment's compiler and C library.
set(CMAKE_IGNORE_PREFIX_PATH "/;/usr;/usr/local" CACHE STRING "")
