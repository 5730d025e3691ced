// A part of what config.cuh holds.
#pragma once

#include "config.cuh"
