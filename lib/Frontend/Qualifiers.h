// What can be said of CUDA's qualifiers while a tree may still have errors.
#pragma once

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace cu2cpp {

inline bool isAnnotated(const clang::Decl &function, llvm::StringRef word) {
  return llvm::any_of(function.specific_attrs<clang::AnnotateAttr>(),
                      [&](const clang::AnnotateAttr *one) { return one->getAnnotation() == word; });
}

/// The innermost function with a qualifier decides, since a lambda may have none.
inline bool isDeviceOnly(const clang::DeclContext *scope) {
  for (; scope; scope = scope->getParent())
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(scope)) {
      if (isAnnotated(*function, "host"))
        return false;
      if (function->hasAttr<clang::CUDAGlobalAttr>() || isAnnotated(*function, "device"))
        return true;
    }
  return false;
}

} // namespace cu2cpp
