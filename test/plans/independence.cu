// with: affine,vectorise

__global__ void load_then_store(const int *in, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  out[id] = in[threadIdx.x] * 2;
}

// The gather could be moved ahead of the store, so the launch must show the arrays apart.
__global__ void store_then_gather(const int *table, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int key = out[id] & 7;
  out[id] = key;
  int found = table[key];
  out[id] = found;
}

// The compiler may load both elements of a lane at once, ahead of the store.
__global__ void no_interleaved_in_place(int *data) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  data[2 * id] = 1;
  data[2 * id + 1] += data[2 * id];
}

// The lanes of a vector would share the object's place in the frame.
__global__ void no_object_in_frame(int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int x = threadIdx.x;
  int *p = &x;
  out[id] = *p;
}
