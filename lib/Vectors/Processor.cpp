#include "Vectors/Processor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace cu2cpp::vectors {
namespace {

bool has(const Function &function, StringRef feature) {
  return is_contained(split(function.getFnAttribute("target-features").getValueAsString(), ','),
                      ("+" + feature).str());
}

unsigned widthOf(const Value *vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

/// The same bits, as elements of another size.
Value *asParts(Value *words, unsigned bits, IRBuilderBase &builder) {
  return builder.CreateBitCast(
      words, FixedVectorType::get(builder.getIntNTy(bits), widthOf(words) * 32 / bits));
}

/// The lower or the upper half of each element, widened in its place.
Value *halfOfEach(Value *parts, bool upper, bool isSigned, IRBuilderBase &builder) {
  const unsigned bits = parts->getType()->getScalarSizeInBits() / 2;
  Value *high = upper ? parts : builder.CreateShl(parts, bits);
  return isSigned ? builder.CreateAShr(high, bits) : builder.CreateLShr(high, bits);
}

/// x86 has each instruction for vectors of 4, 8 and 16 words.
using BySize = std::array<Intrinsic::ID, 3>;
constexpr BySize kDotOfBytes = {Intrinsic::x86_avx512_vpdpbusd_128,
                                Intrinsic::x86_avx512_vpdpbusd_256,
                                Intrinsic::x86_avx512_vpdpbusd_512},
                 kPairsOfBytes = {Intrinsic::x86_ssse3_pmadd_ub_sw_128,
                                  Intrinsic::x86_avx2_pmadd_ub_sw,
                                  Intrinsic::x86_avx512_pmaddubs_w_512},
                 kPairsOfHalves = {Intrinsic::x86_sse2_pmadd_wd, Intrinsic::x86_avx2_pmadd_wd,
                                   Intrinsic::x86_avx512_pmaddw_d_512};

/// The dot products of one register's words.
class Multiplier {
public:
  Multiplier(Type *words, IRBuilderBase &builder)
      : function_(*builder.GetInsertBlock()->getParent()), words_(words), builder_(builder) {}

  /// The left range comes no later in its enumeration than the right.
  Value *dot(Bytes left, Bytes right) {
    if (has(function_, "avxvnni") || (has(function_, "avx512vnni") && has(function_, "avx512vl")))
      if (words_->getPrimitiveSizeInBits() < 512 || has(function_, "avx512vnni"))
        return withVnni(left, right);
    if (has(function_, "avx2") && left.range == Bytes::Small) {
      // The sum of two products saturates at 16 bits, unless the unsigned factor is small.
      Value *pairs = apply(kPairsOfBytes,
                           {asParts(left.words, 8, builder_), asParts(right.words, 8, builder_)});
      return apply(kPairsOfHalves, {pairs, ConstantInt::get(pairs->getType(), 1)});
    }
    if (has(function_, "dotprod") &&
        !(left.range == Bytes::Unsigned && right.range == Bytes::Signed))
      return builder_.CreateIntrinsic(words_,
                                      right.range == Bytes::Signed ? Intrinsic::aarch64_neon_sdot
                                                                   : Intrinsic::aarch64_neon_udot,
                                      {Constant::getNullValue(words_),
                                       asParts(left.words, 8, builder_),
                                       asParts(right.words, 8, builder_)});
    Value *lower = ofHalves(left, right, false);
    return builder_.CreateAdd(lower, ofHalves(left, right, true));
  }

private:
  Value *apply(const BySize &forms, ArrayRef<Value *> operands) {
    return builder_.CreateIntrinsic(forms[Log2_64(words_->getPrimitiveSizeInBits() / 128)], {},
                                    operands);
  }

  /// The instruction takes unsigned bytes times signed ones. A flipped sign bit moves a byte to the
  /// other range, and the product with that bit alone is what this adds.
  Value *withVnni(Bytes left, Bytes right) {
    Value *signs = ConstantInt::get(words_, 0x80808080);
    const auto dot = [&](Value *unsignedBytes, Value *signedBytes) {
      return apply(kDotOfBytes, {Constant::getNullValue(words_), unsignedBytes, signedBytes});
    };
    if (left.range == Bytes::Signed) {
      Value *excess = dot(signs, right.words);
      return builder_.CreateSub(dot(builder_.CreateXor(left.words, signs), right.words), excess);
    }
    if (right.range == Bytes::Unsigned) {
      Value *excess = dot(left.words, signs);
      return builder_.CreateSub(dot(left.words, builder_.CreateXor(right.words, signs)), excess);
    }
    return dot(left.words, right.words);
  }

  /// The sum of two of the four products: those of the lower or the upper byte of each 16 bits.
  Value *ofHalves(Bytes left, Bytes right, bool upper) {
    const auto widened = [&](Bytes bytes) {
      return halfOfEach(asParts(bytes.words, 16, builder_), upper, bytes.range == Bytes::Signed,
                        builder_);
    };
    Value *first = widened(left), *second = widened(right);
    if (has(function_, "sse2"))
      return apply(kPairsOfHalves, {first, second});
    // A product of two bytes fits in 16 bits.
    Value *products = builder_.CreateBitCast(builder_.CreateMul(first, second), words_);
    const bool isSigned = right.range == Bytes::Signed;
    Value *lower = halfOfEach(products, false, isSigned, builder_);
    return builder_.CreateAdd(lower, halfOfEach(products, true, isSigned, builder_));
  }

  const Function &function_;
  Type *words_;
  IRBuilderBase &builder_;
};

/// For each mask of eight lanes, the numbers of its active lanes, with four bits for each.
Constant *compressionTable(Module &module) {
  std::array<uint32_t, 256> orders{};
  for (unsigned mask = 0; mask < orders.size(); ++mask)
    for (unsigned lane = 8; lane-- > 0;)
      if (mask >> lane & 1)
        orders[mask] = orders[mask] << 4 | lane;
  Constant *table = ConstantDataArray::get(module.getContext(), orders);
  constexpr char kName[] = "cu2cpp.compressions";
  return module.getOrInsertGlobal(kName, table->getType(), [&] {
    return new GlobalVariable(module, table->getType(), true, GlobalValue::PrivateLinkage, table,
                              kName);
  });
}

} // namespace

Value *dotProducts(Bytes left, Bytes right, IRBuilderBase &builder) {
  if (left.range > right.range)
    std::swap(left, right);
  const Function &function = *builder.GetInsertBlock()->getParent();
  const unsigned width = widthOf(left.words);
  const unsigned inRegister = std::min(width, has(function, "avx512bw") ? 16U
                                              : has(function, "avx2")   ? 8U
                                                                        : 4U);
  SmallVector<Value *> parts;
  for (unsigned first = 0; first < width; first += inRegister) {
    const auto partOf = [&](Bytes bytes) {
      return Bytes{
          builder.CreateShuffleVector(bytes.words, createSequentialMask(first, inRegister, 0)),
          bytes.range};
    };
    const Bytes part = partOf(left);
    parts.push_back(Multiplier(part.words->getType(), builder).dot(part, partOf(right)));
  }
  return parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
}

bool hasOnlyAvx2(const Function &function) {
  return has(function, "avx2") && !has(function, "avx512f");
}

bool canCompress(const Function &function, unsigned width) {
  return (width == 16 && has(function, "avx512f")) || (width == 8 && has(function, "avx2"));
}

Value *compress(Value *words, Value *mask, IRBuilderBase &builder) {
  Type *type = words->getType();
  // The processor may look at the words of lanes that are not active, and LLVM must not.
  words = builder.CreateFreeze(words);
  if (widthOf(words) == 16)
    return builder.CreateIntrinsic(Intrinsic::x86_avx512_mask_compress, type, {words, words, mask});
  Value *row =
      builder.CreateZExt(builder.CreateBitCast(mask, builder.getInt8Ty()), builder.getInt64Ty());
  Value *order = builder.CreateLoad(
      builder.getInt32Ty(),
      builder.CreateGEP(builder.getInt32Ty(),
                        compressionTable(*builder.GetInsertBlock()->getModule()), row));
  // The permutation goes by the low bits of each index.
  Value *indices = builder.CreateLShr(builder.CreateVectorSplat(8, order),
                                      builder.CreateShl(builder.CreateStepVector(type), 2));
  return builder.CreateIntrinsic(Intrinsic::x86_avx2_permd, {}, {words, indices});
}

} // namespace cu2cpp::vectors
