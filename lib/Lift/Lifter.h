// The class behind liftKernel(). Its parts are in the files that the comments below name.
#pragma once

#include "Analysis/Effects.h"
#include "Lift/Names.h"
#include "Lowering/Walk.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace cu2cpp {

class Lifter {
public:
  Lifter(const clang::FunctionDecl &kernel, EffectAnalysis &effects,
         const std::set<const clang::Decl *> &unlikeHost, OpenedClasses &opened, plan::Plan &plan);
  void run();

private:
  using Value = plan::Expr;

  /// One function's variables, each bound to an lvalue whose meaning cannot change.
  struct Frame {
    std::map<const clang::ValueDecl *, Value> bindings;
    std::optional<Value> self;
    const clang::FunctionDecl *function = nullptr;
    plan::Variable *result = nullptr;
    int returnLabel = 0, breakLabel = 0, continueLabel = 0;
  };

  // Statements.cpp
  void emit(plan::Stmt stmt);
  /// What `build` emits, kept apart.
  plan::Body capture(llvm::function_ref<void()> build);
  plan::Body bodyOf(const clang::Stmt *stmt);
  void emitScope(int label, std::string flag, plan::Body body);
  void emitJump(int label);
  void statement(const clang::Stmt *stmt);
  void dispatch(const clang::Stmt &stmt);
  void declaration(const clang::Decl &decl);
  void variable(const clang::VarDecl &decl);
  void arrayVariable(plan::Variable &array, const clang::VarDecl &decl);
  void branch(const clang::IfStmt &stmt);
  void loop(const clang::Stmt *test, const clang::Expr *condition, const clang::Stmt *first,
            const clang::Stmt *body, const clang::Expr *step, bool testsLast);
  void choice(const clang::SwitchStmt &stmt);
  void returning(const clang::ReturnStmt &stmt);
  /// An expression whose value nobody uses.
  void discard(const clang::Expr &source);

  [[noreturn]] void decline(const std::string &reason) const;

  // Expressions.cpp. Whatever must happen before the value is ready is emitted.
  Value value(const clang::Expr &source);
  Value compound(const clang::Expr &source);
  Value volatileStore(const clang::Expr &source, const clang::Expr &target);
  std::optional<Value> constant(const clang::Expr &source);
  Value reference(const clang::ValueDecl &decl, const clang::Expr &source);
  Value sharedVariable(const clang::VarDecl &decl);
  Value member(const clang::MemberExpr &source);
  Value unary(const clang::UnaryOperator &source);
  Value binary(const clang::BinaryOperator &source);
  Value logical(const clang::BinaryOperator &source);
  /// As `value`, for a user that wants no address.
  Value contents(const clang::Expr &source);
  Value conditional(const clang::ConditionalOperator &source, bool wantsAddress);
  Value conversion(const clang::CastExpr &source);
  Value list(const clang::InitListExpr &source);

  // Values.cpp
  static bool isPlace(const Value &value);
  /// In order, even where a later one emits statements.
  std::vector<Value> values(llvm::ArrayRef<const clang::Expr *> sources);
  Value node(plan::Op op, clang::QualType type, std::string text, std::vector<Value> operands);
  Value addressOf(Value place, clang::QualType type);
  plan::Type typeOf(clang::QualType type);
  std::string spell(const Spelling &spelling, const std::string &what) const;
  plan::Variable &addVariable(const std::string &name, const plan::Type &type);
  /// A new variable that holds the value.
  Value spill(Value content, const std::string &name);
  /// Makes a copy where `source` is a temporary, but was lifted as the place that it was read from.
  static Value detached(Value place, const clang::Expr &source);
  /// The object that a part is taken from. A temporary gets a variable of its own.
  Value whole(Value object, const clang::Expr &source);
  /// What a reference to `source`, lifted as `place`, is bound to.
  Value bind(Value place, const clang::Expr &source, const std::string &name);

  // Calls.cpp
  Value call(const clang::CallExpr &source);
  /// Makes two plain assignments of sincosf and its like. Returns whether it is one of those.
  bool splitsSineAndCosine(const clang::FunctionDecl &callee,
                           llvm::ArrayRef<const clang::Expr *> arguments);
  bool gainsFromInlining(const clang::FunctionDecl &callee);
  /// What the parameter of an inlined function stands for.
  Value argument(const clang::ParmVarDecl &parameter, const clang::Expr &source);
  Value inlined(const clang::CallExpr &source, const clang::FunctionDecl &callee,
                const clang::Expr *object, llvm::ArrayRef<const clang::Expr *> arguments);
  Value inlinedBody(const clang::FunctionDecl &callee);
  Value closure(const clang::LambdaExpr &source);
  void assembly(const clang::GCCAsmStmt &stmt);

  // KeptCalls.cpp
  static std::string holes(size_t count);
  /// An overloaded assignment works out its right side first, as the built-in one does.
  static bool goesRightToLeft(const clang::Expr &call);
  Value opaque(const clang::CallExpr &source, const clang::FunctionDecl &callee,
               const clang::Expr *object, llvm::ArrayRef<const clang::Expr *> arguments);
  std::string formOfCall(const clang::CallExpr &source, const clang::FunctionDecl &callee,
                         size_t arguments);
  Value withArguments(const clang::Expr &source, const clang::FunctionDecl &callee,
                      const clang::Expr *object, llvm::ArrayRef<const clang::Expr *> arguments);
  Value construct(const clang::CXXConstructExpr &source);
  /// Spells the operands of `call` so that it reaches the function that `source` did.
  void keepOverload(Value &call, const clang::Expr &source, const clang::FunctionDecl &callee,
                    const clang::Expr *object, llvm::ArrayRef<const clang::Expr *> arguments);

  // Collectives.cpp
  /// Nothing unless the callee is a barrier or a warp primitive.
  std::optional<Value> collective(const clang::CallExpr &source, const clang::FunctionDecl &callee);
  Value votingBarrier(llvm::StringRef name, const clang::Expr &predicate);
  Value activeLanes(bool meetsOtherPlaces);
  Value warpOperation(const clang::CallExpr &source, llvm::StringRef name,
                      const std::string &function);

  const clang::FunctionDecl &kernel_;
  const clang::ASTContext &ast_;
  EffectAnalysis &effects_;
  const std::set<const clang::Decl *> &unlikeHost_;
  plan::Plan &plan_;
  Names names_;
  Frame frame_;
  plan::Body *out_;
  plan::Place place_;
  std::string comment_;
  int labels_ = 0;
  size_t size_ = 0;
  std::map<const void *, plan::Type> types_;
  std::map<const clang::VarDecl *, plan::Variable *> shared_;
  /// The __shared__ variables of functions that stay calls.
  std::set<const clang::VarDecl *> sharedInCalls_;
  std::vector<Frame> closures_;
};

} // namespace cu2cpp
