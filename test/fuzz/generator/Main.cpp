// Prints a CUDA program of random, valid kernels. The program prints a hash for each, which must
// not depend on how the kernels are run.
#include "Kernel.h"

#include <algorithm>
#include <charconv>
#include <iostream>
#include <optional>

namespace fuzz {
namespace {

constexpr std::string_view kUsage = R"(usage: generate_kernels SEED COUNT [OPTION...]
  --first=N       Start at kernel N. A kernel depends only on the seed, its number and --without.
  --kernels-only  Print only kernels and their launches, with no include and no main.
  --without=NAME  Leave out a feature. Repeatable. The features are:
)";

/// A launch that fails leaves a sticky error, so each has a device of its own after one.
constexpr std::string_view kHarness = R"(
#include <cstdio>
unsigned *x, *y, *z, start[3 * kWords], host[3 * kWords];
void run(const char *name, void (*launch)()) {
  unsigned **const buffers[] = {&x, &y, &z};
  for (int i = 0; i < 3; ++i) {
    if (!*buffers[i]) cudaMalloc(buffers[i], 4 * kWords);
    cudaMemcpy(*buffers[i], start + i * kWords, 4 * kWords, cudaMemcpyHostToDevice);
  }
  launch();
  const cudaError_t status = cudaDeviceSynchronize();
  for (int i = 0; i < 3; ++i) cudaMemcpy(host + i * kWords, *buffers[i], 4 * kWords, cudaMemcpyDeviceToHost);
  unsigned long long hash = 0;
  for (unsigned value : host) hash = (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15;
  printf("%s %016llx %s\n", name, hash, cudaGetErrorName(status));
  fflush(stdout);
  if (status != cudaSuccess) cudaDeviceReset(), x = y = z = nullptr;
}
dim3 hidden(dim3 block) { return block; }
int main() {
  for (unsigned i = 0; i < 3 * kWords; ++i) start[i] = (i * 2654435761u) >> (i % 29);
)";

struct Options {
  unsigned seed = 0, count = 0, first = 0;
  bool kernelsOnly = false;
  std::vector<Feature> features;
};

std::vector<Feature> allFeatures() {
  std::vector<Feature> result = indexFeatures();
  std::ranges::move(languageFeatures(), std::back_inserter(result));
  return result;
}

bool readNumber(std::string_view text, unsigned &number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

std::optional<Options> readOptions(const std::vector<std::string_view> &words) {
  Options options;
  options.features = allFeatures();
  if (words.size() < 2 || !readNumber(words[0], options.seed) ||
      !readNumber(words[1], options.count))
    return std::nullopt;
  for (size_t i = 2; i < words.size(); ++i) {
    const std::string_view word = words[i], value = word.substr(word.find('=') + 1);
    const auto isNamed = [&](const Feature &one) { return one.name == value; };
    if (word == "--kernels-only")
      options.kernelsOnly = true;
    else if (!(word.starts_with("--first=") && readNumber(value, options.first)) &&
             !(word.starts_with("--without=") && std::erase_if(options.features, isNamed)))
      return std::nullopt;
  }
  return options;
}

std::string launchOf(const Kernel &kernel, bool hidesBlock) {
  return kernel.callee + "<<<dim3(" + kernel.grid + "), " + (hidesBlock ? "hidden({" : "dim3(") +
         kernel.block + (hidesBlock ? "})" : ")") + ">>>(" + kernel.arguments + ");";
}

void print(const Options &options) {
  std::string launches;
  std::cout << kLibrary;
  for (unsigned i = 0; i < options.count; ++i) {
    const Kernel kernel = makeKernel(options.seed, options.first + i, options.features);
    std::cout << '\n' << kernel.definition;
    launches += options.kernelsOnly ? "  " + launchOf(kernel, false) + '\n'
                                    : "  run(\"" + kernel.name + "\", [] { " +
                                          launchOf(kernel, kernel.hidesBlock) + " });\n";
  }
  if (options.kernelsOnly)
    std::cout << "\nvoid launchAll(unsigned *x, unsigned *y, unsigned *z) {\n";
  else
    std::cout << "\nconstexpr int kWords = " << kBufferWords << ';' << kHarness;
  std::cout << launches << "}\n";
}

} // namespace
} // namespace fuzz

int main(int count, char **arguments) {
  if (const auto options = fuzz::readOptions({arguments + 1, arguments + count})) {
    fuzz::print(*options);
    return 0;
  }
  std::cerr << fuzz::kUsage;
  for (const fuzz::Feature &feature : fuzz::allFeatures())
    std::cerr << "    " << feature.name << '\n';
  return 2;
}
