// What the runtime calls of libbacktrace, under the names that it has inside libstdc++exp.a.
#pragma once

#include <cstdint>

extern "C" {

struct backtrace_state;
using backtrace_error_callback = void (*)(void *data, const char *message, int error);

backtrace_state *backtrace_create_state(const char *program, int threaded, backtrace_error_callback,
                                        void *data) __asm__("__glibcxx_backtrace_create_state");

int backtrace_pcinfo(backtrace_state *, uintptr_t pc,
                     int (*found)(void *data, uintptr_t pc, const char *file, int line,
                                  const char *function),
                     backtrace_error_callback, void *data) __asm__("__glibcxx_backtrace_pcinfo");

int backtrace_syminfo(backtrace_state *, uintptr_t address,
                      void (*found)(void *data, uintptr_t address, const char *name,
                                    uintptr_t start, uintptr_t bytes),
                      backtrace_error_callback, void *data) __asm__("__glibcxx_backtrace_syminfo");
}
