// Sobol sequences, from Joe and Kuo's direction numbers as Boost ships them.
#include "Draws.h"
#include "common/Work.h"

#include <boost/config.hpp>
#include <boost/random/detail/sobol_table.hpp>

#include <bit>
#include <vector>

namespace cu2cpp::rng {
namespace {

using Table = boost::random::detail::qrng_tables::sobol;
static_assert(Table::max_dimension >= kSobolDimensions);

template <class Word> constexpr unsigned kBits = random::Sobol<Word>::kBits;

/// Bratley and Fox's recurrence, for any dimension but the first.
template <class Word> void computeDirections(unsigned dimension, Word *directions) {
  const unsigned polynomial = Table::polynomial(dimension - 1);
  const unsigned degree = std::bit_width(polynomial) - 1;
  for (unsigned bit = 0; bit < degree; ++bit)
    directions[bit] = Word(Table::minit(dimension - 1, bit)) << (kBits<Word> - 1 - bit);
  for (unsigned bit = degree; bit < kBits<Word>; ++bit) {
    directions[bit] = directions[bit - degree] >> degree;
    for (unsigned back = 1; back <= degree; ++back)
      if (polynomial >> (degree - back) & 1)
        directions[bit] ^= directions[bit - back];
  }
}

/// The direction numbers of every dimension, one after another.
template <class Word> Word *directionTable() {
  static std::vector<Word> table = [] {
    std::vector<Word> words(size_t(kSobolDimensions) * kBits<Word>);
    for (unsigned bit = 0; bit < kBits<Word>; ++bit)
      words[bit] = Word(1) << (kBits<Word> - 1 - bit);
    for (unsigned dimension = 1; dimension < kSobolDimensions; ++dimension)
      computeDirections(dimension, &words[size_t(dimension) * kBits<Word>]);
    return words;
  }();
  return table.data();
}

/// Writes all the points' first coordinates, then all their second ones, and so on. It serves one
/// call, which gives the same points at each launch of a graph.
template <class Word> class SobolEngine : public Engine {
public:
  explicit SobolEngine(const Options &options)
      : dimensions_(options.dimensions), first_(options.offset) {}

  void fill(Kind kind, void *out, size_t count) override {
    drawKind<State>(kind, count, [&](size_t calls, auto next) { draw(out, calls, next); });
  }

private:
  using State = random::Sobol<Word>;

  template <class Next> void draw(void *out, size_t count, Next next) {
    auto *numbers = static_cast<decltype(next(nullptr)) *>(out);
    const size_t points = count / dimensions_;
    forRanges(count, kDrawsPerTask, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end;) {
        State state;
        curand_init(directions_ + i / points * kBits<Word>, first_ + i % points, &state);
        for (const size_t stop = std::min(end, (i / points + 1) * points); i < stop; ++i)
          numbers[i] = next(&state);
      }
    });
  }

  const Word *directions_ = directionTable<Word>();
  unsigned dimensions_;
  unsigned long long first_;
};

template <class Word>
curandStatus_t getDirections(Word (**vectors)[kBits<Word>], curandDirectionVectorSet_t set,
                             curandDirectionVectorSet_t plain) {
  if (set == plain + 1)
    reportUnsupported("cuRAND's table of scrambled direction vectors");
  if (set != plain || !vectors)
    return CURAND_STATUS_OUT_OF_RANGE;
  *vectors = reinterpret_cast<Word(*)[kBits<Word>]>(directionTable<Word>());
  return CURAND_STATUS_SUCCESS;
}

} // namespace

std::unique_ptr<Engine> makeSobolEngine(const Options &options) {
  if (options.type == CURAND_RNG_QUASI_SOBOL64)
    return std::make_unique<SobolEngine<unsigned long long>>(options);
  return std::make_unique<SobolEngine<unsigned>>(options);
}

} // namespace cu2cpp::rng

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors,
                                           curandDirectionVectorSet_t set) {
  return cu2cpp::rng::getDirections<unsigned>(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors,
                                           curandDirectionVectorSet_t set) {
  return cu2cpp::rng::getDirections<unsigned long long>(vectors, set,
                                                        CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}
