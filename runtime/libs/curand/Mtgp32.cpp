// Saito and Matsumoto's Mersenne Twister for graphics processors, with period 2^11213 - 1. Many
// twisters, each with parameters of its own, take turns at giving 256 words.
#include "WordEngine.h"

#include <array>

namespace cu2cpp::rng {
namespace {

/// The rows of a matrix that maps four bits to a word.
using Rows = std::array<unsigned, 4>;

struct Parameters {
  unsigned middle, leftShift, rightShift;
  Rows recursion, tempering;
};

constexpr auto kParameters = std::to_array<Parameters>({
#include "Mtgp32.def"
});

constexpr size_t kStateWords = 351, kWordsPerTurn = 256, kLegacyTwisters = 64;
constexpr unsigned kUpperBits = 0xfff80000;

/// The matrix's product with each value of four bits.
std::array<unsigned, 16> productsOf(const Rows &rows) {
  std::array<unsigned, 16> products{};
  for (unsigned bits = 0; bits < products.size(); ++bits)
    for (unsigned row = 0; row < rows.size(); ++row)
      products[bits] ^= bits >> row & 1 ? rows[row] : 0;
  return products;
}

class Twister {
public:
  Twister(const Parameters &parameters, unsigned seed)
      : parameters_(&parameters), recursion_(productsOf(parameters.recursion)),
        tempering_(productsOf(parameters.tempering)) {
    const unsigned hidden = parameters.recursion[2] ^ parameters.recursion[3] << 16;
    const unsigned folded = hidden + (hidden >> 16);
    words_.fill(((folded + (folded >> 8)) & 0xff) * 0x01010101);
    words_[0] = seed;
    words_[1] = hidden;
    for (unsigned i = 1; i < kStateWords; ++i)
      words_[i] ^= 1812433253 * (words_[i - 1] ^ words_[i - 1] >> 30) + i;
  }

  void takeTurn(unsigned *out) {
    const Parameters parameters = *parameters_;
    for (size_t i = 0; i < kWordsPerTurn; ++i) {
      const unsigned oldest = (words_[i] & kUpperBits) ^ words_[i + 1];
      const unsigned mixed = oldest ^ oldest << parameters.leftShift ^
                             words_[i + parameters.middle] >> parameters.rightShift;
      words_[kStateWords + i] = mixed ^ recursion_[mixed & 15];
      const unsigned helper = words_[i + parameters.middle - 1], half = helper ^ helper >> 16;
      out[i] = words_[kStateWords + i] ^ tempering_[(half ^ half >> 8) & 15];
    }
    std::copy(words_.begin() + kWordsPerTurn, words_.end(), words_.begin());
  }

private:
  const Parameters *parameters_;
  std::array<unsigned, 16> recursion_, tempering_;
  std::array<unsigned, kStateWords + kWordsPerTurn> words_{}; ///< The state, and room for a turn.
};

class Mtgp32Engine : public WordEngine {
public:
  explicit Mtgp32Engine(const Options &options) : WordEngine(1) {
    const size_t count =
        options.ordering == CURAND_ORDERING_PSEUDO_LEGACY ? kLegacyTwisters : kParameters.size();
    for (unsigned i = 0; i < count; ++i)
      twisters_.emplace_back(kParameters[i], unsigned(options.seed ^ options.seed >> 32) + i + 1);
  }

  size_t batchSize() const override { return twisters_.size() * kWordsPerTurn; }

private:
  void nextWords(unsigned *out, size_t count) override {
    for (unsigned *const end = out + count; out != end;) {
      if (used_ == kWordsPerTurn) {
        twisters_[next_].takeTurn(turn_.data());
        next_ = (next_ + 1) % twisters_.size();
        used_ = 0;
      }
      const size_t taken = std::min<size_t>(kWordsPerTurn - used_, end - out);
      out = std::copy_n(turn_.begin() + used_, taken, out);
      used_ += taken;
    }
  }

  std::vector<Twister> twisters_;
  std::array<unsigned, kWordsPerTurn> turn_{};
  size_t next_ = 0, used_ = kWordsPerTurn;
};

} // namespace

std::unique_ptr<Engine> makeMtgp32Engine(const Options &options) {
  return std::make_unique<Mtgp32Engine>(options);
}

} // namespace cu2cpp::rng
