#include "Precision.h"

#include "Values.h"

#include <set>

namespace cu2cpp::pytorch {
namespace {

bool isNarrow(c10::ScalarType type) {
  return type == c10::kHalf || type == c10::kBFloat16 || type == c10::kComplexHalf;
}

at::Tensor widen(const at::Tensor &tensor) {
  return tensor.to(tensor.is_complex() ? c10::kComplexFloat : c10::kFloat);
}

at::Tensor roundTo(c10::ScalarType type, const at::Tensor &tensor) {
  if (tensor.scalar_type() == c10::kComplexFloat && type == c10::kHalf)
    return tensor.to(c10::kComplexHalf);
  return tensor.scalar_type() == c10::kFloat ? tensor.to(type) : tensor;
}

bool isBatchOrLayerNorm(std::string_view name) {
  return name.find("batch_norm") != name.npos || name.find("layer_norm") != name.npos;
}

/// The type of the results after the first. Those of a batch or layer norm are statistics, which
/// stay wide, and in the backward pass the gradients of parameters, which may be wide too.
c10::ScalarType typeOfLaterResults(const c10::FunctionSchema &schema,
                                   c10::ArrayRef<c10::IValue> arguments, c10::ScalarType ofFirst) {
  if (!isBatchOrLayerNorm(schema.name()))
    return ofFirst;
  if (!schema.name().ends_with("_backward"))
    return c10::kFloat;
  c10::ScalarType type = ofFirst;
  if (const auto weight = schema.argumentIndexWithName("weight"))
    forEachTensor(arguments[*weight], [&](const at::Tensor &one) { type = one.scalar_type(); });
  return type;
}

void callAsItIs(const c10::OperatorHandle &op, c10::Stack &stack, size_t first) {
  bool isNested = false;
  for (size_t i = first; i < stack.size(); ++i)
    forEachTensor(stack[i], [&](const at::Tensor &tensor) { isNested |= tensor.is_nested(); });
  op.redispatchBoxed(
      c10::DispatchKeySet(isNested ? c10::DispatchKey::NestedTensorCPU : c10::DispatchKey::CPU),
      &stack);
}

void callWidened(const c10::OperatorHandle &op, c10::Stack &stack, size_t first,
                 c10::ScalarType resultType) {
  const c10::ScalarType laterType =
      typeOfLaterResults(op.schema(), c10::ArrayRef(stack).slice(first), resultType);
  std::vector<std::pair<at::Tensor, at::Tensor>> written;
  for (size_t i = first; i < stack.size(); ++i) {
    const c10::Argument &parameter = op.schema().arguments()[i - first];
    // The schema of native_batch_norm does not say that it updates its running statistics.
    const bool isWritten = (parameter.alias_info() && parameter.alias_info()->isWrite()) ||
                           parameter.name().starts_with("running_");
    replaceTensors(stack[i], [&](const at::Tensor &tensor) {
      if (!isNarrow(tensor.scalar_type()))
        return tensor;
      return isWritten ? written.emplace_back(tensor, widen(tensor)).second : widen(tensor);
    });
  }
  callAsItIs(op, stack, first);
  for (const auto &[narrow, wide] : written)
    narrow.resize_(wide.sizes()).copy_(wide);
  for (size_t i = first; i < stack.size(); ++i)
    replaceTensors(stack[i], [&](const at::Tensor &tensor) {
      for (const auto &[narrow, wide] : written)
        if (tensor.is_same(wide))
          return narrow;
      return roundTo(i == first ? resultType : laterType, tensor);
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

/// Whether its CPU kernel keeps sums or statistics in 16 bits. A sum of ones in bfloat16 stops
/// growing at 256, so the gradient of a large batch would be far off.
bool accumulatesNarrowly(const c10::FunctionSchema &schema, c10::ArrayRef<c10::IValue> arguments) {
  static const auto &names =
      *new std::set<std::string_view>{"aten::_adaptive_avg_pool3d",
                                      "aten::_batch_norm_with_update",
                                      "aten::_convolution",
                                      "aten::_embedding_bag_backward",
                                      "aten::_embedding_bag_dense_backward",
                                      "aten::_native_batch_norm_legit",
                                      "aten::avg_pool2d_backward",
                                      "aten::batch_norm_backward",
                                      "aten::col2im",
                                      "aten::convolution",
                                      "aten::convolution_backward",
                                      "aten::embedding_dense_backward",
                                      "aten::max_pool2d_with_indices_backward",
                                      "aten::native_batch_norm",
                                      "aten::native_batch_norm_backward",
                                      "aten::native_group_norm_backward",
                                      "aten::native_layer_norm",
                                      "aten::native_layer_norm_backward"};
  if (schema.name() == "aten::_index_put_impl_")
    return arguments[3].toBool();    // Whether it accumulates.
  if (schema.name() == "aten::prod") // A type that is given is that of the products too.
    return arguments[*schema.argumentIndexWithName("dtype")].isNone();
  return names.contains(schema.name());
}

/// Few processors multiply halves, so converting is many times faster unless a matrix is thin.
bool isLargeProductOfHalves(std::string_view name, c10::ArrayRef<c10::IValue> arguments) {
  constexpr int64_t kThin = 16;
  const bool hasAddend = name == "aten::addmm" || name == "aten::baddbmm";
  if (!hasAddend && name != "aten::mm" && name != "aten::bmm")
    return false;
  return std::ranges::all_of(arguments.slice(hasAddend ? 1 : 0, 2), [](const c10::IValue &value) {
    const at::Tensor &factor = value.toTensor();
    return factor.scalar_type() == c10::kHalf && factor.dim() >= 2 &&
           std::min(factor.size(-1), factor.size(-2)) >= kThin;
  });
}

/// Whether to compute in 32 bits without first trying the kernel for `narrow`.
bool prefersWide(const c10::FunctionSchema &schema, c10::ArrayRef<c10::IValue> arguments,
                 c10::ScalarType narrow) {
  // Widening must not hide a mismatch of types. Only a norm's parameters may be wider than its
  // input.
  bool isPlain = true;
  for (size_t i = 0; i < arguments.size(); ++i)
    forEachTensor(arguments[i], [&](const at::Tensor &tensor) {
      const bool mayDiffer =
          !tensor.is_floating_point() ||
          (i != 0 && tensor.scalar_type() == c10::kFloat && isBatchOrLayerNorm(schema.name()));
      isPlain = isPlain && !tensor.is_nested() && (tensor.scalar_type() == narrow || mayDiffer);
    });
  // The CPU has no transforms of halves, and PyTorch 2.13 says so with an ordinary error.
  const bool isTransform = schema.name().starts_with("aten::_fft_");
  return isPlain && (isTransform || accumulatesNarrowly(schema, arguments) ||
                     isLargeProductOfHalves(schema.name(), arguments));
}

/// Whether a kernel that refuses its types may already have changed an argument.
bool writesOneByOne(const c10::FunctionSchema &schema) {
  return std::ranges::any_of(schema.arguments(), [](const c10::Argument &parameter) {
    return parameter.alias_info() && parameter.type()->kind() == c10::TypeKind::ListType;
  });
}

} // namespace

void callCpuKernel(const c10::OperatorHandle &op, c10::Stack &stack, size_t first) {
  if (const auto resultType = takeConversion(op, stack, first))
    return callWidened(op, stack, first, *resultType);
  std::optional<c10::ScalarType> narrow;
  for (size_t i = first; i < stack.size(); ++i)
    forEachTensor(stack[i], [&](const at::Tensor &tensor) {
      if (isNarrow(tensor.scalar_type()))
        narrow = c10::toRealValueType(tensor.scalar_type());
    });
  if (narrow && prefersWide(op.schema(), c10::ArrayRef(stack).slice(first), *narrow))
    return callWidened(op, stack, first, *narrow);
  if (!narrow || writesOneByOne(op.schema()))
    return callAsItIs(op, stack, first);
  c10::Stack again = stack;
  try {
    callAsItIs(op, stack, first);
  } catch (const c10::NotImplementedError &) {
    stack = std::move(again);
    callWidened(op, stack, first, *narrow);
  }
}

} // namespace cu2cpp::pytorch
