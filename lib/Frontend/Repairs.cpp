#include "Frontend/Repairs.h"

#include "Analysis/Spaces.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/Sema.h"

#include <ranges>

using namespace clang;

namespace cu2cpp {
namespace {

std::optional<Token> tokenAfter(SourceLocation location, const Sema &sema) {
  return Lexer::findNextToken(location, sema.getSourceManager(), sema.getLangOpts());
}

StringRef wordAt(SourceLocation location, const Sema &sema) {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(location), sema.getSourceManager(),
                              sema.getLangOpts());
}

/// The first token of one of these kinds after `location`, outside the brackets that open on the
/// way.
std::optional<Token> find(SourceLocation location, ArrayRef<tok::TokenKind> kinds,
                          const Sema &sema) {
  int depth = 0;
  for (std::optional<Token> token; (token = tokenAfter(location, sema)) && token->isNot(tok::eof);
       location = token->getLocation()) {
    if (depth == 0 && llvm::is_contained(kinds, token->getKind()))
      return token;
    depth += token->isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
             token->isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
  }
  return std::nullopt;
}

/// The length of what the text ends with, if that is like `a.b[i]->c(x)` and has no spaces outside
/// its brackets.
size_t lengthOfLastOperand(StringRef text) {
  StringRef rest = text.rtrim();
  for (int depth = 0; !rest.empty();) {
    if (rest.consume_back("->") || rest.consume_back("::"))
      continue;
    const char last = rest.back();
    depth += int(last == ')' || last == ']');
    if (depth == 0 && last != '.' && !isAsciiIdentifierContinue(last))
      break;
    depth -= int(last == '(' || last == '[');
    rest = rest.drop_back();
  }
  return text.size() - rest.size();
}

bool isPointerArgument(const Diagnostic &diagnostic, unsigned index) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how a diagnostic keeps a type.
  return QualType::getFromOpaquePtr(reinterpret_cast<void *>(diagnostic.getRawArg(index)))
      ->isPointerType();
}

} // namespace

void Repairer::startParse(const CompilerInstance &compiler, Side side) {
  compiler_ = &compiler;
  side_ = side;
  traitUses_ = {};
  watchLambdaTraits(compiler.getPreprocessor(), traitUses_);
}

void Repairer::finishParse() {
  if (traitUses_.hasOthers && compiler_->hasASTContext())
    recordExtendedLambdas();
  if (side_ == Side::Host) {
    hostHasErrors_ = compiler_->getDiagnostics().hasErrorOccurred();
  } else if (!hostHasErrors_ && files_.empty()) { // Another repair may save the body.
    dropInstantiated(faultyTemplates_, compiler_->getASTContext());
    for (const FunctionDecl *function : faultyTemplates_)
      dropBody(*function);
  }
  faultyTemplates_.clear();
  compiler_ = nullptr;
}

void Repairer::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  if (level >= DiagnosticsEngine::Error) {
    latestError_ = diagnostic.getID();
    latestPlace_ = diagnostic.getLocation();
  }
  sema_ = compiler_ && compiler_->hasSema() ? &compiler_->getSema() : nullptr;
  if (sema_ && diagnostic.getLocation().isValid())
    consider(diagnostic);
  if (sema_ && level >= DiagnosticsEngine::Error && !sema_->inTemplateInstantiation())
    if (const FunctionDecl *function = enclosingTemplate(sema_->CurContext))
      faultyTemplates_.insert(function);
  next_.HandleDiagnostic(level, diagnostic);
}

void Repairer::consider(const Diagnostic &diagnostic) {
  const SourceManager &sources = sema_->getSourceManager();
  const SourceLocation at = diagnostic.getLocation();
  const unsigned id = diagnostic.getID();

  if (id == diag::err_missing_dependent_template_keyword || id == diag::err_template_kw_missing ||
      id == diag::err_ovl_unresolvable || id == diag::err_bound_member_function) {
    // The last two come of reading `Type<T>::get<1>(x)` as comparisons.
    if (id == diag::err_missing_dependent_template_keyword || sema_->inTemplateInstantiation() ||
        sema_->CurContext->isDependentContext())
      markAsTemplate(sources.getSpellingLoc(at));
  } else if (id == diag::err_constexpr_local_var_non_literal_type) {
    if (const auto *function = dyn_cast<FunctionDecl>(sema_->CurContext);
        function && function->isDependentContext())
      dropConstexpr(*function);
  } else if (id == diag::err_typename_missing && sema_->inTemplateInstantiation()) {
    edit(sources.getSpellingLoc(at), 0, "typename ");
  } else if (id == diag::err_found_in_dependent_base) {
    if (const auto *method = dyn_cast<CXXMethodDecl>(sema_->getFunctionLevelDeclContext());
        method && method->isInstance())
      edit(sources.getSpellingLoc(at), 0, "this->");
  } else if (id == diag::err_typecheck_pointer_arith_void_type) {
    // In a template or a macro, the same text may serve other pointers.
    if (sema_->inTemplateInstantiation() || at.isMacroID())
      return;
    const StringRef operation = sources.getCharacterData(at);
    const bool assigns = operation[1] == '=' || operation[1] == operation[0];
    for (const CharSourceRange &pointer : diagnostic.getRanges()) {
      const CharSourceRange text = Lexer::makeFileCharRange(pointer, sources, sema_->getLangOpts());
      edit(text.getBegin(), 0, assigns ? "((char *&)" : "((char *)");
      edit(text.getEnd(), 0, ")");
    }
  } else if (id == diag::note_cuda_ovl_candidate_target_mismatch) {
    if (latestError_ == diag::err_function_template_spec_no_match && latestPlace_.isFileID())
      markAsKernel(latestPlace_);
  } else if (id == diag::err_incomplete_member_access) {
    if (!sema_->inTemplateInstantiation() && enclosingTemplate(sema_->CurContext))
      deferMemberAccess(sources.getSpellingLoc(at));
  } else if (id == diag::note_ambiguous_candidate || id == diag::note_ovl_candidate) {
    if ((latestError_ == diag::err_ambiguous_reference ||
         latestError_ == diag::err_ovl_ambiguous_call) &&
        sources.getFilename(sources.getExpansionLoc(at)).starts_with(toolkit_ + "/cuda/"))
      qualifyAsLibcudacxx(sources.getSpellingLoc(latestPlace_));
  } else if (id == diag::note_constexpr_this ||
             id == diag::note_constexpr_function_param_value_unknown ||
             id == diag::note_constexpr_var_init_non_constant) {
    nameMemberByType(sources.getSpellingLoc(at));
  } else if (id == diag::err_attributes_not_allowed) {
    dropAttribute(sources.getSpellingLoc(at));
  } else if (id == diag::err_embedded_directive) {
    dropUnrollPragma(at);
  } else if (id == diag::err_redefinition) {
    renameWarpSize(at);
  } else if (isInDeviceOnlyCode(sema_->CurContext)) {
    considerInDeviceCode(diagnostic);
  }
}

void Repairer::considerInDeviceCode(const Diagnostic &diagnostic) {
  const SourceManager &sources = sema_->getSourceManager();
  const SourceLocation at = sources.getSpellingLoc(diagnostic.getLocation());
  switch (diagnostic.getID()) {
  case diag::warn_return_missing_expr:
  case diag::ext_return_missing_expr:
    if (!sema_->inTemplateInstantiation() && diagnostic.getLocation().isFileID())
      edit(at.getLocWithOffset(int(StringRef("return").size())), 0, " {}");
    return;
  case diag::err_bad_reinterpret_cast_small_int:
    if (const std::optional<Token> end = find(at, tok::r_paren, *sema_);
        end && *sources.getCharacterData(at) == '(' && !sema_->inTemplateInstantiation() &&
        diagnostic.getLocation().isFileID())
      edit(end->getEndLoc(), 0, "(long)");
    return;
  case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
    if (!sema_->inTemplateInstantiation())
      edit(diagnostic.getRange(isPointerArgument(diagnostic, 0) ? 1 : 0).getBegin(), 0, "(void *)");
    return;
  case diag::note_constexpr_ltor_non_constexpr:
    if (diagnostic.getArgKind(0) == DiagnosticsEngine::ak_nameddecl)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how a diagnostic keeps a declaration.
      makeConstexpr(*reinterpret_cast<const NamedDecl *>(diagnostic.getRawArg(0)));
    return;
  case diag::note_protected_by_variable_init:
    if (latestError_ == diag::err_switch_into_protected_scope)
      separateInitialiser(diagnostic.getLocation());
    return;
  default:
    return;
  }
}

void Repairer::markAsTemplate(SourceLocation start) {
  // The name is the last before the call's parenthesis that has a scope or an object ahead of it.
  const auto follows = [&](SourceLocation name) {
    std::optional<Token> next = tokenAfter(name, *sema_);
    if (wordAt(name, *sema_) == "operator")
      while (next && next->isOneOf(tok::l_paren, tok::r_paren, tok::l_square, tok::r_square))
        next = tokenAfter(next->getLocation(), *sema_);
    return next && next->is(tok::less) &&
           StringRef(":.>").contains(sema_->getSourceManager().getCharacterData(name)[-1]);
  };
  SourceLocation name = follows(start) ? start : SourceLocation();
  int depth = 0;
  for (std::optional<Token> token = tokenAfter(start, *sema_);
       token && !token->isOneOf(tok::l_paren, tok::semi, tok::eof);
       token = tokenAfter(token->getLocation(), *sema_)) {
    depth += token->is(tok::less) - token->is(tok::greater) - 2 * token->is(tok::greatergreater);
    if (depth == 0 && token->is(tok::raw_identifier) && follows(token->getLocation()))
      name = token->getLocation();
  }
  edit(name, 0, "template ");
}

void Repairer::markAsKernel(SourceLocation name) {
  const auto [file, offset] = sema_->getSourceManager().getDecomposedLoc(name);
  const StringRef before = sema_->getSourceManager().getBufferData(file).take_front(offset);
  const StringRef head = before.substr(before.find('>', before.rfind("template"))).substr(1);
  if (head.trim() == "void")
    edit(name, 0, "__global__ ");
}

void Repairer::separateInitialiser(SourceLocation name) {
  const VarDecl *variable = nullptr;
  for (const Decl *one : sema_->CurContext->decls())
    if (one->getLocation() == name)
      variable = dyn_cast<VarDecl>(one);
  if (!variable || name.isMacroID() || !variable->getType()->isScalarType() ||
      variable->getType()->getContainedAutoType() || variable->isConstexpr())
    return;
  const std::optional<Token> next = tokenAfter(name, *sema_),
                             end = find(name, {tok::comma, tok::semi}, *sema_);
  if (!next || next->isNot(tok::equal) || !end || end->isNot(tok::semi))
    return;
  const SourceManager &sources = sema_->getSourceManager();
  if (variable->getType().isConstQualified()) {
    // The last `const` before the name is the variable's own.
    const SourceLocation start = sources.getExpansionLoc(variable->getBeginLoc());
    const size_t offset = StringRef(sources.getCharacterData(start),
                                    sources.getFileOffset(name) - sources.getFileOffset(start))
                              .rfind("const ");
    if (offset == StringRef::npos)
      return;
    edit(start.getLocWithOffset(int(offset)), StringRef("const ").size(), "");
  }
  edit(name, 0, variable->getNameAsString() + "; ");
}

void Repairer::deferMemberAccess(SourceLocation accessOperator) {
  const auto [file, offset] = sema_->getSourceManager().getDecomposedLoc(accessOperator);
  const StringRef before = sema_->getSourceManager().getBufferData(file).take_front(offset);
  // A lambda in a template has a dependent type, so the lookup waits for the instantiation.
  edit(accessOperator.getLocWithOffset(-int(lengthOfLastOperand(before))), 0, "cu2cpp::later(");
  edit(accessOperator, 0, ", [] {})");
}

void Repairer::nameMemberByType(SourceLocation object) {
  const std::optional<Token> access = tokenAfter(object, *sema_);
  const StringRef name = wordAt(object, *sema_);
  if (!access || !access->isOneOf(tok::period, tok::arrow) || !isValidAsciiIdentifier(name))
    return;
  // A member that is not static is an error afterwards too.
  edit(object, 0,
       access->is(tok::arrow) ? "cu2cpp::ClassOf<decltype(*" : "cu2cpp::ClassOf<decltype(");
  edit(access->getLocation(), access->getLength(), ")>::");
}

void Repairer::qualifyAsLibcudacxx(SourceLocation name) {
  const auto [file, offset] = sema_->getSourceManager().getDecomposedLoc(name);
  const StringRef text = sema_->getSourceManager().getBufferData(file);
  if (!text.take_front(offset).rtrim().ends_with("::") && isAsciiIdentifierStart(text[offset]))
    edit(name, 0, "::cuda::std::");
}

void Repairer::dropAttribute(SourceLocation start) {
  const auto [file, offset] = sema_->getSourceManager().getDecomposedLoc(start);
  const StringRef text = sema_->getSourceManager().getBufferData(file).substr(offset);
  // These bear on nothing but warnings.
  for (const StringRef attribute : {"[[nodiscard]]", "[[maybe_unused]]", "[[deprecated]]"})
    if (text.starts_with(attribute))
      edit(start, attribute.size(), "");
}

void Repairer::dropUnrollPragma(SourceLocation word) {
  const auto [file, offset] = sema_->getSourceManager().getDecomposedLoc(word);
  const StringRef text = sema_->getSourceManager().getBufferData(file);
  const size_t hash = text.rfind('#', offset + 1);
  const StringRef line = text.substr(hash).split('\n').first;
  if (line.split("pragma").second.ltrim().starts_with("unroll"))
    edit(word.getLocWithOffset(int(hash) - int(offset)), line.size(), "");
}

void Repairer::makeConstexpr(const NamedDecl &declaration) {
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (!variable || !variable->getType()->isRealFloatingType() ||
      !variable->getType().isConstQualified() || !variable->getInit() ||
      variable->getInit()->isValueDependent() ||
      !variable->getInit()->isEvaluatable(sema_->Context))
    return;
  // The word would also apply to the variables that follow in the declaration.
  if (const std::optional<Token> end =
          find(variable->getLocation(), {tok::comma, tok::semi}, *sema_);
      end && end->is(tok::semi))
    edit(variable->getTypeSpecStartLoc(), 0, "constexpr ");
}

void Repairer::dropConstexpr(const FunctionDecl &function) {
  const SourceManager &sources = sema_->getSourceManager();
  for (const FunctionDecl *one : function.redecls()) {
    const SourceLocation name = sources.getExpansionLoc(one->getLocation());
    for (SourceLocation at = sources.getExpansionLoc(one->getInnerLocStart()); at < name;) {
      if (const StringRef word = wordAt(at, *sema_); word == "constexpr")
        edit(at, word.size(), one->isInlineSpecified() ? "" : "inline");
      const std::optional<Token> next = tokenAfter(at, *sema_);
      at = next && next->isNot(tok::eof) ? next->getLocation() : name;
    }
  }
}

void Repairer::renameWarpSize(SourceLocation name) {
  if (name.isMacroID() || wordAt(name, *sema_) != "warpSize")
    return;
  if (const std::optional<Token> end = find(name, tok::semi, *sema_)) {
    edit(name, 0, "cu2cpp_");
    edit(end->getEndLoc(), 0,
         " static_assert(cu2cpp_warpSize == warpSize, \"a warp has 32 threads\");");
  }
}

void Repairer::dropBody(const FunctionDecl &function) {
  const std::vector<Token> tokens = tokensOfBody(function);
  if (tokens.empty())
    return;
  // The error hid an instantiation if this fires. A local class of a template is a dependent type.
  editAnyLibrary(
      function.getBody()->getBeginLoc(), 1,
      "{ struct cu2cpp_local; static_assert(cu2cpp::same<cu2cpp_local, void>, \"this template has "
      "an error where __CUDA_ARCH__ is defined\");");
  for (const Token &token : tokens) {
    const StringRef text(sema_->getSourceManager().getCharacterData(token.getLocation()),
                         token.getLength());
    editAnyLibrary(token.getLocation(), text.size(), std::string(text.count('\n'), '\n'));
  }
}

void Repairer::recordExtendedLambdas() {
  const SourceManager &sources = compiler_->getSourceManager();
  for (const auto &[text, kind] : findExtendedLambdas(compiler_->getASTContext())) {
    const std::string call =
        "::cu2cpp::extendedLambda<::cu2cpp::LambdaKind::" + std::string(kind) + ">(";
    const auto [file, offset] = sources.getDecomposedLoc(text.getBegin());
    if (sources.getBufferData(file).take_front(offset).ends_with(call)) // From an earlier parse.
      continue;
    edit(text.getBegin(), 0, ' ' + call);
    edit(text.getEnd(), 0, ")");
  }
  for (const CharSourceRange name : traitUses_.guards)
    edit(name.getBegin(), Lexer::getSourceText(name, sources, compiler_->getLangOpts()).size(),
         "CU2CPP_IS_STAND_IN");
}

void Repairer::edit(SourceLocation at, unsigned removed, std::string inserted) {
  if (!isOfTheSystem(compiler_->getSourceManager().getFilename(at)))
    editAnyLibrary(at, removed, std::move(inserted));
}

void Repairer::editAnyLibrary(SourceLocation at, unsigned removed, std::string inserted) {
  const SourceManager &sources = compiler_->getSourceManager();
  if (at.isInvalid() || at.isMacroID() || sources.getFilename(at).starts_with(toolkit_))
    return;
  const auto [id, offset] = sources.getDecomposedLoc(at);
  if (const OptionalFileEntryRef entry = sources.getFileEntryRefForID(id)) {
    const auto [file, fresh] = files_.try_emplace(entry->getUniqueID());
    if (fresh)
      file->second.text =
          sources.getBufferData(id).str() + (sources.isInSystemHeader(at) ? kRepairMark.str() : "");
    file->second.edits.try_emplace(offset, Edit{removed, std::move(inserted)});
  }
}

bool Repairer::repair(RepairedFiles &texts) {
  for (auto &[id, file] : files_) {
    for (const auto &[offset, change] : std::views::reverse(file.edits))
      file.text.replace(offset, change.removed, change.inserted);
    texts[id] = std::move(file.text);
  }
  return !std::exchange(files_, {}).empty();
}

} // namespace cu2cpp
