// cuda_occupancy.h over a range of kernels and settings, for the properties of two kinds of GPU.
#include <cstdio>
#include <cuda_occupancy.h>
#include <initializer_list>

void sweep(int major, int minor, int threads, size_t sharedKib) {
  cudaOccDeviceProp device;
  device.computeMajor = major, device.computeMinor = minor, device.numSms = 10, device.warpSize = 32;
  device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = threads;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.sharedMemPerBlock = 49152, device.sharedMemPerMultiprocessor = sharedKib << 10;
  device.sharedMemPerBlockOptin = (sharedKib - 1) << 10, device.reservedSharedMemPerBlock = 1024;
  for (const int registers : {0, 21, 72, 255}) {
    unsigned hash = 0;
    cudaFuncAttributes attributes = {};
    attributes.maxThreadsPerBlock = 800, attributes.numRegs = registers;
    attributes.sharedSizeBytes = 300, attributes.maxDynamicSharedSizeBytes = 60000;
    const cudaOccFuncAttributes kernel = attributes;
    cudaOccDeviceState state;
    int grid, block;
    cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &device, &kernel, &state, 9000);
    for (const int carveout : {-1, 0, 37})
      for (const int size : {1, 96, 333, 1024, 1025})
        for (const size_t bytes : {0, 5000, 59000, 61000}) {
          cudaOccResult result;
          state.carveoutConfig = carveout;
          const int status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, size, bytes);
          for (const int value : {status, result.activeBlocksPerMultiprocessor, int(result.limitingFactors), result.blockLimitRegs, result.blockLimitSharedMem, result.allocatedRegistersPerBlock, int(result.allocatedSharedMemPerBlock)})
            hash = hash * 31 + value;
        }
    printf("%d.%d, %d registers: %d blocks of %d, %08x\n", major, minor, registers, grid, block, hash);
  }
}

int main() {
  sweep(9, 0, 2048, 228);
  sweep(8, 6, 1536, 100);
}
