// What the project's CUDA file offers to its C++ file.
#pragma once

constexpr int kFactor = 2;

/// Queues *value = *value * kFactor + OFFSET.
void transform(int *value);
