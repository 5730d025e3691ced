// Matsumoto and Nishimura's MT19937 as cuRAND lays it out. Its one sequence is cut into 8192
// subsequences, 2^2048 words apart, which take turns at giving eight words of their states.
#include "Mt19937Jump.h"
#include "WordEngine.h"

namespace cu2cpp::rng {
namespace {

using namespace mt19937;

constexpr size_t kSubsequences = 8192, kLog2Distance = 2048, kWordsPerTurn = 8;

/// The order in which a state's words are given. Eight threads of a GPU hold one state: first comes
/// one odd word from each, and then, from each run of 56, seven words for each thread.
constexpr std::array<unsigned short, kStateWords> kOrder = [] {
  constexpr std::array<unsigned short, kWordsPerTurn> kOdd = {0, 113, 170, 283, 340, 397, 510, 567};
  constexpr size_t kEach = 7, kRun = kEach * kWordsPerTurn;
  std::array<unsigned short, kStateWords> order{};
  std::ranges::copy(kOdd, order.begin());
  for (size_t word = 0, rank = 0; word < kStateWords; ++word)
    if (!std::ranges::binary_search(kOdd, word)) {
      const size_t turn = 1 + rank / kRun * kEach + rank % kEach, thread = rank % kRun / kEach;
      order[turn * kWordsPerTurn + thread] = static_cast<unsigned short>(word);
      ++rank;
    }
  return order;
}();

unsigned temper(unsigned word) {
  word ^= word >> 11;
  word ^= word << 7 & 0x9d2c5680;
  word ^= word << 15 & 0xefc60000;
  return word ^ word >> 18;
}

void twist(State &state) {
  std::array<unsigned, 2 * kStateWords> sequence; // NOLINT(*-member-init): filled at once.
  extend(state, sequence);
  std::copy_n(sequence.begin() + kStateWords, kStateWords, state.begin());
}

class Mt19937Engine : public WordEngine {
public:
  explicit Mt19937Engine(unsigned seed) : WordEngine(0.5), states_(1) {
    State &first = states_[0];
    first[0] = seed;
    for (unsigned i = 1; i < kStateWords; ++i)
      first[i] = 1812433253 * (first[i - 1] ^ first[i - 1] >> 30) + i;
    twist(first);
  }

private:
  void nextWords(unsigned *out, size_t count) override {
    constexpr size_t kWordsPerRound = kSubsequences * kStateWords;
    while (count > 0) {
      if (used_ == kWordsPerRound) {
        std::ranges::for_each(states_, twist);
        used_ = 0;
      }
      const size_t taken = std::min(count, kWordsPerRound - used_);
      startSubsequences(std::min(kSubsequences, (used_ + taken - 1) / kWordsPerTurn + 1));
      forRanges(taken, kDrawsPerTask, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
          out[i] = wordAt(used_ + i);
      });
      out += taken, count -= taken, used_ += taken;
    }
  }

  unsigned wordAt(size_t position) const {
    const size_t turn = position / kWordsPerTurn;
    const State &state = states_[turn % kSubsequences];
    return temper(state[kOrder[turn / kSubsequences * kWordsPerTurn + position % kWordsPerTurn]]);
  }

  /// Each takes a jump, which is slow, so their number is doubled only as far as they are needed.
  void startSubsequences(size_t wanted) {
    while (states_.size() < wanted) {
      const size_t started = states_.size();
      if (started == 1)
        jump_ = Jump::ofPowerOfTwo(kLog2Distance);
      else
        jump_ = jump_.doubled();
      states_.resize(2 * started);
      forRanges(started, 1, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
          states_[started + i] = jump_.from(states_[i]);
      });
    }
  }

  std::vector<State> states_;
  Jump jump_;       ///< From the first half of the states to the second.
  size_t used_ = 0; ///< How many words of all the states have been given.
};

} // namespace

std::unique_ptr<Engine> makeMt19937Engine(const Options &options) {
  return std::make_unique<Mt19937Engine>(unsigned(options.seed));
}

} // namespace cu2cpp::rng
