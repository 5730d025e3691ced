// Sorts payments by account and totals each account, with Thrust's sort_by_key and reduce_by_key.
#include <map>

#include "common.h"

#ifndef CPU_BASELINE

#include <thrust/device_ptr.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

// Sorts the payments in place, and returns the number of accounts.
int totalByAccount(unsigned *accounts, float *amounts, int n, unsigned *distinct, float *totals) {
  const thrust::device_ptr<unsigned> keys(accounts), keysOut(distinct);
  const thrust::device_ptr<float> values(amounts), valuesOut(totals);
  thrust::sort_by_key(keys, keys + n, values);
  const auto ends = thrust::reduce_by_key(keys, keys + n, values, keysOut, valuesOut);
  return int(ends.first - keysOut);
}

#else

#include <omp.h>

// A radix sort, a byte at a time, through the output arrays. Then each thread totals the accounts
// that start in its share.
int totalByAccount(unsigned *accounts, float *amounts, int n, unsigned *distinct, float *totals) {
  std::vector<int> counts(omp_get_max_threads() * 256), groups(omp_get_max_threads());
#pragma omp parallel
  {
    const int threads = omp_get_num_threads(), me = omp_get_thread_num();
    int begin = int(int64_t(n) * me / threads), end = int(int64_t(n) * (me + 1) / threads);
    unsigned *keys = accounts, *keysOut = distinct;
    float *values = amounts, *valuesOut = totals;
    for (int shift = 0; shift < 32; shift += 8) {
      int slot[256] = {};
      for (int i = begin; i < end; ++i)
        ++slot[keys[i] >> shift & 255];
      std::copy_n(slot, 256, &counts[me * 256]);
#pragma omp barrier
      for (int digit = 0, before = 0; digit < 256; ++digit)
        for (int t = 0; t < threads; before += counts[t++ * 256 + digit])
          if (t == me)
            slot[digit] = before;
      for (int i = begin; i < end; ++i) {
        const unsigned key = keys[i];
        const int to = slot[key >> shift & 255]++;
        keysOut[to] = key;
        valuesOut[to] = values[i];
      }
      std::swap(keys, keysOut);
      std::swap(values, valuesOut);
#pragma omp barrier
    }
    for (int *edge : {&begin, &end})
      while (*edge > 0 && *edge < n && keys[*edge] == keys[*edge - 1])
        ++*edge;
    int found = begin < end;
    for (int i = begin + 1; i < end; ++i)
      found += keys[i] != keys[i - 1];
    groups[me] = found;
#pragma omp barrier
    int group = 0;
    for (int t = 0; t < me; ++t)
      group += groups[t];
    for (int i = begin; i < end; ++group) {
      const unsigned key = keysOut[group] = keys[i];
      float sum = 0;
      while (i < end && keys[i] == key)
        sum += values[i++];
      valuesOut[group] = sum;
    }
  }
  int all = 0;
  for (const int found : groups)
    all += found;
  return all;
}

#endif

int main() {
  const int n = 800011;
  Random random(43);
  std::vector<unsigned> ids(n);
  for (auto &id : ids)
    id = random.bits() % 30000 * 2654435761u;
  const auto paid = random.floats(n, 0, 100);
  Buffer<unsigned> accounts(n), distinct(n);
  Buffer<float> amounts(n), totals(n);
  int groups = 0;
  const auto reset = [&] {
    accounts.upload(ids);
    amounts.upload(paid);
  };
  const auto run = [&] {
    groups = totalByAccount(accounts.data(), amounts.data(), n, distinct.data(), totals.data());
  };
  const auto verify = [&] {
    std::map<unsigned, double> want;
    for (int i = 0; i < n; ++i)
      want[ids[i]] += paid[i];
    const auto sorted = accounts.download(), gotIds = distinct.download();
    const auto gotTotals = totals.download();
    if (groups != int(want.size()) || !std::is_sorted(sorted.begin(), sorted.end()))
      return false;
    int group = 0;
    for (const auto &[id, total] : want) {
      if (gotIds[group] != id || !closeTo(gotTotals[group], total, 1e-4))
        return false;
      ++group;
    }
    return true;
  };
  return benchmark("groupby", reset, run, verify);
}
