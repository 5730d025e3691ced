// MPI: let heat spread over a plate that is cut into strips, one strip for each rank.
//
// Before every step each rank swaps its edge rows with its neighbours, handing device pointers
// straight to MPI. The result is the same for any number of ranks:
//
//   cu2cc -O2 halo_exchange.cu $(pkg-config --cflags --libs mpi-c) -o halo_exchange
//   mpirun -n 4 ./halo_exchange
#define OMPI_SKIP_MPICXX // We use only MPI's C interface.
#include "../check.h"

#include <mpi.h>
#include <utility>
#include <vector>

constexpr int kSide = 128, kSteps = 200;

// A strip holds `rows` rows of its own, between a halo row above and one below.
__global__ void spread(const float *strip, float *next, int rows) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (column < 1 || column >= kSide - 1 || row > rows)
    return;
  const int i = row * kSide + column;
  next[i] = 0.25f * (strip[i - 1] + strip[i + 1] + strip[i - kSide] + strip[i + kSide]);
}

void exchangeHalos(float *strip, int rows, int rank, int ranks) {
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(strip + kSide, kSide, MPI_FLOAT, above, 0, strip + (rows + 1) * kSide, kSide,
               MPI_FLOAT, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(strip + rows * kSide, kSide, MPI_FLOAT, below, 1, strip, kSide, MPI_FLOAT, above, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks, devices;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (kSide % ranks != 0) {
    std::fprintf(stderr, "The number of ranks must divide %d\n", kSide);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  CHECK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(rank % devices));

  // The plate starts cold, but for a hot spot in the middle.
  const int rows = kSide / ranks;
  std::vector<float> start((rows + 2) * kSide);
  if (kSide / 2 / rows == rank)
    start[(kSide / 2 % rows + 1) * kSide + kSide / 2] = 1000;
  float *strip, *next;
  for (float **buffer : {&strip, &next}) {
    CHECK(cudaMalloc(buffer, start.size() * sizeof(float)));
    CHECK(cudaMemcpy(*buffer, start.data(), start.size() * sizeof(float), cudaMemcpyHostToDevice));
  }

  for (int step = 0; step < kSteps; ++step) {
    exchangeHalos(strip, rows, rank, ranks);
    spread<<<dim3(kSide / 32, (rows + 7) / 8), dim3(32, 8)>>>(strip, next, rows);
    CHECK(cudaDeviceSynchronize()); // MPI knows nothing of streams.
    std::swap(strip, next);
  }

  std::vector<float> plate(kSide * kSide);
  MPI_Gather(strip + kSide, rows * kSide, MPI_FLOAT, plate.data(), rows * kSide, MPI_FLOAT, 0,
             MPI_COMM_WORLD);
  if (rank == 0) {
    double heat = 0, spreadOut = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
      const int dx = i % kSide - kSide / 2, dy = i / kSide - kSide / 2;
      heat += plate[i];
      spreadOut += plate[i] * (dx * dx + dy * dy);
    }
    // As in a random walk, the mean squared distance grows by one with each step.
    std::printf("heat %.9f, mean squared distance %.9f\n", heat, spreadOut / heat);
  }
  CHECK(cudaFree(strip));
  CHECK(cudaFree(next));
  MPI_Finalize();
}
