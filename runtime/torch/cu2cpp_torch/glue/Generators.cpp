#include "Generators.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/version.h>

#include <cstring>

namespace at {
namespace {

/// One call of Philox gives this many numbers, so offsets are multiples of it.
constexpr uint64_t kPhiloxStep = 4;

/// What get_state() gives, with a GPU's layout, so that a GPU's checkpoints load.
struct SavedState {
  uint64_t seed, offset;
};

} // namespace

CUDAGeneratorImpl::CUDAGeneratorImpl(DeviceIndex device)
    : CUDAGeneratorImpl(device, c10::make_intrusive<CUDAGeneratorState>()) {}

CUDAGeneratorImpl::CUDAGeneratorImpl(DeviceIndex device,
                                     c10::intrusive_ptr<CUDAGeneratorState> state)
    : GeneratorImpl(Device(kCUDA, device), DispatchKeySet(DispatchKey::CUDA)),
      state_(std::move(state)) {}

DeviceType CUDAGeneratorImpl::device_type() { return kCUDA; }

CUDAGeneratorImpl *CUDAGeneratorImpl::clone_impl() const {
  return new CUDAGeneratorImpl(
      device().index(), c10::make_intrusive<CUDAGeneratorState>(current_seed(), get_offset()));
}

std::shared_ptr<CUDAGeneratorImpl> CUDAGeneratorImpl::clone() const {
  return std::shared_ptr<CUDAGeneratorImpl>(clone_impl());
}

uint64_t CUDAGeneratorImpl::current_seed() const { return state_->seed_; }

void CUDAGeneratorImpl::set_current_seed(uint64_t seed) {
  state_->seed_ = seed;
  set_offset(0);
}

uint64_t CUDAGeneratorImpl::seed() {
  set_current_seed(c10::detail::getNonDeterministicRandom(true));
  return current_seed();
}

uint64_t CUDAGeneratorImpl::get_offset() const { return state_->philox_offset_per_thread_; }

void CUDAGeneratorImpl::set_offset(uint64_t offset) {
  TORCH_CHECK(offset % kPhiloxStep == 0, "offset must be a multiple of ", kPhiloxStep);
  state_->philox_offset_per_thread_ = offset;
}

uint64_t CUDAGeneratorImpl::philox_offset_per_thread() const { return get_offset(); }

void CUDAGeneratorImpl::set_philox_offset_per_thread(uint64_t offset) { set_offset(offset); }

std::pair<uint64_t, uint64_t> CUDAGeneratorImpl::philox_engine_inputs(uint64_t increment) {
  const uint64_t offset = get_offset();
  set_offset(offset + (increment + kPhiloxStep - 1) / kPhiloxStep * kPhiloxStep);
  return {current_seed(), offset};
}

PhiloxCudaState CUDAGeneratorImpl::philox_cuda_state(uint64_t increment) {
  const auto [seed, offset] = philox_engine_inputs(increment);
  return {seed, offset};
}

c10::intrusive_ptr<TensorImpl> CUDAGeneratorImpl::get_state() const {
  const SavedState saved{current_seed(), get_offset()};
  const TensorBase bytes = detail::empty_cpu({sizeof saved}, kByte);
  std::memcpy(bytes.mutable_data_ptr(), &saved, sizeof saved);
  return bytes.getIntrusivePtr();
}

void CUDAGeneratorImpl::set_state(const TensorImpl &bytes) {
  detail::check_rng_state(bytes);
  SavedState saved{};
  TORCH_CHECK(bytes.numel() == sizeof saved, "RNG state is wrong size");
  std::memcpy(&saved, bytes.data(), sizeof saved);
  set_current_seed(saved.seed);
  set_offset(saved.offset);
}

void CUDAGeneratorImpl::graphsafe_set_state(const c10::intrusive_ptr<GeneratorImpl> &other) {
  const auto *onDevice = dynamic_cast<const CUDAGeneratorImpl *>(other.get());
  TORCH_CHECK(onDevice, "Expected a CUDA Generator");
  state_ = onDevice->state_;
}

c10::intrusive_ptr<c10::GeneratorImpl> CUDAGeneratorImpl::graphsafe_get_state() const {
  return c10::make_intrusive<CUDAGeneratorImpl>(device().index(), state_);
}

#if TORCH_VERSION_MINOR >= 14
void CUDAGeneratorImpl::philox_state(uint64_t, Tensor &, Tensor &, Tensor &) {
  TORCH_CHECK_NOT_IMPLEMENTED(false, "cu2cpp does not support Generator.philox_state");
}
#endif

Generator cuda::detail::createCUDAGenerator(DeviceIndex device) {
  return make_generator<CUDAGeneratorImpl>(c10::cuda::getDefaultCUDAStream(device).device_index());
}

const Generator &cuda::detail::getDefaultCUDAGenerator(DeviceIndex device) {
  // Never destroyed, since Python's objects for them may be.
  static const auto *const all = [] {
    auto *made = new std::vector<Generator>;
    for (DeviceIndex one = 0; one < c10::cuda::device_count(); ++one)
      made->emplace_back(createCUDAGenerator(one)).seed();
    return made;
  }();
  return (*all)[c10::cuda::getDefaultCUDAStream(device).device_index()];
}

} // namespace at

namespace cu2cpp::pytorch {
namespace {

/// The finaliser of SplitMix64.
uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

} // namespace

at::Generator drawHostGenerator(const at::Generator &onDevice) {
  auto *source = at::check_generator<at::CUDAGeneratorImpl>(onDevice);
  std::unique_lock lock(source->mutex_);
  const auto [seed, offset] = source->philox_engine_inputs(1);
  lock.unlock();

  // Seeding would use only 32 bits, and so repeat a sequence within some 100,000 operators.
  at::Generator result = at::detail::createCPUGenerator(seed);
  auto *onHost = result.get<at::CPUGeneratorImpl>();
  at::mt19937 engine = onHost->engine();
  at::mt19937_data_pod data = engine.data();
  uint64_t counter = scramble(scramble(seed) + offset);
  for (uint32_t &word : data.state_)
    word = uint32_t(scramble(counter += 0x9e3779b97f4a7c15));
  engine.set_data(data);
  onHost->set_engine(engine);
  return result;
}

} // namespace cu2cpp::pytorch
