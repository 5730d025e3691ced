// Runs one kernel on the first OpenCL CPU device: host KERNELS.cl NAME [BUILD_OPTIONS]
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

#include "../jobs.h"

using namespace bench;

namespace {

cl_context context;
cl_command_queue queue;
cl_kernel kernel;

void check(cl_int status) {
  if (status == CL_SUCCESS)
    return;
  std::fprintf(stderr, "OpenCL error %d\n", status);
  std::exit(1);
}

// Calls an OpenCL constructor, whose last parameter receives the status.
template <class Constructor, class... Args> auto create(Constructor constructor, Args... args) {
  cl_int status;
  const auto object = constructor(args..., &status);
  check(status);
  return object;
}

cl_device_id cpu_device() {
  std::array<cl_platform_id, 16> platforms{};
  check(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
  cl_device_id device = nullptr;
  for (cl_platform_id platform : platforms)
    if (platform && !device)
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
  if (!device)
    check(CL_DEVICE_NOT_FOUND);
  return device;
}

void load_kernel(const char *path, const char *name, std::string options) {
  const cl_device_id device = cpu_device();
  context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  std::ifstream file(path);
  const std::string source(std::istreambuf_iterator<char>(file), {});
  const char *text = source.c_str();
  const cl_program program = create(clCreateProgramWithSource, context, 1, &text, nullptr);
  options += " -DBLOCK=" + std::to_string(kBlock) + " -DTILE=" + std::to_string(kTile) +
             " -DBINS=" + std::to_string(Histogram::kBins);
  const cl_int status = clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    std::vector<char> log(1 << 16);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    std::fputs(log.data(), stderr);
  }
  check(status);
  kernel = create(clCreateKernel, program, name);
}

template <class T> cl_mem upload(const std::vector<T> &host) {
  return create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, host.size() * sizeof(T),
                const_cast<T *>(host.data()));
}

template <class T> struct Output {
  explicit Output(const std::vector<T> &initial) : count(initial.size()), mem(upload(initial)) {}
  explicit Output(size_t size) : Output(std::vector<T>(size)) {}
  void clear() const {
    const T zero{};
    check(clEnqueueFillBuffer(queue, mem, &zero, sizeof zero, 0, count * sizeof(T), 0, nullptr,
                              nullptr));
  }
  std::vector<T> read() const {
    std::vector<T> host(count);
    check(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, count * sizeof(T), host.data(), 0, nullptr,
                              nullptr));
    return host;
  }
  size_t count;
  cl_mem mem;
};

struct Range {
  size_t global[2], local[2];
};
Range line(int n) { return {{size_t(ceil_div(n, kBlock)) * kBlock, 1}, {kBlock, 1}}; }
Range plane(int w, int h) {
  return {{size_t(ceil_div(w, kTile)) * kTile, size_t(ceil_div(h, kTile)) * kTile}, {kTile, kTile}};
}

// Sets the arguments and returns a function that launches the kernel and waits.
template <class... Args> auto launcher(Range range, Args... args) {
  cl_uint index = 0;
  (check(clSetKernelArg(kernel, index++, sizeof args, &args)), ...);
  return [range] {
    check(clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, range.global, range.local, 0, nullptr,
                                 nullptr));
    check(clFinish(queue));
  };
}

int run_job(const std::string &name) {
  const auto time = [&](const auto &job, auto run, const auto &...outputs) {
    return measure(name.c_str(), run, [&] { return job.verify(outputs.read()...); });
  };
  const Range strided = line(kStrideGrid * kBlock);
  if (name == "saxpy") {
    const Axpy job;
    const Output<float> y(job.y);
    return time(job, launcher(line(job.n), job.n, job.a, upload(job.x), y.mem), y);
  }
  if (name == "triad") {
    const Axpy job;
    const Output<float> out(job.n);
    return time(job, launcher(strided, job.n, job.a, upload(job.x), upload(job.y), out.mem), out);
  }
  if (name == "stencil2d") {
    const Stencil job;
    const Output<float> out(job.in.size());
    return time(job, launcher(plane(job.w, job.h), job.w, job.h, upload(job.in), out.mem), out);
  }
  if (name == "matmul_naive" || name == "matmul_tiled") {
    const Matmul job;
    const Output<float> c(job.a.size());
    return time(job, launcher(plane(job.n, job.n), job.n, upload(job.a), upload(job.b), c.mem), c);
  }
  if (name == "reduce_tree") {
    const BlockSums job;
    const Output<float> sums(job.blocks);
    return time(job, launcher(line(job.n), job.n, upload(job.in), sums.mem), sums);
  }
  if (name == "reduce_shuffle") {
    const TotalSum job;
    const Output<int> total(1);
    const auto launch = launcher(line(job.n), job.n, upload(job.in), total.mem);
    return time(job, [&] { total.clear(), launch(); }, total);
  }
  if (name == "scan_block") {
    const BlockScan job;
    const Output<int> out(job.n);
    return time(job, launcher(line(job.n), job.n, upload(job.in), out.mem), out);
  }
  if (name == "histogram") {
    const Histogram job;
    const Output<unsigned> bins(Histogram::kBins);
    const auto launch = launcher(strided, job.n, upload(job.in), bins.mem);
    return time(job, [&] { bins.clear(), launch(); }, bins);
  }
  if (name == "black_scholes") {
    const Options job;
    const Output<float> call(job.n), put(job.n);
    const auto launch = launcher(line(job.n), job.n, job.rate, job.sigma, upload(job.spot),
                                 upload(job.strike), upload(job.years), call.mem, put.mem);
    return time(job, launch, call, put);
  }
  if (name == "nbody") {
    const Bodies job;
    const Output<float> out(job.body.size());
    return time(job, launcher(line(job.n), job.n, job.softening, upload(job.body), out.mem), out);
  }
  if (name == "mandelbrot") {
    const Mandelbrot job;
    const Output<int> out(job.w * job.h);
    const auto launch = launcher(plane(job.w, job.h), job.w, job.h, job.limit, job.left, job.top,
                                 job.step, out.mem);
    return time(job, launch, out);
  }
  std::fprintf(stderr, "unknown job %s\n", name.c_str());
  return 2;
}

} // namespace

int main(int argc, char **argv) {
  if (argc < 3) {
    std::fprintf(stderr, "usage: %s KERNELS.cl NAME [BUILD_OPTIONS]\n", argv[0]);
    return 2;
  }
  load_kernel(argv[1], argv[2], argc > 3 ? argv[3] : "");
  return run_job(argv[2]);
}
