// Programs that count on more than CUDA promises. Runs the scenario that its argument names, as
// defects.cu does. The scenario "clean" runs the corrected form of each, and the documented idioms.
#include <cooperative_groups/memcpy_async.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cuda/pipeline>
#include <cuda/std/bit>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cassert>
#include <csignal>
#include <string>
#include <vector>

namespace cg = cooperative_groups;

__device__ int lock, flag, symbol[32];
__device__ unsigned tickets;
__constant__ int table[32];

// Asynchronous copies.

__global__ void stages(const int *in, int *out, bool right) {
  __shared__ int tile[2][64];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tile[stage][threadIdx.x], in + threadIdx.x, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  out[threadIdx.x] = tile[right ? 0 : 1][threadIdx.x]; // copies: shared-race
  __syncthreads();
  __pipeline_wait_prior(0);
  if (right)
    __syncthreads();
  out[threadIdx.x] += tile[1][63 - threadIdx.x]; // copies: shared-race
}
__global__ void piped(const int *in, int *out, bool right) {
  __shared__ int tile[3][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0)
    init(&barrier, 64);
  auto pipeline = cuda::make_pipeline(block, &state);
  pipeline.producer_acquire();
  cuda::memcpy_async(block, tile[0], in, 256, pipeline);
  pipeline.producer_commit();
  cuda::memcpy_async(block, tile[1], in, 256, barrier);
  cg::memcpy_async(block, tile[2], in, 256);
  block.sync();
  if (right) {
    pipeline.consumer_wait();
    barrier.arrive_and_wait();
    cg::wait(block);
  }
  out[threadIdx.x] = tile[0][threadIdx.x];  // copies: shared-race
  out[threadIdx.x] += tile[1][threadIdx.x]; // copies: shared-race
  out[threadIdx.x] += tile[2][threadIdx.x]; // copies: shared-race
}
__global__ void sources(int *data, bool right) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], data + threadIdx.x, 4);
  __pipeline_commit();
  if (right)
    __pipeline_wait_prior(0);
  data[threadIdx.x] = 1; // sources: global-race
  const auto block = cg::this_thread_block();
  cg::wait(block);
  cg::memcpy_async(block, data, tile, 256);
  right ? cg::wait(block) : block.sync();
  tile[threadIdx.x] = 2; // sources: shared-race
  cg::wait(block);
}

// CUB's storage.

using Load = cub::BlockLoad<int, 64, 1, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Reduce = cub::BlockReduce<int, 64>;
__global__ void united(const int *in, int *out, bool right) {
  __shared__ union {
    Load::TempStorage load;
    Reduce::TempStorage reduce;
  } storage;
  __shared__ Reduce::TempStorage second;
  int items[1];
  Load(storage.load).Load(in, items);
  if (right)
    __syncthreads();
  int total = Reduce(storage.reduce).Sum(items); // storage: shared-race
  total += Reduce(second).Sum(1);
  if (threadIdx.x == 0)
    *out = total;
}

// Scopes, locks and flags.

__global__ void scoped(int *data, bool right) {
  if (right || blockIdx.x == 0)
    atomicAdd(data, 1);
  else
    cuda::atomic_ref<int, cuda::thread_scope_block>(*data) += 1; // scopes: global-race
  atomicAdd_block(data + 1 + blockIdx.x, 1);
}
__global__ void relaxed(int *data, bool right) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(flag);
  if (blockIdx.x == 0) {
    data[8] = 7;
    ready.store(1, right ? cuda::memory_order_release : cuda::memory_order_relaxed);
  } else {
    while (ready.load(cuda::memory_order_acquire) == 0) {
    }
    data[9] = data[8]; // scopes: global-race
  }
}
__global__ void locked(volatile int *data, bool fencesFirst, bool fencesLast) {
  for (bool done = false; !done;)
    if (atomicCAS(&lock, 0, 1) == 0) {
      if (fencesFirst)
        __threadfence();
      *data = *data + 1; // unfenced-lock: global-race
      if (fencesLast)
        __threadfence();
      *(volatile int *)&lock = 0;
      done = true;
    }
}
__global__ void lastBlock(volatile int *parts, bool right) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = 1;
    if (right)
      __threadfence();
    isLast = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x < gridDim.x)
    parts[32 + threadIdx.x] = parts[threadIdx.x]; // last-block: global-race
  if (isLast && threadIdx.x == 0)
    tickets = 0; // last-block: global-race
}
__global__ void announced(int *parts, unsigned *count, bool right) {
  __shared__ bool isLast;
  parts[blockIdx.x * 2 + threadIdx.x] = 1;
  __threadfence();
  if (right)
    __syncthreads();
  if (threadIdx.x == 0)
    isLast = atomicAdd(count, 1) == gridDim.x - 1;
  __syncthreads();
  if (isLast)
    parts[32 + threadIdx.x] = parts[threadIdx.x]; // early-signal: global-race
}
// One fence serves both locks, and need not come before what they do not guard.
__global__ void transfer(const int *amounts, int *locks, int *balances) {
  const int from = blockIdx.x % 3;
  for (int account = from; account < from + 2; ++account)
    while (atomicCAS(locks + account, 0, 1) != 0) {
    }
  const int amount = amounts[blockIdx.x] + 1;
  __threadfence();
  balances[from] -= amount;
  balances[from + 1] += amount;
  __threadfence();
  atomicExch(locks + from + 1, 0);
  atomicExch(locks + from, 0);
}
// The first guess reaches atomicCAS through a cast of its address.
__global__ void largest(float *best) {
  float own = threadIdx.x, seen = *best;
  while (seen < own)
    seen = __uint_as_float(atomicCAS((unsigned *)best, *(unsigned *)&seen, *(unsigned *)&own));
}
// The first guess may be a pointer, a struct or a half.
struct alignas(8) Best {
  float value;
  int place;
};
__global__ void guesses(int **top, Best *best, __half *level, int *items) {
  using Bits = unsigned long long;
  for (int *seen = *top, *assumed = items; seen != assumed;) {
    assumed = seen;
    seen = (int *)atomicCAS((Bits *)top, (Bits)assumed, (Bits)(items + 1 + threadIdx.x));
  }
  Best own = {float(threadIdx.x), int(blockIdx.x)}, seen = *best;
  while (seen.value < own.value) {
    const Bits found = atomicCAS((Bits *)best, *(Bits *)&seen, *(Bits *)&own);
    seen = *(const Best *)&found;
  }
  for (unsigned short bits = __half_as_ushort(*level); bits < threadIdx.x;)
    bits = atomicCAS((unsigned short *)level, bits, (unsigned short)threadIdx.x);
}
// It may be read as bits and kept as a number, or become bits by a call that takes a reference.
__global__ void convertedGuesses(unsigned *bits, float *number, __half *level, double *wide) {
  const float own = threadIdx.x;
  for (float seen = __uint_as_float(*bits); seen < own;)
    seen = __uint_as_float(atomicCAS(bits, __float_as_uint(seen), __float_as_uint(own)));
  for (float seen = *number; seen < own;)
    seen = __int_as_float(
        atomicCAS((int *)number, cuda::std::bit_cast<int>(seen), cuda::std::bit_cast<int>(own)));
  for (__half_raw seen = *level; seen.x < threadIdx.x;)
    seen.x = atomicCAS((unsigned short *)level, seen.x, (unsigned short)threadIdx.x);
  for (double seen = *wide; seen < own;)
    seen = __longlong_as_double(atomicCAS((unsigned long long *)wide, __double_as_longlong(seen),
                                          __double_as_longlong(own)));
}
// Any small function may give it another type.
template <class To, class From> __device__ To punned(From value) {
  union {
    From from;
    To to;
  } both;
  both.from = value;
  return both.to;
}
__global__ void passedGuesses(float *number, __half2 *pair, __half_raw *level, int2 *both) {
  const unsigned own = threadIdx.x;
  for (unsigned seen = punned<unsigned>(*number); seen < own;)
    seen = atomicCAS((unsigned *)number, seen, own);
  for (unsigned seen = punned<unsigned, __half2_raw>(*pair); seen < own;)
    seen = atomicCAS((unsigned *)pair, seen, own);
  for (unsigned short seen = __half_as_ushort(*level); seen < own;)
    seen = atomicCAS(&level->x, seen, (unsigned short)own);
  for (auto seen = punned<unsigned long long>(make_int2(both->x, both->y)); seen < own;)
    seen = atomicCAS((unsigned long long *)both, seen, own);
  int4 wide = make_int4(0, 0, both[1].x, 0);
  atomicCAS(&both[1].x, wide.z, own + 1);
}
// The function may have a loop, or a body for each side.
__device__ int byBytes(float value) {
  int bits;
  for (int i = 0; i < 4; ++i)
    ((char *)&bits)[i] = ((char *)&value)[i];
  return bits;
}
__host__ __device__ int onEitherSide(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_int(value);
#else
  return cuda::std::bit_cast<int>(value);
#endif
}
__global__ void branchingGuesses(float *numbers) {
  const int own = threadIdx.x;
  for (int seen = byBytes(numbers[0]); seen < own;)
    seen = atomicCAS((int *)numbers, seen, own);
  for (int seen = onEitherSide(numbers[1]); seen < own;)
    seen = atomicCAS((int *)numbers + 1, seen, own);
}
// Both halves of a guess of 16 bytes count.
__global__ void wideGuesses(longlong2 *whole, longlong2 *halves) {
  const longlong2 own = {threadIdx.x, blockIdx.x};
  for (longlong2 seen = *whole; seen.x < own.x;)
    seen = atomicCAS(whole, seen, own);
  for (longlong2 seen = {halves->x, halves->y}; seen.x < own.x;)
    seen = atomicCAS(halves, seen, own);
}
// Only the member that reaches atomicCAS is a guess.
__global__ void besideGuess(int *keys, int *count, bool right) {
  int2 entry;
  entry.x = keys[0];
  entry.y = right ? 0 : *count; // beside-guess: global-race
  atomicCAS(keys, entry.x, entry.y);
  const int2 pair = make_int2(keys[0], right ? 0 : *count); // beside-guess: global-race
  atomicCAS(keys, pair.x, pair.y);
  const int4 quad = make_int4(0, 0, keys[0], right ? 0 : *count); // beside-guess: global-race
  atomicCAS(keys, quad.z, quad.w);
  if (threadIdx.x == 0)
    atomicAdd(count, 1);
}
// An exchange sets memory, and reads it only if its result is used.
__global__ void exchanges(int *out, bool right) {
  __shared__ int count, head, taken;
  __shared__ int side, narrow, guarded, negated;
  __shared__ float level;
  __shared__ int4 quad, last, named, assigned, listed;
  __shared__ __int128 wide, wideSide;
  atomicExch(&count, 1);
  atomicExch(&quad, int4{1, 2, 3, 4});
  atomicExch(&wide, __int128(5));
  int4 ignored = atomicExch(&named, int4{});
  ignored = atomicExch(&assigned, int4{});
  (void)ignored;
  int4 unread[2];
  unread[right] = atomicExch(&listed, int4{});
  atomicExch_block(&level, 2.0f); // A later block finds this value left over.
  threadIdx.x == 0 ? atomicExch(&side, 1) : atomicExch(&side, 2);
  threadIdx.x == 0 ? atomicExch(&narrow, 1) : atomicExch(&level, 2.0f);
  threadIdx.x == 0 ? atomicExch(&wideSide, __int128(1)) : 0;
  threadIdx.x == 0 && atomicExch(&guarded, 1);
  [[maybe_unused]] const bool isFirst = !atomicExch(&negated, 1);
  if (right)
    atomicExch(&head, -1), atomicExch(&last, int4{}), atomicExch(&taken, 0);
  __syncthreads();
  const int next = atomicExch(&head, int(threadIdx.x)); // exchanges: uninitialized
  const int4 before = atomicExch(&last, quad);          // exchanges: uninitialized
  const bool wins = !atomicExch(&taken, 1);             // exchanges: uninitialized
  out[blockIdx.x * blockDim.x + threadIdx.x] =
      next + wins + count + side + int(level) + before.w + int(wide);
}
// The two stores end in the same instructions, and each must keep its line.
__global__ void twins(int *even, int *odd, int count) {
  for (int i = 0; i < count; ++i) {
    if (threadIdx.x % 2 == 0)
      even[i] = even[i] + even[i + 1]; // twins: global-race
    else
      odd[i] = odd[i] + odd[i + 1]; // twins: global-race
    atomicAdd(even + 20, 1);
  }
}
// Each word holds a value above two bits of status, so it needs no fence.
__global__ void lookBack(volatile int *status) {
  const int block = atomicInc(&tickets, gridDim.x - 1);
  status[block] = 1 << 2 | 1;
  int sum = 0;
  for (int earlier = block - 1; earlier >= 0; --earlier) {
    int word;
    do
      word = status[earlier];
    while (word == 0);
    sum += word >> 2;
    if ((word & 3) == 2)
      break;
  }
  status[block] = (sum + 1) << 2 | 2;
}
// A look at the best so far saves taking the lock.
__global__ void doubleChecked(volatile int *best) {
  if (*best >= int(blockIdx.x))
    return;
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  *best = max(*best, int(blockIdx.x));
  __threadfence();
  atomicExch(&lock, 0);
}

// Kinds of memory.

__global__ void spaces(int *out, bool right) {
  __shared__ int shared;
  int local = shared = 0;
  atomicAdd(right ? &shared : &local, 1);    // spaces: wrong-memory-space
  out[1] = __ldg(right ? out : &shared);     // spaces: wrong-memory-space
  *(right ? symbol : (int *)table) = out[0]; // spaces: wrong-memory-space
}
__global__ void store(int *out) { out[threadIdx.x] = 1; } // symbol: host-pointer-on-device
template <class Work> __global__ void apply(Work work) { work(); }
struct Scaler {
  int factor = 2;
  void run(int *out, bool right) {
    if (right)
      apply<<<1, 1>>>([*this, out] __device__ { *out = factor; });
    else
      apply<<<1, 1>>>([this, out] __device__ { *out = factor; }); // this: host-pointer-on-device
  }
};

// Locals and indices.

__device__ float sumOf(const int *in, bool right) {
  float sum;
  if (right)
    sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += in[i]; // locals: uninitialized
  return sum;
}
__global__ void locals(const int *in, int *out, bool right) {
  __shared__ int staged[32];
  int first, own;
  if (threadIdx.x == 0)
    first = in[0];
  if (threadIdx.x < 4)
    own = in[threadIdx.x];
  staged[threadIdx.x] = own;
  const int sum = sumOf(in, right) + __shfl_sync(~0u, first, 0);
  own *= 2; // locals: uninitialized
  if (threadIdx.x < 4 || !right)
    out[threadIdx.x] = own + sum + staged[threadIdx.x];
}
__device__ float twice(float value) { return 2 * value; }
template <bool Right> __global__ void accumulators(const int *in, float *out) {
  __shared__ float staged;
  float sum, tile[2][4], ends[2];
  float4 vector;
  unsigned bits, shifted;
  if constexpr (Right) {
    sum = bits = 0;
    vector = {};
    memset(tile, 0, sizeof tile);
    ends[0] = ends[1] = 0;
  }
  for (int i = 0; i < 4; ++i) {
    sum += in[i];                            // accumulators: uninitialized
    vector.x += in[i];                       // accumulators: uninitialized
    tile[0][i] = fmaf(in[i], 2, tile[0][i]); // accumulators: uninitialized
    bits |= in[i] << i;                      // accumulators: uninitialized
    shifted = shifted << 8 | in[i];
  }
  for (int i = 0; i < 4; ++i)
    ends[i < 2 ? i : 1] = ends[i < 2 ? i : 1] + in[i]; // accumulators: uninitialized
  sum = twice(sum) + twice(ends[1]);
  staged = sum;
  ((float4 *)out)[0] = vector;
  ((float4 *)out)[1] = *(float4 *)tile[0];
  out[8] = staged + bits + shifted;
}
// What is unset here is overwritten or shifted out.
__global__ void discarded(const short *in, unsigned long long *out) {
  int2 pair;
  pair.y = pair.x * 2;
  pair.x = pair.y = in[0];
  alignas(8) short parts[4];
  for (int i = 1; i < 4; ++i)
    parts[i] = in[i];
  *out = (*(unsigned long long *)parts >> 16) + pair.y;
  int window[2];
  window[1] = window[0] * 2;
  window[0] = window[1] = in[0];
  unsigned long long copied;
  memcpy((char *)&copied + 2, in, 6);
  out[1] = (copied >> 16) + window[1];
  int buffers[2];
  const int front = in[0], back = 1 - front;
  buffers[in[1] == 0 ? front : back] = buffers[in[1] != 0 ? front : back] * 2;
  buffers[0] = buffers[1] = in[0];
  out[2] = buffers[front];
  int sides[2];
  const bool isOdd = in[1] & 1;
  sides[!isOdd ? front : back] = sides[isOdd ? front : back] * 2;
  sides[0] = sides[1] = in[0];
  out[2] += sides[front];
}
__global__ void indices(int *data, int large, int back, bool right) {
  const unsigned hash = (threadIdx.x + large) * 2654435761u * large;
  int sum = data[hash % 8] + data[hash >> 29] + data[threadIdx.x + 1 + back];
  if (!right) {
    const size_t row = large * (threadIdx.x + large);
    sum += data[row + 1];       // indices: index-overflow
    sum += data[large * large]; // indices: index-overflow
  }
  const int *chosen = right ? data : data + large * large;
  for (int i = 0; i < 2; ++i)
    sum += *chosen++; // indices: index-overflow
  const int *previous = data + large * large;
  for (int i = 0; i < 2; previous = data + i++)
    sum += i == 0 ? 0 : *previous;
  data[8] = sum;
}

// The end of the program.

__global__ void asserting(int value) { assert(value == 0); }
__global__ void endless(int *data, volatile int *started) {
  data[64] = 1;
  *started = 1;
  for (volatile unsigned rounds = 0; rounds != ~0u; rounds = 1) {
  }
}
__global__ void unawaited(int *data) { data[64] = 1; } // unawaited: out-of-bounds

void addCopyOfLocal(int *data, cudaStream_t stream) {
  const int local[2] = {data != nullptr, 2};
  cudaMemcpyAsync(data, local, sizeof local, cudaMemcpyHostToDevice, stream);
}

void graphs(int *data, bool hasEdge, bool copiesLocal) {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&event);
  const auto follow = [&](cudaStream_t later, cudaStream_t earlier) {
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
  };
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  if (copiesLocal)
    addCopyOfLocal(data, first);
  follow(second, first);
  cudaMemsetAsync(data, 1, 8, first);
  cudaMemsetAsync(data + 8, 1, 8, second);
  if (hasEdge)
    follow(second, first);
  cudaMemcpyAsync(data + 16, data, 8, cudaMemcpyDeviceToDevice, second); // branches: stream-race
  cudaMemsetAsync(data + 24, 1, 8, first);
  follow(first, second);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, first), cudaGraphLaunch(exec, first);
}

void pitched(int *data) {
  int *rows, host[2][8] = {};
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, sizeof host[0], 2);
  cudaMemcpy2D(rows, pitch, host, sizeof host[0], sizeof host[0], 2, cudaMemcpyHostToDevice);
  apply<<<1, 1>>>([=] __device__ { *data = rows[8]; }); // pitch: uninitialized
  cudaFree(rows);
}

__global__ void awaitHost(volatile int *go) {
  while (*go == 0) {
  }
}
__global__ void pollHost(int *go) {
  while (atomicAdd_system(go, 0) == 0) {
  }
}
void latch(bool right) {
  int *go;
  cudaMallocHost(&go, sizeof *go);
  *go = 0;
  awaitHost<<<1, 1>>>(go);
  if (right)
    *(volatile int *)go = 1;
  else
    *go = 1; // latch: stream-race
  cudaDeviceSynchronize();
  cudaFreeHost(go);
}
void atomicLatch(bool right) {
  int *go;
  cudaMallocHost(&go, sizeof *go);
  *go = 0;
  pollHost<<<1, 1>>>(go);
  if (right)
    *(volatile int *)go = 1;
  else
    *go = 1; // atomic-latch: stream-race
  cudaDeviceSynchronize();
  cudaFreeHost(go);
}
// The host's increment comes once the kernel is polling, so its read is the first to race.
__global__ void greetAndPollHost(volatile int *started, int *go) {
  while (atomicAdd_system(go, 0) == 0)
    *started = 1;
}
void countedLatch(bool right) {
  int *words;
  cudaMallocHost(&words, 2 * sizeof *words);
  words[0] = words[1] = 0;
  volatile int *started = words + 1;
  greetAndPollHost<<<1, 1>>>(started, words);
  // This read is not checked, since as a signal it could order the poll before the increment.
  [=]() __attribute__((noinline, no_sanitize("thread"))) {
    while (*started == 0)
      cudaStreamQuery(nullptr);
  }();
  if (right)
    *(volatile int *)words = 1;
  else
    ++*words; // counted-latch: stream-race
  cudaDeviceSynchronize();
  cudaFreeHost(words);
}

// The arrays are freed, though textures that are never destroyed still name them.
void freedArrays() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc plain = {cudaResourceTypeArray}, levels = {cudaResourceTypeMipmappedArray};
  cudaMallocArray(&plain.res.array.array, &format, 4, 4);
  cudaMallocMipmappedArray(&levels.res.mipmap.mipmap, &format, {4, 4, 0}, 2);
  const cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &plain, &description, nullptr);
  cudaCreateTextureObject(&texture, &levels, &description, nullptr);
  cudaFreeArray(plain.res.array.array);
  cudaFreeMipmappedArray(levels.res.mipmap.mipmap);
}

int main(int, char **arguments) {
  const std::string scenario = arguments[1];
  const bool right = scenario == "clean";
  int *in, *data;
  cudaMalloc(&in, 256), cudaMalloc(&data, 256);
  cudaMemset(in, 0, 256);
  const auto runs = [&](const char *name) {
    cudaMemset(data, 0, 256);
    return right || scenario == name;
  };
  if (runs("copies"))
    stages<<<1, 64>>>(in, data, right), piped<<<1, 64>>>(in, data, right);
  if (runs("sources"))
    sources<<<1, 64>>>(data, right);
  if (runs("storage"))
    united<<<1, 64>>>(in, data, right);
  if (runs("scopes"))
    scoped<<<2, 2>>>(data, right), relaxed<<<2, 1>>>(data, right);
  if (runs("unfenced-lock"))
    locked<<<3, 2>>>(data, true, right);
  if (runs("late-fence"))
    locked<<<3, 1>>>(data, right, true);
  if (runs("last-block"))
    lastBlock<<<4, 32>>>(data, right);
  if (runs("early-signal"))
    announced<<<4, 2>>>(data, (unsigned *)data + 63, right);
  if (runs("unguarded"))
    transfer<<<9, 1>>>(in, data, data + 8), largest<<<2, 8>>>((float *)data + 16);
  if (runs("guesses"))
    guesses<<<2, 8>>>((int **)data, (Best *)data + 1, (__half *)(data + 4), data + 8);
  if (runs("converted-guesses"))
    convertedGuesses<<<2, 8>>>((unsigned *)data, (float *)data + 1, (__half *)(data + 2),
                               (double *)data + 2);
  if (runs("passed-guesses"))
    passedGuesses<<<2, 8>>>((float *)data, (__half2 *)data + 1, (__half_raw *)(data + 2),
                            (int2 *)data + 2);
  if (runs("branching-guesses"))
    branchingGuesses<<<2, 8>>>((float *)data);
  if (runs("wide-guesses"))
    wideGuesses<<<2, 8>>>((longlong2 *)data, (longlong2 *)data + 1);
  if (runs("beside-guess"))
    besideGuess<<<1, 2>>>(data, data + 1, right);
  if (runs("exchanges"))
    exchanges<<<3, 2>>>(data, right);
  if (runs("twins")) {
    cudaMemset(data, 1, 256);
    twins<<<right ? 1 : 2, 2>>>(data, data + 8, 3);
  }
  if (runs("idioms"))
    lookBack<<<8, 1>>>(data), doubleChecked<<<8, 4>>>(data + 32);
  if (runs("spaces"))
    spaces<<<1, 1>>>(data, right);
  if (scenario == "symbol")
    store<<<1, 32>>>(symbol);
  static Scaler scaler;
  if (runs("this"))
    scaler.run(data, right);
  if (runs("locals"))
    locals<<<1, 32>>>(in, data, right);
  if (runs("accumulators"))
    (right ? accumulators<true> : accumulators<false>)<<<1, 1>>>(in, (float *)data);
  if (runs("discarded"))
    discarded<<<1, 1>>>((const short *)in, (unsigned long long *)data);
  if (runs("indices"))
    indices<<<1, 1>>>(data, 1 << 16, -1, right);
  if (runs("branches") || scenario == "dead-local")
    graphs(data, scenario != "branches", scenario == "dead-local");
  if (runs("latch"))
    latch(right);
  if (runs("atomic-latch"))
    atomicLatch(right);
  if (runs("counted-latch"))
    countedLatch(right);
  if (right)
    freedArrays();
  if (scenario == "pitch")
    pitched(data);
  if (scenario == "assert")
    asserting<<<1, 1>>>(1);
  if (scenario == "unawaited") {
    unawaited<<<1, 1>>>(data); // unawaited: unfinished-kernel
    cudaFreeAsync(in, nullptr), cudaFreeAsync(data, nullptr);
    return 0;
  }
  if (scenario == "signal") {
    volatile int *started;
    cudaMallocHost(&started, sizeof *started);
    *started = 0;
    endless<<<1, 1>>>(data, started);
    // This read is not checked, since it would wait for the grid to end.
    [=]() __attribute__((noinline, no_sanitize("thread"))) {
      while (*started == 0)
        cudaStreamQuery(nullptr);
    }();
    std::raise(std::stoi(arguments[2]));
  }
  cudaFree(in), cudaFree(data);
}
