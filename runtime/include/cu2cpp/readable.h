// What the output of `cu2cpp --readable` calls. Part of the stable interface, as abi.h is.
#pragma once

#include "hide_macros.inc"

#include "kernel.h"

/// The first statement of a kernel whose body runs a whole block. A launch calls the kernel, which
/// then only queues itself and returns. The runtime later calls it once for each block.
/// `arguments` are the kernel's parameters in parentheses, and the rest sets cu2cpp::NamedFacts.
#define CU2CPP_RUN_PER_BLOCK(kernel, arguments, ...)                                               \
  CU2CPP_RUN_PER(Block, #kernel, kernel, arguments, __VA_ARGS__)

/// The same for a body that runs one thread. Each thread gets a fiber, unless the facts say
/// `.independent = true`.
#define CU2CPP_RUN_PER_THREAD(kernel, arguments, ...)                                              \
  CU2CPP_RUN_PER(Thread, #kernel, kernel, arguments, __VA_ARGS__)

#define CU2CPP_RUN_PER(unit, text, kernel, arguments, ...)                                         \
  using cu2cpp_pointer = decltype(cu2cpp::detail::pointerTaking arguments);                        \
  struct cu2cpp_per##unit {                                                                        \
    static cu2cpp_pointer cu2cpp_function() { return kernel; }                                     \
    static constexpr cu2cpp::KernelFacts cu2cpp_facts() {                                          \
      return __extension__ cu2cpp::NamedFacts{__VA_ARGS__}.cu2cpp_in(__FILE__, __LINE__, text);    \
    }                                                                                              \
  };                                                                                               \
  if (!cu2cpp::detail::isEntered(cu2cpp::detail::Unit::Each##unit))                                \
  return cu2cpp::detail::unit##Launcher<cu2cpp_per##unit>::cu2cpp_queue arguments

/// The running block's copy of a __shared__ variable of this type.
#define CU2CPP_SHARED(...)                                                                         \
  (*static_cast<cu2cpp::Type<__VA_ARGS__> *>(cu2cpp::detail::sharedBytes<__VA_ARGS__>([] {})))

namespace cu2cpp {
inline namespace v1 {

/// `launch(kernel, grid, block)(x)` is CUDA's `kernel<<<grid, block>>>(x)`.
template <class Function>
static Function *launch(Function *kernel, dim3 grid, dim3 block, size_t sharedBytes = 0,
                        CUstream_st *stream = nullptr, Site site = Site::here()) {
  configure(grid, block, sharedBytes, stream, site);
  return kernel;
}

/// The running block's `extern __shared__` memory.
template <class Array> CU2CPP_INLINE Array &dynamicShared() {
  return *static_cast<Array *>(dynamicSharedAddress());
}

namespace detail {

constexpr unsigned kMostThreadsInBlock = 1024;

CU2CPP_INLINE unsigned threadsInBlock() {
  return builtin::blockDim.x * builtin::blockDim.y * builtin::blockDim.z;
}

CU2CPP_INLINE unsigned rankOf(uint3 thread) {
  return (thread.z * builtin::blockDim.y + thread.y) * builtin::blockDim.x + thread.x;
}

/// Steps through the threads of the block, with x changing fastest.
class ThreadIterator {
public:
  /// `skipped` has a flag for each thread, or is null.
  CU2CPP_INLINE ThreadIterator(unsigned rank, const bool *skipped)
      : rank_(rank), count_(threadsInBlock()), shape_(builtin::blockDim), skipped_(skipped) {
    skip();
  }

  /// Also sets the threadIdx that the kernel's callees see.
  CU2CPP_INLINE uint3 operator*() const {
    setThreadIdx(index_);
    return index_;
  }
  CU2CPP_INLINE void operator++() {
    advance();
    skip();
  }
  CU2CPP_INLINE bool operator!=(const ThreadIterator &other) const { return rank_ != other.rank_; }

private:
  CU2CPP_INLINE void advance() {
    ++rank_;
    if (++index_.x < shape_.x)
      return;
    index_.x = 0;
    if (++index_.y < shape_.y)
      return;
    index_.y = 0;
    ++index_.z;
  }
  CU2CPP_INLINE void skip() {
    while (skipped_ && rank_ < count_ && skipped_[rank_])
      advance();
  }

  unsigned rank_, count_;
  dim3 shape_;
  uint3 index_{0, 0, 0};
  const bool *skipped_;
};

struct AllThreads {
  static CU2CPP_INLINE ThreadIterator begin() { return {0, nullptr}; }
  static CU2CPP_INLINE ThreadIterator end() { return {threadsInBlock(), nullptr}; }
};

} // namespace detail

/// The index of each thread of the running block, for a range-based `for`.
CU2CPP_INLINE detail::AllThreads blockThreads() { return {}; }

/// The same without the threads that have returned.
class RunningThreads {
public:
  CU2CPP_INLINE detail::ThreadIterator begin() const { return {0, returned_}; }
  CU2CPP_INLINE detail::ThreadIterator end() const { return {detail::threadsInBlock(), nullptr}; }
  bool empty() const { return left_ == 0; }

  void retire(uint3 thread) {
    returned_[detail::rankOf(thread)] = true;
    --left_;
  }

private:
  bool returned_[detail::kMostThreadsInBlock] = {};
  unsigned left_ = detail::threadsInBlock();
};

/// A variable that each thread of the block keeps from one loop over threads to the next. Its type
/// must be trivially copyable.
template <class Declared> class PerThread {
  template <class T> struct Unrestricted {
    using Type = T;
  };
  template <class T> struct Unrestricted<T *__restrict__> {
    using Type = T *;
  };
  template <class T> struct Unrestricted<T *const __restrict__> {
    using Type = T *const;
  };
  using Value = typename Unrestricted<Declared>::Type;
  using Given = std::remove_volatile_t<Value>;

public:
  PerThread() {} // As a local does, it starts unset.
  /// Every thread starts with this value.
  PerThread(const Given &value) {
    for (unsigned rank = 0; rank < detail::threadsInBlock(); ++rank)
      copy(rank, value);
  }

  CU2CPP_INLINE Value &operator[](uint3 thread) {
    return *reinterpret_cast<Value *>(slots_[detail::rankOf(thread)].bytes);
  }

  /// Gives its first value to what cannot be assigned, such as an array or a constant.
  CU2CPP_INLINE void set(uint3 thread, const Given &value) { copy(detail::rankOf(thread), value); }

private:
  CU2CPP_INLINE void copy(unsigned rank, const Given &value) {
    __builtin_memcpy(slots_[rank].bytes, __builtin_addressof(value), sizeof(Value));
  }

  // Programs read local arrays as float4, counting on the alignment that compilers give them.
  struct alignas(Value) alignas(sizeof(Value) >= 16 ? 16 : 1) Slot {
    unsigned char bytes[sizeof(Value)];
  };
  Slot slots_[detail::kMostThreadsInBlock];
};

namespace detail {

/// Each place in the source has a `Place` of its own, and so a variable of its own.
template <class Value, class Place> CU2CPP_INLINE void *sharedBytes(Place) {
  static SharedVariable variable = {"", {"", 0}, sizeof(Value), alignof(Value), 0};
  return __builtin_assume_aligned(sharedAddress(&variable), 64);
}

template <class... Parameters> void (*pointerTaking(Parameters...))(Parameters...);

enum class Unit { None, EachBlock, EachThread };

/// What the runtime is calling a kernel for. The kernel's first statement takes it away, so a
/// launch from device code finds None, as one from the host does.
CU2CPP_INLINE Unit &pendingUnit() {
  static thread_local Unit unit;
  return unit;
}

CU2CPP_INLINE bool isEntered(Unit unit) {
  if (pendingUnit() != unit)
    return false;
  pendingUnit() = Unit::None;
  return true;
}

// GCC fuses a multiply and an add only where they end up inside the runtime's entry.
#ifdef __clang__
#define CU2CPP_TAKES_IN_KERNEL
#else
#define CU2CPP_TAKES_IN_KERNEL __attribute__((flatten))
#endif

/// Calls the kernel that `Self` describes, to run one `Part` of the grid.
template <class Self, Unit Part> struct Entry : Self {
  using Signature = std::remove_pointer_t<decltype(Self::cu2cpp_function())>;

  static const void *cu2cpp_address() {
    return reinterpret_cast<const void *>(Self::cu2cpp_function());
  }

  template <class... Arguments>
  CU2CPP_TAKES_IN_KERNEL CU2CPP_INLINE void operator()(Arguments &...arguments) const {
    pendingUnit() = Part;
    Self::cu2cpp_function()(arguments...);
    if (pendingUnit() == Unit::None)
      return;
    pendingUnit() = Unit::None;
    failLaunch("the linker took this kernel from a file that was translated in another way",
               "missing-kernel", Self::cu2cpp_facts().site);
  }
};
#undef CU2CPP_TAKES_IN_KERNEL

template <class Self> struct BlockLauncher : Entry<Self, Unit::EachBlock> {
  using Block = Entry<Self, Unit::EachBlock>;

  template <class... Arguments> static void cu2cpp_queue(Arguments &...arguments) {
    launchStub<typename Block::Signature, Block, BlockLauncher, BlockLauncher>(arguments...);
  }

  template <class Unpacker> static RunBlocks choose(const void *, dim3, dim3) {
    return &runBlocks<Unpacker>;
  }

  template <class Unpacker>
  static CU2CPP_DEVICE_ENTRY void runBlocks(const void *arguments, uint64_t first, uint64_t count) {
    assumeOnDevice();
    for (BlockCursor block(first, builtin::gridDim); count > 0; --count, block.advance(1)) {
      setBlockIdx(block.index);
      Unpacker::call(Block(), arguments);
    }
  }

  /// If another file of the program has --sanitize, the runtime starts every thread on a fiber.
  template <class... Arguments> void operator()(Arguments &...arguments) const {
    if (rankOf(builtin::threadIdx) != 0)
      return;
    Block::operator()(arguments...);
    setThreadIdx({0, 0, 0});
  }
};

template <class Self> struct ThreadLauncher {
  using Thread = Entry<Self, Unit::EachThread>;

  template <class... Arguments> static void cu2cpp_queue(Arguments &...arguments) {
    launchStub<typename Thread::Signature, Thread, Thread>(arguments...);
  }
};

} // namespace detail
} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
