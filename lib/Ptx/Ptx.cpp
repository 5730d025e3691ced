// Puts an asm statement together: its registers, labels, guards and carry flag.
#include "Ptx/Ptx.h"

#include "Ptx/Operation.h"
#include "Ptx/WarpMatrix.h"

#include <algorithm>

namespace cu2cpp {
namespace ptx {
namespace {

class Writer {
public:
  Writer(const std::vector<PtxOperand> &operands, PtxTranslation &translation)
      : translation_(translation), scope_(operands, translation) {}

  void write(const std::vector<Statement> &statements) {
    scope_.addEffect("pure");
    for (const Statement &statement : statements)
      if (statement.kind == Statement::Kind::Label)
        declareLabel(statement.word);
    for (const Statement &statement : statements)
      add(statement);
    if (translation_.error.empty() && !body_.empty())
      finish();
  }

private:
  struct Label {
    std::string cpp;
    bool passed = false;
  };

  void declareLabel(const std::string &name) {
    const std::string cpp = "ptxLabel" + std::to_string(labels_.size());
    if (!labels_.emplace(name, Label{cpp}).second)
      scope_.fail("PTX label '" + name + "' is defined twice in one asm statement");
    labelDeclarations_ += "__label__ " + cpp + "; ";
  }

  void add(const Statement &statement) {
    switch (statement.kind) {
    case Statement::Kind::Open:
      return scope_.open();
    case Statement::Kind::Close:
      return scope_.close();
    case Statement::Kind::Label:
      labels_[statement.word].passed = true;
      body_ += labels_[statement.word].cpp + ": __attribute__((__unused__)); ";
      return;
    case Statement::Kind::Registers:
      return declareRegisters(statement);
    case Statement::Kind::Instruction:
      return addInstruction(statement);
    }
  }

  /// All go first, where no jump can pass their initialisation.
  void declareRegisters(const Statement &statement) {
    const Type *type =
        statement.word.starts_with('.') ? findType(statement.word.substr(1)) : nullptr;
    if (!type || type->isOnlyPacked())
      return scope_.fail("PTX register type '" + statement.word + "' is not supported by cu2cpp");
    for (const Operand &name : statement.operands)
      declarations_ += scope_.declare(name.terms[0].word, *type);
  }

  std::string branch(const Statement &statement) {
    const auto label = statement.operands.size() == 1
                           ? labels_.find(statement.operands[0].terms[0].word)
                           : labels_.end();
    if (label == labels_.end()) {
      scope_.fail("PTX 'bra' needs a label of the same asm statement");
      return {};
    }
    const std::vector<std::string> &effects = translation_.effects;
    const bool mayWait =
        label->second.passed && std::count(effects.begin(), effects.end(), "atomic") > 0;
    if (mayWait)
      scope_.addEffect("waits");
    return (mayWait ? "cu2cpp::spin(); goto " : "goto ") + label->second.cpp + "; ";
  }

  void trackCarry(const Statement &statement) {
    const std::string key = decode(statement.word).key;
    const bool reads =
        key.starts_with("addc") || key.starts_with("subc") || key.starts_with("madc");
    const bool sets = (key + '.').find(".cc.") != std::string::npos;
    inheritsCarry_ |= reads && !hasOwnCarry_;
    usesCarry_ |= reads || sets;
    hasOwnCarry_ |= sets && statement.guard.word.empty() && labels_.empty();
  }

  void addInstruction(const Statement &statement) {
    const bool branches = statement.word == "bra" || statement.word == "bra.uni";
    const std::string code = branches ? branch(statement) : writeOperation(statement, scope_);
    trackCarry(statement);
    if (statement.guard.word.empty())
      body_ += code;
    else
      body_ += "if (" + scope_.read(statement.guard, *findType("pred")) + ") { " + code + "} ";
  }

  void finish() {
    // Any later statement may read the flag, so even one that has read its own leaves it behind.
    if (usesCarry_) {
      scope_.addEffect("thread");
      declarations_ += "bool &ptxCarry = ptx::carry(); ";
    }
    // Lowering does not know that such a statement depends on an earlier one, and might reorder
    // them.
    if (inheritsCarry_)
      scope_.addEffect("waits");
    body_.pop_back();
    translation_.statements =
        "{ " + labelDeclarations_ + "namespace ptx = cu2cpp::ptx; " + declarations_ + body_ + " }";
    translation_.needsHeader = true;
  }

  PtxTranslation &translation_;
  Scope scope_;
  std::map<std::string, Label> labels_;
  std::string labelDeclarations_, declarations_, body_;
  bool usesCarry_ = false, inheritsCarry_ = false;
  bool hasOwnCarry_ = false; ///< Every path to this point has set the flag.
};

} // namespace
} // namespace ptx

PtxTranslation translatePtx(std::string_view text, const std::vector<PtxOperand> &operands) {
  PtxTranslation translation;
  const ptx::Parsed parsed = ptx::parse(text);
  translation.error = parsed.error;
  for (const PtxOperand &operand : operands)
    if (operand.constraint.find_first_of("0123456789[") != std::string::npos)
      translation.error = "the matching constraint '" + operand.constraint +
                          "' is not supported, by nvcc either; mark the output with '+' instead";
  if (translation.error.empty())
    ptx::Writer(operands, translation).write(parsed.statements);
  if (translation.error.empty())
    translation.matrix = ptx::asWarpMatrix(parsed.statements);
  return translation;
}

} // namespace cu2cpp
