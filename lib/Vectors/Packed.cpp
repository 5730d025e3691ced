#include "Vectors/Packed.h"

#include "Vectors/Processor.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace cu2cpp::vectors {
namespace {

constexpr char kPrefix[] = "cu2cpp.packed.";
/// cu2cpp::detail::dotOfBytes. The codes of its two types follow: i for int, j for unsigned.
constexpr StringRef kDotPrefix = "_ZN6cu2cpp2v16detail10dotOfBytesI";
constexpr unsigned kWordBits = 32;

/// `left` and `right` are words, or vectors of them.
Value *applyToParts(const IntrinsicInst &operation, Value *left, Value *right,
                    IRBuilderBase &builder) {
  Type *part = operation.getType()->getScalarType(), *words = left->getType();
  Type *parts =
      FixedVectorType::get(part, words->getPrimitiveSizeInBits() / part->getIntegerBitWidth());
  return builder.CreateBitCast(builder.CreateBinaryIntrinsic(operation.getIntrinsicID(),
                                                             builder.CreateBitCast(left, parts),
                                                             builder.CreateBitCast(right, parts)),
                               words);
}

Function *packedFunctionFor(IntrinsicInst &operation) {
  Module &module = *operation.getModule();
  const std::string name = kPrefix + operation.getCalledFunction()->getName().str();
  if (Function *known = module.getFunction(name))
    return known;
  Type *word = Type::getIntNTy(module.getContext(), kWordBits);
  Function *packed = Function::Create(FunctionType::get(word, {word, word}, false),
                                      GlobalValue::InternalLinkage, name, module);
  packed->setDoesNotAccessMemory();
  packed->setDoesNotThrow();
  packed->setWillReturn();
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", packed));
  builder.CreateRet(applyToParts(operation, packed->getArg(0), packed->getArg(1), builder));
  return packed;
}

bool isPartsOfWord(const Type *type) {
  return type->isVectorTy() && type->isIntOrIntVectorTy() &&
         type->getPrimitiveSizeInBits() == kWordBits;
}

/// Both of our processors are little-endian.
Value *castByShifts(BitCastInst &cast, FixedVectorType &parts) {
  IRBuilder<> builder(&cast);
  Value *source = cast.getOperand(0), *result = Constant::getNullValue(cast.getType());
  for (unsigned i = 0; i < parts.getNumElements(); ++i) {
    const unsigned shift = i * parts.getScalarSizeInBits();
    if (cast.getType() == &parts)
      result = builder.CreateInsertElement(
          result, builder.CreateTrunc(builder.CreateLShr(source, shift), parts.getElementType()),
          i);
    else
      result = builder.CreateOr(
          result,
          builder.CreateShl(
              builder.CreateZExt(builder.CreateExtractElement(source, i), cast.getType()), shift));
  }
  return result;
}

} // namespace

void wrapPackedOperations(Function &round) {
  for (Instruction &instruction : make_early_inc_range(instructions(round))) {
    Type *type = instruction.getType();
    if (!isa<MinMaxIntrinsic, SaturatingInst>(instruction) || !isPartsOfWord(type))
      continue;
    IRBuilder<> builder(&instruction);
    const auto word = [&](unsigned index) {
      return builder.CreateBitCast(instruction.getOperand(index), builder.getIntNTy(kWordBits));
    };
    instruction.replaceAllUsesWith(builder.CreateBitCast(
        builder.CreateCall(packedFunctionFor(cast<IntrinsicInst>(instruction)), {word(0), word(1)}),
        type));
    instruction.eraseFromParent();
  }
}

void shiftPackedParts(Function &round) {
  for (Instruction &instruction : make_early_inc_range(instructions(round))) {
    auto *conversion = dyn_cast<BitCastInst>(&instruction);
    if (!conversion)
      continue;
    Type *word = conversion->getSrcTy(), *parts = conversion->getDestTy();
    if (word->isVectorTy())
      std::swap(word, parts);
    if (word->isIntegerTy() && isPartsOfWord(parts)) {
      conversion->replaceAllUsesWith(castByShifts(*conversion, cast<FixedVectorType>(*parts)));
      conversion->eraseFromParent();
    }
  }
}

bool isPacked(const Function *function) {
  return isDotProduct(function) || (function && function->getName().starts_with(kPrefix));
}

bool isDotProduct(const Function *function) {
  return function && function->getName().starts_with(kDotPrefix);
}

Value *applyPacked(const CallBase &call, Value *left, Value *right, IRBuilderBase &builder) {
  const Function &packed = *call.getCalledFunction();
  if (StringRef types = packed.getName(); types.consume_front(kDotPrefix)) {
    const auto bytesOf = [&](unsigned index, Value *words) {
      const APInt signs = APInt::getSplat(kWordBits, APInt::getSignMask(8));
      const bool areSmall =
          MaskedValueIsZero(call.getArgOperand(index), signs, call.getDataLayout());
      return Bytes{words, areSmall              ? Bytes::Small
                          : types[index] == 'i' ? Bytes::Signed
                                                : Bytes::Unsigned};
    };
    return dotProducts(bytesOf(0, left), bytesOf(1, right), builder);
  }
  const auto operation = find_if(packed.getEntryBlock(), IsaPred<IntrinsicInst>);
  return applyToParts(cast<IntrinsicInst>(*operation), left, right, builder);
}

} // namespace cu2cpp::vectors
