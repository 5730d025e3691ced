// Seven-point stencil. Each thread marches along z and keeps three planes' values in registers.
#include "common.h"

#define INDEX(x, y, z) ((size_t(z) * ny + (y)) * nx + (x))

#ifndef CPU_BASELINE

template <typename Real>
__global__ void stencilMarchZ(Real *__restrict__ next, const Real *__restrict__ u, int nx, int ny,
                              int nz, Real c0, Real c1) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= nx - 1 || y < 1 || y >= ny - 1)
    return;

  const size_t plane = size_t(nx) * ny;
  size_t idx = INDEX(x, y, 1);
  Real below = u[idx - plane];
  Real centre = u[idx];
  for (int z = 1; z < nz - 1; ++z, idx += plane) {
    const Real above = u[idx + plane];
    next[idx] =
        c0 * centre + c1 * (u[idx - 1] + u[idx + 1] + u[idx - nx] + u[idx + nx] + below + above);
    below = centre;
    centre = above;
  }
}

void diffuse(float *next, const float *u, int nx, int ny, int nz, float c0, float c1) {
  const dim3 block(64, 4), grid(DIV_UP(nx, block.x), DIV_UP(ny, block.y));
  stencilMarchZ<float><<<grid, block>>>(next, u, nx, ny, nz, c0, c1);
}

#else

void diffuse(float *next, const float *u, int nx, int ny, int nz, float c0, float c1) {
  const std::ptrdiff_t plane = std::ptrdiff_t(nx) * ny;
#pragma omp parallel for firstprivate(nx, c0, c1)
  for (int z = 1; z < nz - 1; ++z)
    for (int y = 1; y < ny - 1; ++y) {
      const float *p = u + INDEX(0, y, z);
      float *out = next + INDEX(0, y, z);
#pragma omp simd
      for (int x = 1; x < nx - 1; ++x)
        out[x] = c0 * p[x] +
                 c1 * (p[x - 1] + p[x + 1] + p[x - nx] + p[x + nx] + p[x - plane] + p[x + plane]);
    }
}

#endif

int main() {
  const int nx = 380, ny = 250, nz = 180;
  const float c0 = 0.4f, c1 = 0.1f;
  const auto field = Random(8).floats(size_t(nx) * ny * nz, 0, 1);
  Buffer<float> u(field), next(field.size());
  const auto verify = [&] {
    const auto got = next.download();
    const auto at = [&](int x, int y, int z) { return double(field[INDEX(x, y, z)]); };
    for (int z = 0; z < nz; ++z)
      for (int y = 0; y < ny; ++y)
        for (int x = 0; x < nx; ++x) {
          double want = 0; // the faces stay untouched
          if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1)
            want = c0 * at(x, y, z) + c1 * (at(x - 1, y, z) + at(x + 1, y, z) + at(x, y - 1, z) +
                                            at(x, y + 1, z) + at(x, y, z - 1) + at(x, y, z + 1));
          if (!closeTo(got[INDEX(x, y, z)], want, 1e-5))
            return false;
        }
    return true;
  };
  return benchmark(
      "stencil3d", [&] { diffuse(next.data(), u.data(), nx, ny, nz, c0, c1); }, verify);
}
