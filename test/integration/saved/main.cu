// Tabs, continued lines and accents, in a kernel that is lowered. Déjà vu.
#include "scale.inc"
#define TILE 32
template <class T> __global__ void reverse(T *data) {
	__shared__ T tile[TILE]; /* à
	la carte */
	const int t = threadIdx.x;
#pragma unroll
	for (int i = 0; i < 2; ++i)
		tile[t] = scaled(data[t]) + __LINE__;
	__syncthreads();
#if TILE > 4 && \
	defined(__CUDA_ARCH__)
	data[t] = __shfl_xor_sync(~0u, tile[TILE - 1 - t], 1);
#endif
	if (t == 0) printf("one \
two %d %d ", (int)sizeof(R"(a
b)"), __LINE__);
	int next;
	asm("add.u32 %0, \
%1, 1;" : "=r"(next) : "r"(t));
	da\
ta[t] += next;
}
int main() {
	int *data;
	cudaMallocManaged(&data, TILE * sizeof(int));
	for (int i = 0; i < TILE; ++i) data[i] = i;
	reverse<<<1, \
	TILE>>>(data);
	cudaDeviceSynchronize();
	printf("%d %d %d\n", data[0], data[5], __LINE__);
}
// The last line.
