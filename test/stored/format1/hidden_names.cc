// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#include <cu2cpp/prelude.h>
#include <cu2cpp/lowered.h>
#line 1 "lowering/hidden_names.cu"
// Code that is inlined into a kernel, where other things have the names that it uses.
#line 1 "lowering/harness.h"
// Runs a launch over cleared output, and prints a hash of what it leaves there.


#include <cstdio>

constexpr int kWords = 4096;
__managed__ unsigned in[kWords], out[kWords]; static const cu2cpp::Symbol cu2cpp_symbol_out(out, "out", cu2cpp::Space::Managed); static const cu2cpp::Symbol cu2cpp_symbol_in(in, "in", cu2cpp::Space::Managed);

template <class Launch> void show(const char *name, Launch launch) {
  for (unsigned i = 0; i < kWords; ++i) {
    in[i] = i * 2654435761U >> 20;
    out[i] = 0;
  }
  launch();
  const cudaError_t status = cudaDeviceSynchronize();
  unsigned hash = 0;
  for (const unsigned value : out)
    hash = hash * 31 + value;
  printf("%s: %08x %s\n", name, hash, cudaGetErrorName(status));
}

#define SHOW(...) show(#__VA_ARGS__, [&] { __VA_ARGS__; })
#line 4 "lowering/hidden_names.cu"
struct Counter {
  unsigned count;
  __device__ unsigned step() const { return 1; }
  __device__ void start(unsigned from) {
    count = from + step();
    __syncthreads();
  }
};

struct Hiding : Counter {
  unsigned count;
  __device__ unsigned step() const { return 1000; }
  __device__ void begin(unsigned from) {
    count = 7;
    start(from);
  }
};

class Guarded : protected Hiding {
public:
  __device__ unsigned run(unsigned from) {
    this->begin(from);
    return 100 * count + Counter::count + Counter::step();
  }
};

__global__ void hidden() {
  struct cu2cpp_thread {
#line 30
    CU2CPP_KERNEL("hidden", 30, 0u, 0u, false, false)
    CU2CPP_INLINE void operator()() const
#line 30
{
  Hiding both;
  both.begin(threadIdx.x);
  out[threadIdx.x] = 100 * both.count + both.Counter::count + both.Counter::step();
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width)) {
      CU2CPP_FUSED
      cu2cpp::InPlace<Hiding, 1024> both_all;
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 31
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          auto &both = both_all[tx];
#line 17
          both.count = 7;
          Counter *self = (Counter *)&both;
#line 8
          self->count = unsigned(1) + tx;
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 33
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          auto &both = both_all[tx];
#line 33
          unsigned earlier = 100 * both.count + ((Counter &)both).count;
#line 33
          out[long(tx)] = earlier + unsigned(1);
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<40, 1, 1>>;
#line 30
  cu2cpp::launch<void(), hidden, cu2cpp_thread, cu2cpp_lowered>();
}
#line 36
__global__ void guarded() {
  struct cu2cpp_thread {
#line 36
    CU2CPP_KERNEL("guarded", 36, 0u, 0u, false, false)
    CU2CPP_INLINE void operator()() const
#line 36
{ out[threadIdx.x] = Guarded().run(threadIdx.x); }
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width)) {
      CU2CPP_FUSED
      cu2cpp::InPlace<Guarded, 1024> self_all;
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 36
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          auto &self = self_all[tx];
#line 36
          new (self_all.address(tx)) Guarded(Guarded());
#line 25
          Hiding *self_2 = (Hiding *)&self;
#line 17
          self_2->count = 7;
          Counter *self_3 = (Counter *)self_2;
#line 8
          self_3->count = unsigned(1) + tx;
        }
      }
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 36
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
          auto &self = self_all[tx];
#line 36
          unsigned earlier = 100 * ((Hiding *)&self)->count + ((Counter *)&self)->count;
#line 36
          out[long(tx)] = earlier + unsigned(1);
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<40, 1, 1>>;
#line 36
  cu2cpp::launch<void(), guarded, cu2cpp_thread, cu2cpp_lowered>();
}
__device__ unsigned offset = 77, Scale = 3; static const cu2cpp::Symbol cu2cpp_symbol_Scale(Scale, "Scale", cu2cpp::Space::Device); static const cu2cpp::Symbol cu2cpp_symbol_offset(offset, "offset", cu2cpp::Space::Device);
__device__ unsigned bounded(unsigned value) {
  __syncthreads();
  return min(value * Scale + offset, 150U);
}

template <unsigned Scale> __global__ void parameters(unsigned offset, unsigned min) {
  struct cu2cpp_thread {
#line 44
    CU2CPP_KERNEL("parameters", 44, 0u, 0u, false, false)
    CU2CPP_INLINE void operator()(unsigned offset, unsigned min) const
#line 44
{
  out[threadIdx.x] = bounded(threadIdx.x) * Scale + offset + min;
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, unsigned offset, unsigned min) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), unsigned offset, unsigned min) {
      CU2CPP_FUSED
      // The block's threads meet here.
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
        CU2CPP_SIMD
#line 45
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 45
          out[long(tx)] = ::min(unsigned(tx) * ::Scale + ::offset, 150U) * 9u + offset + min;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<40, 1, 1>>;
#line 44
  cu2cpp::launch<void(decltype(offset), decltype(min)), parameters<Scale>, cu2cpp_thread, cu2cpp_lowered>(offset, min);
}


int main() {
  show("parameters<9><<<1, 40>>>(5, 6)", [&] { (cu2cpp::configure(1, 40), parameters<9>(5, 6)); });
  show("hidden<<<1, 40>>>()", [&] { (cu2cpp::configure(1, 40), hidden()); });
  show("guarded<<<1, 40>>>()", [&] { (cu2cpp::configure(1, 40), guarded()); });
}
