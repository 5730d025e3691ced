// The pieces of C++ that a plan carries from the source to the output.
#pragma once

#include <string>
#include <utility>

namespace cu2cpp::plan {

/// A spelling. Passes can hand it on and ask whether there is one, but they cannot compare it.
class Text {
public:
  Text() = default;
  explicit Text(std::string text) : text_(std::move(text)) {}

  explicit operator bool() const { return !text_.empty(); }
  /// For the lifter, the printer and the dump alone.
  const std::string &forPrinting() const { return text_; }

private:
  std::string text_;
};

/// In the spelling of a call, these stand for the next operand, and for what it points to.
constexpr char kValueHole = '\1', kPointeeHole = '\2';

} // namespace cu2cpp::plan
