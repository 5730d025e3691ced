// The sources of numbers behind cuRAND's host generators, each in the order that cuRAND documents.
#pragma once

#include <curand.h>

#include <memory>
#include <mutex>

namespace cu2cpp::rng {

/// What a program can set on a generator.
struct Options {
  curandRngType_t type = CURAND_RNG_PSEUDO_XORWOW;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned long long seed = 0, offset = 0;
  unsigned dimensions = 1;
};

/// The form of the numbers that a call asks for.
enum class Kind {
  Bits,    ///< unsigned, or unsigned long long from the 64-bit Sobol generator
  Uniform, ///< float
  UniformDouble,
  Normal, ///< float, with mean 0 and deviation 1
  NormalDouble,
  TopBits,        ///< unsigned from any generator
  UnpairedNormal, ///< float, one at a turn even where others come in pairs
};

class Engine {
public:
  virtual ~Engine() = default;
  /// Says how many draws were asked for before the coming fill(). As on a GPU, that picks the
  /// subsequences that it uses, so each launch of a graph goes on with the same ones.
  virtual void seek(size_t /*draws*/) {}
  /// Writes the next `count` numbers. The caller has checked that the engine allows this count.
  virtual void fill(Kind kind, void *out, size_t count) = 0;
  /// How many numbers a GPU makes at a time. It gives the rest of them even after a new seed.
  virtual size_t batchSize() const { return 1; }

  std::mutex inUse; ///< Calls in several streams may come to fill() at the same time.
};

/// XORWOW, MRG32k3a or Philox.
std::unique_ptr<Engine> makePseudoEngine(const Options &options);
std::unique_ptr<Engine> makeMtgp32Engine(const Options &options);
std::unique_ptr<Engine> makeMt19937Engine(const Options &options);
std::unique_ptr<Engine> makeSobolEngine(const Options &options);

constexpr unsigned kSobolDimensions = 3667;

} // namespace cu2cpp::rng
