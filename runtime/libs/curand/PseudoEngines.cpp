// The pseudo-random engines that the device API has too.
#include "Draws.h"
#include "common/Work.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace cu2cpp::rng {
namespace {

constexpr size_t kLanes = 4096, kMrgLanes = 81920;

/// XORWOW and MRG32k3a: subsequences, here called lanes, take turns at giving a number or a pair.
template <class State> class LaneEngine : public Engine {
public:
  LaneEngine(const Options &options, size_t lanes)
      : states_(lanes), first_(options.offset % lanes), next_(first_) {
    forRanges(lanes, kLanes / 8, [&](size_t begin, size_t end) {
      for (size_t lane = begin; lane < end; ++lane)
        curand_init(options.seed, lane, options.offset / lanes + (lane < next_), &states_[lane]);
    });
  }

  void seek(size_t draws) override { next_ = (first_ + draws) % states_.size(); }

  void fill(Kind kind, void *out, size_t count) override {
    drawKind<State, /*NormalsInPairs=*/true>(
        kind, count, [&](size_t calls, auto next) { draw(out, calls, next); });
  }

private:
  template <class Next> void draw(void *out, size_t count, Next next) {
    const size_t lanes = states_.size(), rounds = count / lanes + 1;
    const size_t grain = std::max<size_t>(kDrawsPerTask / rounds, 256);
    forRanges(std::min(count, lanes), grain, [&](size_t begin, size_t end) {
      for (size_t round = 0; round < count; round += lanes)
        for (size_t turn = begin; turn < std::min(end, count - round); ++turn) {
          const size_t lane = next_ + turn - (next_ + turn < lanes ? 0 : lanes);
          const auto value = next(&states_[lane]);
          // A pair is not aligned as its vector type is.
          std::memcpy(static_cast<char *>(out) + (round + turn) * sizeof value, &value,
                      sizeof value);
        }
    });
  }

  std::vector<State> states_;
  size_t first_, next_;
};

/// Subsequences take turns at giving a group of four numbers, which uses up one block of bits, or
/// two for doubles.
class PhiloxEngine : public Engine {
public:
  explicit PhiloxEngine(const Options &options)
      : seed_(options.seed), first_(options.offset), next_(first_) {
    skipGroups(0, next_ / 4, 1);
  }

  void seek(size_t draws) override { next_ = first_ + draws; }

  void fill(Kind kind, void *out, size_t count) override {
    switch (kind) {
    case Kind::Bits:
    case Kind::TopBits:
      return draw(out, count, [this](uint64_t group) { return bits(group); });
    case Kind::Uniform:
      return draw(out, count, [this](uint64_t group) { return singles(group); });
    case Kind::UniformDouble:
      return draw(out, count, [this](uint64_t group) { return doubles(group); });
    case Kind::Normal:
    case Kind::UnpairedNormal:
      return draw(out, count, [this](uint64_t group) { return normals(singles(group)); });
    case Kind::NormalDouble:
      return draw(out, count, [this](uint64_t group) { return normals(doubles(group)); });
    }
  }

private:
  static constexpr uint64_t kSubsequences = 65536;

  /// Block `part` of the `parts` blocks that a group of four numbers uses up.
  std::array<unsigned, 4> bits(uint64_t group, unsigned parts = 1, unsigned part = 0) const {
    const uint64_t block =
        blocks_[group % kSubsequences] + (group - next_ / 4) / kSubsequences * parts + part;
    const uint4 words =
        random::philox({unsigned(block), unsigned(block >> 32), unsigned(group % kSubsequences), 0},
                       {unsigned(seed_), unsigned(seed_ >> 32)});
    return {words.x, words.y, words.z, words.w};
  }

  std::array<float, 4> singles(uint64_t group) const {
    using random::uniform;
    const auto words = bits(group);
    return {uniform(words[0]), uniform(words[1]), uniform(words[2]), uniform(words[3])};
  }

  std::array<double, 4> doubles(uint64_t group) const {
    using random::uniformDouble;
    const auto first = bits(group, 2, 0), second = bits(group, 2, 1);
    return {uniformDouble(first[0], first[1]), uniformDouble(first[2], first[3]),
            uniformDouble(second[0], second[1]), uniformDouble(second[2], second[3])};
  }

  template <class Real> static std::array<Real, 4> normals(const std::array<Real, 4> &uniform) {
    const auto first = random::boxMuller(uniform[0], uniform[1]);
    const auto second = random::boxMuller(uniform[2], uniform[3]);
    return {first.x, first.y, second.x, second.y};
  }

  template <class Group> void draw(void *out, size_t count, Group makeGroup) {
    auto *numbers = static_cast<typename decltype(makeGroup(0))::value_type *>(out);
    forRanges(count, kDrawsPerTask, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end;) {
        const auto group = makeGroup((next_ + i) / 4);
        for (size_t member = (next_ + i) % 4; member < 4 && i < end; ++member)
          numbers[i++] = group[member];
      }
    });
    skipGroups(next_ / 4, (next_ + count) / 4, sizeof *numbers / sizeof(unsigned));
  }

  void skipGroups(uint64_t begin, uint64_t end, unsigned parts) {
    for (uint64_t group = begin; group < std::min(end, begin + kSubsequences); ++group)
      blocks_[group % kSubsequences] += ((end - group - 1) / kSubsequences + 1) * parts;
  }

  uint64_t seed_, first_, next_;
  std::vector<uint64_t> blocks_ = std::vector<uint64_t>(kSubsequences); ///< The next of each.
};

} // namespace

std::unique_ptr<Engine> makePseudoEngine(const Options &options) {
  switch (options.type) {
  case CURAND_RNG_PSEUDO_XORWOW:
    return std::make_unique<LaneEngine<curandStateXORWOW>>(options, kLanes);
  case CURAND_RNG_PSEUDO_MRG32K3A:
    return std::make_unique<LaneEngine<curandStateMRG32k3a>>(
        options, options.ordering == CURAND_ORDERING_PSEUDO_LEGACY ? kLanes : kMrgLanes);
  default:
    return std::make_unique<PhiloxEngine>(options);
  }
}

} // namespace cu2cpp::rng
