// What the two Mersenne Twisters share: each number of any kind is made from one 32-bit word.
#pragma once

#include "Draws.h"
#include "common/Work.h"

#include <algorithm>
#include <vector>

namespace cu2cpp::rng {

class WordEngine : public Engine {
public:
  /// A uniform double is its word plus `shift`, over 2^32.
  explicit WordEngine(double shift) : shift_(shift) {}

  void fill(Kind kind, void *out, size_t count) final {
    switch (kind) {
    case Kind::Bits:
    case Kind::TopBits:
      return nextWords(static_cast<unsigned *>(out), count);
    case Kind::Uniform:
      return convert(out, count, [](unsigned word) { return random::uniform(word); });
    case Kind::UniformDouble:
      return convert(out, count,
                     [this](unsigned word) { return (word + shift_) * random::kWordScale; });
    case Kind::Normal:
    case Kind::UnpairedNormal:
      return convert(out, count, [](unsigned word) { return float(random::normalQuantile(word)); });
    case Kind::NormalDouble:
      return convert(out, count, [](unsigned word) { return random::normalQuantile(word); });
    }
  }

private:
  virtual void nextWords(unsigned *out, size_t count) = 0;

  template <class Number> void convert(void *out, size_t count, Number numberOf) {
    constexpr size_t kWordsAtOnce = size_t(1) << 20;
    std::vector<unsigned> words;
    for (size_t done = 0; done < count; done += words.size()) {
      words.resize(std::min(kWordsAtOnce, count - done));
      nextWords(words.data(), words.size());
      auto *const numbers = static_cast<decltype(numberOf(0)) *>(out) + done;
      forRanges(words.size(), kDrawsPerTask, [&](size_t begin, size_t end) {
        std::transform(words.data() + begin, words.data() + end, numbers + begin, numberOf);
      });
    }
  }

  double shift_;
};

} // namespace cu2cpp::rng
