// The table of cu2cc's options: all of nvcc's, and a few of our own.
#pragma once

#include "Driver/Request.h"

#include <array>
#include <functional>
#include <span>
#include <string_view>

namespace cu2cpp::driver {

enum class Support {
  Own,         ///< nvcc does not have it.
  Implemented, ///< It does what it does under nvcc, or what its summary says.
  Accepted,    ///< It has no meaning here.
  Refused      ///< It is an error, for the reason in its summary.
};

constexpr const char *kSummary =
    "Builds CUDA programs to run on the CPU. Takes nvcc's command line.";

/// The titles under which --help and the man page list the options.
constexpr std::array<std::pair<Support, const char *>, 4> kSections{{
    {Support::Own, "Options that nvcc does not have"},
    {Support::Implemented, "nvcc's options that are implemented"},
    {Support::Accepted, "nvcc's options that are accepted and have no meaning here"},
    {Support::Refused, "nvcc's options that are refused"},
}};

struct Option {
  /// Its names, each with its dashes, and then a placeholder if it takes a value:
  ///   NAME   one value, after `=` or as the next argument, or joined to a one-letter name
  ///   NAME,  a comma-separated list of them
  ///   a|b    one of these
  ///   [=A]   an optional value, after `=` only
  std::string_view spelling;
  Support support;
  std::string_view summary = {};
  /// Is called once for each item of a list.
  std::function<void(Request &, const std::string &value)> apply = nullptr;

  Words names() const;
  /// Empty if it takes no value.
  std::string_view placeholder() const;
};

std::span<const Option> options();

/// The text of --help, which lists the whole table.
std::string helpText();

} // namespace cu2cpp::driver
