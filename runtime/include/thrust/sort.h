// With NVIDIA's back end, sorting brings these algorithms along, and programs count on that.
#pragma once

#include_next <thrust/sort.h>

#include <thrust/extrema.h>
#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>
