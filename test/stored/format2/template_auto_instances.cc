// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#define CU2CPP_FORMAT 2
#include <cu2cpp/prelude.h>
#if CU2CPP_LOWERED(2787093169)
#include <cu2cpp/lowered.h>
#endif
#line 1 "semantics/template_auto_instances.cu"
// Arguments of an `auto` parameter that are equal but differ in type are different instantiations.
#include <cstdio>
template <auto V> __global__ void k(int *out) {
  struct cu2cpp_thread {
#line 3
    CU2CPP_KERNEL("k", 3, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(int *out) const
#line 3
{ out[threadIdx.x] = sizeof(V); }
  };
  if constexpr ((cu2cpp::same<cu2cpp::Constant<decltype(V), V>, cu2cpp::Constant<int, 1>>)) {
#if CU2CPP_LOWERED(2787093169)
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, int *out) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), int *out) {
      CU2CPP_FUSED
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 3
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 3
          out[unsigned(tx)] = 4ul;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<1, 1, 1>>;
#else
  using cu2cpp_lowered = cu2cpp::NotLowered;
#endif
#line 3 "semantics/template_auto_instances.cu"
  cu2cpp::launch<void(decltype(out)), k<V>, cu2cpp_thread, cu2cpp_lowered>(out);
  } else  if constexpr ((cu2cpp::same<cu2cpp::Constant<decltype(V), V>, cu2cpp::Constant<unsigned long, 1ul>>)) {
#if CU2CPP_LOWERED(2787093169)
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, false, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, int *out) {
      return true;
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), int *out) {
      CU2CPP_FUSED
      {
        const cu2cpp::Lanes lanes = cu2cpp::strip<1024>(0, width);
#line 3 "semantics/template_auto_instances.cu"
        for (int tx = lanes.begin; tx < lanes.end; ++tx) { // each thread
#line 3
          out[unsigned(tx)] = 8ul;
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block, cu2cpp::Shape<1, 1, 1>>;
#else
  using cu2cpp_lowered = cu2cpp::NotLowered;
#endif
#line 3 "semantics/template_auto_instances.cu"
  cu2cpp::launch<void(decltype(out)), k<V>, cu2cpp_thread, cu2cpp_lowered>(out);
  } else  {
#line 3 "semantics/template_auto_instances.cu"
  cu2cpp::launch<void(decltype(out)), k<V>, cu2cpp_thread>(out);
  }
}
#line 4
int main() {
  int *out; cudaMallocManaged(&out, 2 * sizeof(int));
  (cu2cpp::configure(1, 1), k<1>(out)); (cu2cpp::configure(1, 1), k<1ul>(out + 1)); cudaDeviceSynchronize();
  printf("%d %d\n", out[0], out[1]);
}
