// The checks, and which of them are on.
#pragma once

#include <array>
#include <string_view>

namespace cu2cpp::runtime::checker {

enum class Check {
#define CU2CPP_CHECK(id, name, group, fix) id,
#include "Rules/Checks.def"
#undef CU2CPP_CHECK
};

struct CheckText {
  std::string_view name, usualFix;
};

constexpr std::array kChecks = {
#define CU2CPP_CHECK(id, name, group, fix) CheckText{name, fix},
#include "Rules/Checks.def"
#undef CU2CPP_CHECK
};

inline const CheckText &textOf(Check check) { return kChecks[size_t(check)]; }

/// A bit for each check. All are on until a translated file names some.
inline unsigned enabledChecks = ~0U;

inline bool isOn(Check check) { return (enabledChecks >> unsigned(check) & 1) != 0; }

} // namespace cu2cpp::runtime::checker
