// Warns of launches and memory calls whose arguments are plainly wrong. It looks at one function
// at a time, and is silent wherever a value could come from elsewhere.
#include "Rules/Families.h"
#include "Rules/Survey.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace cu2cpp {
namespace {

using namespace clang;

using Shape = std::array<uint64_t, 3>;
constexpr uint64_t kMaxThreads = 1024, kMaxOptedInSharedBytes = 227 * 1024;
constexpr Shape kMaxGrid = {0x7fffffff, 65535, 65535}, kMaxBlock = {1024, 1024, 64};
/// How many variables a value is followed through.
constexpr int kMaxSteps = 6;

/// Which memory a pointer is into, and what shows it.
struct Origin {
  bool isDevice;
  SourceLocation location;
};

/// The class of a standard container that keeps its elements in one block.
const ClassTemplateSpecializationDecl *asContainer(QualType type) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  if (!record || !record->isInStdNamespace())
    return nullptr;
  if (record->getName() == "array")
    return record;
  const CXXRecordDecl *allocator =
      record->getName() == "vector" ? record->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl()
                                    : nullptr;
  return allocator && allocator->isInStdNamespace() ? record : nullptr;
}

/// The container that the expression calls the member `name` of; null if it is something else.
const Expr *containerOf(const Expr *value, StringRef name) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(value);
  const Expr *object = call ? call->getImplicitObjectArgument() : nullptr;
  return object && identifierOf(call->getMethodDecl()) == name && asContainer(object->getType())
             ? object->IgnoreParenImpCasts()
             : nullptr;
}

/// What is plain about the values in one function.
class Values {
public:
  Values(const Survey &survey, const Code &code) : context_(survey.context()), code_(code) {
    for (const Stmt *node : code.nodes)
      if (const VarDecl *variable = variableNamedBy(node); variable && variable->hasLocalStorage())
        if (const Access access = code.accessOf(*cast<Expr>(node));
            access.kind == Access::Kind::Write || access.kind == Access::Kind::Escape)
          changes_[variable].push_back(access.consumer);
  }

  /// Looks through casts, copies and variables that keep their first value.
  const Expr *resolve(const Expr *value) const {
    for (int step = 0; step < kMaxSteps; ++step) {
      value = value->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
      const VarDecl *variable = variableNamedBy(value);
      const auto *copy = dyn_cast<CXXConstructExpr>(value);
      if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(value))
        value = omitted->getExpr();
      else if (copy && copy->getConstructor()->isCopyOrMoveConstructor())
        value = copy->getArg(0);
      else if (variable && variable->getInit() && !variable->getType()->isReferenceType() &&
               (isOwn(*variable)
                    ? !changes_.contains(variable)
                    : variable->isFileVarDecl() && variable->getType().isConstQualified()))
        value = variable->getInit();
      else
        break;
    }
    return value;
  }

  std::optional<uint64_t> number(const Expr *value, int steps = kMaxSteps) const {
    Expr::EvalResult result;
    if (value->EvaluateAsInt(result, context_) || resolve(value)->EvaluateAsInt(result, context_))
      return result.Val.getInt().isNegative() ? std::nullopt : result.Val.getInt().tryZExtValue();
    const auto *product = dyn_cast<BinaryOperator>(resolve(value));
    if (!product || product->getOpcode() != BO_Mul || steps == 0)
      return std::nullopt;
    const std::optional<uint64_t> left = number(product->getLHS(), steps - 1);
    const std::optional<uint64_t> right = number(product->getRHS(), steps - 1);
    return left && right ? std::optional(llvm::SaturatingMultiply(*left, *right)) : std::nullopt;
  }

  /// The sizes of a dim3, with 1 for those that are not known.
  Shape shape(const Expr *value) const {
    const auto *call = dyn_cast<CXXConstructExpr>(resolve(value));
    Shape sizes = {1, 1, 1};
    for (unsigned i = 0; call && call->getNumArgs() == sizes.size() && i < sizes.size(); ++i)
      sizes[i] = number(call->getArg(i)).value_or(1);
    return sizes;
  }

  std::optional<Origin> originOfPointer(const Expr *value, int steps = kMaxSteps) const {
    value = value->IgnoreParenCasts();
    const auto *call = dyn_cast<CallExpr>(value);
    const StringRef callee = identifierOf(call ? call->getDirectCallee() : nullptr);
    if (value->getType()->isArrayType())
      return originOfObject(value, steps);
    if (const auto *address = dyn_cast<UnaryOperator>(value);
        address && address->getOpcode() == UO_AddrOf)
      return originOfObject(address->getSubExpr(), steps);
    if (const auto *sum = dyn_cast<BinaryOperator>(value);
        sum && sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType())
      return originOfPointer(sum->getLHS(), steps);
    if (const Expr *container = containerOf(value, "data"))
      return originOfObject(container, steps);
    const auto *allocation = dyn_cast<CXXNewExpr>(value);
    if (callee == "malloc" || callee == "calloc" ||
        (allocation && allocation->getOperatorNew()->isReplaceableGlobalAllocationFunction() &&
         !allocation->getOperatorNew()->hasBody()))
      return Origin{false, value->getExprLoc()};
    const VarDecl *variable = variableNamedBy(value);
    return variable && steps > 0 ? originOfValues(*variable, steps - 1) : std::nullopt;
  }

  /// The variable that the object is, or is an element or a field of.
  static const VarDecl *variableHolding(const Expr *object) {
    object = object->IgnoreParenImpCasts();
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
      return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
                 ? variableHolding(element->getBase())
                 : nullptr;
    if (const auto *field = dyn_cast<MemberExpr>(object))
      return field->isArrow() || field->getMemberDecl()->getType()->isReferenceType()
                 ? nullptr
                 : variableHolding(field->getBase());
    const VarDecl *variable = variableNamedBy(object);
    return variable && !variable->getType()->isReferenceType() ? variable : nullptr;
  }

  std::optional<Origin> originOfObject(const Expr *object, int steps = kMaxSteps) const {
    if (const VarDecl *variable = variableHolding(object))
      return spaceOf(*variable) == VariableSpace::Host
                 ? std::optional(Origin{false, variable->getLocation()})
                 : std::nullopt;
    const auto *element = dyn_cast<ArraySubscriptExpr>(object->IgnoreParens());
    return element ? originOfPointer(element->getBase(), steps) : std::nullopt;
  }

private:
  bool isOwn(const VarDecl &variable) const {
    return variable.hasLocalStorage() && !isa<ParmVarDecl>(variable) &&
           variable.getDeclContext() == code_.function;
  }

  /// The origin on which all the values that a pointer variable is given agree.
  std::optional<Origin> originOfValues(const VarDecl &variable, int steps) const {
    if (!isOwn(variable) || !variable.getType()->isPointerType())
      return std::nullopt;
    std::vector<std::optional<Origin>> origins;
    const auto assign = [&](const Expr *value) {
      if (value && !value->IgnoreParenCasts()->isNullPointerConstant(
                       context_, Expr::NPC_ValueDependentIsNotNull))
        origins.push_back(originOfPointer(value, steps));
    };
    assign(variable.getInit());
    for (const Stmt *change : changes_.lookup(&variable)) {
      const auto *assignment = dyn_cast_or_null<BinaryOperator>(change);
      if (assignment && assignment->getOpcode() == BO_Assign)
        assign(assignment->getRHS());
      else if (!assignment)
        origins.push_back(allocationThrough(change));
    }
    const bool agree = llvm::all_of(origins, [&](const std::optional<Origin> &origin) {
      return origin && origin->isDevice == origins.front()->isDevice;
    });
    return agree && !origins.empty() ? origins.front() : std::nullopt;
  }

  std::optional<Origin> allocationThrough(const Stmt *address) const {
    while (isa_and_nonnull<UnaryOperator, CastExpr, ParenExpr>(address))
      address = code_.parentOf(*address);
    const auto *call = dyn_cast_or_null<CallExpr>(address);
    const StringRef name = identifierOf(call ? call->getDirectCallee() : nullptr);
    if (name == "cudaMalloc" || name == "cudaMallocPitch" || name == "cudaMallocAsync")
      return Origin{true, call->getExprLoc()};
    return std::nullopt;
  }

  ASTContext &context_;
  const Code &code_;
  /// For each local variable, the nodes that write it or take its address.
  llvm::DenseMap<const VarDecl *, SmallVector<const Stmt *, 2>> changes_;
};

/// What the rest of the file allows.
struct Permissions {
  bool moreSharedMemory, hostPointers;
};

class ArgumentChecker {
public:
  ArgumentChecker(const Survey &survey, const Code &code, Permissions permissions)
      : survey_(survey), context_(survey.context()), code_(code), values_(survey, code),
        permissions_(permissions) {}

  void checkLaunch(const CUDAKernelCallExpr &launch) const {
    const CallExpr &configuration = *launch.getConfig();
    checkShape(*configuration.getArg(0), "grid", kMaxGrid);
    if (checkShape(*configuration.getArg(1), "block", kMaxBlock)) {
      const Shape block = values_.shape(configuration.getArg(1));
      checkLimit(*configuration.getArg(1), "the number of threads in a block",
                 block[0] * block[1] * block[2], threadLimitOf(launch.getDirectCallee()));
    }
    checkLimit(*configuration.getArg(2), "the size of dynamic shared memory",
               values_.number(configuration.getArg(2)).value_or(0),
               permissions_.moreSharedMemory ? kMaxOptedInSharedBytes : kMaxSharedBytes);
    for (const Expr *argument : launch.arguments())
      if (argument->isLValue() || argument->getType()->isPointerType())
        checkAddress(*argument);
  }

  void checkAllocation(const CallExpr &call) const {
    checkSize(call, call.getArg(0)->IgnoreParenCasts()->getType()->getPointeeType(),
              *call.getArg(1));
  }

  void checkCopy(const CallExpr &call) const {
    const QualType target = call.getArg(0)->IgnoreParenCasts()->getType();
    const QualType source = call.getArg(1)->IgnoreParenCasts()->getType();
    if (context_.hasSameUnqualifiedType(elementOf(target), elementOf(source)))
      checkSize(call, target, *call.getArg(2));
    // Bit 0 of a kind says that the destination is on the device, and bit 1 the source.
    constexpr std::array kKinds = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                   "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    const uint64_t kind = values_.number(call.getArg(3)).value_or(kKinds.size());
    if (kind >= kKinds.size())
      return;
    const std::array origins = {values_.originOfPointer(call.getArg(0)),
                                values_.originOfPointer(call.getArg(1))};
    for (const int side : {0, 1}) {
      if (!origins[side] || origins[side]->isDevice == bool(kind >> side & 1) ||
          (!origins[side]->isDevice && permissions_.hostPointers))
        continue;
      survey_.report(call.getArg(3)->getExprLoc(), Diag::CopyDirection)
          << side << origins[side]->isDevice << kKinds[kind]
          << (origins[0] && origins[1]
                  ? FixItHint::CreateReplacement(
                        call.getArg(3)->getSourceRange(),
                        kKinds[origins[0]->isDevice + 2 * origins[1]->isDevice])
                  : FixItHint());
      survey_.note(origins[side]->location, "the memory comes from here");
      return;
    }
  }

private:
  bool checkLimit(const Expr &value, const std::string &what, uint64_t size, uint64_t limit) const {
    if (size > limit)
      survey_.report(value.getBeginLoc(), Diag::LaunchLimits) << what << size << 1 << limit;
    return size <= limit;
  }

  bool checkShape(const Expr &value, const std::string &what, const Shape &limits) const {
    const Shape sizes = values_.shape(&value);
    for (size_t i = 0; i < sizes.size(); ++i) {
      const std::string axis = "the " + what + "'s size in " + "xyz"[i];
      if (sizes[i] == 0)
        survey_.report(value.getBeginLoc(), Diag::LaunchLimits) << axis << 0 << 0 << 1;
      if (!checkLimit(value, axis, sizes[i], limits[i]))
        return false;
    }
    return true;
  }

  uint64_t threadLimitOf(const FunctionDecl *kernel) const {
    const AnnotateAttr *bounds = kernel ? findQualifier(*kernel, "launch_bounds") : nullptr;
    if (!bounds || bounds->args_size() == 0 || (*bounds->args_begin())->isValueDependent())
      return kMaxThreads;
    const uint64_t limit = values_.number(*bounds->args_begin()).value_or(0);
    return limit == 0 ? kMaxThreads : std::min(limit, kMaxThreads);
  }

  void checkAddress(const Expr &argument) const {
    const Expr *object = argument.IgnoreParenCasts();
    if (const auto *address = dyn_cast<UnaryOperator>(object);
        address && address->getOpcode() == UO_AddrOf)
      object = address->getSubExpr();
    else if (!object->getType()->isArrayType())
      object = nullptr;
    const VarDecl *variable = object ? Values::variableHolding(object) : nullptr;
    const std::optional<Origin> origin = argument.isLValue() ? values_.originOfObject(&argument)
                                                             : values_.originOfPointer(&argument);
    if (variable && (spaceOf(*variable) == VariableSpace::Device ||
                     spaceOf(*variable) == VariableSpace::Constant)) {
      survey_.report(argument.getBeginLoc(), Diag::SymbolArgument) << variable;
    } else if (origin && !origin->isDevice && !permissions_.hostPointers) {
      survey_.report(argument.getBeginLoc(), Diag::HostPointerArgument);
      survey_.note(origin->location, "the memory comes from here");
    }
  }

  QualType elementOf(QualType pointer) const {
    return context_.getBaseElementType(pointer->isPointerType() ? pointer->getPointeeType()
                                                                : pointer);
  }

  bool isWide(QualType type) const {
    return !type->isIncompleteType() && !type->isDependentType() && type->isConstantSizeType() &&
           context_.getTypeSizeInChars(type).getQuantity() > 1;
  }

  bool mentionsSizeof(const Stmt *node, int steps = kMaxSteps) const {
    const auto *value = dyn_cast_or_null<Expr>(node);
    if (!value || isa<UnaryExprOrTypeTraitExpr>(value))
      return value != nullptr;
    if (const VarDecl *variable = variableNamedBy(value))
      return steps > 0 && mentionsSizeof(variable->getInit(), steps - 1);
    return llvm::any_of(value->children(),
                        [&](const Stmt *child) { return mentionsSizeof(child, steps); });
  }

  /// The count, if the node uses one for elements wider than a byte: `count * sizeof(T)`,
  /// `new T[count]`, `std::vector<T>(count)` or `T array[count]`.
  const Expr *elementCountIn(const Stmt &node) const {
    if (const auto *product = dyn_cast<BinaryOperator>(&node);
        product && product->getOpcode() == BO_Mul) {
      for (auto [size, count] : {std::pair(product->getLHS(), product->getRHS()),
                                 std::pair(product->getRHS(), product->getLHS())})
        if (const auto *of = dyn_cast<UnaryExprOrTypeTraitExpr>(size->IgnoreParenCasts());
            of && isWide(of->getTypeOfArgument()))
          return count;
    } else if (const auto *allocation = dyn_cast<CXXNewExpr>(&node)) {
      if (isWide(allocation->getAllocatedType()))
        return allocation->getArraySize().value_or(nullptr);
    } else if (const auto *call = dyn_cast<CXXConstructExpr>(&node); call && call->getNumArgs()) {
      if (const auto *container = asContainer(call->getType());
          container && isWide(container->getTemplateArgs()[0].getAsType()))
        return call->getArg(0);
    } else if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
      if (const auto *array = dyn_cast<VarDecl>(name->getDecl());
          array && array->getTypeSourceInfo() && isWide(elementOf(array->getType())))
        if (const auto type = array->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>())
          return type.getSizeExpr();
    } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(&node);
               element && isWide(element->getType())) {
      return loopBoundOf(*element);
    }
    return nullptr;
  }

  /// For `array[i]` inside `for (...; i < bound; i++)`, the bound.
  const Expr *loopBoundOf(const ArraySubscriptExpr &element) const {
    const VarDecl *index = variableNamedBy(element.getIdx()->IgnoreParenImpCasts());
    for (const Stmt *node = &element; index && node; node = code_.parentOf(*node))
      if (const auto *loop = dyn_cast<ForStmt>(node))
        if (const auto *test = dyn_cast_or_null<BinaryOperator>(loop->getCond());
            test && test->getOpcode() == BO_LT &&
            variableNamedBy(test->getLHS()->IgnoreParenImpCasts()) == index)
          return test->getRHS();
    return nullptr;
  }

  bool isSame(const Expr &left, const Expr &right) const {
    llvm::FoldingSetNodeID leftId, rightId;
    left.IgnoreParenCasts()->Profile(leftId, context_, true);
    right.IgnoreParenCasts()->Profile(rightId, context_, true);
    return leftId == rightId;
  }

  /// Where the function shows that `size` counts elements; invalid if it does not.
  SourceLocation evidenceOfCount(const Expr &size, QualType element) const {
    const uint64_t elementBytes = context_.getTypeSizeInChars(element).getQuantity();
    const std::optional<uint64_t> bytes = values_.number(&size);
    if (containerOf(values_.resolve(&size), "size") || bytes.value_or(0) % elementBytes != 0)
      return size.getExprLoc();
    // A small number such as 4 may well be a size here and a count there.
    if (bytes && *bytes <= elementBytes)
      return {};
    for (const Stmt *node : code_.nodes)
      if (const Expr *count = elementCountIn(*node); count && isSame(*count, size))
        return count->getExprLoc();
    return {};
  }

  void checkSize(const CallExpr &call, QualType pointer, const Expr &size) const {
    if (pointer.isNull() || !isWide(elementOf(pointer)) || mentionsSizeof(&size))
      return;
    const QualType element = elementOf(pointer).getUnqualifiedType();
    const SourceLocation evidence = evidenceOfCount(size, element);
    if (evidence.isInvalid())
      return;
    const auto *sum = dyn_cast<BinaryOperator>(size.IgnoreImpCasts());
    const SourceLocation end = Lexer::getLocForEndOfToken(
        size.getEndLoc(), 0, context_.getSourceManager(), context_.getLangOpts());
    const std::string factor =
        " * sizeof(" + element.getAsString(context_.getPrintingPolicy()) + ")";
    survey_.report(size.getBeginLoc(), Diag::SizeInElements)
        << call.getDirectCallee()->getName() << element
        << (sum && sum->getOpcode() != BO_Mul ? FixItHint()
                                              : FixItHint::CreateInsertion(end, factor));
    if (evidence != size.getExprLoc())
      survey_.note(evidence, "the same value counts elements here");
  }

  const Survey &survey_;
  const ASTContext &context_;
  const Code &code_;
  Values values_;
  Permissions permissions_;
};

} // namespace

void checkHostArguments(const Survey &survey) {
  const Permissions permissions = {survey.callsLibrary("cudaFuncSetAttribute"),
                                   survey.callsLibrary("cudaHostRegister")};
  for (const Code &code : survey.code()) {
    if (code.isPattern || !code.function || code.space != FunctionSpace::Host)
      continue;
    std::optional<ArgumentChecker> checker;
    for (const CallSite &site : code.calls) {
      const StringRef name = identifierOf(site.callee);
      const bool allocates = name == "cudaMalloc" || name == "cudaMallocManaged" ||
                             name == "cudaMallocHost" || name == "cudaMallocAsync";
      const bool copies = name == "cudaMemcpy" || name == "cudaMemcpyAsync";
      const auto *call = dyn_cast_or_null<CallExpr>(site.node);
      const auto *launch = dyn_cast_or_null<CUDAKernelCallExpr>(call);
      if (!call || site.through ||
          !(launch || ((allocates || copies) && survey.isLibrary(*site.callee))) ||
          survey.isInDeadBranch(code, call, true))
        continue;
      if (!checker)
        checker.emplace(survey, code, permissions);
      if (launch)
        checker->checkLaunch(*launch);
      else if (allocates)
        checker->checkAllocation(*call);
      else
        checker->checkCopy(*call);
    }
  }
}

} // namespace cu2cpp
