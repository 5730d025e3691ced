// Warns of launches and memory calls whose arguments are plainly wrong.
#include "Rules/Families.h"
#include "Rules/Values.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace cu2cpp {
namespace {

using namespace clang;
using namespace plain;

constexpr uint64_t kMaxThreads = 1024, kMaxOptedInSharedBytes = 227 * 1024;
constexpr Shape kMaxGrid = {0x7fffffff, 65535, 65535}, kMaxBlock = {1024, 1024, 64};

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
    // The bound that counts is the device's, which the host's view may not show.
    const bool viewsMayDiffer = context_.Idents.find("__CUDA_ARCH__") != context_.Idents.end();
    const uint64_t limit = kernel && !viewsMayDiffer ? launchBound(*kernel) : 0;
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
    // Only here can a string literal be told from one of device code, which a kernel may read.
    const std::optional<Origin> origin = isa_and_nonnull<StringLiteral>(object)
                                             ? Origin{false, object->getExprLoc()}
                                         : argument.isLValue() ? values_.originOfObject(&argument)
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

  bool holdsWideElements(const Expr *value) const {
    const auto *container = value ? asContainer(value->getType()) : nullptr;
    return container && isWide(container->getTemplateArgs()[0].getAsType());
  }

  /// Whether the function assigns the variable a size, or a product, which may be one.
  bool mayBecomeBytes(const VarDecl &variable, int steps) const {
    return llvm::any_of(code_.nodes, [&](const Stmt *node) {
      const auto *assignment = dyn_cast<BinaryOperator>(node);
      if (!assignment || !assignment->isAssignmentOp() ||
          variableNamedBy(assignment->getLHS()->IgnoreParens()) != &variable)
        return false;
      const auto *scaling =
          assignment->isCompoundAssignmentOp()
              ? assignment
              : dyn_cast<BinaryOperator>(assignment->getRHS()->IgnoreParenCasts());
      return (scaling && llvm::is_contained({BO_Mul, BO_Shl, BO_MulAssign, BO_ShlAssign},
                                            scaling->getOpcode())) ||
             mentionsSizeof(assignment->getRHS(), std::min(steps, 2));
    });
  }

  bool mentionsSizeof(const Stmt *node, int steps = kMaxSteps) const {
    const auto *value = dyn_cast_or_null<Expr>(node);
    if (!value || isa<UnaryExprOrTypeTraitExpr>(value))
      return value != nullptr;
    if (const VarDecl *variable = variableNamedBy(value))
      return steps > 0 && (mentionsSizeof(variable->getInit(), steps - 1) ||
                           mayBecomeBytes(*variable, steps - 1));
    return llvm::any_of(value->children(),
                        [&](const Stmt *child) { return mentionsSizeof(child, steps); });
  }

  /// The count, if the node uses one for elements wider than a byte: `count * sizeof(T)`,
  /// `new T[count]`, `std::vector<T>(count)`, `T array[count]`, a loop or a launch.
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
      if (holdsWideElements(call))
        return call->getArg(0);
    } else if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
      if (const auto *array = dyn_cast<VarDecl>(name->getDecl());
          array && array->getTypeSourceInfo() && isWide(elementOf(array->getType())))
        if (const auto type = array->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>())
          return type.getSizeExpr();
    } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(&node);
               element && isWide(element->getType())) {
      return loopBoundOf(*element);
    } else if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&node)) {
      return threadCountOf(*launch);
    }
    return nullptr;
  }

  /// For `kernel<<<(count + b - 1) / b, b>>>(..., count)`, the count.
  const Expr *threadCountOf(const CUDAKernelCallExpr &launch) const {
    const Expr *blocks = values_.resolve(launch.getConfig()->getArg(0));
    if (const auto *grid = dyn_cast<CXXConstructExpr>(blocks); grid && grid->getNumArgs() != 0)
      blocks = values_.resolve(grid->getArg(0));
    const auto *quotient = dyn_cast<BinaryOperator>(blocks);
    if (!quotient || quotient->getOpcode() != BO_Div || mentionsSizeof(quotient))
      return nullptr;
    const Expr *count = quotient->getLHS()->IgnoreParenCasts();
    while (isa<BinaryOperator>(count) && cast<BinaryOperator>(count)->isAdditiveOp())
      count = cast<BinaryOperator>(count)->getLHS()->IgnoreParenCasts();
    const auto isCount = [&](const Expr *argument) { return isSame(*argument, *count); };
    return llvm::any_of(launch.arguments(), isCount) ? count : nullptr;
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
    if (holdsWideElements(containerOf(values_.resolve(&size), "size")) ||
        bytes.value_or(0) % elementBytes != 0)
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
