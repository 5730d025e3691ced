// Traces a ray per pixel through shiny spheres, which it bounces between until it meets the sky.
#include "common.h"

constexpr int WIDTH = 800, HEIGHT = 600, SPHERES = 24, BOUNCES = 5;

struct Vec3 {
  float x, y, z;
  HOST_DEVICE Vec3 operator+(const Vec3 &v) const { return {x + v.x, y + v.y, z + v.z}; }
  HOST_DEVICE Vec3 operator-(const Vec3 &v) const { return {x - v.x, y - v.y, z - v.z}; }
  HOST_DEVICE Vec3 operator*(const Vec3 &v) const { return {x * v.x, y * v.y, z * v.z}; }
  HOST_DEVICE Vec3 operator*(float s) const { return {x * s, y * s, z * s}; }
  HOST_DEVICE float dot(const Vec3 &v) const { return x * v.x + y * v.y + z * v.z; }
  HOST_DEVICE Vec3 unit() const { return *this * (1 / sqrtf(dot(*this))); }
};

struct Ray {
  Vec3 origin, direction, tint;
  HOST_DEVICE static Ray through(int x, int y) {
    return {{0, 2, -9}, Vec3{x - WIDTH * 0.5f, HEIGHT * 0.4f - y, WIDTH}.unit(), {1, 1, 1}};
  }
  HOST_DEVICE Vec3 sky() const { return tint * (Vec3{0.6f, 0.7f, 0.8f} + direction * 0.2f); }
};

struct Sphere {
  Vec3 centre, colour;
  float radius;
  HOST_DEVICE bool hit(const Ray &ray, float &nearest) const {
    const Vec3 to = centre - ray.origin;
    const float b = to.dot(ray.direction), square = b * b - to.dot(to) + radius * radius;
    if (square < 0)
      return false;
    const float t = b - sqrtf(square);
    if (t < 1e-3f || t >= nearest)
      return false;
    nearest = t;
    return true;
  }
  HOST_DEVICE Ray reflect(const Ray &ray, float t) const {
    const Vec3 point = ray.origin + ray.direction * t, normal = (point - centre).unit();
    return {point, ray.direction - normal * (2 * ray.direction.dot(normal)), ray.tint * colour};
  }
};

HOST_DEVICE Vec3 trace(Ray ray, const Sphere *scene, int count) {
  for (int bounce = 0; bounce < BOUNCES; ++bounce) {
    float nearest = 1e30f;
    const Sphere *struck = nullptr;
    for (int s = 0; s < count; ++s)
      if (scene[s].hit(ray, nearest))
        struck = &scene[s];
    if (!struck)
      return ray.sky();
    ray = struck->reflect(ray, nearest);
  }
  return {0, 0, 0};
}

#ifndef CPU_BASELINE

__global__ void renderKernel(Vec3 *image, const Sphere *__restrict__ scene, int count) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= WIDTH || y >= HEIGHT)
    return;
  image[y * WIDTH + x] = trace(Ray::through(x, y), scene, count);
}

void render(Vec3 *image, const Sphere *scene, int count) {
  renderKernel<<<dim3(DIV_UP(WIDTH, 16), DIV_UP(HEIGHT, 8)), dim3(16, 8)>>>(image, scene, count);
}

#else

// A row's rays meet each sphere together, and those that bounce are packed for the next round.
void render(Vec3 *image, const Sphere *scene, int count) {
#pragma omp parallel for schedule(dynamic, 4)
  for (int y = 0; y < HEIGHT; ++y) {
    alignas(64) float v[9][WIDTH], nearest[WIDTH];
    alignas(64) int struck[WIDTH], pixel[WIDTH];
    const auto get = [&](int k, int i) { return Vec3{v[k][i], v[k + 1][i], v[k + 2][i]}; };
    const auto put = [&](int k, int i, Vec3 a) {
      v[k][i] = a.x, v[k + 1][i] = a.y, v[k + 2][i] = a.z;
    };
    const auto keep = [&](int i, const Ray &ray, int where) {
      put(0, i, ray.origin), put(3, i, ray.direction), put(6, i, ray.tint);
      nearest[i] = 1e30f, struck[i] = -1, pixel[i] = where;
    };
    for (int x = 0; x < WIDTH; ++x)
      keep(x, Ray::through(x, y), y * WIDTH + x);
    for (int bounce = 0, live = WIDTH, next = 0; bounce < BOUNCES; ++bounce, live = next) {
      for (int s = 0; s < count; ++s) {
        const Sphere ball = scene[s];
        for (int i = 0; i < live; ++i) {
          const Vec3 to = ball.centre - get(0, i);
          const float b = to.dot(get(3, i)), q = b * b - to.dot(to) + ball.radius * ball.radius;
          const float t = b - sqrtf(std::max(q, 1e-20f));
          const bool closer = (q >= 0) & (t >= 1e-3f) & (t < nearest[i]);
          struck[i] = std::max(struck[i], closer ? s : -1);
          nearest[i] = std::min(nearest[i], closer ? t : 1e30f);
        }
      }
      for (int i = next = 0; i < live; ++i) {
        const Ray ray{get(0, i), get(3, i), get(6, i)};
        image[pixel[i]] = struck[i] < 0 ? ray.sky() : Vec3{0, 0, 0};
        if (struck[i] >= 0)
          keep(next++, scene[struck[i]].reflect(ray, nearest[i]), pixel[i]);
      }
    }
  }
}

#endif

int main() {
  Random random(37);
  std::vector<Sphere> spheres;
  for (int s = 0; s < SPHERES; ++s) {
    const auto u = random.floats(5, 0.5f, 0.95f);
    spheres.push_back({{s % 6 * 2.0f - 5, 4 * u[0] - 3, s / 6 * 2.0f}, {u[1], u[2], u[3]}, u[4]});
  }
  Buffer<Sphere> scene(spheres);
  Buffer<Vec3> image(WIDTH * HEIGHT);
  const auto verify = [&] {
    const auto got = image.download();
    int wrong = 0; // Rounding decides a few grazing rays.
    for (int i = 0; i < WIDTH * HEIGHT; ++i) {
      const Vec3 off = got[i] - trace(Ray::through(i % WIDTH, i / WIDTH), spheres.data(), SPHERES);
      wrong += !closeTo(off.dot(off), 0, 1e-4);
    }
    return wrong < WIDTH * HEIGHT / 500;
  };
  const auto run = [&] { render(image.data(), scene.data(), SPHERES); };
  return benchmark("raytrace", run, verify);
}
