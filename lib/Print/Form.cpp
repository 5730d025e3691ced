#include "Print/Form.h"

#include "Plan/Analysis/Uses.h"
#include "Plan/Spelling.h"
#include "Print/Statements.h"

#include <ranges>

namespace cu2cpp::plan {
namespace {

/// In the interval arithmetic of cu2cpp/lowered/requirements.h.
std::string intervalOf(const Expr &value) {
  if (value.op == Op::Builtin || value.op == Op::Tx)
    return "launch." + (value.op == Op::Tx ? "thread" : spellingOf(value.builtin));
  if (!value.isBinary())
    return "cu2cpp::Interval(" +
           (value.variable ? value.variable->name : std::to_string(*value.constant) + ".0") + ')';
  if (value.op == Op::Rem)
    return "cu2cpp::Interval(0, " + std::to_string(*value.right().constant - 1) + ')';
  const auto operand = [&](const Expr &one, bool isRight) {
    const bool bindsLess = one.op == Op::Add || one.op == Op::Sub || one.op == Op::Div;
    return bindsLess && (isRight || value.op >= Op::Mul) ? '(' + intervalOf(one) + ')'
                                                         : intervalOf(one);
  };
  return operand(value.left(), false) + ' ' + spellingOf(value.op) + ' ' +
         operand(value.right(), true);
}

/// Those of cu2cpp::Geometry that are not zero.
std::string fieldsOf(const Geometry &geometry, bool waits) {
  const auto flag = [](const std::string &name, bool value) {
    return value ? ", ." + name + " = true" : "";
  };
  return ".dimensions = " + std::to_string(geometry.dimensions) + flag("warps", geometry.warps) +
         flag("flat", geometry.flat) + flag("fused", geometry.fused) +
         (geometry.fusedAt ? ", .fusedAt = " + std::to_string(geometry.fusedAt) : "") +
         flag("transposed", geometry.transposed) + flag("waits", waits);
}

class FormPrinter {
public:
  FormPrinter(const Plan &plan, Writer &out)
      : plan_(plan), out_(out), names_(plan), exprs_(plan, names_), width_(names_.fresh("width")),
        statements_(plan, out, names_, exprs_, width_) {}

  /// Returns the type that runs it.
  std::string print(const std::string &name, const std::string &parameters) {
    const Geometry &geometry = plan_.geometry;
    const std::string rest = parameters.empty() ? "" : ", " + parameters;
    out_.open("struct " + name,
              plan_.general ? "for the launches that the form above refuses" : "");
    out_.line("CU2CPP_GEOMETRY(" + fieldsOf(geometry, effectsIn(plan_.body) & effect::kSpins) +
              (geometry.transposed ? ") // Here x and y have changed places." : ")"));
    out_.open("static bool cu2cpp_accepts(const cu2cpp::Extents &launch" + rest + ')');
    std::string conditions;
    for (const Requirement *one : plan_.requirements)
      conditions += (conditions.empty() ? "" : " &&\n" + out_.indent() + "       ") + test(*one);
    out_.line("return " + (conditions.empty() ? "true" : conditions) + ';');
    out_.close();
    for (const Accumulator &table : plan_.accumulators)
      if (table.slots != 0)
        out_.line("cu2cpp::Gathered<" + nameOf(table.type) + ", " + std::to_string(table.slots) +
                  "> " + names_.of(table) + ';');
    out_.open("CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(" + width_ + ')' + rest + ')');
    prologue();
    statements_.print(plan_.body);
    out_.close();
    out_.close(";");
    std::string type = "cu2cpp::Lowered<" + name;
    for (const Shape &shape : plan_.shapes)
      type += ", cu2cpp::Shape<" + std::to_string(shape[0]) + ", " + std::to_string(shape[1]) +
              ", " + std::to_string(shape[2]) + '>';
    return type + '>';
  }

private:
  std::string test(const Requirement &requirement) {
    std::string pointers;
    if (requirement.kind <= Requirement::Natural)
      return "cu2cpp::fits<" + nameOf(requirement.type) +
             (requirement.kind == Requirement::Natural ? ", true>(" : ">(") +
             intervalOf(requirement.operands[0]) + ')';
    if (requirement.kind == Requirement::Holds)
      return exprs_.print(requirement.operands[0]);
    for (const Expr &pointer : requirement.operands)
      pointers += ", " + exprs_.print(pointer);
    if (requirement.kind == Requirement::Disjoint)
      return "cu2cpp::disjoint(" + pointers.substr(2) + ')';
    return "cu2cpp::intCanIndex(" + std::to_string(requirement.elementBytes) + pointers + ')';
  }

  void prologue() {
    out_.line("CU2CPP_FUSED");
    for (const Text &definition : plan_.definitions)
      out_.line(definition.forPrinting());
    for (const Stmt &table : plan_.tables)
      out_.line("static const " + statements_.simple(table) + ';');
    for (const Variable *variable : variablesIn(plan_.body)) {
      if (!variable->isShared())
        continue;
      if (variable->inFrame) {
        out_.line("alignas(" + std::to_string(variable->alignment) + ") " +
                  declarator(variable->type, names_.of(*variable)) + ';');
        continue;
      }
      const std::string name = names_.of(*variable), type = sharedTypeName(name);
      const std::string both = type + ", " + name;
      out_.line("typedef " + declarator(variable->type, type) + "; " +
                (variable->kind == Variable::Shared ? "CU2CPP_SHARED_OF(" + both + ", " +
                                                          std::to_string(variable->alignment) + ");"
                                                    : "CU2CPP_DYNAMIC_SHARED_OF(" + both + ");"));
    }
    // Each reaches memory when it is destroyed, and so the last declared goes first.
    constexpr const char *kFromAdd[] = {"Add", "Sub", "Min", "Max", "And", "Or", "Xor"};
    for (const Accumulator &total : plan_.accumulators | std::views::reverse)
      if (total.address)
        out_.line(std::string("cu2cpp::Total<cu2cpp::Combine::") +
                  kFromAdd[(int(total.atomic) - int(Intrinsic::AtomicAdd)) / 2] + ", " +
                  nameOf(total.type) + "> " + names_.of(total) + '{' +
                  exprs_.print(*total.address) + "};");
  }

  const Plan &plan_;
  Writer &out_;
  Identifiers names_;
  ExprPrinter exprs_;
  std::string width_;
  StmtPrinter statements_;
};

} // namespace

std::string printForms(const Plan &fastest, const Plan *general, const std::string &parameters) {
  Writer out;
  out.line("CU2CPP_LOWERED_BEGIN");
  std::string type = FormPrinter(fastest, out).print("cu2cpp_block", parameters);
  if (general)
    type = "cu2cpp::FirstOf<" + type + ", " +
           FormPrinter(*general, out).print("cu2cpp_any_block", parameters) + '>';
  out.line("CU2CPP_LOWERED_END");
  out.line("using cu2cpp_lowered = " + type + ';');
  return out.take();
}

} // namespace cu2cpp::plan
