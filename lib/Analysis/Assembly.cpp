#include "Analysis/Assembly.h"

#include "Analysis/Effects.h"

#include "clang/Basic/Version.h"

using namespace clang;

namespace cu2cpp {

std::string operandName(unsigned index) { return "cu2cpp_operand" + std::to_string(index); }

std::vector<const Expr *> operandsOf(const GCCAsmStmt &assembly) {
  std::vector<const Expr *> result;
  for (const Expr *output : assembly.outputs())
    result.push_back(output);
  for (const Expr *input : assembly.inputs())
    result.push_back(input);
  return result;
}

PtxTranslation translateAssembly(const GCCAsmStmt &assembly) {
  std::vector<PtxOperand> operands;
  const auto add = [&](StringRef constraint) {
    operands.push_back({constraint.str(), operandName(operands.size())});
  };
  for (unsigned i = 0; i < assembly.getNumOutputs(); ++i)
    add(assembly.getOutputConstraint(i));
  for (unsigned i = 0; i < assembly.getNumInputs(); ++i)
    add(assembly.getInputConstraint(i));
#if CLANG_VERSION_MAJOR >= 21
  return translatePtx(assembly.getAsmString(), operands);
#else
  return translatePtx(assembly.getAsmString()->getString(), operands);
#endif
}

Effects effectsOfAssembly(const GCCAsmStmt &assembly) {
  Effects result = 0;
  for (const std::string &word : translateAssembly(assembly).effects)
    result |= effectsNamed(word);
  for (const Expr *output : assembly.outputs())
    if (const VarDecl *variable = variableOf(*output); !variable || !variable->hasLocalStorage())
      result |= effect::kWrites;
  return result;
}

} // namespace cu2cpp
