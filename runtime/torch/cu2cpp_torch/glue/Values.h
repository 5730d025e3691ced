// Finds the tensors in an argument or result of an operator. Undefined ones are left out.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>

namespace cu2cpp::pytorch {

inline bool isListOfTensors(const c10::IValue &value) {
  return value.isList() && (value.isTensorList() || value.isOptionalTensorList());
}

template <class Visit> void forEachTensor(const c10::IValue &value, const Visit &visit) {
  if (value.isTensor() && value.toTensor().defined())
    visit(value.toTensor());
  else if (isListOfTensors(value))
    for (const c10::IValue &element : value.toListRef())
      forEachTensor(element, visit);
}

/// A list is copied, since the caller may share it.
template <class Replace> void replaceTensors(c10::IValue &value, const Replace &replace) {
  if (value.isTensor() && value.toTensor().defined()) {
    value = replace(value.toTensor());
  } else if (isListOfTensors(value)) {
    c10::impl::GenericList list(value.toList().elementType());
    list.reserve(value.toListRef().size());
    for (c10::IValue element : value.toListRef()) {
      replaceTensors(element, replace);
      list.push_back(std::move(element));
    }
    value = list;
  }
}

} // namespace cu2cpp::pytorch
