// A program may have its own `texture` and `surface`, since CUDA 12 has dropped both.
struct texture {
  int colour;
};
int surface = 1;

__managed__ int seen;
__global__ void look(texture t) { seen = t.colour; }

int main() {
  look<<<1, 1>>>(texture{7});
  cudaDeviceSynchronize();
  return surface < seen && seen == 7 ? 0 : 1;
}
