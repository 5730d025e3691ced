// The heap, and copies that are split among workers or staged.
#include "Helpers.h"

#include <cu2cpp/abi.h>

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr size_t kMebibyte = size_t(1) << 20;

long pageFaults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

} // namespace

TEST_CASE("allocations are aligned, start as zeros, do not overlap, and may be overread") {
  struct Block {
    volatile unsigned char *start = nullptr;
    size_t bytes = 0;
  };
  std::mt19937 random(1);
  std::vector<Block> blocks(50);
  for (int step = 0; step < 2000; ++step) {
    const size_t index = random() % blocks.size();
    const auto mark = static_cast<unsigned char>(index + 1);
    Block &block = blocks[index];
    if (block.start)
      REQUIRE((block.start[0] == mark && block.start[block.bytes - 1] == mark));
    REQUIRE_OK(cudaFree(const_cast<unsigned char *>(block.start)));
    block.bytes = 1 + random() % (size_t(2) << random() % 22);
    REQUIRE_OK(cudaMalloc(&block.start, block.bytes));
    REQUIRE(reinterpret_cast<uintptr_t>(block.start) % 512 == 0);
    REQUIRE((block.start[0] | block.start[block.bytes - 1]) == 0);
    [[maybe_unused]] const int outside = block.start[-65536] + block.start[block.bytes + 65536];
    REQUIRE_OK(cudaMemset(const_cast<unsigned char *>(block.start), mark, block.bytes));
  }
  for (const Block &block : blocks)
    REQUIRE_OK(cudaFree(const_cast<unsigned char *>(block.start)));
}

TEST_CASE("reused memory is not faulted in again") {
  const auto cycle = [] {
    void *memory = nullptr;
    REQUIRE_OK(cudaMalloc(&memory, 100 * kMebibyte));
    std::memset(memory, 1, 100 * kMebibyte);
    REQUIRE_OK(cudaFree(memory));
  };
  cycle();
  cycle();
  const long before = pageFaults();
  for (int i = 0; i < 4; ++i)
    cycle();
  CHECK(pageFaults() - before < 100); // Even with huge pages it would be 200.
}

TEST_CASE("a stream reuses at once what it is about to free") {
  std::atomic<bool> open = false;
  cudaStream_t stream = newStream(), other = newStream();
  void *first = nullptr, *second = nullptr, *elsewhere = nullptr;
  cu2cpp::enqueueWork(stream, [&] { open.wait(false); });
  cudaMallocAsync(&first, 4096, stream);
  cudaFreeAsync(first, stream);
  cudaMallocAsync(&elsewhere, 4096, other);
  cudaMallocAsync(&second, 4096, stream);
  open = true;
  open.notify_all();
  REQUIRE_OK(cudaStreamSynchronize(stream));
  CHECK(second == first);
  CHECK(elsewhere != first);
  REQUIRE_OK(cudaFree(second));
  REQUIRE_OK(cudaFree(elsewhere));
  cudaStreamDestroy(stream);
  cudaStreamDestroy(other);
}

TEST_CASE("an Async copy has read pageable memory when it returns") {
  const size_t count = GENERATE(size_t(10), kMebibyte + 3);
  std::vector<int> source(count, 7), result(count);
  int *device = nullptr;
  REQUIRE_OK(cudaMalloc(&device, count * sizeof(int)));
  REQUIRE_OK(cudaMemcpyAsync(device, source.data(), count * sizeof(int), cudaMemcpyHostToDevice));
  std::ranges::fill(source, 0);
  REQUIRE_OK(cudaMemcpyAsync(result.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(size_t(std::ranges::count(result, 7)) == count);
  REQUIRE_OK(cudaFree(device));
}

TEST_CASE("a large pitched copy moves each row and nothing between them") {
  constexpr size_t kRowBytes = 1001, kRows = 3001;
  std::vector<unsigned char> source(kRowBytes * kRows);
  std::iota(source.begin(), source.end(), 0);
  unsigned char *device = nullptr;
  size_t pitch = 0;
  REQUIRE_OK(cudaMallocPitch(&device, &pitch, kRowBytes, kRows));
  REQUIRE_OK(cudaMemcpy2D(device, pitch, source.data(), kRowBytes, kRowBytes, kRows,
                          cudaMemcpyHostToDevice));
  size_t wrongRows = 0;
  for (size_t row = 0; row < kRows; ++row)
    wrongRows += std::memcmp(device + row * pitch, &source[row * kRowBytes], kRowBytes) != 0 ||
                 device[row * pitch + kRowBytes] != 0;
  CHECK(wrongRows == 0);
  REQUIRE_OK(cudaFree(device));
}

TEST_CASE("the largest allocation falls when it is freed") {
  const size_t before = cu2cpp::largestAllocation();
  void *memory = nullptr;
  REQUIRE_OK(cudaMalloc(&memory, before + kMebibyte));
  REQUIRE(cu2cpp::largestAllocation() == before + kMebibyte);
  REQUIRE_OK(cudaFree(memory));
  REQUIRE(cu2cpp::largestAllocation() == before);

  REQUIRE_OK(cudaMallocAsync(&memory, before + kMebibyte, nullptr));
  REQUIRE(cu2cpp::largestAllocation() == before + kMebibyte);
  REQUIRE_OK(cudaFreeAsync(memory, nullptr));
  REQUIRE_OK(cudaDeviceSynchronize());
  REQUIRE(cu2cpp::largestAllocation() == before);
}

TEST_CASE("an address leads to the live allocation or variable that holds it") {
  const auto sizeAround = [](const void *address) {
    const cu2cpp::Span span = cu2cpp::allocationAround(address);
    return span.end - span.begin;
  };
  char *first = nullptr;
  char *second = nullptr;
  REQUIRE_OK(cudaMalloc(&first, 512));
  REQUIRE_OK(cudaMallocHost(&second, 1024));
  REQUIRE(cu2cpp::allocationAround(first + 511).begin == reinterpret_cast<uintptr_t>(first));
  REQUIRE(sizeAround(first) == 512);
  REQUIRE(sizeAround(second + 3) == 1024);
  REQUIRE(sizeAround(first + 512) == 0);
  REQUIRE_OK(cudaFree(first));
  REQUIRE(sizeAround(first) == 0);
  REQUIRE_OK(cudaFreeHost(second));

  static int variable[5];
  REQUIRE(sizeAround(variable) == 0);
  cu2cpp::registerSymbol(variable, sizeof variable, "variable", cu2cpp::Space::Device);
  REQUIRE(sizeAround(variable + 4) == sizeof variable);
}
