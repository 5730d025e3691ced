// The class behind liftKernel(). Its parts are in the files that the comments below name.
//
// It understands a list of C++'s forms, and declines any other. Order of evaluation, temporaries,
// conversions and overloads are settled here, once: an effect becomes a statement, a temporary a
// variable, and a conversion a node.
#pragma once

#include "Lift/Lift.h"
#include "Lift/Types.h"
#include "Plan/Analysis/Uses.h"
#include "Ptx/Ptx.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cu2cpp {

class Lifter {
public:
  Lifter(const clang::FunctionDecl &kernel, const LiftContext &context, plan::Plan &plan);
  void run();

private:
  using Value = plan::Expr;
  using Place = plan::Expr;
  using Arguments = llvm::ArrayRef<const clang::Expr *>;

  /// One function's variables, each bound to a place whose meaning cannot change, or to a constant.
  struct Frame {
    std::map<const clang::ValueDecl *, Place> bindings;
    std::optional<Place> self;
    const clang::FunctionDecl *function = nullptr;
    plan::Variable *result = nullptr;
    int returnLabel = 0, breakLabel = 0, continueLabel = 0;
  };

  /// What the user of an expression wants of it.
  enum class Want { Value, Place, Nothing };

  // Kernel.cpp
  void bindParameters();
  void copyChangedParameters();
  void checkResult();
  [[noreturn]] void decline(const std::string &reason) const;
  void emit(plan::Stmt stmt);
  void emit(plan::Body body);
  /// What `build` emits, kept apart.
  plan::Body capture(llvm::function_ref<void()> build);
  /// Counts one level of nesting for as long as the result lives.
  llvm::SaveAndRestore<unsigned> descend(unsigned &depth, unsigned most);
  plan::Site siteOf(clang::SourceLocation location);
  const plan::Text &keep(std::string text);
  std::string spell(const Spelling &spelling, const std::string &what) const;
  /// Declines unless it can be named.
  plan::Type namedType(clang::QualType type);
  /// Whether it stands for a lambda or a function.
  bool isCallable(const plan::Variable *variable) const;
  bool isLibrary(const clang::Decl &decl) const;
  /// Whether one of our headers declares it. Another library may mean anything by the same name.
  bool isCudas(const clang::Decl &decl) const;

  // Statements.cpp
  plan::Body bodyOf(const clang::Stmt *stmt);
  void emitScope(int label, std::string flag, plan::Body body);
  void emitLeave(int label);
  void statement(const clang::Stmt *stmt);
  void dispatch(const clang::Stmt &stmt);
  void liftIf(const clang::IfStmt &stmt);
  void liftSequence(llvm::ArrayRef<const clang::Stmt *> statements);
  void liftLoop(const clang::Stmt &loop, const clang::Stmt *test, const clang::Expr *condition,
                const clang::Stmt *first, const clang::Stmt *body, const clang::Expr *step,
                bool testsLast);
  void liftRangeFor(const clang::CXXForRangeStmt &stmt);
  void liftSwitch(const clang::SwitchStmt &stmt);
  void liftReturn(const clang::ReturnStmt &stmt);

  // Declarations.cpp
  void declaration(const clang::Decl &decl);
  void liftVariable(const clang::VarDecl &decl);
  bool liftTable(const clang::VarDecl &decl);
  plan::Variable &liftArray(const clang::VarDecl &decl, const std::string &name);
  void fillArray(const Place &part, const clang::Expr *source);
  Place sharedVariable(const clang::VarDecl &decl);
  Place global(const void *identity, std::string spelling, plan::Global::Space space,
               clang::QualType type);

  // Places.cpp. Whatever must happen before a place or a value is ready is emitted.
  Place place(const clang::Expr &source);
  /// What a place holds, or the value itself if `source` is no place.
  Value load(const clang::Expr &source);
  /// An expression whose value nobody uses.
  void discard(const clang::Expr &source);
  /// A place, or a constant if that will do or there is no other.
  Place reference(const clang::ValueDecl &decl, const clang::Expr &source, Want want);
  Place member(const clang::MemberExpr &source, Want want);
  Place basePart(Place object, const clang::CastExpr &source);
  Place reinterpreted(const clang::CastExpr &source);
  Value addressOf(Place place, clang::QualType type);

  // Values.cpp
  Value value(const clang::Expr &source);
  Value compound(const clang::Expr &source);
  std::optional<Value> constant(const clang::Expr &source);
  Value spelt(Value constant, std::string spelling);
  Value unary(const clang::UnaryOperator &source);
  Value binary(const clang::BinaryOperator &source);
  Value arithmetic(clang::BinaryOperatorKind kind, Value left, Value right);
  /// The right operand of `source`, with what --use_fast_math does to a divisor.
  Value rightOperand(const clang::BinaryOperator &source, Value value);
  /// With zero for a subnormal float.
  Value flushed(Value value);
  Value logical(const clang::BinaryOperator &source);
  Value conditional(const clang::ConditionalOperator &source, Want want);
  Value convert(Value operand, clang::QualType type);
  Value conversion(const clang::CastExpr &source);
  Value classPointer(const clang::CastExpr &source);
  Value list(const clang::InitListExpr &source);
  /// An operator that we print on an enumeration could reach an overload of the user's.
  Value asNumber(Value operand, clang::QualType type);
  Value literal(const clang::Expr &source);
  Value zeroOf(clang::QualType type);
  Value aggregate(clang::QualType type, std::vector<Value> parts, const std::string &holes,
                  std::vector<const plan::Field *> fields);
  /// A call of something that depends on its operands alone.
  Value pureCall(const std::string &name, std::string form, std::vector<Value> operands,
                 plan::Type type);

  // Effects.cpp
  /// In order, even where a later one emits statements.
  std::vector<Value> inOrder(llvm::ArrayRef<std::pair<const clang::Expr *, Want>> sources);
  Place assignment(const clang::BinaryOperator &source, Want want);
  Value increment(const clang::UnaryOperator &source, Want want);
  void store(const Place &target, Value stored, const clang::Expr &source);
  plan::Variable &addVariable(const std::string &name, plan::Type type);
  /// The object that a value initialises. That is the result of a call itself, if it is one.
  plan::Variable &materialize(Value content, const std::string &name);
  /// A value that no later statement can change.
  Value spill(Value content, const std::string &name);
  /// The same place, whatever later statements change.
  Place freeze(Place place, const std::string &name);
  /// Declares ahead of an arm the temporaries in it, which live to the end of the full expression.
  void hoistTemporaries(plan::Body &arm, bool passesPointer);

  // Calls.cpp
  /// A place if the call returns a reference and that is wanted.
  Value call(const clang::CallExpr &source, Want want);
  /// Through a pointer whose target is known.
  Value indirectCall(const clang::CallExpr &source);
  /// For a function or a pointer to one.
  Value functionValue(const clang::Expr &source);
  std::optional<Value> libraryCall(const clang::CallExpr &source, const clang::FunctionDecl &callee,
                                   Arguments arguments);
  /// Makes two plain assignments of sincosf and its like. Returns whether it is one of those.
  bool splitsSineAndCosine(const clang::FunctionDecl &callee, Arguments arguments);
  bool gainsFromInlining(const clang::FunctionDecl &callee);
  /// What the parameter of an inlined function stands for.
  Place argument(const clang::ParmVarDecl &parameter, const clang::Expr &source);
  Value inlined(const clang::CallExpr &source, const clang::FunctionDecl &callee,
                const CallParts &parts);
  Value inlinedBody(const clang::FunctionDecl &callee);
  Value closure(const clang::LambdaExpr &source);
  void assembly(const clang::GCCAsmStmt &stmt);

  // Captures.cpp
  /// For a call of a lambda that was made outside the kernel.
  Frame capturesOf(const clang::CXXMethodDecl &call, const Place &object);

  // KeptCalls.cpp
  struct Operand;
  /// An overloaded assignment works out its right side first, as the built-in one does.
  static bool goesRightToLeft(const clang::Expr &call);
  /// Declines unless the host compiler, which meets the call in the kernel, finds the same
  /// function.
  void checkResolution(const clang::CallExpr &source, const clang::FunctionDecl &callee,
                       Arguments arguments);
  Value keptCall(const clang::CallExpr &source, const clang::FunctionDecl &callee, CallParts parts,
                 Want want);
  Value construct(const clang::CXXConstructExpr &source);
  /// Gives the call its operands and its summary. Returns the hole for each operand.
  std::vector<std::string> bindOperands(Value &call, plan::Callee &described,
                                        const clang::Expr &source,
                                        const clang::FunctionDecl &callee, const CallParts &parts,
                                        Want want);
  std::string holeFor(const Operand &operand, const clang::FunctionDecl &callee);
  std::string formOfCall(const clang::CallExpr &source, const clang::FunctionDecl &callee,
                         llvm::ArrayRef<std::string> holes);
  /// Makes a statement of a call that has side effects.
  Value complete(Value call, Want want);

  // Collectives.cpp
  /// Nothing unless the callee is a barrier or a warp primitive.
  std::optional<Value> collective(const clang::CallExpr &source, const clang::FunctionDecl &callee);
  Value votingBarrier(llvm::StringRef name, const clang::Expr &predicate);
  void emitMeeting(plan::Meeting meeting, plan::Intrinsic primitive, const clang::Expr *mask);
  Value warpOperation(const clang::CallExpr &source, plan::Intrinsic primitive);
  /// Returns whether the callee is the runtime's sleep or its barrier for a grid.
  bool liftsWait(const clang::CallExpr &source, const clang::FunctionDecl &callee);
  /// Whether the lanes must meet at the races of Analysis/LockstepIdioms.h.
  bool leansOnLockstep() const;
  void findSkippedBarriers();

  // Matrices.cpp. Each returns whether it knows the operation.
  bool liftsTileOperation(const clang::CallExpr &source, const clang::FunctionDecl &callee);
  bool liftsWarpMatrix(const clang::GCCAsmStmt &stmt, const PtxTranslation &ptx);
  /// The name of its dense tile.
  std::string describeFragment(clang::QualType type);

  // Textures.cpp
  Value withInlineFetch(Value call, const clang::FunctionDecl &callee);

  const clang::FunctionDecl &kernel_;
  clang::ASTContext &ast_;
  const LiftContext &context_;
  plan::Plan &plan_;
  Names names_;
  TypeTable types_;
  Frame frame_;
  plan::Body *out_;
  plan::Site site_;
  std::string comment_;
  bool keepsLockstep_ = false;
  /// By their places, since an instantiation has lost the arm that `if constexpr` discards.
  std::set<clang::SourceLocation> skippedBarriers_;
  bool inWait_ = false; ///< The innermost loop may be waiting for another thread.
  int labels_ = 0;
  size_t statements_ = 0, nodes_ = 0;
  unsigned depth_ = 0, expressionDepth_ = 0;

  std::map<const clang::VarDecl *, plan::Variable *> shared_, tables_;
  std::map<const void *, const plan::Global *> globals_;
  /// The __shared__ variables of functions that stay calls.
  std::set<const clang::VarDecl *> sharedInCalls_;
  std::set<const clang::FunctionDecl *> notInlinable_;
  /// A lambda is a variable that is never declared, and only inlining can use.
  std::map<const plan::Variable *, Frame> closures_;
  /// The same goes for the address of a function.
  std::map<const plan::Variable *, const clang::FunctionDecl *> functions_;
  /// Results of calls that have yet to become the object that they initialise.
  std::set<const plan::Variable *> results_;
  std::set<const plan::Variable *> temporaries_;
};

} // namespace cu2cpp
