// Joins the two sides of a file whose host and device code are compiled apart, with
// CU2CPP_HOST_SIDE and CU2CPP_DEVICE_SIDE defined. Part of the stable interface, as abi.h is.
#include "abi.h"

#ifdef CU2CPP_PRECOMPILING // The side is not known yet, so precompiled.h brings in the rest.

namespace cu2cpp {
inline namespace v1 {
namespace detail {
template <class Key, const Kernel &(*Own)()> static const Kernel &kernelToRun();
} // namespace detail
} // namespace v1
} // namespace cu2cpp

#elif !defined(CU2CPP_SIDES_H)
#define CU2CPP_SIDES_H

#if defined(CU2CPP_HOST_SIDE) || defined(CU2CPP_DEVICE_SIDE)
#include <typeinfo>

// Each side leaves out code that uses the rest.
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#endif

// A device variable with internal linkage gets a symbol that lasts until the sides are linked.
#define CU2CPP_LEND_VARIABLE(symbol) __asm__(".globl " symbol);
#define CU2CPP_BORROW_VARIABLE(symbol) __asm__(".weak " symbol);

/// Gives the host's body of a function a second name, since its own goes to CU2CPP_DISPATCH.
#define CU2CPP_HOST_BODY(symbol)                                                                   \
  __asm__(".globl cu2cpp.host." symbol "\n.set cu2cpp.host." symbol ", " symbol);

// Jumps to the body of the side that is running. C++ could not pass on the arguments of every
// function, such as a constructor's. The variable is the one that runsOnDevice() tests.
#define CU2CPP_RUNNING_GRID "_ZN6cu2cpp7runtime11runningGridE"
// clang-format off
#ifdef __aarch64__
#define CU2CPP_JUMP_TO_SIDE(host, device)                                                          \
  "hint 34\n"                                                                                      \
  "adrp x16, :gottprel:" CU2CPP_RUNNING_GRID "\n"                                                  \
  "ldr x16, [x16, :gottprel_lo12:" CU2CPP_RUNNING_GRID "]\n"                                       \
  "mrs x17, tpidr_el0\n"                                                                           \
  "ldr x16, [x17, x16]\n"                                                                          \
  "cbz x16, 1f\n"                                                                                  \
  "b " device "\n"                                                                                 \
  "1: b " host "\n"
#else
#define CU2CPP_JUMP_TO_SIDE(host, device)                                                          \
  "endbr64\n"                                                                                      \
  "movq " CU2CPP_RUNNING_GRID "@gottpoff(%rip), %r11\n"                                            \
  "cmpq $0, %fs:(%r11)\n"                                                                          \
  "jne " device "@PLT\n"                                                                           \
  "jmp " host "@PLT\n"
#endif
#define CU2CPP_DISPATCH(symbol)                                                                    \
  __asm__(".pushsection .text.cu2cpp.dispatch, \"ax\"\n"                                           \
          ".balign 16\n"                                                                           \
          ".globl cu2cpp.dispatch." symbol "\n"                                                    \
          ".type cu2cpp.dispatch." symbol ", %function\n"                                          \
          "cu2cpp.dispatch." symbol ":\n"                                                          \
          CU2CPP_JUMP_TO_SIDE("cu2cpp.host." symbol, symbol)                                       \
          ".popsection");
// clang-format on

namespace cu2cpp {
inline namespace v1 {
namespace detail {

#if defined(CU2CPP_HOST_SIDE) || defined(CU2CPP_DEVICE_SIDE)
struct ExportedKernel {
  const std::type_info *key;
  const Kernel &(*kernel)();
};

namespace {

#ifdef CU2CPP_DEVICE_SIDE
template <class Key, const Kernel &(*Own)()> const ExportedKernel kExport = {&typeid(Key), Own};
/// The device's side runs no static constructors, so the linker gathers the variables of this name.
template <class Key, const Kernel &(*Own)()>
__attribute__((used)) const ExportedKernel *const cu2cppTableRow = &kExport<Key, Own>;
#else
extern "C" __attribute__((visibility("hidden")))
const ExportedKernel *const cu2cppTableBegin[] __asm__("cu2cpp.kernels.begin");
extern "C" __attribute__((visibility("hidden")))
const ExportedKernel *const cu2cppTableEnd[] __asm__("cu2cpp.kernels.end");

/// The device's kernel of this key. If it has none, the host's, with `fail` for a body.
__attribute__((no_sanitize("address"))) inline Kernel
importKernel(const std::type_info &key, Kernel onHost, void (*fail)(const void *)) {
  // A sanitizer pads the rows with zeros.
  for (const ExportedKernel *const *row = cu2cppTableBegin; row != cu2cppTableEnd; ++row)
    if (*row && __builtin_strcmp((*row)->key->name(), key.name()) == 0)
      return (*row)->kernel();
  onHost.runThread = fail;
  onHost.choose = nullptr;
  return onHost;
}
#endif

} // namespace
#endif

/// The kernel that runs when this side launches `Own`: on the host's side, the device's version.
/// `Key` is a type that has the same name on both sides, and belongs to this kernel alone.
template <class Key, const Kernel &(*Own)()> static const Kernel &kernelToRun() {
#if defined(CU2CPP_HOST_SIDE)
  static const Kernel kKernel = importKernel(typeid(Key), Own(), [](const void *) {
    failLaunch(
        "this kernel, or this instantiation of it, does not exist where __CUDA_ARCH__ is defined",
        "missing-kernel", Own().site);
  });
  return kKernel;
#else
#if defined(CU2CPP_DEVICE_SIDE)
  (void)&cu2cppTableRow<Key, Own>;
#endif
  return Own();
#endif
}

} // namespace detail
} // namespace v1
} // namespace cu2cpp

#endif
