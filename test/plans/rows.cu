// with: affine,fuse,hoist

__global__ void product(const int *__restrict__ b, int *c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < n; ++k) sum += threadIdx.y * b[k * 64 + x];
  c[threadIdx.y * 64 + x] = sum;
}

// The rows go round unequally often.
__global__ void no_count_depends_on_row(const int *__restrict__ b, int *c) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < threadIdx.y; ++k) sum += b[k * 64 + x];
  c[threadIdx.y * 64 + x] = sum;
}

// The pointer would lead every row to the first row's object.
__global__ void no_object(const int *__restrict__ b, int *c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  int *p = &sum;
  for (int k = 0; k < n; ++k) *p += threadIdx.y * b[k * 64 + x];
  c[threadIdx.y * 64 + x] = sum;
}

void launch(int *b, int *c) {
  product<<<2, dim3(16, 6)>>>(b, c, 8);
  no_count_depends_on_row<<<2, dim3(16, 6)>>>(b, c);
  no_object<<<2, dim3(16, 6)>>>(b, c, 8);
}
