#pragma once
#define SCALE(x) \
	((x) * \
	 2)
// Café: a comment that goes on \
#error the comment has ended
__device__ inline int scaled(int size) {
	return SCALE(size) / (size ? 1 : 2); // déjà
}
