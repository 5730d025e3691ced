// The states of cuRAND's device generators, and how each is seeded, stepped and skipped ahead.
// All give the integers that they give on a GPU, and have the sizes that they have there.
#pragma once

#include "../../curand.h"

namespace cu2cpp {
namespace random {

/// Normal numbers are made in pairs; this keeps the second for the next call.
struct SpareNormals {
  int hasSingle, hasDouble;
  float single;
  double wide;
};

/// Advances Marsaglia's five-word xorshift by `subsequences` * 2^67 + `steps` steps.
CU2CPP_API __host__ __device__ void skipXorshift(unsigned *words, unsigned long long subsequences,
                                                 unsigned long long steps);
/// Advances MRG32k3a's six words by `count` * 2^`shift` steps; `shift` is at most 127.
CU2CPP_API __host__ __device__ void skipMrg(unsigned *words, unsigned long long count,
                                            unsigned shift);

__host__ __device__ CU2CPP_INLINE unsigned stepXorshift(unsigned *words) {
  const unsigned oldest = words[0] ^ (words[0] >> 2), newest = words[4];
  words[0] = words[1], words[1] = words[2], words[2] = words[3], words[3] = newest;
  return words[4] = newest ^ (newest << 4) ^ oldest ^ (oldest << 1);
}
constexpr unsigned kWeylStep = 362437;

/// L'Ecuyer's two recurrences, as the weight of each of the last three values, oldest first.
constexpr long long kMrgModulus[2] = {4294967087, 4294944443};
constexpr long long kMrgWeights[2][3] = {{-810728, 1403580, 0}, {-1370589, 0, 527612}};
constexpr unsigned kMrgSubsequenceShift = 76, kMrgSequenceShift = 127;

template <int Half> __host__ __device__ CU2CPP_INLINE long long stepMrgHalf(unsigned *words) {
  long long next = (kMrgWeights[Half][0] * words[0] + kMrgWeights[Half][1] * words[1] +
                    kMrgWeights[Half][2] * words[2]) %
                   kMrgModulus[Half];
  next += next < 0 ? kMrgModulus[Half] : 0;
  words[0] = words[1], words[1] = words[2], words[2] = unsigned(next);
  return next;
}

/// The next value of MRG32k3a, from 1 to the first modulus.
__host__ __device__ CU2CPP_INLINE double stepMrg(unsigned *words) {
  const long long difference = stepMrgHalf<0>(words) - stepMrgHalf<1>(words + 3);
  return double(difference > 0 ? difference : difference + kMrgModulus[0]);
}

/// Salmon et al.'s Philox4x32-10, written out so that programs need no other library's headers.
__host__ __device__ CU2CPP_INLINE uint4 philox(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    const unsigned long long low = 0xD2511F53ULL * counter.x, high = 0xCD9E8D57ULL * counter.z;
    counter = uint4{unsigned(high >> 32) ^ counter.y ^ key.x, unsigned(high),
                    unsigned(low >> 32) ^ counter.w ^ key.y, unsigned(low)};
    key.x += 0x9E3779B9, key.y += 0xBB67AE85;
  }
  return counter;
}

/// One dimension of a Sobol sequence, walked in Gray-code order.
template <class Word> struct Sobol {
  static constexpr unsigned kBits = 8 * sizeof(Word);
  Word index, value, scramble, directions[kBits];
};

} // namespace random
} // namespace cu2cpp

// XORWOW

typedef struct curandStateXORWOW {
  unsigned d, v[5]; ///< The Weyl counter and the xorshift words.
  cu2cpp::random::SpareNormals spare;
} curandStateXORWOW_t, curandState_t, curandState;

__host__ __device__ CU2CPP_INLINE unsigned curand(curandStateXORWOW *state) {
  return cu2cpp::random::stepXorshift(state->v) + (state->d += cu2cpp::random::kWeylStep);
}

__host__ __device__ inline void skipahead(unsigned long long count, curandStateXORWOW *state) {
  cu2cpp::random::skipXorshift(state->v, 0, count);
  state->d += cu2cpp::random::kWeylStep * unsigned(count);
}

__host__ __device__ inline void skipahead_sequence(unsigned long long count,
                                                   curandStateXORWOW *state) {
  cu2cpp::random::skipXorshift(state->v, count, 0);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStateXORWOW *state) {
  const unsigned low = 1099087573U * (unsigned(seed) ^ 0xaad26b49U);
  const unsigned high = 2591861531U * (unsigned(seed >> 32) ^ 0xf7dcefddU);
  *state = {6615241 + low + high + cu2cpp::random::kWeylStep * unsigned(offset),
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
            {}};
  cu2cpp::random::skipXorshift(state->v, subsequence, offset);
}

// Philox

typedef struct __align__(16) curandStatePhilox4_32_10 {
  unsigned long long block, subsequence; ///< The two halves of the counter.
  unsigned output[4];                    ///< The counter's four numbers.
  uint2 key;
  unsigned char used; ///< How many of `output` have been drawn: 0 to 3.
  struct __attribute__((packed)) {
    bool hasSingle, hasDouble;
    float single;
    double wide;
  } spare;
} curandStatePhilox4_32_10_t;

namespace cu2cpp {
namespace random {
__host__ __device__ CU2CPP_INLINE void advanceCounter(curandStatePhilox4_32_10 *state,
                                                      unsigned long long blocks) {
  state->block += blocks;
  state->subsequence += state->block < blocks;
  const uint4 output = philox({unsigned(state->block), unsigned(state->block >> 32),
                               unsigned(state->subsequence), unsigned(state->subsequence >> 32)},
                              state->key);
  state->output[0] = output.x, state->output[1] = output.y;
  state->output[2] = output.z, state->output[3] = output.w;
}
} // namespace random
} // namespace cu2cpp

__host__ __device__ inline unsigned curand(curandStatePhilox4_32_10 *state) {
  const unsigned result = state->output[state->used];
  state->used = (state->used + 1) % 4;
  if (state->used == 0)
    cu2cpp::random::advanceCounter(state, 1);
  return result;
}

__host__ __device__ inline uint4 curand4(curandStatePhilox4_32_10 *state) {
  unsigned both[8];
  __builtin_memcpy(both, state->output, sizeof state->output);
  cu2cpp::random::advanceCounter(state, 1);
  __builtin_memcpy(both + 4, state->output, sizeof state->output);
  const unsigned *next = both + state->used;
  return {next[0], next[1], next[2], next[3]};
}

__host__ __device__ inline void skipahead(unsigned long long count,
                                          curandStatePhilox4_32_10 *state) {
  const unsigned used = state->used + count % 4;
  state->used = used % 4;
  cu2cpp::random::advanceCounter(state, count / 4 + used / 4);
}

__host__ __device__ inline void skipahead_sequence(unsigned long long count,
                                                   curandStatePhilox4_32_10 *state) {
  state->subsequence += count;
  cu2cpp::random::advanceCounter(state, 0);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset,
                                            curandStatePhilox4_32_10 *state) {
  *state = {0, subsequence, {}, {unsigned(seed), unsigned(seed >> 32)}, 0, {}};
  skipahead(offset, state);
}

// MRG32k3a

typedef struct curandStateMRG32k3a {
  unsigned words[6];
  cu2cpp::random::SpareNormals spare;
} curandStateMRG32k3a_t;

__host__ __device__ inline unsigned curand(curandStateMRG32k3a *state) {
  constexpr double kStretchTo32Bits = 1.000000048662;
  return unsigned(cu2cpp::random::stepMrg(state->words) * kStretchTo32Bits);
}

__host__ __device__ inline void skipahead(unsigned long long count, curandStateMRG32k3a *state) {
  cu2cpp::random::skipMrg(state->words, count, 0);
}

__host__ __device__ inline void skipahead_subsequence(unsigned long long count,
                                                      curandStateMRG32k3a *state) {
  cu2cpp::random::skipMrg(state->words, count, cu2cpp::random::kMrgSubsequenceShift);
}

__host__ __device__ inline void skipahead_sequence(unsigned long long count,
                                                   curandStateMRG32k3a *state) {
  cu2cpp::random::skipMrg(state->words, count, cu2cpp::random::kMrgSequenceShift);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStateMRG32k3a *state) {
  const unsigned factors[2] = {unsigned(seed) ^ 0x55555555U, unsigned(seed >> 32) ^ 0xAAAAAAAAU};
  for (int i = 0; i < 6; ++i)
    state->words[i] =
        unsigned(12345LL * (seed ? factors[i % 2] : 1) % cu2cpp::random::kMrgModulus[i / 3]);
  state->spare = {};
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
}

// Sobol

typedef struct curandStateSobol32 : cu2cpp::random::Sobol<unsigned> {
} curandStateSobol32_t;
typedef struct curandStateScrambledSobol32 : cu2cpp::random::Sobol<unsigned> {
} curandStateScrambledSobol32_t;
typedef struct curandStateSobol64 : cu2cpp::random::Sobol<unsigned long long> {
} curandStateSobol64_t;
typedef struct curandStateScrambledSobol64 : cu2cpp::random::Sobol<unsigned long long> {
} curandStateScrambledSobol64_t;

template <class Word> __host__ __device__ inline Word curand(cu2cpp::random::Sobol<Word> *state) {
  const Word result = state->value, lastBit = Word(1) << (state->kBits - 1);
  state->value ^= state->directions[__builtin_ctzll(++state->index | lastBit)];
  return result;
}

template <class Word>
__host__ __device__ inline void skipahead(unsigned long long count,
                                          cu2cpp::random::Sobol<Word> *state) {
  state->index += Word(count);
  state->value = state->scramble;
  for (Word gray = state->index ^ (state->index >> 1); gray; gray &= gray - 1)
    state->value ^= state->directions[__builtin_ctzll(gray)];
}

template <class Word>
__host__ __device__ inline void curand_init(const Word *directions, unsigned long long scramble,
                                            unsigned long long offset,
                                            cu2cpp::random::Sobol<Word> *state) {
  state->index = 0;
  state->scramble = Word(scramble);
  __builtin_memcpy(state->directions, directions, sizeof state->directions);
  skipahead(offset, state);
}

template <class Word>
__host__ __device__ inline void curand_init(const Word *directions, unsigned long long offset,
                                            cu2cpp::random::Sobol<Word> *state) {
  curand_init(directions, 0, offset, state);
}
