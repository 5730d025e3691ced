// Offers the pass "textures" an inline form for each fetch that has one.
#include "Lift/Lifter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cu2cpp {

Lifter::Value Lifter::withInlineFetch(Value call, const FunctionDecl &callee) {
  using Fetch = std::pair<const char *, int>;
  const auto [function, dimensions] =
      llvm::StringSwitch<Fetch>(callee.getIdentifier() ? callee.getName() : "")
          .Case("tex1Dfetch", {"fetch", 0})
          .Case("tex1D", {"sample", 1})
          .Case("tex2D", {"sample", 2})
          .Case("tex3D", {"sample", 3})
          .Case("tex1DLayered", {"layered", 1})
          .Case("tex2DLayered", {"layered", 2})
          .Default({});
  // The other overloads take a texture reference, or a place for the result.
  if (!function || call.op != plan::Op::Call || !isCudas(callee) ||
      !callee.getParamDecl(0)->getType()->isIntegerType() || !call.type->spelling)
    return call;
  const std::string scope = "cu2cpp::texels::Inline<" + call.type->spelling.forPrinting() + ", " +
                            std::to_string(dimensions) + ">::";
  const auto calleeNamed = [&](const std::string &name) -> const plan::Callee * {
    for (const plan::Callee &known : plan_.callees)
      if (known.name.forPrinting() == name)
        return &known;
    return pureCall(name, "", {}, plan::boolType()).callee;
  };
  plan::Callee &inlined = plan_.callees.emplace_back(*call.callee);
  inlined.form = plan::Text(
      scope + function + '(' +
      llvm::join(std::vector(call.operands.size(), std::string(1, plan::kValueHole)), ", ") + ')');
  plan::Callee &offering = plan_.callees.emplace_back(*call.callee);
  offering.inlineForm = &inlined;
  offering.inlineTest = calleeNamed(scope + "serves");
  call.callee = &offering;
  return call;
}

} // namespace cu2cpp
