#include "Precision.h"

#include "Values.h"

namespace cu2cpp::pytorch {
namespace {

bool isNarrow(c10::ScalarType type) { return type == c10::kHalf || type == c10::kBFloat16; }

void callAsItIs(const c10::OperatorHandle &op, c10::Stack &stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &stack);
}

void callWidened(const c10::OperatorHandle &op, c10::Stack &stack, size_t first,
                 c10::ScalarType resultType) {
  for (size_t i = first; i < stack.size(); ++i)
    replaceTensors(stack[i], [](const at::Tensor &tensor) {
      return isNarrow(tensor.scalar_type()) ? tensor.to(c10::kFloat) : tensor;
    });
  callAsItIs(op, stack);
  for (size_t i = first; i < stack.size(); ++i)
    replaceTensors(stack[i], [&](const at::Tensor &tensor) {
      return tensor.scalar_type() == c10::kFloat ? tensor.to(resultType) : tensor;
    });
}

/// Softmax and its logarithm may take 16 bits and give 32, and the reverse in the backward pass.
/// Their last argument says so. Returns the type of the result if it does, and undoes the request.
std::optional<c10::ScalarType> takeConversion(const c10::OperatorHandle &op, c10::Stack &stack,
                                              size_t first) {
  const std::vector<c10::Argument> &parameters = op.schema().arguments();
  if (parameters.empty())
    return std::nullopt;
  const std::string_view last = parameters.back().name();
  if (last == "half_to_float" && stack.back().toBool()) {
    stack.back() = false;
    return c10::kFloat;
  }
  if (last == "input_dtype" && stack[first].toTensor().scalar_type() != stack.back().toScalarType())
    return std::exchange(stack.back(), c10::kFloat).toScalarType();
  return std::nullopt;
}

} // namespace

void callCpuKernel(const c10::OperatorHandle &op, c10::Stack &stack, size_t first) {
  if (const auto resultType = takeConversion(op, stack, first))
    return callWidened(op, stack, first, *resultType);
  std::optional<c10::ScalarType> narrow;
  for (size_t i = first; i < stack.size(); ++i)
    forEachTensor(stack[i], [&](const at::Tensor &tensor) {
      if (isNarrow(tensor.scalar_type()))
        narrow = tensor.scalar_type();
    });
  if (!narrow || op.schema().is_mutable())
    return callAsItIs(op, stack);
  c10::Stack again = stack;
  try {
    callAsItIs(op, stack);
  } catch (const c10::NotImplementedError &) {
    stack = std::move(again);
    callWidened(op, stack, first, *narrow);
  }
}

} // namespace cu2cpp::pytorch
