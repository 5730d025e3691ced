// A dependent name such as `typename T::Chosen` has no one declaration, so this works on names: a
// declaration that differs marks its name, and so does one that mentions a marked name.
#include "Emit/Differences.h"

#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"
#include "Emit/Resolutions.h"
#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// The function, class or variable behind a template or a friend declaration.
const Decl &unwrapped(const Decl &decl) {
  if (const auto *befriended = dyn_cast<FriendDecl>(&decl);
      befriended && befriended->getFriendDecl())
    return unwrapped(*befriended->getFriendDecl());
  const auto *generic = dyn_cast<TemplateDecl>(&decl);
  return generic && generic->getTemplatedDecl() ? *generic->getTemplatedDecl() : decl;
}

/// Whether no name gets a meaning from it, apart from those of the declarations inside it.
bool declaresNothing(const Decl &decl) {
  return isa<NamespaceDecl, LinkageSpecDecl, AccessSpecDecl, StaticAssertDecl, EmptyDecl,
             FriendDecl>(unwrapped(decl));
}

/// Whether it changes the meaning of code that does not name it: a friend class may see more
/// members, and a function's using-directive decides what the names in its lambdas find.
bool actsUnnamed(const Decl &decl) {
  return isa<FriendDecl>(unwrapped(decl)) ||
         (isa<UsingDirectiveDecl>(decl) && decl.getLexicalDeclContext()->isFunctionOrMethod());
}

/// Whether it can take effect where no call of it is written, as in an implicit copy.
bool mattersWithoutCall(const CXXMethodDecl &method) {
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&method);
  return method.isVirtual() || isa<CXXDestructorDecl>(method) ||
         (constructor &&
          (constructor->isDefaultConstructor() || constructor->isCopyOrMoveConstructor())) ||
         method.isCopyAssignmentOperator() || method.isMoveAssignmentOperator();
}

/// Device code can ask for the result's type of such a function, which the body decides.
bool hasDeducedHostResult(const FunctionDecl &function) {
  return spaceOf(function) == FunctionSpace::Host &&
         function.getDeclaredReturnType()->getContainedAutoType();
}

const FunctionText *textOf(const Decl &decl, View view) {
  const auto *function = dyn_cast<FunctionDecl>(&unwrapped(decl));
  if (!function || !function->doesThisDeclarationHaveABody() || !function->getBody())
    return nullptr;
  const auto found = view.inventory.functions.find(
      view.log.indexOf(function->getBody()->getBeginLoc()).value_or(0));
  return found == view.inventory.functions.end() ? nullptr : &found->second;
}

/// The tokens of a declaration, less its members and less the code that gets a device's version.
TokenRange headOf(const Decl &decl, View view) {
  TokenRange range = extentOf(decl, view.log);
  const auto *record = dyn_cast<RecordDecl>(&unwrapped(decl));
  if (const FunctionText *text = textOf(decl, view))
    range.last = spaceOf(*text->written) == FunctionSpace::Device
                     ? codeOf(*text, view.log).first - 1
                     : text->body.first - 1;
  else if (record && !record->getDeclContext()->isFunctionOrMethod())
    range.last = view.log.indexOf(record->getBraceRange().getBegin()).value_or(range.last);
  return range;
}

std::string spelling(SourceRange range, const SourceLog &log) {
  const std::optional<TokenRange> tokens = range.isValid() ? log.rangeOf(range) : std::nullopt;
  return (tokens ? llvm::join(log.spellings(*tokens), " ") : "") + ';';
}

std::string spelling(const Expr *expression, const SourceLog &log) {
  return spelling(expression ? expression->getSourceRange() : SourceRange(), log);
}

/// All but the names of the parameters.
std::string interfaceOf(const TemplateParameterList &parameters, const SourceLog &log) {
  std::string result = spelling(parameters.getRequiresClause(), log);
  const auto addDefault = [&](const auto *parameter) {
    result +=
        spelling(parameter->hasDefaultArgument() ? parameter->getDefaultArgument().getSourceRange()
                                                 : SourceRange(),
                 log);
  };
  for (const NamedDecl *parameter : parameters)
    if (const auto *type = dyn_cast<TemplateTypeParmDecl>(parameter)) {
      if (const TypeConstraint *constraint = type->getTypeConstraint())
        result += spelling(constraint->getConceptReference()->getSourceRange(), log);
      addDefault(type);
    } else if (const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter)) {
      result += value->getType().getCanonicalType().getAsString();
      addDefault(value);
    } else {
      addDefault(cast<TemplateTemplateParmDecl>(parameter));
    }
  return result;
}

/// What a caller depends on. Two arms of a conditional may spell the rest of a head differently.
std::string interfaceOf(const FunctionDecl &function, const SourceLog &log) {
  const ExplicitSpecifier explicitness = ExplicitSpecifier::getFromDecl(&function);
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  std::string result = fullName(function) + spelling(explicitness.getExpr(), log);
  result += spelling(requiresClauseOf(function), log);
  for (const bool property :
       {explicitness.isExplicit(), function.isDeleted(), function.isDefaulted(),
        method && method->isVirtual(), method && method->isStatic()})
    result += property ? '1' : '0';
  for (const ParmVarDecl *parameter : function.parameters())
    result += spelling(parameter->getDefaultArgRange(), log);
  if (const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate())
    result += interfaceOf(*generic->getTemplateParameters(), log);
  return result;
}

/// What a declaration takes from outside its head: its access, and a class's `#pragma pack` and
/// the attributes after its closing brace.
std::string surroundingsOf(const Decl &decl, const SourceLog &log) {
  std::string result = std::to_string(decl.getAccessUnsafe());
  const auto *record = dyn_cast<RecordDecl>(&unwrapped(decl));
  if (!record)
    return result;
  if (const auto *packing = record->getAttr<MaxFieldAlignmentAttr>())
    result += " pack " + std::to_string(packing->getAlignment());
  for (const Attr *attribute : record->attrs())
    if (isa<AlignedAttr, PackedAttr>(attribute))
      result += spelling(attribute->getRange(), log);
  return result;
}

llvm::StringSet<> instanceNames(const FunctionText &function) {
  llvm::StringSet<> names;
  for (const FunctionDecl *instance : function.instances)
    names.insert(fullName(*instance));
  return names;
}

/// Whether an instantiation that both views have has a different result type in each.
bool deduceOtherResults(const FunctionText &onHost, const FunctionText &onDevice) {
  const auto withoutType = [](const FunctionDecl &function) {
    const std::string name = fullName(function);
    return name.substr(0, name.size() - function.getType().getCanonicalType().getAsString().size());
  };
  if (!onDevice.written->getDeclaredReturnType()->getContainedAutoType())
    return false;
  llvm::StringMap<std::string> names;
  for (const FunctionDecl *instance : onHost.instances)
    names[withoutType(*instance)] = fullName(*instance);
  return llvm::any_of(onDevice.instances, [&](const FunctionDecl *instance) {
    const auto found = names.find(withoutType(*instance));
    return found != names.end() && found->second != fullName(*instance);
  });
}

bool mayRun(const FunctionText &function) {
  return llvm::any_of(function.instances, [](const FunctionDecl *one) {
    return one->isUsed() || spaceOf(*one) == FunctionSpace::Kernel ||
           (one->isExternallyVisible() && !one->isInlined());
  });
}

/// The parameters and locals of a function, whose names hide others.
llvm::StringSet<> localNames(const FunctionDecl &function) {
  llvm::StringSet<> names;
  const auto add = [&](const Decl *decl) {
    if (isa<VarDecl, TypeDecl, NonTypeTemplateParmDecl>(decl))
      names.insert(cast<NamedDecl>(decl)->getNameAsString());
  };
  llvm::for_each(function.parameters(), add);
  llvm::for_each(function.decls(), add);
  if (const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate())
    llvm::for_each(*generic->getTemplateParameters(), add);
  return names;
}

/// Whether the tokens around a name allow it to be that of a method, or else of a free function.
bool mayNameFunction(unsigned token, bool isMethod, const SourceLog &log) {
  const auto is = [&](unsigned index, tok::TokenKind kind) {
    return index < log.tokens.size() && log.tokens[index].kind == kind;
  };
  const bool isCalled = is(token + 1, tok::l_paren) || is(token + 1, tok::less);
  const bool isQualified = is(token - 1, tok::coloncolon);
  return isMethod ? isCalled || isQualified
                  : isCalled && !(isQualified && is(token - 2, tok::greater));
}

/// Whether the token stands where a call is not made at run time: in the operand of `decltype` and
/// its kin, in a requirement, or in a statement with `constexpr`.
bool isCompileTime(unsigned token, const SourceLog &log) {
  int closed = 0; // Parentheses that end before the token.
  for (unsigned i = std::max(token, 1U) - 1; i > 0 && log.tokens[i].kind != tok::semi; --i) {
    const tok::TokenKind kind = log.tokens[i].kind, before = log.tokens[i - 1].kind;
    if (kind == tok::l_brace || kind == tok::r_brace)
      return kind == tok::l_brace && before == tok::kw_requires;
    if (kind == tok::r_paren)
      ++closed;
    else if (kind == tok::l_paren && closed > 0)
      closed -= 1;
    else if (kind == tok::l_paren
                 ? llvm::is_contained(
                       {tok::kw_decltype, tok::kw_sizeof, tok::kw_noexcept, tok::kw_constexpr},
                       before)
                 : kind == tok::kw_constexpr && log.tokens[i + 1].kind != tok::l_paren)
      return true;
  }
  return false;
}

/// The names that do not have their own side's meaning in the merged view.
class Marks {
public:
  /// Which mentions get the other side's meaning. Each includes those before it.
  enum class Reach : uint8_t {
    /// A function that one view lacks. MergeCheck.h judges the calls in a body.
    Overload,
    /// A constexpr function with two bodies, of which a constant expression takes the host's.
    Constants,
    All
  };
  struct Mark {
    const Decl *cause;
    bool isMember;
    Reach reach;
  };
  struct Mention {
    unsigned token;
    Mark mark;
  };

  void add(const Decl &declaration, const Decl &cause, Reach reach = Reach::All) {
    const Decl &decl = unwrapped(declaration);
    const auto *named = dyn_cast<NamedDecl>(&decl);
    const auto *method = dyn_cast<CXXMethodDecl>(&decl);
    const auto *owner = dyn_cast<RecordDecl>(decl.getDeclContext());
    if (const auto *values = dyn_cast<EnumDecl>(&decl)) {
      for (const EnumConstantDecl *value : values->enumerators())
        add(*value, cause);
    } else if (named) {
      const Mark mark{&cause, owner != nullptr, reach};
      const auto [entry, isNew] = marks_.try_emplace(named->getNameAsString(), mark);
      Mark &known = entry->second;
      changes_ += isNew || reach > known.reach || (mark.isMember && !known.isMember);
      known = {reach > known.reach ? &cause : known.cause, known.isMember || mark.isMember,
               std::max(known.reach, reach)};
    }
    if (const auto *guide = dyn_cast<CXXDeductionGuideDecl>(&decl))
      add(*guide->getDeducedTemplate(), cause);
    // These take effect wherever the class is used, without being named.
    if (owner && (isa<FieldDecl>(decl) || (isa<RecordDecl>(decl) && !named->getIdentifier()) ||
                  (method && (method->isVirtual() || !method->getIdentifier()))))
      add(*owner, cause, reach);
    if (const auto *tag = dyn_cast<TagDecl>(&decl); tag && tag->getTypedefNameForAnonDecl())
      add(*tag->getTypedefNameForAnonDecl(), cause, reach);
  }

  size_t changes() const { return changes_; }

  const Mark *find(StringRef name) const {
    const auto found = marks_.find(name);
    return found == marks_.end() ? nullptr : &found->second;
  }

  /// `scope` is the function that the range belongs to, or null. With `isCode`, the range is that
  /// function's code and no head.
  std::vector<Mention> mentionsIn(TokenRange range, const SourceLog &log, const FunctionDecl *scope,
                                  bool isCode) const {
    std::vector<Mention> result;
    const llvm::StringSet<> locals = scope ? localNames(*scope) : llvm::StringSet<>();
    for (unsigned i = range.first; i <= range.last; ++i) {
      const Mark *mark = log.tokens[i].hidden ? nullptr : find(log.tokens[i].spelling);
      if (!mark)
        continue;
      const tok::TokenKind before = i > 0 ? log.tokens[i - 1].kind : tok::unknown;
      if (mark->reach == Reach::Overload &&
          (!mayNameFunction(i, mark->isMember, log) || (isCode && !isCompileTime(i, log))))
        continue;
      if (before == tok::period || before == tok::arrow
              ? mark->isMember
              : before == tok::coloncolon || !locals.contains(log.tokens[i].spelling))
        result.push_back({i, *mark});
    }
    return result;
  }

private:
  llvm::StringMap<Mark> marks_;
  size_t changes_ = 0;
};

class Comparison {
public:
  explicit Comparison(const ViewPair &views)
      : views_(views), host_(views.host()), device_(views.device()) {}

  Differences run(bool stopsEarly) && {
    compareFunctions();
    for (const Matches *matches : {&views_.declarations(), &views_.locals()}) {
      for (const auto &[onHost, onDevice] : matches->pairs)
        compare(*onHost, *onDevice);
      for (const Decl *decl : matches->hostOnly)
        noteOneSided(*decl, device_, onDevice_);
      for (const Decl *decl : matches->deviceOnly)
        noteOneSided(*decl, host_, matches == &views_.locals() ? onDevice_ : onHost_);
    }
    if (const Decl *decl = views_.findUnplaceable())
      conflict(*decl, decl->getLocation(), *decl);
    if (result_.onlyInBodies || stopsEarly)
      return std::move(result_);
    spreadMarks();
    checkDeviceUses();
    checkHostUses();
    return std::move(result_);
  }

private:
  void conflict(const Decl &user, SourceLocation location, const Decl &cause) {
    result_.onlyInBodies = false;
    if (!result_.conflict)
      result_.conflict = {&user, location, &cause};
  }

  void compareFunctions() {
    for (const auto &[start, function] : device_.inventory.functions) {
      const FunctionText *onHost = views_.onHost(function);
      const FunctionSpace space = spaceOf(*function.written);
      if (!onHost || space == FunctionSpace::Host)
        continue;
      if (space == FunctionSpace::Kernel) {
        // Lowered forms are made for the device's instantiations, and would not suit another.
        const llvm::StringSet<> known = instanceNames(function);
        for (const FunctionDecl *instance : onHost->instances)
          if (!known.contains(fullName(*instance)))
            conflict(*instance, instance->getLocation(), *instance);
        continue;
      }
      if (views_.agree(*onHost, function))
        continue;
      // Each body of a merged template would be instantiated with the other side's arguments too.
      if (space == FunctionSpace::HostDevice && instanceNames(function) != instanceNames(*onHost))
        result_.onlyInBodies = false;
      const bool sharesHead =
          space == FunctionSpace::HostDevice || spaceOf(*onHost->written) != FunctionSpace::Device;
      const auto initialisers = [](const FunctionText &one, const SourceLog &log) {
        return log.spellings({codeOf(one, log).first, one.body.first});
      };
      // The two bodies of one function cannot give it two types.
      if (space == FunctionSpace::HostDevice && deduceOtherResults(*onHost, function))
        conflict(*function.written, function.written->getLocation(), *function.written);
      if (sharesHead && (parameterNames(function) != parameterNames(*onHost) ||
                         initialisers(function, device_.log) != initialisers(*onHost, host_.log)))
        conflict(*function.written, function.written->getLocation(), *function.written);
    }
  }

  void compare(const Decl &onHost, const Decl &onDevice) {
    if (const auto *space = dyn_cast<NamespaceDecl>(&onDevice);
        space && space->isInline() != cast<NamespaceDecl>(onHost).isInline())
      conflict(onDevice, onDevice.getLocation(), onDevice);
    if (declaresNothing(onDevice))
      return;
    const auto *function = dyn_cast<FunctionDecl>(&unwrapped(onDevice));
    if (surroundingsOf(onDevice, device_.log) != surroundingsOf(onHost, host_.log) ||
        (function ? interfaceOf(*function, device_.log) !=
                        interfaceOf(cast<FunctionDecl>(unwrapped(onHost)), host_.log)
                  : device_.log.spellings(headOf(onDevice, device_)) !=
                        host_.log.spellings(headOf(onHost, host_)))) {
      result_.onlyInBodies = false;
      if (actsUnnamed(onDevice))
        conflict(onDevice, onDevice.getLocation(), onDevice);
      markNominated(onHost, host_, onDevice_);
      if (!views_.replaces(onDevice))
        markOnDevice(onDevice, onDevice);
      else if (onDevice.getDeclContext()->isRecord())
        onHost_.add(onHost, onHost);
    }
    const FunctionText *text = textOf(onDevice, device_), *hostText = textOf(onHost, host_);
    if (text && hostText && function->isConstexpr() && !views_.agree(*hostText, *text))
      markConstexprBody(*function, onDevice);
    if (text && hostText && hasDeducedHostResult(*function) && !views_.agree(*hostText, *text)) {
      result_.onlyInBodies = false;
      markOnDevice(onDevice, onDevice);
    }
  }

  /// `other` is the view that lacks the declaration, and `marks` are that side's.
  void noteOneSided(const Decl &decl, View other, Marks &marks) {
    if (actsUnnamed(decl))
      conflict(decl, decl.getLocation(), decl);
    if (declaresNothing(decl))
      return;
    const auto *named = dyn_cast<NamedDecl>(&unwrapped(decl));
    const IdentifierTable &spelt = other.log.macros->getIdentifierTable();
    if (named && named->getIdentifier() && !named->isCXXClassMember() && !isa<EnumDecl>(named) &&
        spelt.find(named->getName()) == spelt.end())
      return;
    result_.onlyInBodies = false;
    const auto *function = dyn_cast_or_null<FunctionDecl>(named);
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(named);
    const bool isHosts = &other.log == &device_.log;
    markNominated(decl, isHosts ? host_ : device_, marks);
    if (named && !(isHosts && function && isLeftOutOfMerge(*function)))
      (isHosts ? result_.onlyOnHost : result_.onlyOnDevice).push_back(named);
    if (!function || (method && mattersWithoutCall(*method)))
      return marks.add(decl, decl);
    if (function->getIdentifier())
      marks.add(decl, decl, Marks::Reach::Overload);
  }

  /// If `decl` is a using-directive of `view`, marks the names that it brings in, also through
  /// the using-directives of the namespace that it names.
  static void markNominated(const Decl &decl, View view, Marks &marks) {
    llvm::SetVector<const UsingDirectiveDecl *> directives;
    if (const auto *directive = dyn_cast<UsingDirectiveDecl>(&decl))
      directives.insert(directive);
    for (size_t i = 0; i < directives.size(); ++i)
      for (const Decl *member : view.inventory.declarations) {
        if (!directives[i]->getNominatedNamespace()->InEnclosingNamespaceSetOf(
                member->getDeclContext()->getRedeclContext()))
          continue;
        if (const auto *further = dyn_cast<UsingDirectiveDecl>(member))
          directives.insert(further);
        else
          marks.add(*member, decl);
      }
  }

  void markOnDevice(const Decl &decl, const Decl &cause) {
    onDevice_.add(decl, cause);
    markNominated(decl, device_, onDevice_);
    const auto *variable = dyn_cast<VarDecl>(&decl);
    const auto *function = dyn_cast<FunctionDecl>(&unwrapped(decl));
    if (const auto *values = dyn_cast<EnumDecl>(&decl))
      result_.unlikeHost.insert(values->enumerator_begin(), values->enumerator_end());
    // The host can read a device variable, or launch a kernel, that no device code names.
    else if (variable ? spaceOf(*variable) != VariableSpace::Host
                      : function && spaceOf(*function) == FunctionSpace::Kernel)
      conflict(decl, decl.getLocation(), cause);
    else if (variable)
      result_.unlikeHost.insert(variable);
  }

  void markConstexprBody(const FunctionDecl &function, const Decl &cause) {
    result_.onlyInBodies = false;
    if (spaceOf(function) == FunctionSpace::Device)
      onHost_.add(function, cause);
    else
      onDevice_.add(function, cause,
                    spaceOf(function) == FunctionSpace::HostDevice ? Marks::Reach::Constants
                                                                   : Marks::Reach::All);
  }

  /// The first mention in `range` of a marked name other than the declaration's own.
  static const Decl *causeIn(TokenRange range, const Decl &decl, View view, const Marks &marks) {
    const Decl &inner = unwrapped(decl);
    for (const auto &[token, mark] :
         marks.mentionsIn(range, view.log, dyn_cast<FunctionDecl>(&inner), false))
      // A using-directive has no name of its own: its location is that of the namespace's.
      if (isa<UsingDirectiveDecl>(inner) || view.log.tokens[token].location != inner.getLocation())
        return mark.cause;
    return nullptr;
  }

  void spreadMarks() {
    for (size_t known = 0; known != onDevice_.changes() + onHost_.changes();) {
      known = onDevice_.changes() + onHost_.changes();
      for (const auto *list : {&device_.inventory.declarations, &device_.inventory.lambdaContext})
        for (const Decl *decl : *list)
          if (!declaresNothing(*decl))
            spreadOnDevice(*decl);
      for (const Decl *decl : host_.inventory.declarations)
        if (!declaresNothing(*decl))
          spreadOnHost(*decl);
    }
  }

  void spreadOnHost(const Decl &decl) {
    const auto *variable = dyn_cast<VarDecl>(&decl);
    const auto *function = dyn_cast<FunctionDecl>(&unwrapped(decl));
    if (variable ? spaceOf(*variable) != VariableSpace::Host
                 : function && isDeviceOnly(spaceOf(*function)))
      return;
    if (const Decl *cause = causeIn(headOf(decl, host_), decl, host_, onHost_))
      onHost_.add(decl, *cause);
  }

  void spreadOnDevice(const Decl &decl) {
    if (const Decl *cause = causeIn(headOf(decl, device_), decl, device_, onDevice_))
      return markOnDevice(decl, *cause);
    const FunctionText *text = textOf(decl, device_);
    if (!text || !(text->written->isConstexpr() || hasDeducedHostResult(*text->written)))
      return;
    if (const Decl *cause = causeIn(text->body, decl, device_, onDevice_)) {
      if (text->written->isConstexpr())
        markConstexprBody(*text->written, *cause);
      else
        markOnDevice(decl, *cause);
    }
  }

  /// Whether the emitter gives this mention the device's meaning all the same.
  bool isMended(const Marks::Mention &mention, const FunctionText &function) const {
    const SourceLocation location = device_.log.tokens[mention.token].location;
    bool mended = false;
    forEachStatement(*function.written, [&](const Stmt &node) {
      if (const auto *name = dyn_cast<DeclRefExpr>(&node); name && name->getLocation() == location)
        mended = result_.unlikeHost.contains(name->getDecl()) &&
                 Names(function.written->getASTContext()).literalFor(*name);
    });
    if (mention.mark.reach == Marks::Reach::Constants)
      for (const FunctionDecl *instance : function.instances)
        forEachEvaluated(*instance, [&](const Stmt &node) {
          if (const auto *call = dyn_cast<CallExpr>(&node))
            mended = mended || call->getCallee()->IgnoreImpCasts()->getExprLoc() == location;
        });
    return mended;
  }

  void checkDeviceUses() {
    for (const auto &[start, function] : device_.inventory.functions) {
      const FunctionDecl &written = *function.written;
      if (spaceOf(written) == FunctionSpace::Host || !mayRun(function))
        continue;
      const TokenRange code = codeOf(function, device_.log);
      const unsigned name = device_.log.indexOf(written.getLocation()).value_or(code.first);
      const bool onlyBodyIsDoubled = spaceOf(written) == FunctionSpace::HostDevice;
      for (const Marks::Mention &mention : onDevice_.mentionsIn(
               {std::min(name + 1, code.first), code.last}, device_.log, &written, true))
        if (mention.token < (onlyBodyIsDoubled ? start : code.first) ||
            !isMended(mention, function))
          conflict(written, device_.log.tokens[mention.token].location, *mention.mark.cause);
      for (const FunctionDecl *instance : function.instances)
        checkUnspeltUses(*instance);
    }
  }

  /// Template arguments and operators bring in declarations that the text does not name.
  void checkUnspeltUses(const FunctionDecl &instance) {
    const auto check = [&](StringRef name, SourceLocation location) {
      if (const Marks::Mark *mark = onDevice_.find(name); mark && mark->reach == Marks::Reach::All)
        conflict(instance, location, *mark->cause);
    };
    const std::string name = fullName(instance);
    for (const StringRef word : wordsOf(name))
      check(word, instance.getLocation());
    for (const Call &call : callsIn(instance))
      if (call.callee && !call.callee->getIdentifier())
        check(call.callee->getNameAsString(), call.location);
  }

  void checkHostUses() {
    for (const auto &[start, function] : host_.inventory.functions)
      if (!isDeviceOnly(spaceOf(*function.written)) && mayRun(function))
        for (const auto &[token, mark] :
             onHost_.mentionsIn(codeOf(function, host_.log), host_.log, function.written, true))
          conflict(*function.written, host_.log.tokens[token].location, *mark.cause);
  }

  const ViewPair &views_;
  View host_, device_;
  Marks onHost_, onDevice_;
  Differences result_;
};

} // namespace

Differences findDifferences(const ViewPair &views, bool stopsEarly) {
  return Comparison(views).run(stopsEarly);
}

} // namespace cu2cpp
