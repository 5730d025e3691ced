// The start and the end of lifting a kernel, and what all its parts share.
#include "Lift/Lifter.h"

#include "Lift/Text.h"
#include "Plan/Budget.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {

using plan::Kind;

void liftKernel(const FunctionDecl &kernel, const LiftContext &context, plan::Plan &plan) {
  Lifter(kernel, context, plan).run();
}

Lifter::Lifter(const FunctionDecl &kernel, const LiftContext &context, plan::Plan &plan)
    : kernel_(kernel), ast_(kernel.getASTContext()), context_(context), plan_(plan),
      names_(kernel, &context.opener, context.openLambdas), types_(ast_, names_, plan),
      out_(&plan.body) {}

void Lifter::run() {
  plan_.site = site_ = siteOf(kernel_.getLocation());
  for (const auto &[parameter, argument] : templateBindings(kernel_))
    plan_.reserved.insert(parameterName(*parameter));
  keepsLockstep_ = leansOnLockstep();
  if (keepsLockstep_)
    findSkippedBarriers();
  bindParameters();
  frame_.function = &kernel_;
  frame_.returnLabel = ++labels_;
  emitScope(frame_.returnLabel, "running", bodyOf(kernel_.getBody()));
  copyChangedParameters();
  checkResult();
  for (const std::string &definition : names_.definitions())
    plan_.definitions.push_back(keep(definition));
}

void Lifter::bindParameters() {
  const FunctionDecl *written = kernel_.getTemplateInstantiationPattern();
  const ArrayRef<ParmVarDecl *> declared = (written ? *written : kernel_).parameters();
  const size_t pack =
      llvm::find_if(declared, [](const Decl *one) { return one->isParameterPack(); }) -
      declared.begin();
  for (const ParmVarDecl *parameter : kernel_.parameters()) {
    const std::string name = parameterName(*parameter);
    if (name == "blockIdx" || name == "blockDim" || name == "gridDim" || name == "launch")
      decline("a parameter is called '" + name + "'");
    const QualType type = parameter->getType();
    const size_t index = parameter->getFunctionScopeIndex();
    if (index >= pack && pack + 1 != declared.size())
      decline("a parameter follows its parameter pack");
    const std::string spelling = index < pack ? name
                                              : "cu2cpp::nth<" + std::to_string(index - pack) +
                                                    ">(" + parameterName(*declared[pack]) + "...)";
    keep(spelling);
    if (type->isReferenceType()) {
      frame_.bindings[parameter] =
          global(parameter, spelling, plan::Global::Unknown, type.getNonReferenceType());
      continue;
    }
    plan::Variable &variable = plan_.add(spelling, types_.of(type), plan::Variable::Parameter);
    variable.isQualified = type.hasQualifiers();
    variable.isRestrict = type.isRestrictQualified();
    frame_.bindings[parameter] = plan::read(variable);
    // An element of a pack has no name to give to a copy of it.
    if (index >= pack)
      frame_.bindings[parameter] = plan::read(materialize(plan::read(variable), name));
  }
}

/// All threads read one copy of the arguments.
void Lifter::copyChangedParameters() {
  plan::Renaming copies;
  plan::Body declarations = capture([&] {
    for (plan::Variable *changed : plan::localsWhere(plan_.body, plan::mayChange)) {
      if (changed->kind != plan::Variable::Parameter)
        continue;
      if (!changed->type->copyable)
        decline("each thread needs its own '" + changed->name + "', which cannot be copied simply");
      copies[changed] = &materialize(plan::read(*changed), changed->name);
    }
  });
  plan::rename(plan_.body, copies);
  plan::append(declarations, std::move(plan_.body));
  plan_.body = std::move(declarations);
}

void Lifter::checkResult() {
  plan::forEachStmt(plan_.body, [&](const plan::Stmt &stmt) {
    site_ = stmt.site;
    plan::forEachOwnPlace(stmt, [&](const Place &used, plan::Use use) {
      if (isCallable(plan::localOf(used)))
        decline("it uses a lambda or a function pointer other than by calling it");
      const bool isPinned =
          used.variable && used.variable->anchored && results_.contains(used.variable);
      if (use == plan::Use::Load && (!used.type->copyable || used.type.isArray() || isPinned))
        decline("an object that cannot be copied simply would have to be");
    });
  });
  site_ = plan_.site;
  for (const auto &[decl, variable] : shared_)
    if (sharedInCalls_.contains(decl))
      decline("'" + variable->name + "' is also used in a call that cannot be inlined");
}

void Lifter::decline(const std::string &reason) const { throw plan::Declined{site_, reason}; }

void Lifter::emit(plan::Stmt stmt) {
  if (++statements_ > plan::kMostStatements)
    decline("it is too large");
  if (stmt.kind != Kind::Scope && stmt.kind != Kind::Leave)
    stmt.comment = std::exchange(comment_, "") + stmt.comment;
  out_->push_back(std::move(stmt));
}

void Lifter::emit(plan::Body body) {
  if (!body.empty() && body[0].kind != Kind::Scope && body[0].kind != Kind::Leave)
    body[0].comment.insert(0, std::exchange(comment_, ""));
  plan::append(*out_, std::move(body));
}

plan::Body Lifter::capture(llvm::function_ref<void()> build) {
  plan::Body body;
  const llvm::SaveAndRestore redirect(out_, &body);
  const llvm::SaveAndRestore hold(comment_, std::string());
  build();
  return body;
}

llvm::SaveAndRestore<unsigned> Lifter::descend(unsigned &depth, unsigned most) {
  if (depth >= most || ++nodes_ > plan::kMostNodes)
    decline("it is too large");
  return {depth, depth + 1};
}

plan::Site Lifter::siteOf(SourceLocation location) {
  return {&keep(lineDirective(ast_.getSourceManager(), location).substr(1)),
          location.getRawEncoding()};
}

const plan::Text &Lifter::keep(std::string text) {
  return plan_.texts.emplace_back(std::move(text));
}

std::string Lifter::spell(const Spelling &spelling, const std::string &what) const {
  if (!spelling)
    decline(what + " cannot be named from the kernel");
  return *spelling;
}

plan::Type Lifter::namedType(QualType type) {
  const plan::Type result = types_.of(type);
  if (!result->spelling)
    decline("a type cannot be named from the kernel");
  return result;
}

bool Lifter::isCallable(const plan::Variable *variable) const {
  return closures_.contains(variable) || functions_.contains(variable);
}

bool Lifter::isLibrary(const Decl &decl) const {
  return ast_.getSourceManager().isInSystemHeader(decl.getLocation());
}

bool Lifter::isCudas(const Decl &decl) const {
  const SourceManager &sources = ast_.getSourceManager();
  // Headers include each other by paths with `..` in them.
  const auto folderOf = [&](const Decl &one) {
    const OptionalFileEntryRef file =
        sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(one.getLocation())));
    return file ? sources.getFileManager().getCanonicalName(file->getDir()).str() + '/' : "";
  };
  // The header that defines dim3 lies at the top of our folder.
  const Decl &landmark = *ast_.getTranslationUnitDecl()->lookup(&ast_.Idents.get("dim3")).front();
  return folderOf(*decl.getCanonicalDecl()).starts_with(folderOf(landmark));
}

} // namespace cu2cpp
