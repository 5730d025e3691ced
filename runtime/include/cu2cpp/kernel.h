// What a translated kernel is made of. The kernel keeps its name and becomes a host function that
// queues a launch; its body moves into a local class. Part of the stable interface, as abi.h is.
#pragma once

#include "abi.h"
#include "choice.h"
#include "device_code.h"
#include "fast_math.h"
#include "shared.h"
#include "sides.h"

#include <type_traits>

/// In the class that holds a kernel's body: sets fields of cu2cpp::NamedFacts, as in `.line = 6`.
#define CU2CPP_KERNEL_FACTS(...)                                                                   \
  static constexpr cu2cpp::KernelFacts cu2cpp_facts() {                                            \
    return __extension__ cu2cpp::NamedFacts{__VA_ARGS__}.cu2cpp_in(__FILE__, __LINE__, "");        \
  }

/// The same by position, as stored files have it: name, line, and the rest of cu2cpp::KernelFacts.
#define CU2CPP_KERNEL(name, line, ...)                                                             \
  static constexpr cu2cpp::KernelFacts cu2cpp_facts() {                                            \
    return {name, {__FILE__, line}, __VA_ARGS__};                                                  \
  }

namespace cu2cpp {
inline namespace v1 {

struct KernelFacts {
  const char *name;
  Site site;
  unsigned maxThreads, staticSharedBytes;
  bool mayWaitForBlocks;
  bool independent; ///< No thread waits for another, so they can run one after the other.
  bool flushesSubnormals = false;
};

/// What a translated file says about a kernel. abi.h and KernelFacts explain the fields.
struct NamedFacts {
  const char *name = nullptr;
  unsigned line = 0;
  unsigned maxThreads = 0, staticSharedBytes = 0;
  bool mayWaitForBlocks = false, independent = false, flushesSubnormals = false;

  /// The last two arguments serve where the fields are not set.
  constexpr KernelFacts cu2cpp_in(const char *file, unsigned ownLine, const char *ownName) const {
    return {name ? name : ownName,
            {file, line ? line : ownLine},
            maxThreads,
            staticSharedBytes,
            mayWaitForBlocks,
            independent,
            flushesSubnormals};
  }
};

/// Stands for the lowered form of a kernel that has none.
struct NotLowered;

/// Lets a name follow an array type.
template <class T> using Type = T;

/// Tell the instantiations of a kernel template apart.
template <class A, class B> constexpr bool same = std::is_same<A, B>::value;
template <class...> struct Types;
template <class T, T> struct Constant;

/// Registers a __device__, __constant__ or __managed__ variable at start-up.
struct Symbol {
  template <class T> Symbol(const T &variable, const char *name, Space space) {
    // Without the cast, Clang refuses the address of a __restrict__ pointer.
    registerSymbol((const volatile void *)__builtin_addressof(variable), sizeof variable, name,
                   space);
  }
};

/// For the functions that a thread calls. The variables are constant only to the translator.
CU2CPP_INLINE void setThreadIdx(uint3 index) { const_cast<uint3 &>(builtin::threadIdx) = index; }
CU2CPP_INLINE void setBlockIdx(uint3 index) { const_cast<uint3 &>(builtin::blockIdx) = index; }

namespace detail {

/// A bitwise copy of one argument, as a GPU makes: no constructor or destructor runs.
template <class T> class Argument {
public:
  using Stored = T;
  __attribute__((no_sanitize("thread"))) CU2CPP_INLINE explicit Argument(const char *from) {
    __builtin_memcpy(bytes_, from, sizeof(T));
  }
  CU2CPP_INLINE T &get() { return *reinterpret_cast<T *>(bytes_); }

private:
  alignas(T) unsigned char bytes_[sizeof(T)];
};

/// A reference travels as a pointer.
template <class T> class Argument<T &> : Argument<T *> {
public:
  using Stored = T *;
  using Argument<T *>::Argument;
  CU2CPP_INLINE T &get() { return *Argument<T *>::get(); }
};

/// In a template, GCC leaves __restrict__ on the parameters of a function type.
template <class T> struct Unrestricted {
  using Type = T;
};
template <class T> struct Unrestricted<T *__restrict> {
  using Type = T *;
};
template <class... P> struct Unrestricted<void(P...)> {
  using Type = void(typename Unrestricted<P>::Type...);
};

template <class T> struct Outgoing {
  template <class Qualified>
  explicit Outgoing(Qualified *value) : address(const_cast<T *>(value)) {}
  void *get() { return address; }
  void *address;
};
template <class T> struct Outgoing<T &> {
  explicit Outgoing(T *value) : pointer(value) {}
  void *get() { return static_cast<void *>(&pointer); }
  T *pointer;
};

template <size_t Count> struct Layout {
  Parameter parameters[Count + 1];
  unsigned bytes;
};

template <class... P> constexpr Layout<sizeof...(P)> layOut() {
  const unsigned sizes[] = {sizeof(typename Argument<P>::Stored)..., 0};
  const unsigned alignments[] = {alignof(typename Argument<P>::Stored)..., 1};
  Layout<sizeof...(P)> layout{};
  for (size_t i = 0; i < sizeof...(P); ++i) {
    const unsigned offset = (layout.bytes + alignments[i] - 1) / alignments[i] * alignments[i];
    layout.parameters[i] = {offset, sizes[i]};
    layout.bytes = offset + sizes[i];
  }
  return layout;
}

/// A bit for each of the first 64 parameters that points to data.
template <class... P> constexpr uint64_t pointerBits() {
  const bool points[] = {(std::is_pointer<P>::value &&
                          !std::is_function<typename std::remove_pointer<P>::type>::value)...,
                         false};
  uint64_t bits = 0;
  for (size_t i = 0; i < sizeof...(P) + 1 && i < 64; ++i)
    bits |= uint64_t(points[i]) << i;
  return bits;
}

template <size_t...> struct Indices {};
template <size_t Count, size_t... I> struct CountTo : CountTo<Count - 1, Count - 1, I...> {};
template <size_t... I> struct CountTo<0, I...> {
  using Type = Indices<I...>;
};

template <class Signature, class = void> struct Unpack;
template <class... P>
struct Unpack<void(P...)> : Unpack<void(P...), typename CountTo<sizeof...(P)>::Type> {};

template <class... P, size_t... I> struct Unpack<void(P...), Indices<I...>> {
  static constexpr Layout<sizeof...(P)> kLayout = layOut<P...>();
  static constexpr uint64_t kPointers = pointerBits<P...>();

  /// Calls `function(leading..., arguments...)`.
  template <class Function, class... Leading>
  static CU2CPP_INLINE auto call(Function &&function, const void *arguments,
                                 const Leading &...leading) {
    const char *bytes = static_cast<const char *>(arguments);
    (void)bytes;
    return function(leading..., Argument<P>(bytes + kLayout.parameters[I].offset).get()...);
  }
};
#if __cplusplus < 201703L
template <class... P, size_t... I>
constexpr Layout<sizeof...(P)> Unpack<void(P...), Indices<I...>>::kLayout;
#endif

/// Every form of a kernel is entered through call(), so this makes them all flush.
template <class Signature> struct UnpackAndFlush : Unpack<Signature> {
  template <class... All> static CU2CPP_INLINE auto call(All &&...all) {
    const FlushSubnormals flushing;
    return Unpack<Signature>::call(static_cast<All &&>(all)...);
  }
};

/// Steps through the blocks of a grid in linear order.
struct BlockCursor {
  CU2CPP_INLINE BlockCursor(uint64_t first, dim3 grid)
      : index{unsigned(first % grid.x), unsigned(first / grid.x % grid.y),
              unsigned(first / grid.x / grid.y)},
        grid(grid) {}

  /// `count` must not pass the end of the row.
  CU2CPP_INLINE void advance(unsigned count) {
    if ((index.x += count) < grid.x)
      return;
    index.x = 0;
    if (++index.y < grid.y)
      return;
    index.y = 0;
    ++index.z;
  }

  uint3 index;
  dim3 grid;
};

// Internal linkage: two files may translate one inline kernel in different ways.
namespace {

template <class Signature, Signature *Function> struct StubAt {
  static const void *cu2cpp_address() { return reinterpret_cast<const void *>(Function); }
};

template <class Signature, class Stub, class Thread, class Lowered> struct Forms {
  using Arguments = std::conditional_t<Thread::cu2cpp_facts().flushesSubnormals,
                                       UnpackAndFlush<Signature>, Unpack<Signature>>;
  static constexpr bool kLowered = !std::is_same<Lowered, NotLowered>::value;

  static CU2CPP_DEVICE_ENTRY void runThread(const void *arguments) {
    assumeOnDevice();
    Arguments::call(Thread(), arguments);
  }

  /// Beside a lowered form, this one only serves unusual launches.
  static CU2CPP_RARE_ENTRY void runThreadRarely(const void *arguments) {
    Arguments::call(Thread(), arguments);
  }

  static constexpr auto threadEntry() {
    if constexpr (kLowered)
      return &runThreadRarely;
    else
      return &runThread;
  }

  static void runInTurn(const void *arguments, uint64_t first, uint64_t count) {
    const dim3 shape = builtin::blockDim;
    // Changing the mode costs more than a small thread does, so it is done once for them all.
    [[maybe_unused]] const std::conditional_t<Thread::cu2cpp_facts().flushesSubnormals,
                                              FlushSubnormals, bool> flushing{};
    for (BlockCursor block(first, builtin::gridDim); count > 0; --count, block.advance(1)) {
      setBlockIdx(block.index);
      for (unsigned z = 0; z < shape.z; ++z)
        for (unsigned y = 0; y < shape.y; ++y)
          for (unsigned x = 0; x < shape.x; ++x) {
            setThreadIdx({x, y, z});
            threadEntry()(arguments);
          }
    }
  }

  static RunBlocks choose(const void *arguments, const dim3 &grid, const dim3 &block) {
    if constexpr (kLowered) {
      // First, so that a lowered form can say that it took its general path.
      noteChoice(LoweredChoice::Fast);
      if (const RunBlocks form = Lowered::template choose<Arguments>(arguments, grid, block))
        return form;
      noteChoice(LoweredChoice::Refused);
    }
    if constexpr (Thread::cu2cpp_facts().independent)
      return &runInTurn;
    else
      return nullptr;
  }

  static const Kernel &ownKernel() {
    constexpr KernelFacts kFacts = Thread::cu2cpp_facts();
    static constexpr Kernel kKernel = {kFacts.name,
                                       kFacts.site,
                                       kFacts.maxThreads,
                                       kFacts.staticSharedBytes,
                                       kFacts.mayWaitForBlocks,
                                       sizeof Arguments::kLayout.parameters / sizeof(Parameter) - 1,
                                       Arguments::kLayout.parameters,
                                       Arguments::kLayout.bytes,
                                       threadEntry(),
                                       &choose};
    return kKernel;
  }

  static const Kernel &kernel() { return kernelToRun<Thread, ownKernel>(); }
  static const void *address() { return Stub::cu2cpp_address(); }
  __attribute__((used)) static const bool kRegistered;
};

template <class Signature, class Stub, class Thread, class Lowered>
const bool Forms<Signature, Stub, Thread, Lowered>::kRegistered =
    (registerKernel(address(), kernel()),
     registerPointerParameters(address(), Arguments::kPointers), true);

template <class Form, class Signature> struct Queue;
template <class Form, class... P> struct Queue<Form, void(P...)> {
  static void launch(Outgoing<P>... arguments) {
    void *pointers[] = {arguments.get()..., nullptr};
    (void)&Form::kRegistered;
    launchConfigured(Form::address(), Form::kernel(), pointers);
  }
  template <class... A> static void from(A &...arguments) {
    launch(Outgoing<P>(__builtin_addressof(arguments))...);
  }
};

} // namespace
} // namespace detail

/// The whole of a kernel's host function: queues `Stub`, whose body is `Thread`'s call operator,
/// with the latest configuration. `Lowered` is a cu2cpp::Lowered of lowered.h, if there is one.
template <class Written, typename detail::Unrestricted<Written>::Type *Stub, class Thread,
          class Lowered = NotLowered, class... A>
static void launch(A &...arguments) {
  using Signature = typename detail::Unrestricted<Written>::Type;
  using Form = detail::Forms<Signature, detail::StubAt<Signature, Stub>, Thread, Lowered>;
  detail::Queue<Form, Signature>::from(arguments...);
}

/// The same for C++14, where `Stub::cu2cpp_address()` gives the host function's address.
template <class Written, class Stub, class Thread, class Lowered = NotLowered, class... A>
static void launchStub(A &...arguments) {
  using Signature = typename detail::Unrestricted<Written>::Type;
  detail::Queue<detail::Forms<Signature, Stub, Thread, Lowered>, Signature>::from(arguments...);
}

/// Picks the kernel of this type among those of one name.
template <class Written>
static const void *addressOf(typename detail::Unrestricted<Written>::Type *kernel) {
  return reinterpret_cast<const void *>(kernel);
}

} // namespace v1
} // namespace cu2cpp
