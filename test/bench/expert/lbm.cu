// Lattice Boltzmann flow (D2Q9, in double) around obstacles in a periodic box. A thread pulls the
// nine populations of its site, and relaxes them or, in an obstacle, bounces them back.
#include "common.h"

constexpr int NX = 504, NY = 250, SITES = NX * NY, Q = 9, STEPS = 10;
constexpr double OMEGA = 1.6;
constexpr int EX[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, EY[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constexpr int OPPOSITE[Q] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constexpr double WEIGHT[Q] = {4. / 9,  1. / 9,  1. / 9,  1. / 9, 1. / 9,
                              1. / 36, 1. / 36, 1. / 36, 1. / 36};

HOST_DEVICE double equilibrium(double weight, double rho, double eu, double uu) {
  return weight * rho * (1 + 3 * eu + 4.5 * eu * eu - 1.5 * uu);
}

#ifndef CPU_BASELINE

__constant__ int c_ex[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant__ int c_ey[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant__ int c_opposite[Q] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant__ double c_weight[Q] = {4. / 9,  1. / 9,  1. / 9,  1. / 9, 1. / 9,
                                   1. / 36, 1. / 36, 1. / 36, 1. / 36};

__global__ void streamCollide(double *__restrict__ next, const double *__restrict__ now,
                              const uint8_t *__restrict__ solid, int nx, int ny, double omega) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x >= nx)
    return;
  const int site = y * nx + x, sites = nx * ny;
  double f[Q];
#pragma unroll
  for (int q = 0; q < Q; ++q)
    f[q] = now[q * sites + (y - c_ey[q] + ny) % ny * nx + (x - c_ex[q] + nx) % nx];
  if (solid[site]) {
#pragma unroll
    for (int q = 0; q < Q; ++q)
      next[c_opposite[q] * sites + site] = f[q];
    return;
  }
  double rho = 0, ux = 0, uy = 0;
#pragma unroll
  for (int q = 0; q < Q; ++q)
    rho += f[q], ux += c_ex[q] * f[q], uy += c_ey[q] * f[q];
  ux /= rho, uy /= rho;
#pragma unroll
  for (int q = 0; q < Q; ++q) {
    const double eq = equilibrium(c_weight[q], rho, c_ex[q] * ux + c_ey[q] * uy, ux * ux + uy * uy);
    next[q * sites + site] = f[q] + omega * (eq - f[q]);
  }
}

void step(double *next, const double *now, const uint8_t *solid) {
  streamCollide<<<dim3(DIV_UP(NX, 128), NY), 128>>>(next, now, solid, NX, NY, OMEGA);
}

#else

// Streams a row into a local buffer, collides it in vectors, and then patches the obstacles.
void step(double *__restrict__ next, const double *__restrict__ now, const uint8_t *solid) {
#pragma omp parallel for
  for (int y = 0; y < NY; ++y) {
    alignas(64) double f[Q][NX];
    for (int q = 0; q < Q; ++q) {
      const double *row = now + q * SITES + (y - EY[q] + NY) % NY * NX;
      std::rotate_copy(row, row + (NX - EX[q]) % NX, row + NX, f[q]);
    }
    double *out = next + y * NX;
#pragma omp simd
    for (int x = 0; x < NX; ++x) {
      double rho = 0, ux = 0, uy = 0;
#pragma GCC unroll 9
      for (int q = 0; q < Q; ++q)
        rho += f[q][x], ux += EX[q] * f[q][x], uy += EY[q] * f[q][x];
      ux /= rho, uy /= rho;
#pragma GCC unroll 9
      for (int q = 0; q < Q; ++q) {
        const double eq = equilibrium(WEIGHT[q], rho, EX[q] * ux + EY[q] * uy, ux * ux + uy * uy);
        out[q * SITES + x] = f[q][x] + OMEGA * (eq - f[q][x]);
      }
    }
    for (int x = 0; x < NX; ++x)
      if (solid[y * NX + x])
        for (int q = 0; q < Q; ++q)
          out[OPPOSITE[q] * SITES + x] = f[q][x];
  }
}

#endif

int main() {
  Random random(41);
  std::vector<double> start(Q * SITES);
  for (int i = 0; i < Q * SITES; ++i)
    start[i] = WEIGHT[i / SITES] * random.uniform(0.9f, 1.1f);
  std::vector<uint8_t> mask(SITES);
  for (int i = 0; i < SITES; ++i)
    mask[i] = std::hypot(i % NX % 100 - 50, i / NX % 80 - 40) < 11;
  Buffer<double> a(start), b(start.size());
  Buffer<uint8_t> solid(mask);
  const auto run = [&] {
    for (int t = 0; t < STEPS; t += 2) {
      step(b.data(), a.data(), solid.data());
      step(a.data(), b.data(), solid.data());
    }
  };
  const auto verify = [&] {
    auto want = start, next = start;
    for (int t = 0; t < STEPS; ++t, want.swap(next))
      for (int i = 0; i < SITES; ++i) {
        double f[Q], rho = 0, ux = 0, uy = 0;
        for (int q = 0; q < Q; ++q) {
          f[q] = want[q * SITES + (i / NX - EY[q] + NY) % NY * NX + (i - EX[q] + NX) % NX];
          rho += f[q], ux += EX[q] * f[q], uy += EY[q] * f[q];
        }
        ux /= rho, uy /= rho;
        for (int q = 0; q < Q; ++q) {
          const double eq = equilibrium(WEIGHT[q], rho, EX[q] * ux + EY[q] * uy, ux * ux + uy * uy);
          next[q * SITES + i] = mask[i] ? f[OPPOSITE[q]] : f[q] + OMEGA * (eq - f[q]);
        }
      }
    const auto got = a.download();
    for (int i = 0; i < Q * SITES; ++i)
      if (!closeTo(float(got[i] - want[i]), 0, 1e-12))
        return false;
    return true;
  };
  return benchmark("lbm", [&] { a.upload(start); }, run, verify);
}
