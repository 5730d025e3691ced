// flags: -lcusolver
// cuSOLVER on singular, empty and invalid problems. Nothing but this program writes to stdout.
#include "library_test.h"

#include <cusolverDn.h>
#include <pthread.h>

cusolverDnHandle_t handle;
constexpr int kWork = 1 << 20;
float *work;
int *info;
const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

void report(const char *what, int status, const float *values = nullptr, int count = 0) {
  cudaDeviceSynchronize();
  printf("info %d, ", *info);
  exactly(what, status, values, count);
  *info = 77;
}

void cholesky() {
  for (float last : {5.f, 1.f, -3.f, NAN}) {
    float *a = listed<float>({4, 2, 99, last});
    report("potrf", cusolverDnSpotrf(handle, lower, 2, a, 2, work, kWork, info), a, 3);
  }
  float *a = listed<float>({4, 99, 2, 5});
  report("upper potrf", cusolverDnSpotrf(handle, CUBLAS_FILL_MODE_UPPER, 2, a, 2, work, kWork, info), a, 4);
}

void lu() {
  int *pivots = room<int>(3);
  for (std::initializer_list<float> values : {std::initializer_list<float>{1, 2, 2, 4}, {0, 0, 1, 2}, {-2, 2, 1, 3}, {0, 0, 0, 0}}) {
    float *a = listed(values);
    report("getrf", cusolverDnSgetrf(handle, 2, 2, a, 2, work, pivots, info), a, 4);
    exactly("pivots", 0, pivots, 2);
  }
  float *a = listed<float>({0, 1, 1, 2});
  report("getrf without exchanges", cusolverDnSgetrf(handle, 2, 2, a, 2, work, nullptr, info));
}

void qr() {
  for (std::initializer_list<float> values : {std::initializer_list<float>{3, 4, 1, 2}, {3, 0, 1, 2}, {0, 0, 1, 2}}) {
    float *a = listed(values), *tau = room<float>(2);
    report("geqrf", cusolverDnSgeqrf(handle, 2, 2, a, 2, tau, work, kWork, info), a, 4);
    exactly("tau", 0, tau, 2);
  }
}

void spectra() {
  for (float odd : {3.f, NAN, INFINITY}) {
    for (cusolverEigMode_t job : {CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR}) {
      float *a = listed<float>({2, 1, 1, 1, odd, 1, 1, 1, 5}), *values = repeated<float>(3, 7);
      report("syevd", cusolverDnSsyevd(handle, job, lower, 3, a, 3, values, work, kWork, info), values, 3);
    }
    float *a = listed<float>({2, 1, 1, 1, odd, 1, 1, 1, 5}), *values = repeated<float>(3, 7);
    report("gesvd", cusolverDnSgesvd(handle, 'A', 'A', 3, 3, a, 3, values, room<float>(9), 3, room<float>(9), 3, work, kWork, nullptr, info), values, 3);
  }
  float *a = listed<float>({2, 1, NAN, 2}), *values = repeated<float>(2, 7);
  report("syevd reads one triangle", cusolverDnSsyevd(handle, CUSOLVER_EIG_MODE_VECTOR, lower, 2, a, 2, values, work, kWork, info), values, 2);
  printf("wide gesvd [%d]\n", cusolverDnSgesvd(handle, 'N', 'N', 1, 2, a, 1, values, a, 1, a, 2, work, kWork, nullptr, info));
  cudaDeviceSynchronize();
}

/// On a GPU, these leave an error with which the next call of some routines fails. So they come last.
void emptyAndInvalid() {
  float *a = listed<float>({4, 99, 2, 5});
  int *pivots = room<int>(3);
  report("empty potrf", cusolverDnSpotrf(handle, lower, 0, a, 1, work, kWork, info));
  report("potrf with a short lda", cusolverDnSpotrf(handle, lower, 2, a, 1, work, kWork, info));
  report("potrf of negative order", cusolverDnSpotrf(handle, lower, -1, a, 1, work, kWork, info));
  report("empty getrf", cusolverDnSgetrf(handle, 0, 0, a, 1, work, pivots, info));
}

/// The host thread that waits may be the one that does the work, whatever the size of its stack.
void *factorLargeMatrix(void *) {
  constexpr int kOrder = 300;
  float *a = mixed<float>(kOrder * kOrder, 1);
  int *pivots = room<int>(kOrder);
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < kOrder; ++i)
      a[i * kOrder + i] = 10000;
    report("getrf", cusolverDnSgetrf(handle, kOrder, kOrder, a, kOrder, work, pivots, info));
  }
  return nullptr;
}

void smallStack() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512 << 10);
  pthread_t thread;
  pthread_create(&thread, &attributes, factorLargeMatrix, nullptr);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

int main() {
  cusolverDnCreate(&handle);
  work = room<float>(kWork), info = listed({77});
  SECTION(cholesky);
  SECTION(lu);
  SECTION(smallStack);
  SECTION(qr);
  SECTION(spectra);
  SECTION(emptyAndInvalid);
  cusolverDnDestroy(handle);
}
