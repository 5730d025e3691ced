#include "Emit/Homes.h"

#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Kind = CutStatement::Kind;

/// A launch enters the kernel's frame on the host's stack, and a block has up to 1024 threads.
constexpr int64_t kMostKeptBytes = 1 << 10;

/// The tokens of a Control that are not in its scopes.
std::vector<TokenRange> headsOf(const CutStatement &control) {
  std::vector<TokenRange> heads;
  unsigned first = control.tokens.first;
  for (const CutScope &scope : control.scopes) {
    if (first < scope.tokens.first)
      heads.push_back({first, scope.tokens.first - 1});
    first = scope.tokens.last + 1;
  }
  if (first <= control.tokens.last)
    heads.push_back({first, control.tokens.last});
  return heads;
}

/// Whether it is `if (condition) return;`.
bool isGuardedReturn(const Stmt &node) {
  const auto *branch = dyn_cast<IfStmt>(&node);
  if (!branch || branch->getElse() || branch->hasInitStorage() || branch->hasVarStorage())
    return false;
  const auto *block = dyn_cast<CompoundStmt>(branch->getThen());
  return isa<ReturnStmt>(block && block->size() == 1 ? block->body_front() : branch->getThen());
}

class HomeFinder {
public:
  HomeFinder(Cut &cut, const FunctionText &kernel, const KernelLocals &locals, const SourceLog &log)
      : cut_(cut), kernel_(kernel), locals_(locals), log_(log) {}

  void run() {
    index(cut_.body);
    for (const auto &[name, local] : locals_.all())
      if (isOuter(local))
        outer_.push_back(&local);
    findUniform();
    for (CutStatement *statement : statements_)
      placeBlockCode(*statement);
    // A variable that moves to the block may end a loop, so that others then outlast theirs.
    for (size_t known = -1; known != cut_.homes.size();) {
      known = cut_.homes.size();
      number(cut_.body, true);
      for (const Local *local : outer_)
        if (cut_.homeOf(*local) == Home::Loop && outlastsLoop(*local))
          for (const Local *one : suitsBlock(*local) ? std::vector{local} : namedByType(*local))
            if (suitsBlock(*one))
              moveToBlock(*one);
    }
    for (const Local *local : outer_)
      if (cut_.homeOf(*local) == Home::Loop && outlastsLoop(*local))
        canRepeat(*local) ? repeat(*local) : keepInArray(*local);
    refuseHiddenNames();
  }

private:
  void index(CutScope &scope) {
    for (CutStatement &statement : scope.statements) {
      statements_.push_back(&statement);
      for (const TokenRange part : headsOf(statement))
        parts_[part.first] = {part.last, &statement};
      for (const Declarator &one : statement.declarators)
        declarators_[one.name] = &one;
      for (CutScope &inner : statement.scopes)
        index(inner);
    }
  }

  /// For a Control, the token must be in its head.
  CutStatement *statementAt(unsigned token) const {
    const auto after = parts_.upper_bound(token);
    if (after == parts_.begin() || std::prev(after)->second.first < token)
      return nullptr;
    return std::prev(after)->second.second;
  }

  bool isOuter(const Local &local) const {
    const CutStatement *statement = statementAt(local.name);
    if (!statement)
      return local.name < kernel_.body.first;
    const auto *declaration = dyn_cast<DeclStmt>(statement->node);
    return statement->kind == Kind::Control ||
           (declaration && llvm::is_contained(declaration->decls(), local.written));
  }

  const Declarator *declaratorOf(const Local &local) const {
    const auto found = declarators_.find(local.name);
    return found == declarators_.end() ? nullptr : found->second;
  }

  std::vector<const Local *> namedBy(const CutStatement &statement) const {
    std::vector<const Local *> result;
    for (const TokenRange part : headsOf(statement))
      llvm::append_range(result, locals_.in(part));
    return result;
  }

  /// The other variables that its declaration names.
  std::vector<const Local *> sourcesOf(const Local &local) const {
    std::vector<const Local *> result;
    if (const Declarator *declarator = declaratorOf(local)) {
      result = locals_.in(declarator->specifiers);
      llvm::append_range(result, locals_.in(declarator->tokens));
    } else if (const CutStatement *statement = statementAt(local.name)) {
      result = namedBy(*statement);
    }
    std::erase(result, &local);
    return result;
  }

  /// Such as the bounds of an array.
  std::vector<const Local *> namedByType(const Local &local) const {
    const Declarator *declarator = declaratorOf(local);
    if (!declarator)
      return {};
    std::vector<const Local *> result = locals_.in(declarator->specifiers);
    llvm::append_range(result, locals_.in({declarator->name + 1, declarator->initialiser - 1}));
    return result;
  }

  [[noreturn]] static void refuse(const Local &local, const std::string &why) {
    // Unlike the plain name, this is not empty for a structured binding.
    throw CannotCut{"'" + local.written->getQualifiedNameAsString() + "' " + why,
                    local.written->getLocation()};
  }

  bool isUniform(ArrayRef<const Local *> some) const {
    return llvm::all_of(some, [&](const Local *one) { return uniform_.contains(one); });
  }

  /// Whether the other variables of its declaration let its initialiser be run ahead of theirs.
  bool mayGoFirst(const Local &local) const {
    const CutStatement *statement = statementAt(local.name);
    if (!statement || statement->kind != Kind::Declaration)
      return true;
    return !statement->declarators.empty() &&
           llvm::none_of(statement->declarators, [&](const Declarator &one) {
             return local.initialiser.memory && one.name < local.name &&
                    locals_.at(one.name)->initialiser.unknown;
           });
  }

  /// Given that the others in `uniform_` are.
  bool staysUniform(const Local &local) const {
    if (local.isStatic())
      return true;
    // Each thread runs the destructor.
    if (llvm::any_of(local.instances,
                     [](const VarDecl *one) { return one->getType().isDestructedType(); }))
      return false;
    if (!local.initialiser.isUniform() || local.initialiser.updates || !mayGoFirst(local) ||
        !isUniform(sourcesOf(local)))
      return false;
    if (!local.changes())
      return true;
    // Every thread must make each change, and make the same one.
    return !local.escapes && local.isScalar() &&
           llvm::all_of(local.writes, [&](const std::pair<unsigned, Inputs> &write) {
             const CutStatement *statement = statementAt(write.first);
             return write.second.isUniform() && statement &&
                    (statement->kind == Kind::Control || isa<Expr>(statement->node)) &&
                    isUniform(namedBy(*statement));
           });
  }

  /// Finds the variables that have one value in all the threads of a block.
  void findUniform() {
    for (const Local *local : outer_)
      if (local->instances.empty() && !isa<ParmVarDecl>(local->written))
        refuse(*local, "is in code that no instantiation has");
    uniform_.insert(outer_.begin(), outer_.end());
    for (size_t known = -1; known != uniform_.size();) {
      known = uniform_.size();
      for (const Local *local : outer_)
        if (uniform_.contains(local) && !staysUniform(*local))
          uniform_.erase(local);
    }
  }

  void moveToBlock(ArrayRef<const Local *> some) {
    for (const Local *local : some)
      moveToBlock(*local);
  }

  void moveToBlock(const Local &local) {
    if (cut_.homeOf(local) == Home::Block)
      return;
    if (!uniform_.contains(&local))
      refuse(local, "differs between threads, and a declaration for the whole block names it");
    cut_.homes[&local] = Home::Block;
    moveToBlock(sourcesOf(local));
    CutStatement *declaration = statementAt(local.name);
    if (declaration && local.initialiser.memory && !local.isStatic())
      declaration->startsLoop = true;
    if (!local.changes())
      return;
    for (const auto &[token, inputs] : local.writes)
      if (CutStatement &statement = *statementAt(token); statement.kind == Kind::Thread) {
        statement.kind = Kind::Once;
        moveToBlock(namedBy(statement));
      }
  }

  void placeBlockCode(CutStatement &statement) {
    const Inputs head = locals_.inputsOfHead(*statement.node);
    const auto agree = [&] { return head.isUniform() && isUniform(namedBy(statement)); };
    const auto isLaterBarrier = [&](const CutStatement *one) {
      return one->kind == Kind::Barrier && one->tokens.first > statement.tokens.last;
    };
    if (statement.kind == Kind::Control && !agree())
      throw CannotCut{"its threads may not all take the same way to a barrier",
                      statement.node->getBeginLoc()};
    // This saves keeping track of which threads have returned.
    if (statement.kind == Kind::Thread && isGuardedReturn(*statement.node) && agree() &&
        !head.memory && !head.updates && llvm::any_of(statements_, isLaterBarrier))
      statement.kind = Kind::Once;
    if (statement.kind != Kind::Thread && statement.kind != Kind::Declaration &&
        statement.kind != Kind::Barrier)
      moveToBlock(namedBy(statement));
  }

  void number(CutScope &scope, bool endsKernel) {
    const auto isInLoop = [](const CutStatement &one) { return one.kind <= Kind::Ahead; };
    unsigned loop = 0;
    for (CutStatement &statement : scope.statements) {
      loop = !isInLoop(statement) ? 0 : loop == 0 || statement.startsLoop ? ++loops_ : loop;
      statement.loop = loop;
    }
    for (CutStatement &statement : scope.statements) {
      const CutStatement &last = scope.statements.back();
      statement.isLast = isInLoop(statement) ? statement.loop == last.loop : &statement == &last;
      statement.isFinal = statement.isLast && endsKernel;
      for (CutScope &inner : statement.scopes)
        number(inner, statement.isFinal && isa<IfStmt, CompoundStmt>(statement.node));
    }
  }

  bool outlastsLoop(const Local &local) const {
    const CutStatement *declaration = statementAt(local.name);
    if (!declaration) // A parameter, which each thread may change for itself.
      return local.changes();
    const bool isReached = local.isPinned || (local.escapes && !local.isReference());
    return (isReached && !declaration->isLast) || llvm::any_of(local.mentions, [&](unsigned token) {
             const CutStatement &user = *statementAt(token);
             return user.kind != Kind::Barrier && user.loop != declaration->loop;
           });
  }

  /// One that reads memory would end a loop where the source has no barrier.
  bool suitsBlock(const Local &local) const {
    return uniform_.contains(&local) && !local.initialiser.memory &&
           llvm::none_of(llvm::make_second_range(local.writes),
                         [&](const Inputs &write) { return write.memory && local.changes(); });
  }

  /// Whether the variable has one value, outside the loops, for all of `user`'s life.
  bool isFixedFor(const Local &source, const Local &user) const {
    if (!source.changes())
      return cut_.homeOf(source) == Home::Block || isa<ParmVarDecl>(source.written);
    return cut_.homeOf(source) == Home::Block &&
           llvm::none_of(llvm::make_first_range(source.writes), [&](unsigned token) {
             return user.name < token && token <= user.endOfScope;
           });
  }

  /// A float is left out, since a compiler may fuse its operations in one place and not in another.
  bool canRepeat(const Local &local) {
    if (const auto known = repeatable_.find(&local); known != repeatable_.end())
      return known->second;
    const Inputs &inputs = local.initialiser;
    const Declarator *declarator = declaratorOf(local);
    const auto bringsNames = [&](const CutStatement *one) {
      return one->kind == Kind::Ahead && one->startsLoop && one->tokens.first > local.name;
    };
    const bool can = declarator && declarator->hasInitialiser() && !local.changes() &&
                     (local.isReference() || (local.isScalar() && !local.escapes)) &&
                     !inputs.unknown && !inputs.memory && !inputs.floats && !inputs.updates &&
                     llvm::none_of(statements_, bringsNames) &&
                     llvm::all_of(sourcesOf(local), [&](const Local *source) {
                       return isFixedFor(*source, local) || canRepeat(*source);
                     });
    return repeatable_[&local] = can;
  }

  void repeat(const Local &local) {
    cut_.homes[&local] = Home::Repeated;
    for (const Local *source : sourcesOf(local))
      if (cut_.homeOf(*source) == Home::Loop && !isa<ParmVarDecl>(source->written))
        repeat(*source);
  }

  /// Where `x[threadIdx]` would not give the type that `x` does.
  bool isAskedForType(const Local &local) const {
    for (unsigned i = kernel_.body.first; i < kernel_.body.last; ++i)
      if (log_.tokens[i].kind == tok::kw_decltype || log_.tokens[i].kind == tok::kw_typeof)
        if (log_.tokens[i + 2].kind == tok::kw_auto ||
            llvm::is_contained(locals_.in({i, log_.closing(i + 1)}), &local))
          return true;
    return false;
  }

  /// One spelling that serves every instantiation.
  std::string deduceType(const Local &local) const {
    std::set<Spelling> spellings;
    for (const VarDecl *instance : local.instances) {
      Names names(*cast<FunctionDecl>(instance->getParentFunctionOrMethod()));
      const Spelling type = names.of(instance->getType());
      spellings.insert(names.definitions().empty() ? type : std::nullopt);
    }
    if (spellings.size() == 1 && *spellings.begin())
      return **spellings.begin();
    if (isa<ParmVarDecl>(local.written))
      return "decltype(" + local.written->getNameAsString() + ')';
    refuse(local, "lives across a barrier, and its type has no name");
  }

  void keepInArray(const Local &local) {
    const Declarator *declarator = declaratorOf(local);
    const bool isParameter = isa<ParmVarDecl>(local.written);
    const std::string lives = isParameter ? "is changed by each thread" : "lives across a barrier";
    const bool hasOddType = llvm::any_of(local.instances, [](const VarDecl *one) {
      return one->hasAttrs() || one->getType()->isFunctionPointerType() ||
             one->getType()->isVariablyModifiedType() ||
             one->isUsableInConstantExpressions(one->getASTContext());
    });
    const auto isInOwnInitialiser = [&](unsigned token) {
      return declarator && token <= declarator->tokens.last;
    };
    if (local.isPinned || local.isReference() || hasOddType || local.written->isParameterPack() ||
        (!declarator && !isParameter) || llvm::any_of(local.mentions, isInOwnInitialiser))
      refuse(local, lives + ", and cannot be kept in an array");
    if (local.isCaptured || isAskedForType(local))
      refuse(local, lives + (local.isCaptured ? ", and a lambda uses it"
                                              : ", and decltype asks for its type"));
    int64_t bytes = 0;
    for (const VarDecl *one : local.instances)
      bytes =
          std::max(bytes, one->getASTContext().getTypeSizeInChars(one->getType()).getQuantity());
    if ((keptBytes_ += bytes) > kMostKeptBytes)
      refuse(local, "is too large to keep for every thread");
    cut_.homes[&local] = Home::Array;
    const auto isInBlock = [&](const Local *one) { return cut_.homeOf(*one) == Home::Block; };
    if (!declarator || !declarator->isPlain || !llvm::all_of(namedByType(local), isInBlock) ||
        log_.tokens[declarator->name + 2].kind == tok::r_square)
      cut_.deducedTypes[&local] = deduceType(local);
  }

  /// A declaration that moves up, or one beside those that are repeated, must not hide a name
  /// that is in use.
  void refuseHiddenNames() const {
    const bool isWhole = cut_.body.statements.empty() || (cut_.body.statements.front().loop != 0 &&
                                                          cut_.body.statements.front().isLast);
    std::map<StringRef, std::vector<unsigned>> uses;
    for (unsigned i = kernel_.body.first + 1; i < kernel_.body.last; ++i)
      if (log_.tokens[i].kind == tok::identifier &&
          !llvm::is_contained({tok::period, tok::arrow, tok::coloncolon}, log_.tokens[i - 1].kind))
        uses[log_.tokens[i].spelling].push_back(i);
    std::vector<const Decl *> declared;
    for (const Local *local : outer_)
      if (!isWhole || cut_.homeOf(*local) != Home::Loop) {
        declared.push_back(local->written);
        if (const auto *parts = dyn_cast<DecompositionDecl>(local->written))
          llvm::append_range(declared, parts->bindings());
      }
    for (const CutStatement *statement : statements_)
      if (statement->kind == Kind::Ahead)
        llvm::copy_if(cast<DeclStmt>(statement->node)->decls(), std::back_inserter(declared),
                      [](const Decl *decl) { return isa<TypedefNameDecl>(decl); });
    for (const Decl *decl : declared) {
      const unsigned name = log_.indexOf(decl->getLocation()).value_or(0);
      for (const unsigned use : uses[log_.tokens[name].spelling])
        if (const Local *other = locals_.at(use);
            use < name && (!other || other->endOfScope > name))
          throw CannotCut{"it gives the name '" + log_.tokens[name].spelling + "' two meanings",
                          decl->getLocation()};
    }
  }

  Cut &cut_;
  const FunctionText &kernel_;
  const KernelLocals &locals_;
  const SourceLog &log_;
  std::vector<CutStatement *> statements_;
  /// From the first token of each statement or head to its last, and the statement.
  std::map<unsigned, std::pair<unsigned, CutStatement *>> parts_;
  std::map<unsigned, const Declarator *> declarators_; ///< By the name's token.
  /// The parameters, and the variables that are not inside one thread's control flow.
  std::vector<const Local *> outer_;
  std::set<const Local *> uniform_;
  std::map<const Local *, bool> repeatable_;
  unsigned loops_ = 0;
  int64_t keptBytes_ = 0;
};

} // namespace

void findHomes(Cut &cut, const FunctionText &kernel, const KernelLocals &locals,
               const SourceLog &log) {
  HomeFinder(cut, kernel, locals, log).run();
}

} // namespace cu2cpp
