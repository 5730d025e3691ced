// A declaration can take effect where nothing names it: through a conversion, a trait, a failed
// substitution or a library's template. So this follows all that a side's code depends on, and
// compares what each expression and type resolved to with the other view, which has it.
// Where that view has no such code, whatever could choose the declaration counts as changed.
#include "Emit/Candidates.h"

#include "Emit/Resolutions.h"
#include "Emit/Trials.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cu2cpp {
namespace {

StringRef tagNameOf(const NamedDecl *tag) {
  if (const auto *unnamed = dyn_cast_or_null<TagDecl>(tag); unnamed && !tag->getIdentifier())
    tag = unnamed->getTypedefNameForAnonDecl();
  return tag && tag->getIdentifier() ? tag->getName() : "";
}

/// The name of the class or enumeration in a parameter's type, or nothing.
StringRef tagNameOf(QualType type) {
  type = valueType(type);
  while (type->isPointerType())
    type = type->getPointeeType();
  const auto *generic = type->getAs<TemplateSpecializationType>();
  return generic ? tagNameOf(generic->getTemplateName().getAsTemplateDecl())
                 : tagNameOf(type->getAsTagDecl());
}

/// A constant that differs between the views changes the numbers in names, and nothing else.
std::string withoutNumbers(StringRef meaning) {
  std::string result;
  for (const StringRef word : wordsOf(meaning))
    if (!isDigit(word.front()))
      result += word.str() + ' ';
  return result;
}

bool isQualified(const Resolution &call) {
  const auto *node = dyn_cast<CallExpr>(call.node);
  const Expr *callee = node ? node->getCallee()->IgnoreImpCasts() : nullptr;
  if (const auto *member = dyn_cast_or_null<MemberExpr>(callee))
    return member->hasQualifier();
  const auto *name = dyn_cast_or_null<DeclRefExpr>(callee);
  return name && name->hasQualifier();
}

/// The names of the namespaces and classes around a call.
std::string scopeOf(const Resolution &call) {
  std::string names;
  for (const Decl *scope = call.owner; scope; scope = cast_or_null<Decl>(scope->getDeclContext()))
    if (isa<NamespaceDecl, RecordDecl>(scope))
      names += cast<NamedDecl>(scope)->getName().str() + ' ';
  return names;
}

/// Whether a `using` or a namespace alias may bring the names of `space` into another scope.
bool isImported(StringRef space, const SourceLog &log) {
  bool imports = false;
  for (const auto &[token, next] : llvm::zip(log.tokens, llvm::drop_begin(log.tokens)))
    if (token.kind == tok::kw_using || token.kind == tok::kw_namespace)
      imports = true;
    else if (token.kind == tok::l_brace || token.kind == tok::semi)
      imports = false;
    // In `namespace name {`, the name only opens the namespace.
    else if (imports && token.spelling == space && next.kind != tok::l_brace)
      return true;
  return false;
}

/// The nearest namespace around `decl` that has a name and is not inline, or null.
const NamespaceDecl *namespaceOf(const Decl &decl) {
  for (const DeclContext *scope = decl.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope);
        space && !space->isAnonymousNamespace() && !space->isInline())
      return space;
  return nullptr;
}

/// The name by which a call without an object names `chosen`, with its qualifier.
std::string calleeOf(const Resolution &call, const FunctionDecl &chosen) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  cast<CallExpr>(call.node)->getCallee()->printPretty(stream, nullptr,
                                                      chosen.getASTContext().getPrintingPolicy());
  return text;
}

/// Whether a qualified call names a scope that only passes `chosen` on, as a derived class or a
/// namespace with a `using` does. A declaration in that scope would come first.
bool isFoundIndirectly(const FunctionDecl &chosen, const Resolution &call) {
  const auto *home = dyn_cast<CXXRecordDecl>(chosen.getDeclContext());
  const StringRef scope = tagNameOf(home ? cast<NamedDecl>(home) : namespaceOf(chosen));
  return isQualified(call) && !scope.empty() &&
         !llvm::is_contained(wordsOf(calleeOf(call, chosen)), scope);
}

/// Such an argument has no type of its own, and takes that of the chosen function's parameter.
bool isBracedList(const Expr &argument) {
  const auto *construction = dyn_cast<CXXConstructExpr>(&argument);
  return isa<InitListExpr, CXXStdInitializerListExpr>(argument) ||
         (construction && construction->isListInitialization() &&
          !isa<CXXTemporaryObjectExpr>(construction));
}

/// The types that a function takes. `withObject` gives a member one for its object.
std::vector<QualType> parameterTypesOf(const FunctionDecl &function, bool withObject) {
  std::vector<QualType> types;
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function);
      withObject && method && method->isImplicitObjectMemberFunction())
    types.push_back(method->getFunctionObjectParameterReferenceType());
  for (const ParmVarDecl *parameter : function.parameters())
    types.push_back(parameter->getType());
  return types;
}

/// False only if `parameter` is shown to have another type than `argument`. The two views share
/// no types, only their names.
bool mayMatch(QualType parameter, QualType argument) {
  if (!parameter->isDependentType())
    return valueType(parameter).getAsString() == valueType(argument).getAsString();
  return tagNameOf(parameter).empty() || tagNameOf(parameter) == tagNameOf(argument);
}

/// Of two references to the argument's own type, C++ prefers one to an rvalue, or with less
/// `const`.
bool bindsBetter(QualType parameter, QualType chosen, const Expr &argument) {
  if (!parameter->isReferenceType() || !chosen->isReferenceType())
    return false;
  if (parameter->isRValueReferenceType() && !argument.isLValue())
    return true;
  const bool bindsLvalues =
      parameter->isLValueReferenceType() || isa<TemplateTypeParmType>(valueType(parameter));
  const auto qualifiers = [](QualType type) {
    return type.getNonReferenceType().getCVRQualifiers();
  };
  return bindsLvalues &&
         (qualifiers(chosen) & ~qualifiers(parameter) & ~qualifiers(argument.getType())) != 0;
}

/// A declaration that one side lacks, and the names through which that side's code could come to
/// it.
class Candidate {
public:
  Candidate(const NamedDecl &decl, View own)
      : decl_(decl), function_(dyn_cast<FunctionDecl>(&decl)) {
    const auto *specialisation = dyn_cast<ClassTemplateSpecializationDecl>(&decl);
    if (specialisation) {
      for (const TemplateArgument &argument : specialisation->getTemplateArgs().asArray())
        if (argument.getKind() == TemplateArgument::Type)
          names_.insert(tagNameOf(argument.getAsType()));
    } else if (const auto *owner = dyn_cast<RecordDecl>(decl.getDeclContext())) {
      names_.insert(tagNameOf(owner));
    } else if (function_) {
      for (const ParmVarDecl *parameter : function_->parameters())
        names_.insert(tagNameOf(parameter->getType()));
    }
    if (decl.getIdentifier() && (specialisation || !decl.isCXXClassMember()))
      names_.insert(decl.getName());
    names_.erase("");
    // A class comes after its bases.
    for (const Decl *decl : own.inventory.declarations) {
      const auto *generic = dyn_cast<ClassTemplateDecl>(decl);
      const auto *record = generic ? generic->getTemplatedDecl() : dyn_cast<CXXRecordDecl>(decl);
      if (record && record->hasDefinition() && record->getIdentifier() &&
          llvm::any_of(record->bases(), [&](const CXXBaseSpecifier &base) {
            return names_.contains(tagNameOf(base.getType()));
          }))
        names_.insert(record->getName());
    }
    // The log lacks the using-directives of the system's headers.
    if (const NamespaceDecl *space = namespaceOf(decl);
        space && !decl.isCXXClassMember() &&
        !decl.getASTContext().getSourceManager().isInSystemHeader(
            space->getFirstDecl()->getLocation()) &&
        !isImported(space->getName(), own.log)) {
      confinedTo_ = space->getName();
      isFoundByArguments_ = llvm::any_of(own.inventory.declarations, [&](const Decl *one) {
        return isa<TagDecl, ClassTemplateDecl>(one) && one->getDeclContext()->isNamespace() &&
               llvm::is_contained(wordsOf(cast<NamedDecl>(one)->getQualifiedNameAsString()),
                                  confinedTo_);
      });
    }
  }

  const NamedDecl &decl() const { return decl_; }

  /// An operator template for any type has no names, and may concern anything.
  bool concerns(StringRef meaning) const {
    return names_.empty() ||
           llvm::any_of(wordsOf(meaning), [&](StringRef word) { return names_.contains(word); });
  }

  /// False for such as `operator<<` on a side that has no stream, since a reference that is not
  /// const binds to no temporary. `words` are all the names that the side's code comes to.
  bool hasOperandsIn(const llvm::StringSet<> &words) const {
    return !function_ || llvm::all_of(function_->parameters(), [&](const ParmVarDecl *parameter) {
      const QualType type = parameter->getType();
      return parameter->hasDefaultArg() || !type->isLValueReferenceType() ||
             type.getNonReferenceType().isConstQualified() || tagNameOf(type).empty() ||
             words.contains(tagNameOf(type));
    });
  }

  /// Whether it may be why the other view made `theirs` of what this side made `ours`.
  bool mayExplain(const Resolution &ours, StringRef theirs) const {
    if (withoutNumbers(ours.meaning) == withoutNumbers(theirs) ||
        !(concerns(ours.meaning) || concerns(theirs)))
      return false;
    // A name that the other view did not choose can have acted only through a trial, though that
    // need not spell it: it may try a call of a functor that does.
    return !decl_.getIdentifier() || llvm::is_contained(wordsOf(theirs), decl_.getName()) ||
           (ours.target ? wasChosenByTrial(*ours.target, "")
                        : ours.node && holdsTrial(*ours.node, ""));
  }

  /// Whether it could take part in a resolution that no view has made in its presence.
  bool mayChange(const Resolution &one) const {
    const auto *chosen = dyn_cast_or_null<FunctionDecl>(one.target);
    if (function_ && chosen && isa_and_nonnull<CallExpr, CXXConstructExpr>(one.node) &&
        mayBeat(*chosen, one))
      return true;
    if (!concerns(one.meaning))
      return false;
    if (isa<ClassTemplateSpecializationDecl>(decl_))
      return one.target && mayBeSpecialised(*one.target);
    const StringRef name = decl_.getIdentifier() ? decl_.getName() : "";
    if (one.target && wasChosenByTrial(*one.target, name))
      return true;
    if (isa_and_nonnull<ConceptSpecializationExpr, RequiresExpr, CXXNoexceptExpr, TypeTraitExpr>(
            one.node))
      return holdsTrial(*one.node, name);
    // A constructor ends the initialisation of a class as an aggregate.
    if (isa_and_nonnull<InitListExpr>(one.node))
      return isa<CXXConstructorDecl>(decl_) && names_.contains(tagNameOf(one.node->getType()));
    return one.node && function_ && function_->isOverloadedOperator() &&
           function_->getOverloadedOperator() == overloadableOperator(*one.node);
  }

private:
  /// For a specialisation that one side lacks.
  bool mayBeSpecialised(const NamedDecl &target) const {
    // The language itself asks this template how to split a class.
    if (const auto *split = dyn_cast<DecompositionDecl>(&target))
      return decl_.getName() == "tuple_size" && concerns(tagNameOf(split->getType()));
    if (!isa<ClassTemplateSpecializationDecl>(target) || target.getName() != decl_.getName())
      return false;
    return isa<ClassTemplatePartialSpecializationDecl>(decl_) ||
           portableName(target) == portableName(decl_);
  }

  bool mayBeat(const FunctionDecl &chosen, const Resolution &call) const {
    const StringRef meaning = call.meaning;
    std::vector<const Expr *> arguments = argumentsOf(*call.node);
    // Members and free operators compete, and then the object is an argument like the others.
    const auto *operation = dyn_cast<CXXOperatorCallExpr>(call.node);
    const Expr *object = operation ? operation->getArg(0)->IgnoreUnlessSpelledInSource() : nullptr;
    const bool withObject = operation && function_->isOverloadedOperator() &&
                            isa<CXXMethodDecl>(chosen) != isa<CXXMethodDecl>(function_);
    if (withObject && isa<CXXMethodDecl>(chosen))
      arguments.insert(arguments.begin(), object);
    const std::vector<QualType> ours = parameterTypesOf(*function_, withObject),
                                theirs = parameterTypesOf(chosen, withObject);
    bool isExact = true, convertsClass = chosen.isVariadic();
    for (const auto &[argument, parameter] : llvm::zip(arguments, theirs)) {
      const QualType from = valueType(argument->getType()), to = valueType(parameter);
      const bool converts = from != to || isBracedList(*argument);
      isExact = isExact && !converts;
      convertsClass = convertsClass || (converts && (from->isRecordType() || to->isRecordType()));
    }
    // A conversion competes with others, and makes other overloads viable.
    if (isa<CXXConversionDecl>(function_))
      return concerns(meaning) && (isa<CXXConversionDecl>(chosen) || convertsClass);
    // So does a constructor, which then beats an ellipsis.
    if (isa<CXXConstructorDecl>(decl_) && chosen.isVariadic())
      for (const NamedDecl *rival :
           chosen.getDeclContext()->getRedeclContext()->lookup(chosen.getDeclName()))
        if (rival->getAsFunction() && concerns(portableName(*rival->getAsFunction())))
          return true;
    // The meaning of an inherited operator names only the base, and not the class of the object.
    const bool isConcerned =
        concerns(meaning) || (object && concerns(tagNameOf(object->getType())));
    if (!sharesNameWith(chosen, call) || (!function_->getIdentifier() && !isConcerned))
      return false;
    // Braces prefer a constructor from a list to all others.
    if (const auto *construction = dyn_cast<CXXConstructExpr>(call.node);
        construction && construction->isListInitialization() && !arguments.empty() &&
        !function_->param_empty() &&
        tagNameOf(function_->getParamDecl(0)->getType()) == "initializer_list")
      return true;
    const bool hasObject = withObject && isa<CXXMethodDecl>(function_);
    if ((hasObject && !names_.contains(tagNameOf(arguments.front()->getType()))) ||
        !takes(arguments.size() - (hasObject ? 1 : 0)))
      return false;
    // These win with no better parameters.
    if (mayHide(chosen, call) || requiresClauseOf(*function_) ||
        function_->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
      return true;
    // A function that converts no argument loses only to one that binds a reference better.
    if (isExact && !chosen.isVariadic() && !chosen.getPrimaryTemplate()) {
      bool isBetter = bindsObjectBetter(chosen);
      for (const auto &[argument, parameter, rival] : llvm::zip(arguments, ours, theirs)) {
        if (!mayMatch(parameter, argument->getType()))
          return false;
        isBetter = isBetter || bindsBetter(parameter, rival, *argument);
      }
      return isBetter;
    }
    // An argument that only a constructor can convert makes it the worse function.
    return convertsClass || llvm::none_of(llvm::zip(arguments, ours), [](const auto &pair) {
             const auto &[argument, parameter] = pair;
             return valueType(parameter)->isRecordType() && !argument->getType()->isRecordType();
           });
  }

  bool takes(size_t count) const {
    return count >= function_->getMinRequiredArguments() &&
           (count <= function_->getNumParams() || function_->isVariadic() ||
            llvm::any_of(function_->parameters(),
                         [](const ParmVarDecl *one) { return one->isParameterPack(); }));
  }

  /// Whether the lookup of the name could end at it, and never come to `chosen`.
  bool mayHide(const FunctionDecl &chosen, const Resolution &call) const {
    if (isa<CXXConstructorDecl>(chosen))
      return false;
    const auto *ours = dyn_cast<CXXMethodDecl>(function_),
               *theirs = dyn_cast<CXXMethodDecl>(&chosen);
    // A name does not tell a class from its base if both come from one template.
    if (ours && theirs)
      return llvm::any_of(ours->getParent()->bases(), [&](const CXXBaseSpecifier &base) {
        return !names_.contains(tagNameOf(theirs->getParent())) ||
               names_.contains(tagNameOf(base.getType()));
      });
    // The operands lead to a free operator, whatever hides it.
    if (theirs || !function_->getIdentifier())
      return false;
    if (isQualified(call))
      return !ours && isFoundIndirectly(chosen, call);
    if (ours)
      return concerns(scopeOf(call));
    // A using-directive may lift it into any namespace around its own.
    for (const NamespaceDecl *space = namespaceOf(decl_); space; space = namespaceOf(*space))
      if (llvm::is_contained(wordsOf(scopeOf(call)), space->getName()) &&
          !llvm::is_contained(wordsOf(chosen.getQualifiedNameAsString()), space->getName()))
        return true;
    return false;
  }

  bool bindsObjectBetter(const FunctionDecl &chosen) const {
    const auto *ours = dyn_cast<CXXMethodDecl>(function_),
               *theirs = dyn_cast<CXXMethodDecl>(&chosen);
    return ours && theirs &&
           (ours->getRefQualifier() == RQ_RValue ||
            (theirs->getMethodQualifiers().getCVRQualifiers() &
             ~ours->getMethodQualifiers().getCVRQualifiers()) != 0);
  }

  /// Whether a call without a qualifier can find it, as a free function.
  bool isVisibleTo(const Resolution &call) const {
    return confinedTo_.empty() || llvm::is_contained(wordsOf(scopeOf(call)), confinedTo_) ||
           (isFoundByArguments_ && llvm::any_of(argumentsOf(*call.node), [](const Expr *one) {
              return !tagNameOf(one->getType()).empty();
            }));
  }

  bool sharesNameWith(const FunctionDecl &chosen, const Resolution &call) const {
    if (isa<CXXConstructorDecl>(chosen) || !function_->getIdentifier())
      return chosen.getNameAsString() == function_->getNameAsString() ||
             (isa<CXXConstructorDecl>(chosen) && isa<CXXConstructorDecl>(function_) &&
              names_.contains(cast<CXXMethodDecl>(chosen).getParent()->getName()));
    if (chosen.getNameAsString() != function_->getName())
      return false;
    if (isa<CXXMethodDecl>(function_)) {
      const Expr *callee = cast<CallExpr>(call.node)->getCallee()->IgnoreImpCasts();
      const auto *member = dyn_cast<MemberExpr>(callee);
      // With no object, only the class's own code or its name leads to a member.
      return member ? names_.contains(tagNameOf(member->getBase()->IgnoreImpCasts()->getType()))
                    : concerns(call.place) || concerns(call.meaning) ||
                          concerns(calleeOf(call, chosen)) ||
                          (isa<CXXMethodDecl>(chosen) && isFoundIndirectly(chosen, call));
    }
    if (isa<CXXMethodDecl>(chosen))
      return false;
    if (!isQualified(call))
      return isVisibleTo(call);
    const StringRef space = tagNameOf(namespaceOf(decl_));
    const std::string callee = calleeOf(call, chosen);
    if (space == tagNameOf(namespaceOf(chosen)))
      return true;
    if (space.empty())
      return StringRef(callee).starts_with("::" + function_->getNameAsString());
    return llvm::is_contained(wordsOf(callee), space) ||
           (confinedTo_.empty() && isFoundIndirectly(chosen, call));
  }

  const NamedDecl &decl_;
  const FunctionDecl *function_; ///< Null if it is no function.
  llvm::StringSet<> names_;
  StringRef confinedTo_; ///< Its namespace, unless other scopes may see that one's names.
  bool isFoundByArguments_ = false; ///< Whether that namespace has types, which lead lookup there.
};

} // namespace

std::optional<Conflict> findChangedResolution(Side side, View own, View other,
                                              ArrayRef<const NamedDecl *> lacking,
                                              ArrayRef<const NamedDecl *> ownOnly) {
  if (lacking.empty() || own.inventory.declarations.empty())
    return std::nullopt;
  const std::vector<Resolution> resolutions = resolutionsIn(own, side);
  llvm::StringSet<> words;
  for (const Resolution &one : resolutions)
    for (const StringRef word : wordsOf(one.meaning))
      words.insert(word);
  std::vector<Candidate> candidates;
  for (const NamedDecl *decl : lacking)
    if (Candidate candidate(*decl, own); candidate.hasOperandsIn(words))
      candidates.push_back(std::move(candidate));
  if (candidates.empty())
    return std::nullopt;

  llvm::StringMap<std::set<std::string>> withThem;
  for (Resolution &one : resolutionsIn(other, std::nullopt))
    withThem[one.place].insert(std::move(one.meaning));
  for (const Resolution &one : resolutions) {
    const auto found = withThem.find(one.place);
    if (found != withThem.end() && found->second.contains(one.meaning))
      continue;
    // Where this side chose a function that only it has, the other view tells nothing.
    const auto *chosen = dyn_cast_or_null<FunctionDecl>(one.target);
    if (chosen && chosen->getTemplateInstantiationPattern(false))
      chosen = chosen->getTemplateInstantiationPattern(false);
    const bool isComparable = found != withThem.end() && !llvm::is_contained(ownOnly, chosen);
    for (const Candidate &candidate : candidates)
      if (candidate.mayChange(one) ||
          (isComparable && llvm::all_of(found->second, [&](StringRef theirs) {
             return candidate.mayExplain(one, theirs);
           })))
        return Conflict{own.inventory.declarations.front(), one.use, &candidate.decl()};
  }
  return std::nullopt;
}

} // namespace cu2cpp
