#include "Emit/Shield.h"

#include "Print/Identifiers.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cu2cpp {

std::string shieldFromMacros(const std::string &text, const Preprocessor &preprocessor) {
  std::string before, after;
  for (const std::string &name : plan::identifiersIn(text)) {
    const IdentifierInfo *identifier = preprocessor.getIdentifierInfo(name);
    const MacroDirective *latest = preprocessor.getLocalMacroDirectiveHistory(identifier);
    const MacroInfo *macro = latest ? latest->getMacroInfo() : nullptr;
    if (!macro || macro->isBuiltinMacro() ||
        preprocessor.getSourceManager().isInSystemHeader(macro->getDefinitionLoc()))
      continue;
    before += "#pragma push_macro(\"" + name + "\")\n#undef " + name + '\n';
    after += "#pragma pop_macro(\"" + name + "\")\n";
  }
  return before + text + after;
}

std::string shieldOurNames(std::string text, const Preprocessor &preprocessor) {
  for (size_t at = 0; (at = text.find("cu2cpp::", at)) != std::string::npos;) {
    const std::string name =
        StringRef(text)
            .substr(at)
            .take_while([](char one) { return isAsciiIdentifierContinue(one) || one == ':'; })
            .str();
    const std::string shielded = shieldFromMacros(name + '\n', preprocessor);
    const std::string written = shielded == name + '\n' ? name : '\n' + shielded;
    text.replace(at, name.size(), written);
    at += written.size();
  }
  return text;
}

} // namespace cu2cpp
