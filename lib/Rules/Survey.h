// The user's code in one view of a file, gathered in one traversal for all the rules.
#pragma once

#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"
#include "Rules/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace cu2cpp {

struct CallSite : Call {
  const clang::Stmt *node; ///< Null for what a destructor calls after its body.
  /// The compiler-generated function, called at `location`, that makes the call; or null.
  const clang::FunctionDecl *through;
};

/// What an expression does with the variable that it names.
struct Access {
  enum class Kind : uint8_t { Read, Write, Discard, Escape };
  Kind kind = Kind::Escape;
  bool isElement = false, isField = false; ///< Whether it goes through [] or through a dot.
  const clang::Stmt *consumer = nullptr;   ///< The node that reads, writes or takes the address.
};

/// The body of a function, or the initializer of a variable at file or class scope.
struct Code {
  const clang::FunctionDecl *function = nullptr; ///< Null for an initializer.
  const clang::VarDecl *variable = nullptr;      ///< Null for a function.
  FunctionSpace space = FunctionSpace::Host;
  bool isPattern = false;  ///< A template as written.
  bool isInstance = false; ///< Made from a template.

  std::vector<const clang::Stmt *> nodes; ///< Those that may be evaluated, parents first.
  std::vector<CallSite> calls;
  /// Functions that it names but does not call.
  std::vector<const clang::DeclRefExpr *> addresses;

  bool isCompiled = false; ///< Not an inline function or instance that nothing compiled uses.
  bool runsOnHost = false, runsOnDevice = false; ///< Whether that side's code reaches it.
  const Code *caller = nullptr; ///< A step towards the device code, or else any, that reaches it.
  clang::SourceLocation calledAt;

  bool isDeviceOnly() const { return cu2cpp::isDeviceOnly(space); }

  /// Null at the top, and inside default arguments.
  const clang::Stmt *parentOf(const clang::Stmt &node) const;
  Access accessOf(const clang::Expr &name) const;

private:
  mutable std::unique_ptr<clang::ParentMap> parents_;
};

class Survey {
public:
  explicit Survey(clang::ASTContext &context);

  clang::ASTContext &context() const { return context_; }
  /// Every valid declaration, templates' patterns and instances and locals included.
  const std::vector<const clang::NamedDecl *> &declarations() const { return declarations_; }
  const std::deque<Code> &code() const { return code_; }
  /// Null if the function has no body in the user's code.
  const Code *codeOf(const clang::FunctionDecl *function) const;

  bool isLibrary(const clang::Decl &declaration) const;
  /// Whether any code calls a library function of this name.
  bool callsLibrary(llvm::StringRef name) const;

  /// Whether a constant condition of ?:, && or ||, and of `if` too where `countIf`, keeps the node
  /// from running. So does any `if` in a library's macro, which may be choosing the side.
  bool isInDeadBranch(const Code &code, const clang::Stmt *node, bool countIf) const;

  clang::DiagnosticBuilder report(clang::SourceLocation location, Diag id) const;
  clang::DiagnosticBuilder note(clang::SourceLocation location, const std::string &text) const;
  /// Adds notes on the calls that lead to `code`, where it is an instance or serves both sides.
  void noteCallers(const Code &code) const;

private:
  void collect(const clang::Decl &declaration);
  void addCode(const clang::DeclaratorDecl &declaration);
  void markReached();

  clang::ASTContext &context_;
  std::vector<const clang::NamedDecl *> declarations_;
  std::deque<Code> code_;
  llvm::DenseMap<const clang::Decl *, Code *> byFunction_;
  llvm::DenseSet<const clang::Decl *> collected_;
};

/// As in "kernel 'fill'" or "__device__ lambda".
std::string describe(const clang::FunctionDecl &function);

/// The name that the user knows it by, with its class but no namespace.
std::string shortName(const clang::FunctionDecl &function);

/// The plain name of a declaration; empty for an operator and the like, or for null.
llvm::StringRef identifierOf(const clang::NamedDecl *declaration);

/// The variable that the node names, if it is such a name.
const clang::VarDecl *variableNamedBy(const clang::Stmt *node);

/// As in "shared", for __shared__.
llvm::StringRef qualifierOf(VariableSpace space);

} // namespace cu2cpp
