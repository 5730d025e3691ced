// Keeps the checker from checking itself.
#pragma once

#include <utility>

namespace cu2cpp::runtime::checker {

/// The standard library may call the program's copy of one of its templates, which has hooks. While
/// one of these lives, the calling thread's hooks do nothing.
class Inside {
public:
  Inside() : before_(std::exchange(now, true)) {}
  ~Inside() { now = before_; }
  Inside(const Inside &) = delete;
  Inside &operator=(const Inside &) = delete;

  static inline __attribute__((tls_model("initial-exec"))) __thread bool now;

private:
  bool before_;
};

} // namespace cu2cpp::runtime::checker
