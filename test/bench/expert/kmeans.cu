// The assignment step of k-means over an array of structs: an argmin over the centroids.
#include <cfloat>

#include "common.h"

struct Vec3 {
  float x, y, z;
};

struct Point {
  Vec3 position;
  float distance; // squared, to the nearest centroid
  int cluster;
};

HOST_DEVICE Vec3 operator-(const Vec3 &a, const Vec3 &b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HOST_DEVICE float lengthSquared(const Vec3 &v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

#ifndef CPU_BASELINE

__global__ void assignClusters(Point *points, size_t numPoints, const Vec3 *__restrict__ centroids,
                               int numClusters) {
  const size_t idx = blockIdx.x * static_cast<size_t>(blockDim.x) + threadIdx.x;
  if (idx >= numPoints)
    return;

  auto &point = points[idx];
  const auto position = point.position;
  float bestDistance = FLT_MAX;
  int best = -1;
  for (int c = 0; c < numClusters; ++c) {
    const auto distance = lengthSquared(position - centroids[c]);
    if (distance < bestDistance) {
      bestDistance = distance;
      best = c;
    }
  }
  point.distance = bestDistance;
  point.cluster = best;
}

void assign(Point *points, size_t numPoints, const Vec3 *centroids, int numClusters) {
  assignClusters<<<unsigned(DIV_UP(numPoints, 256)), 256>>>(points, numPoints, centroids,
                                                            numClusters);
}

#else

// Unpacks a batch of points, so that the loop over them is the inner one.
void assign(Point *points, size_t numPoints, const Vec3 *centroids, int numClusters) {
  constexpr size_t kBatch = 64;
#pragma omp parallel for
  for (size_t first = 0; first < numPoints; first += kBatch) {
    const size_t count = std::min(kBatch, numPoints - first);
    alignas(64) float x[kBatch] = {}, y[kBatch] = {}, z[kBatch] = {}, bestDistance[kBatch];
    alignas(64) int best[kBatch] = {};
    std::fill_n(bestDistance, kBatch, FLT_MAX);
    for (size_t i = 0; i < count; ++i) {
      const Vec3 &p = points[first + i].position;
      x[i] = p.x, y[i] = p.y, z[i] = p.z;
    }
    for (int c = 0; c < numClusters; ++c) {
      const float cx = centroids[c].x, cy = centroids[c].y, cz = centroids[c].z;
#pragma omp simd
      for (size_t i = 0; i < kBatch; ++i) {
        const float dx = x[i] - cx, dy = y[i] - cy, dz = z[i] - cz;
        const float distance = dx * dx + dy * dy + dz * dz, old = bestDistance[i];
        best[i] = distance < old ? c : best[i];
        bestDistance[i] = distance < old ? distance : old;
      }
    }
    for (size_t i = 0; i < count; ++i) {
      points[first + i].distance = bestDistance[i];
      points[first + i].cluster = best[i];
    }
  }
}

#endif

int main() {
  const size_t numPoints = 1000003;
  const int numClusters = 48;
  Random random(7);
  const auto anywhere = [&] {
    return Vec3{random.uniform(-4, 4), random.uniform(-4, 4), random.uniform(-4, 4)};
  };
  std::vector<Vec3> centres(numClusters);
  std::vector<Point> input(numPoints);
  for (auto &centre : centres)
    centre = anywhere();
  for (auto &point : input)
    point = {anywhere(), 0.0f, -1};
  Buffer<Vec3> centroids(centres);
  Buffer<Point> points(input);
  // Rounding may break a near tie either way, so compare distances and not labels.
  const auto verify = [&] {
    const auto got = points.download();
    for (size_t i = 0; i < numPoints; ++i) {
      const Vec3 position = input[i].position;
      float want = FLT_MAX;
      for (const auto &centre : centres)
        want = std::min(want, lengthSquared(position - centre));
      const int cluster = got[i].cluster;
      if (cluster < 0 || cluster >= numClusters || !closeTo(got[i].distance, want, 1e-5) ||
          !closeTo(lengthSquared(position - centres[cluster]), want, 1e-5))
        return false;
    }
    return true;
  };
  const auto run = [&] { assign(points.data(), numPoints, centroids.data(), numClusters); };
  return benchmark("kmeans", run, verify);
}
