#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <deque>

using namespace clang;

namespace cu2cpp {
namespace {

std::string floatLiteral(const llvm::APFloat &value, bool single) {
  if (value.isNaN())
    return std::string("__builtin_bit_cast(") + (single ? "float, 0x" : "double, 0x") +
           llvm::toString(value.bitcastToAPInt(), 16, false) + (single ? "u)" : "ul)");
  if (value.isInfinity())
    return std::string(value.isNegative() ? "(-" : "(") +
           (single ? "__builtin_inff())" : "__builtin_inf())");
  llvm::SmallString<32> digits;
  value.toString(digits);
  const std::string text = digits.str().str() +
                           (digits.find_first_of(".E") == StringRef::npos ? ".0" : "") +
                           (single ? "f" : "");
  return value.isNegative() ? '(' + text + ')' : text;
}

bool declares(const DeclContext &scope, StringRef name) {
  return !scope.lookup(&scope.getParentASTContext().Idents.get(name)).empty();
}

/// Whether a using-directive in `scope` brings in something of this name.
bool imports(const DeclContext &scope, StringRef name, std::set<const NamespaceDecl *> &seen) {
  return llvm::any_of(scope.using_directives(), [&](const UsingDirectiveDecl *directive) {
    const NamespaceDecl *space = directive->getNominatedNamespace();
    return seen.insert(space->getCanonicalDecl()).second &&
           (declares(*space, name) || imports(*space, name, seen));
  });
}

/// Whether the kernel has a parameter, or a template parameter, of this name.
bool hides(const FunctionDecl &kernel, StringRef name) {
  const auto matches = [&](const NamedDecl *parameter) { return parameter->getName() == name; };
  const FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
  const FunctionTemplateDecl *generic =
      (pattern ? *pattern : kernel).getDescribedFunctionTemplate();
  return llvm::any_of(kernel.parameters(), matches) ||
         (generic && llvm::any_of(*generic->getTemplateParameters(), matches));
}

/// The class or enumeration that a public member is or stands for, without qualifiers; or null.
const TagDecl *tagNamedBy(const Decl &member, const ASTContext &context) {
  const auto *named = dyn_cast<TypeDecl>(&member);
  if (!named || !named->getIdentifier() || member.isImplicit() || member.getAccess() != AS_public ||
      isa<ClassTemplateSpecializationDecl>(member) ||
      !member.getDeclContext()->lookup(named->getDeclName()).isSingleResult())
    return nullptr;
  const QualType type = context.getTypeDeclType(named).getCanonicalType();
  const TagDecl *tag = type.hasQualifiers() ? nullptr : type->getAsTagDecl();
  return tag ? tag->getCanonicalDecl() : nullptr;
}

} // namespace

std::vector<std::pair<const NamedDecl *, TemplateArgument>>
templateBindings(const FunctionDecl &instance) {
  std::vector<std::pair<const NamedDecl *, TemplateArgument>> result;
  const FunctionDecl *pattern = instance.getTemplateInstantiationPattern();
  const FunctionTemplateDecl *generic = pattern ? pattern->getDescribedFunctionTemplate() : nullptr;
  if (generic && instance.getTemplateSpecializationArgs())
    for (const auto &[parameter, argument] :
         llvm::zip(*generic->getTemplateParameters(),
                   instance.getTemplateSpecializationArgs()->asArray()))
      result.emplace_back(parameter, argument);
  return result;
}

std::string parameterName(const NamedDecl &parameter) {
  if (parameter.getIdentifier())
    return parameter.getName().str();
  if (const auto *plain = dyn_cast<ParmVarDecl>(&parameter))
    return "cu2cpp_unnamed" + std::to_string(plain->getFunctionScopeIndex());
  const auto *type = dyn_cast<TemplateTypeParmDecl>(&parameter);
  const auto *value = dyn_cast<NonTypeTemplateParmDecl>(&parameter);
  return "cu2cpp_Unnamed" +
         std::to_string(type    ? type->getIndex()
                        : value ? value->getIndex()
                                : cast<TemplateTemplateParmDecl>(parameter).getIndex());
}

std::string localName(const NamedDecl &variable, const std::string &ifUnnamed) {
  const StringRef name = variable.getName().ltrim('_');
  if (name.empty())
    return ifUnnamed;
  const IdentifierInfo &word = variable.getASTContext().Idents.get(name);
  const bool isUsable = !isDigit(name[0]) && word.getTokenID() == tok::identifier &&
                        (name == variable.getName() || !word.hadMacroDefinition());
  return isUsable ? name.str() : "v_" + name.str();
}

Names::Names(const FunctionDecl &kernel, Opener *opener,
             const std::set<SourceLocation> *openLambdas)
    : context_(kernel.getASTContext()), kernel_(&kernel), opener_(opener),
      openLambdas_(openLambdas) {
  if (opener)
    bindings_ = templateBindings(kernel);
}

bool Names::isHidden(StringRef name) const {
  return kernel_ && (hides(*kernel_, name) ||
                     (kernel_->isCXXClassMember() && declares(*kernel_->getDeclContext(), name)));
}

bool Names::needsNoQualifier(StringRef name) const {
  std::set<const NamespaceDecl *> seen;
  return !kernel_ || (kernel_->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
                      !isHidden(name) && !imports(*context_.getTranslationUnitDecl(), name, seen));
}

bool Names::isDeclared(const Decl &decl) const {
  const SourceLocation location = decl.getLocation();
  return !kernel_ || location.isInvalid() ||
         context_.getSourceManager().isBeforeInTranslationUnit(location,
                                                               kernel_->getBody()->getBeginLoc());
}

Spelling Names::parameterFor(QualType type) const {
  for (const auto &[parameter, argument] : bindings_)
    if (argument.getKind() == TemplateArgument::Type &&
        context_.hasSameType(argument.getAsType(), type))
      return parameterName(*parameter);
  return std::nullopt;
}

Spelling Names::of(QualType type) {
  if (type->isArrayType()) {
    const Spelling array = ofArray(type);
    return array ? Spelling("cu2cpp::Type<" + *array + '>') : array;
  }
  const Spelling plain = ofUnqualified(type.getUnqualifiedType());
  if (!plain)
    return std::nullopt;
  const std::string qualifiers = std::string(type.isConstQualified() ? "const " : "") +
                                 (type.isVolatileQualified() ? "volatile " : "");
  const std::string result =
      plain->ends_with('*') ? *plain + StringRef(qualifiers).rtrim().str() : qualifiers + *plain;
  return type.isRestrictQualified() ? result + " __restrict__" : result;
}

Spelling Names::ofArray(QualType type) {
  std::string extents;
  for (; const ArrayType *array = context_.getAsArrayType(type); type = array->getElementType()) {
    const auto *sized = dyn_cast<ConstantArrayType>(array);
    if (!sized && !isa<IncompleteArrayType>(array))
      return std::nullopt;
    extents += '[' + (sized ? std::to_string(sized->getSize().getZExtValue()) : "") + ']';
  }
  const Spelling element = of(type);
  return element ? Spelling(*element + extents) : element;
}

Spelling Names::ofUnqualified(QualType type) {
  if (const auto *substituted = dyn_cast<SubstTemplateTypeParmType>(type.getTypePtr());
      substituted && type->isArithmeticType())
    if (Spelling parameter = parameterFor(type))
      return parameter;
  if (const auto *alias = type->getAs<TypedefType>();
      alias && type->isArithmeticType() && isDeclared(*alias->getDecl()) &&
      alias->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      alias->getDecl()->getName().ends_with("_t") &&
      context_.hasSameType(alias->getDecl()->getUnderlyingType(), type))
    return (needsNoQualifier(alias->getDecl()->getName()) ? "" : "::") +
           alias->getDecl()->getName().str();
  if (const auto *builtin = type->getAs<BuiltinType>()) {
    if (builtin->isNullPtrType())
      return "decltype(nullptr)";
    return builtin->getKind() == BuiltinType::UInt
               ? "unsigned"
               : builtin->getName(context_.getPrintingPolicy()).str();
  }
  if (type->isPointerType() || type->isReferenceType()) {
    const Spelling target = of(type->getPointeeType());
    const char *mark = type->isPointerType() ? "*" : type->isLValueReferenceType() ? "&" : "&&";
    return target ? Spelling(*target + (target->ends_with('*') ? "" : " ") + mark) : target;
  }
  if (const TagDecl *tag = type->getAsTagDecl())
    if (Spelling name = ofTag(*tag))
      return name;
  ++parametersUsed_;
  const Spelling parameter = parameterFor(type);
  return parameter ? parameter : memberAliasFor(type);
}

Spelling Names::memberAliasFor(QualType type) {
  if (!memberAliases_) {
    std::deque<std::pair<const CXXRecordDecl *, std::string>> pending;
    for (const auto &[parameter, argument] : bindings_)
      if (argument.getKind() == TemplateArgument::Type)
        pending.emplace_back(argument.getAsType()->getAsCXXRecordDecl(), parameterName(*parameter));
    const auto add = [&](const TagDecl *tag, const std::string &path) {
      if (tag && memberAliases_->try_emplace(tag->getCanonicalDecl(), path).second)
        pending.emplace_back(dyn_cast<CXXRecordDecl>(tag), path);
    };
    // Breadth first, so that each type gets its shortest name.
    for (memberAliases_.emplace(); !pending.empty(); pending.pop_front()) {
      const auto &[record, path] = pending.front();
      if (!record || !record->hasDefinition())
        continue;
      for (const Decl *member : record->getDefinition()->decls())
        if (const TagDecl *tag = tagNamedBy(*member, context_))
          add(tag, path + "::" + cast<NamedDecl>(member)->getName().str());
      if (!openLambdas_ || !openLambdas_->contains(record->getLocation()))
        continue;
      const std::string closure = (StringRef(path).contains("::") ? "typename " : "") + path;
      for (const auto &[capture, member] : llvm::zip(record->captures(), record->fields()))
        if (!capture.capturesVariable() || !capture.getCapturedVar()->isInitCapture())
          add(member->getType()->getPointeeOrArrayElementType()->getAsTagDecl(),
              "cu2cpp::Captured<" + closure + ", " + std::to_string(member->getFieldIndex()) +
                  ">::type");
    }
  }
  const TagDecl *tag = type->getAsTagDecl();
  const auto found = memberAliases_->find(tag ? tag->getCanonicalDecl() : nullptr);
  return found == memberAliases_->end() ? std::nullopt : Spelling("typename " + found->second);
}

Spelling Names::ofTag(const TagDecl &tag) {
  const auto *record = dyn_cast<RecordDecl>(&tag);
  if (tag.getDeclContext()->isFunctionOrMethod())
    return record && kernel_ &&
                   !parameterFor(QualType(context_.getTypeDeclType(cast<TypeDecl>(&tag))))
               ? ofLocalRecord(*record)
               : std::nullopt;
  const NamedDecl *named =
      tag.getIdentifier() ? cast<NamedDecl>(&tag) : tag.getTypedefNameForAnonDecl();
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&tag);
  if (!named || !isDeclared(tag) || !canAccess(*named))
    return std::nullopt;
  const unsigned before = parametersUsed_;
  const Spelling qualifier = qualifierOf(*named);
  if (!qualifier)
    return std::nullopt;
  const bool dependent = parametersUsed_ != before;
  std::string result = (dependent ? "typename " : "") + *qualifier +
                       (dependent && instance ? "template " : "") + named->getName().str();
  // A variable or a function hides a class of its name.
  if (named == &tag && !dependent &&
      llvm::any_of(tag.getDeclContext()->getRedeclContext()->lookup(tag.getDeclName()),
                   [](const NamedDecl *one) { return isa<ValueDecl>(one); }))
    return "cu2cpp::Type<" + tag.getKindName().str() + ' ' + result + '>';
  if (!instance)
    return result;
  const Spelling arguments = of(instance->getTemplateArgs().asArray());
  return arguments ? Spelling(result + '<' + *arguments + '>') : arguments;
}

Spelling Names::fieldsOf(const RecordDecl &record) {
  const auto *type = dyn_cast<CXXRecordDecl>(&record);
  if (!type || !type->isAggregate() || type->getNumBases() > 0 || type->hasInClassInitializer() ||
      llvm::any_of(record.attrs(), [](const Attr *one) { return !isa<AlignedAttr>(one); }) ||
      llvm::any_of(type->methods(), [](const CXXMethodDecl *one) { return !one->isImplicit(); }))
    return std::nullopt;
  // A template that is given the struct may ask for its other members.
  if (!llvm::all_of(record.decls(), [](const Decl *one) {
        const auto *inner = dyn_cast<RecordDecl>(one);
        return one->isImplicit() || isa<FieldDecl, AccessSpecDecl>(one) ||
               (inner && !inner->getIdentifier());
      }))
    return std::nullopt;
  std::string result = "{ ";
  for (const FieldDecl *field : record.fields()) {
    const RecordDecl *inner = field->getType()->getAsRecordDecl();
    Spelling spelled;
    if (inner && inner->getDeclContext() == &record && !inner->getIdentifier()) {
      if (const Spelling fields = inner->hasAttrs() ? std::nullopt : fieldsOf(*inner))
        spelled = inner->getKindName().str() + ' ' + *fields;
    } else {
      spelled = of(field->getType());
    }
    // The spelling has no typedefs, and so not their alignment.
    const bool isRealigned = context_.getTypeAlign(field->getType()) !=
                             context_.getTypeAlign(field->getType().getCanonicalType());
    if (!spelled || isRealigned || field->isBitField() || field->isMutable() || field->hasAttrs())
      return std::nullopt;
    result += *spelled + ' ' + field->getName().str() + "; ";
  }
  return result + '}';
}

Spelling Names::ofLocalRecord(const RecordDecl &record) {
  if (const auto known = localRecords_.find(&record); known != localRecords_.end())
    return known->second.empty() ? std::nullopt : Spelling(known->second);
  localRecords_[&record] = "";
  const Spelling fields = fieldsOf(record);
  if (!fields)
    return std::nullopt;
  const std::string name = "Local" + std::to_string(definitions_.size()) + record.getName().str();
  const unsigned alignment = record.getMaxAlignment() / 8;
  definitions_.push_back(record.getKindName().str() +
                         (alignment ? " __align__(" + std::to_string(alignment) + ") " : " ") +
                         name + ' ' + *fields + ';');
  return localRecords_[&record] = name;
}

Spelling Names::qualifierOf(const NamedDecl &decl) {
  const DeclContext *scope = decl.getDeclContext()->getRedeclContext();
  if (const auto *enumerator = dyn_cast<EnumConstantDecl>(&decl))
    scope = enumerator->getDeclContext();
  if (const auto *tag = dyn_cast<TagDecl>(scope)) {
    const Spelling outer = tag->getDeclContext()->isFunctionOrMethod()
                               ? std::nullopt
                               : ofUnqualified(context_.getTypeDeclType(cast<TypeDecl>(tag)));
    if (!outer)
      return std::nullopt;
    StringRef name = *outer;
    name.consume_front("typename ");
    return name.str() + "::";
  }
  std::string result, outermost = decl.getNameAsString();
  for (; !scope->isTranslationUnit(); scope = scope->getParent()->getRedeclContext()) {
    const auto *space = dyn_cast<NamespaceDecl>(scope);
    if (!space)
      return std::nullopt;
    // What the namespace around an unnamed one declares itself is found first.
    if (space->isAnonymousNamespace() &&
        declares(*space->getParent()->getRedeclContext(), outermost))
      return std::nullopt;
    // Without the name of an inline namespace, a rival in the one around it is found too. A library
    // has no such rivals, and its versions may differ between compilers.
    const bool isVersion =
        space->isInline() && context_.getSourceManager().isInSystemHeader(space->getLocation());
    if (!space->isAnonymousNamespace() && !isVersion)
      result.insert(0, (outermost = space->getName().str()) + "::");
  }
  return needsNoQualifier(outermost) ? result : "::" + result;
}

Spelling Names::of(const NamedDecl &decl) {
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  const Decl *first = function && function->getPrimaryTemplate()
                          ? function->getPrimaryTemplate()->getCanonicalDecl()
                          : decl.getCanonicalDecl();
  if (!canAccess(decl) || (!decl.isCXXClassMember() && !isDeclared(*first)))
    return std::nullopt;
  const Spelling qualifier = qualifierOf(decl);
  if (!qualifier)
    return std::nullopt;
  std::string name = *qualifier + decl.getNameAsString();
  const auto *instance = dyn_cast<VarTemplateSpecializationDecl>(&decl);
  if (!instance)
    return name;
  const Spelling arguments = of(instance->getTemplateArgs().asArray());
  return arguments ? Spelling(name + '<' + *arguments + '>') : arguments;
}

Spelling Names::of(const TemplateArgument &argument) {
  switch (argument.getKind()) {
  case TemplateArgument::Type:
    // A class that does not depend on the kernel's parameters is instantiated where the kernel
    // stands, ahead of any specialisation that follows it.
    if (Spelling parameter = parameterFor(argument.getAsType())) {
      ++parametersUsed_;
      return parameter;
    }
    return of(argument.getAsType().getCanonicalType());
  case TemplateArgument::Integral:
    return literalFor(argument.getAsIntegral(), argument.getIntegralType());
  case TemplateArgument::Expression:
    return literalFor(*argument.getAsExpr());
  case TemplateArgument::Pack:
    return of(argument.pack_elements());
  case TemplateArgument::Template:
    return argument.getAsTemplate().getAsTemplateDecl()
               ? of(*argument.getAsTemplate().getAsTemplateDecl())
               : std::nullopt;
  case TemplateArgument::Declaration: {
    const auto *function = dyn_cast<FunctionDecl>(argument.getAsDecl());
    return !function                             ? std::nullopt
           : function->isTemplateInstantiation() ? ofInstance(*function)
                                                 : of(*function);
  }
  case TemplateArgument::NullPtr:
    return "nullptr";
  default:
    return std::nullopt;
  }
}

Spelling Names::ofInstance(const FunctionDecl &function) {
  const FunctionTemplateDecl *generic = function.getPrimaryTemplate();
  // The same arguments might suit an overload, and a pack would take those that follow it.
  if (!generic || function.isCXXClassMember() ||
      !function.getDeclContext()
           ->getRedeclContext()
           ->lookup(function.getDeclName())
           .isSingleResult() ||
      llvm::any_of(llvm::drop_end(*generic->getTemplateParameters()),
                   [](const NamedDecl *one) { return one->isParameterPack(); }))
    return std::nullopt;
  const Spelling name = of(function),
                 arguments = of(function.getTemplateSpecializationArgs()->asArray());
  return name && arguments ? Spelling(*name + '<' + *arguments + '>') : std::nullopt;
}

Spelling Names::of(ArrayRef<TemplateArgument> arguments) {
  std::string result;
  for (const TemplateArgument &argument : arguments) {
    const Spelling one = of(argument);
    if (!one)
      return std::nullopt;
    result += (result.empty() || one->empty() ? "" : ", ") + *one;
  }
  return result;
}

Spelling Names::literalFor(const llvm::APSInt &value, QualType type) {
  if (type->isBooleanType())
    return value.isZero() ? "false" : "true";
  if (value.getBitWidth() > 64)
    return std::nullopt;
  static const std::map<BuiltinType::Kind, const char *> kSuffixes = {
      {BuiltinType::Int, ""},     {BuiltinType::UInt, "u"},      {BuiltinType::Long, "l"},
      {BuiltinType::ULong, "ul"}, {BuiltinType::LongLong, "ll"}, {BuiltinType::ULongLong, "ull"}};
  const auto *builtin = type->getAs<BuiltinType>();
  const auto suffix = builtin ? kSuffixes.find(builtin->getKind()) : kSuffixes.end();
  const std::string tail = suffix != kSuffixes.end() ? suffix->second : value.isSigned() ? "" : "u";
  std::string digits = llvm::toString(value, 10) + tail;
  if (value.isSigned() && value.isMinSignedValue())
    digits = llvm::toString(value + llvm::APSInt(llvm::APInt(value.getBitWidth(), 1), false), 10) +
             tail + " - 1";
  if (suffix != kSuffixes.end())
    return value.isNegative() ? '(' + digits + ')' : digits;
  const Spelling name = of(type.getCanonicalType().getUnqualifiedType());
  return name ? Spelling("static_cast<" + *name + ">(" + digits + ')') : name;
}

Spelling Names::literalFor(const Expr &value) {
  Expr::EvalResult result;
  const QualType type = value.getType();
  if (value.isValueDependent() ||
      !(type->isIntegralOrEnumerationType() || type->isRealFloatingType()) ||
      !value.EvaluateAsRValue(result, context_) || result.HasSideEffects ||
      result.HasUndefinedBehavior)
    return std::nullopt;
  if (result.Val.isInt())
    return literalFor(result.Val.getInt(), type);
  const bool single = type->isSpecificBuiltinType(BuiltinType::Float);
  if (result.Val.isFloat() && (single || type->isSpecificBuiltinType(BuiltinType::Double)))
    return floatLiteral(result.Val.getFloat(), single);
  return std::nullopt;
}

} // namespace cu2cpp
