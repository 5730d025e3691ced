// The function behind a GPU's assert, which libraries declare and call themselves.
#include <cu2cpp/abi.h>

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): CUDA's name.
extern "C" CU2CPP_API void __assertfail(const char *condition, const char *file, unsigned line,
                                        const char *function, size_t /*characterBytes*/) {
  cu2cpp::failAssertion(condition, file, line, function);
}
