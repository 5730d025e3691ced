// The rule on intrinsics that the GPU of -arch does not have.
#include "Rules/Families.h"
#include "Rules/Survey.h"

namespace cu2cpp {
namespace {

using namespace clang;

/// The oldest __CUDA_ARCH__ that declares the library's function; 0 if every GPU of CUDA 13 has it.
int firstArchitecture(const FunctionDecl &function) {
  const StringRef name = identifierOf(&function);
  if (!function.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return 0;
  if (name.starts_with("__reduce_") && name.ends_with("_sync"))
    return 800;
  if (!name.starts_with("atomic") || function.getNumParams() < 2)
    return 0;
  const QualType operand = function.getParamDecl(1)->getType();
  const StringRef record = identifierOf(operand->getAsRecordDecl());
  const bool isWide = !operand->isIncompleteType() && !operand->isDependentType() &&
                      function.getASTContext().getTypeSize(operand) == 128;
  return isWide || record == "float2" ? 900 : 0;
}

} // namespace

void checkArchitecture(const Survey &survey, int arch) {
  for (const Code &code : survey.code())
    for (const CallSite &call : code.calls)
      if (call.callee && survey.isLibrary(*call.callee) && firstArchitecture(*call.callee) > arch)
        survey.report(call.location, Diag::NewerArchitecture)
            << call.callee << firstArchitecture(*call.callee) / 10 << arch / 10;
}

} // namespace cu2cpp
