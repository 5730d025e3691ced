#include "Vectors/Bundles.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace cu2cpp::vectors {
namespace {

/// Loads at constant distances from the first of them.
using Family = SmallVector<Bundle::Member>;

int64_t endOf(const Bundle::Member &member) {
  return member.offset +
         int64_t(member.load->getDataLayout().getTypeStoreSize(member.load->getType()));
}

/// The bundle of so many words that starts with the first of `rest`, which is sorted by offset.
std::optional<Bundle> bundleAt(ArrayRef<Bundle::Member> rest, unsigned words) {
  const int64_t start = rest.front().offset, bytes = words * Bundle::kWordBytes;
  // Only what lies between two of the thread's own loads is sure to be there.
  if (none_of(rest, [&](const Bundle::Member &one) {
        return endOf(one) >= start + bytes && one.offset < start + 2 * bytes;
      }))
    return std::nullopt;
  Bundle bundle{{}, words};
  for (Bundle::Member member : rest) {
    member.offset -= start;
    if (endOf(member) > bytes ||
        member.offset / Bundle::kWordBytes != (endOf(member) - 1) / Bundle::kWordBytes)
      break;
    bundle.members.push_back(member);
  }
  // Fewer would take no longer as gathers.
  const size_t fewest = words == Bundle::kMostWords ? 3 : 2;
  if (bundle.members.size() < fewest || endOf(bundle.members.back()) <= bytes / 2)
    return std::nullopt;
  sort(bundle.members, [](const Bundle::Member &one, const Bundle::Member &other) {
    return one.load->comesBefore(other.load);
  });
  return bundle;
}

void cutIntoBundles(Family &family, std::vector<Bundle> &bundles) {
  sort(family, [](const Bundle::Member &one, const Bundle::Member &other) {
    return one.offset < other.offset;
  });
  for (ArrayRef<Bundle::Member> rest = family; rest.size() > 1;) {
    std::optional<Bundle> bundle;
    for (unsigned words = Bundle::kMostWords; words > 0 && !bundle; words /= 2)
      bundle = bundleAt(rest, words);
    rest = rest.drop_front(bundle ? bundle->members.size() : 1);
    if (bundle)
      bundles.push_back(std::move(*bundle));
  }
}

} // namespace

std::optional<int64_t> bytesBetween(const Instruction &access, const Instruction &other,
                                    ScalarEvolution &evolution) {
  const auto addressOf = [&](const Instruction &one) {
    return evolution.getSCEV(const_cast<Value *>(getLoadStorePointerOperand(&one)));
  };
  const auto *bytes =
      dyn_cast<SCEVConstant>(evolution.getMinusSCEV(addressOf(access), addressOf(other)));
  // A larger distance is of no use, and sums of such could overflow.
  return bytes && bytes->getAPInt().isSignedIntN(32) ? bytes->getAPInt().trySExtValue()
                                                     : std::nullopt;
}

std::vector<Bundle> findBundles(BasicBlock &block, ScalarEvolution &evolution,
                                function_ref<bool(const LoadInst &)> scattered) {
  constexpr size_t kMostFamiliesTried = 16;
  std::vector<Bundle> bundles;
  std::vector<Family> families;
  for (Instruction &instruction : block) {
    // All of a bundle's loads are made with its first, so each must be sure to follow unchanged.
    if (instruction.mayHaveSideEffects() || instruction.isTerminator()) {
      for (Family &family : families)
        cutIntoBundles(family, bundles);
      families.clear();
    }
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || endOf({load, 0}) > Bundle::kWordBytes || !scattered(*load))
      continue;
    const auto joins = [&](Family &family) {
      const std::optional<int64_t> offset = bytesBetween(*load, *family.front().load, evolution);
      if (offset)
        family.push_back({load, *offset});
      return offset.has_value();
    };
    if (none_of(reverse(MutableArrayRef(families).take_back(kMostFamiliesTried)), joins))
      families.push_back({{load, 0}});
  }
  return bundles;
}

} // namespace cu2cpp::vectors
