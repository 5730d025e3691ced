// Every algorithm of Thrust includes this file, which makes it the place to bring in our back end.
#pragma once

#include <cu2cpp/thrust/algorithms.h>

#include_next <thrust/iterator/detail/device_system_tag.h>
