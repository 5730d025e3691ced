#include "Vectors/Memory.h"

#include "llvm/Analysis/ValueTracking.h"

#include <bit>

namespace cu2cpp::vectors {
namespace {

/// The runtime leaves at least this much unused around each __shared__ variable.
constexpr int64_t kSharedMargin = 1024;
/// Of the fields of a struct.
constexpr unsigned kMostFields = 8;

/// Only the worker that runs the block can reach it.
bool isSharedMemory(const Value *object) {
  const auto *call = dyn_cast<CallBase>(object);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && (callee->getName().starts_with("_ZN6cu2cpp2v113sharedAddressE") ||
                    callee->getName().starts_with("_ZN6cu2cpp2v120dynamicSharedAddressE"));
}

} // namespace

Accesses::Accesses(const Shapes &shapes, const Storage &storage, unsigned rowWidth)
    : shapes_(shapes), storage_(storage), rowWidth_(rowWidth),
      layout_(shapes.round().function().getDataLayout()) {
  for (BasicBlock *block : shapes.flow().blocks())
    findRuns(*block);
}

int64_t Accesses::bytesOf(const Instruction &access) const {
  return layout_.getTypeStoreSize(getLoadStoreType(const_cast<Instruction *>(&access)));
}

Offsets Accesses::elementsOf(const Instruction &access) const {
  Offsets result = shapeOf(access).offsets;
  for (int64_t &offset : result) {
    if (offset % bytesOf(access) != 0)
      return {};
    offset /= bytesOf(access);
  }
  return result;
}

bool Accesses::isContiguous(const Instruction &access) const {
  return equal(elementsOf(access), seq<int64_t>(shapes_.width()));
}

std::optional<int64_t> Accesses::distance(const Instruction &access,
                                          const Instruction &other) const {
  const std::optional<int64_t> bytes = getLoadStorePointerOperand(&access)->getPointerOffsetFrom(
      getLoadStorePointerOperand(&other), layout_);
  if (!bytes || bytesOf(access) != bytesOf(other) || *bytes % bytesOf(access) != 0)
    return std::nullopt;
  return *bytes / bytesOf(access);
}

const Value *Accesses::objectOf(const Instruction &access) const {
  const Value *object = getUnderlyingObject(getLoadStorePointerOperand(&access), 0);
  const auto *argument = dyn_cast<Argument>(object);
  return argument ? getUnderlyingObject(shapes_.round().input(*argument), 0) : object;
}

int64_t Accesses::distanceToNextTile(const Instruction &access) const {
  constexpr int64_t kLineBytes = 64, kLongestStretch = 256;
  const int64_t stretch = bytesOf(access) * rowWidth_;
  const Value *object = objectOf(access);
  // An inner loop most often reads what is in the cache already.
  if (stretch > kLongestStretch || !isContiguous(access) || isSharedMemory(object) ||
      isa<AllocaInst, GlobalValue>(object) || shapes_.flow().loops().getLoopFor(access.getParent()))
    return 0;
  return std::max(stretch, kLineBytes);
}

bool Accesses::ownsSurroundings(const Instruction &access) const {
  const Shape shape = shapeOf(access);
  const Value *object = objectOf(access);
  if (isSharedMemory(object))
    return shape.highest() - shape.lowest() < kSharedMargin / 2;

  // An aligned vector that has one element in an array of whole vectors lies within it.
  const auto *array = dyn_cast<AllocaInst>(object);
  const uint64_t bytes = bytesOf(access) * shapes_.width();
  return array && isContiguous(access) &&
         (storage_.contains(array) || array->getFunction() == access.getFunction()) &&
         array->getAlign() >= bytes && *array->getAllocationSize(layout_) % bytes == 0 &&
         shape.base.countMinTrailingZeros() >= Log2_64(bytes);
}

Windows Accesses::windowsOf(const LoadInst &load) const {
  const Offsets elements = elementsOf(load);
  if (elements.empty())
    return {};
  // A window stays between elements that the lanes read, and so within their array. The loads of
  // a struct's fields get the same windows, which LLVM then loads once.
  int64_t before = 0, after = 0;
  const int64_t stride = std::abs(elements[1]);
  for (const Instruction &other : *load.getParent())
    if (isa<LoadInst>(other) && stride > 1 && stride <= kMostFields)
      if (const auto apart = distance(other, load); apart && std::abs(*apart) < stride) {
        before = std::min(before, *apart);
        after = std::max(after, *apart);
      }
  const int64_t first = *min_element(elements) + before, end = *max_element(elements) + after + 1;

  Windows result;
  const int64_t length = std::bit_floor(uint64_t(std::min<int64_t>(end - first, shapes_.width())));
  for (const int64_t element : elements) {
    const int64_t start = std::min(element - (element - first) % length, end - length);
    if (!is_contained(result.starts, start))
      result.starts.push_back(start);
    result.choices.push_back(
        int((find(result.starts, start) - result.starts.begin()) * length + element - start));
  }
  // A window for each lane would be no better than loading its element alone.
  if (result.starts.size() > std::max(shapes_.width() / 2, 1U))
    return {};
  result.length = length;
  return result;
}

std::optional<Run> Accesses::asRun(ArrayRef<StoreInst *> stores) const {
  std::map<int64_t, int> places;
  int place = 0;
  for (const StoreInst *store : stores) {
    const std::optional<int64_t> apart = distance(*store, *stores.back());
    if (!apart)
      return std::nullopt;
    for (const int64_t element : elementsOf(*stores.back()))
      places.emplace(*apart + element, place++);
  }
  if (places.empty() || int(places.size()) != place ||
      places.rbegin()->first - places.begin()->first + 1 != place)
    return std::nullopt;
  return Run{SmallVector<StoreInst *, 4>(stores), places.begin()->first,
             SmallVector<int, 16>(make_second_range(places))};
}

void Accesses::findRuns(BasicBlock &block) {
  // The stores of a run are all made with its last, so nothing between them may use memory.
  SmallVector<StoreInst *> open;
  for (Instruction &instruction : block) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store) {
      if (instruction.mayReadOrWriteMemory())
        open.clear();
      continue;
    }
    open.push_back(store);
    for (size_t count = 1; count <= std::min<size_t>(open.size(), kMostFields); ++count)
      if (std::optional<Run> run = asRun(ArrayRef(open).take_back(count))) {
        for (const StoreInst *member : run->stores)
          runIndices_[member] = runs_.size();
        runs_.push_back(std::move(*run));
        open.clear();
      }
  }
}

const Run *Accesses::runOf(const StoreInst &store) const {
  const auto index = runIndices_.find(&store);
  return index == runIndices_.end() ? nullptr : &runs_[index->second];
}

} // namespace cu2cpp::vectors
