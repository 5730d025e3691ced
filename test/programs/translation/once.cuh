#pragma once
inline __device__ int quotient(int a, int b) { return a / b; }
