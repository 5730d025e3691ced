// Objects that last as long as the process.
#pragma once

namespace cu2cpp::runtime {

/// The process's one T. It is made on first use and never destroyed, so that static constructors
/// and destructors may call the API.
template <class T> T &immortal() {
  static T *const instance = new T;
  return *instance;
}

} // namespace cu2cpp::runtime
