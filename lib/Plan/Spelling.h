// How operators, built-in variables and types are written, in the output and in dumps alike.
#pragma once

#include "Plan/Expr.h"

namespace cu2cpp::plan {

const char *spellingOf(Op op);
std::string spellingOf(Builtin builtin);

/// Of the innermost element, if it is an array.
const std::string &nameOf(Type type);
/// Such as `[4][8]`, or nothing.
std::string extentsOf(Type type);
/// Such as `float *p` or `int a[4]`.
std::string declarator(Type type, const std::string &name);

/// A primary expression with a Constant's value and type.
std::string spellingOfConstant(const Expr &constant);

} // namespace cu2cpp::plan
