// Warns of a printf in device code whose format does not fit its arguments. A GPU packs them by
// their own sizes and unpacks them by the format's, so one misfit also garbles those that follow.
#include "Rules/Families.h"
#include "Rules/Survey.h"

namespace cu2cpp {
namespace {

using namespace clang;

/// What an argument is after the default promotions.
enum class Passed { Int, Long, Double, Pointer, Other };

constexpr std::array kNames = {"a 32-bit integer", "a 64-bit integer", "a floating-point number",
                               "a pointer"};

struct Wanted {
  StringRef conversion;
  Passed kind;
};

/// The arguments that the format takes, as far as it is well formed.
std::vector<Wanted> argumentsOf(StringRef format) {
  std::vector<Wanted> wanted;
  for (size_t start = 0; (start = format.find('%')) != StringRef::npos;) {
    format = format.drop_front(start);
    const size_t last = format.find_first_not_of("-+ #0123456789.*hlzjt", 1);
    if (last == StringRef::npos)
      break;
    const StringRef conversion = format.take_front(last + 1);
    const char letter = conversion.back();
    format = format.drop_front(conversion.size());
    wanted.insert(wanted.end(), conversion.count('*'), {conversion, Passed::Int});
    if (StringRef("cdiouxX").contains(letter))
      wanted.push_back({conversion, conversion.find_first_of("lzjt") != StringRef::npos
                                        ? Passed::Long
                                        : Passed::Int});
    else if (StringRef("aAeEfFgG").contains(letter))
      wanted.push_back({conversion, Passed::Double});
    else if (letter == 's' || letter == 'p')
      wanted.push_back({conversion, Passed::Pointer});
    else if (letter != '%')
      break;
  }
  return wanted;
}

bool fits(QualType type, Passed wanted, const ASTContext &context) {
  Passed given = Passed::Other;
  if (type->isIntegralOrEnumerationType())
    given = context.getTypeSize(type) > 32 ? Passed::Long : Passed::Int;
  else if (type->isRealFloatingType())
    given = Passed::Double;
  else if (type->isPointerType() || type->isNullPtrType())
    given = Passed::Pointer;
  // An address prints just as well as a 64-bit number.
  return given == wanted || (given == Passed::Pointer && wanted == Passed::Long);
}

void checkCall(const Survey &survey, const CallExpr &call) {
  const auto *format = dyn_cast<StringLiteral>(call.getArg(0)->IgnoreParenImpCasts());
  if (!format || format->getCharByteWidth() != 1)
    return;
  unsigned next = 1;
  for (const auto &[conversion, kind] : argumentsOf(format->getString())) {
    const Expr *argument = next < call.getNumArgs() ? call.getArg(next++) : nullptr;
    if (argument && fits(argument->getType(), kind, survey.context()))
      continue;
    const Expr &blamed = argument ? *argument : *format;
    survey.report(blamed.getBeginLoc(), Diag::PrintfFormat)
        << conversion << kNames.at(size_t(kind)) << (argument != nullptr)
        << blamed.IgnoreParenImpCasts()->getType();
    return;
  }
}

} // namespace

void checkFormats(const Survey &survey) {
  for (const Code &code : survey.code()) {
    if (code.isPattern || !code.runsOnDevice)
      continue;
    for (const CallSite &site : code.calls)
      if (const auto *call = dyn_cast_or_null<CallExpr>(site.node);
          call && call->getNumArgs() > 0 && identifierOf(site.callee) == "printf" &&
          survey.isLibrary(*site.callee) && !survey.isInDeadBranch(code, call, true))
        checkCall(survey, *call);
  }
}

} // namespace cu2cpp
