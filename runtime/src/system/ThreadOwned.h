// Objects of which each OS thread has its own.
#pragma once

#include <pthread.h>

namespace cu2cpp::runtime {

/// The calling thread's T, made on first use and destroyed when the thread ends. Unlike a
/// thread_local, the main thread's lives on, for static destructors that launch kernels.
template <class T> T &threadOwned() {
  static __attribute__((tls_model("initial-exec"))) __thread T *object;
  if (object == nullptr) [[unlikely]] {
    static const pthread_key_t key = [] {
      pthread_key_t made = {};
      pthread_key_create(&made, [](void *owned) {
        object = nullptr;
        delete static_cast<T *>(owned);
      });
      return made;
    }();
    object = new T;
    pthread_setspecific(key, object);
  }
  return *object;
}

} // namespace cu2cpp::runtime
