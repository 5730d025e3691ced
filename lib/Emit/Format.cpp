#include "Emit/Format.h"

#include "clang/Lex/Preprocessor.h"

namespace cu2cpp {

std::string formatDirective() { return "#define CU2CPP_FORMAT " + std::to_string(kFormat); }

std::string loweredGuard(const clang::Preprocessor &preprocessor) {
  const clang::MacroInfo *version =
      preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("CU2CPP_LOWERED_VERSION"));
  return "#if CU2CPP_LOWERED(" + preprocessor.getSpelling(version->getReplacementToken(0)) + ")\n";
}

} // namespace cu2cpp
