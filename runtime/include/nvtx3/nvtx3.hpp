// NVTX's C++ annotations. Their messages go on the timeline of CU2CPP_TRACE, if there is one.
#pragma once

#include "nvToolsExt.h"

#include <initializer_list>
#include <string>
#include <utility>

namespace nvtx3 {
inline namespace v1 {

/// Stands for a part of an annotation that the timeline does not show, whatever it is made from.
struct ignored {
  template <class... Parts> ignored(const Parts &...) {}
};

using category = ignored;
using payload = ignored;
using color = ignored;
using rgb = ignored;
using argb = ignored;

struct domain {
  struct global {};
  template <class Domain = global> static const domain &get() {
    static const domain only;
    return only;
  }
  operator nvtxDomainHandle_t() const { return nullptr; }
};

template <class Domain = domain::global> struct named_category_in : ignored {
  using ignored::ignored;
  template <class Category> static const named_category_in &get() {
    static const named_category_in only;
    return only;
  }
};
using named_category = named_category_in<>;

template <class Domain = domain::global> class registered_string_in {
public:
  explicit registered_string_in(const char *text)
      : handle_(nvtxDomainRegisterStringA(nullptr, text)) {}
  explicit registered_string_in(const wchar_t *text)
      : handle_(nvtxDomainRegisterStringW(nullptr, text)) {}
  template <class Character>
  explicit registered_string_in(const std::basic_string<Character> &text)
      : registered_string_in(text.c_str()) {}

  template <class Message> static const registered_string_in &get() {
    static const registered_string_in only(Message::message);
    return only;
  }
  nvtxStringHandle_t get_handle() const { return handle_; }

private:
  nvtxStringHandle_t handle_;
};
using registered_string = registered_string_in<>;

/// Keeps the message among its parts.
class event_attributes {
public:
  template <class... Parts> event_attributes(const Parts &...parts) {
    attributes_.version = NVTX_VERSION;
    attributes_.size = sizeof attributes_;
    (void)std::initializer_list<int>{(take(parts), 0)...};
  }

  const nvtxEventAttributes_t *get() const { return &attributes_; }

private:
  void take(const char *text) {
    attributes_.messageType = NVTX_MESSAGE_TYPE_ASCII;
    attributes_.message.ascii = text;
  }
  void take(const wchar_t *text) {
    attributes_.messageType = NVTX_MESSAGE_TYPE_UNICODE;
    attributes_.message.unicode = text;
  }
  void take(char *text) { take(static_cast<const char *>(text)); }
  template <class Character> void take(const std::basic_string<Character> &text) {
    take(text.c_str());
  }
  template <class Domain> void take(const registered_string_in<Domain> &text) {
    attributes_.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    attributes_.message.registered = text.get_handle();
  }
  void take(const event_attributes &other) { attributes_ = other.attributes_; }
  template <class Other> void take(const Other &) {}

  nvtxEventAttributes_t attributes_ = {};
};

using message = event_attributes;

/// Scopes nest whatever their domains, so all are shown in one.
template <class Domain = domain::global> class scoped_range_in {
public:
  template <class... Parts> explicit scoped_range_in(const Parts &...parts) {
    nvtxRangePushEx(event_attributes(parts...).get());
  }
  ~scoped_range_in() { nvtxRangePop(); }
  scoped_range_in(const scoped_range_in &) = delete;
  scoped_range_in &operator=(const scoped_range_in &) = delete;
};

struct range_handle {
  nvtxRangeId_t id = 0;
};

template <class... Parts> range_handle start_range(const Parts &...parts) {
  return {nvtxRangeStartEx(event_attributes(parts...).get())};
}
inline void end_range(range_handle range) { nvtxRangeEnd(range.id); }
template <class Domain, class... Parts> range_handle start_range_in(const Parts &...parts) {
  return start_range(parts...);
}
template <class Domain> void end_range_in(range_handle range) { end_range(range); }

template <class Domain = domain::global> class unique_range_in {
public:
  template <class... Parts>
  explicit unique_range_in(const Parts &...parts) : range_(start_range(parts...)) {}
  ~unique_range_in() { end_range(range_); }
  unique_range_in(unique_range_in &&other) noexcept : range_(std::exchange(other.range_, {})) {}
  unique_range_in &operator=(unique_range_in &&other) noexcept {
    end_range(std::exchange(range_, std::exchange(other.range_, {})));
    return *this;
  }

private:
  range_handle range_;
};

using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

template <class... Parts> void mark(const Parts &...parts) {
  nvtxMarkEx(event_attributes(parts...).get());
}
template <class Domain, class... Parts> void mark_in(const Parts &...parts) { mark(parts...); }

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IN(domain)                                                                \
  const nvtx3::scoped_range_in<domain> nvtx3FunctionRange(__func__)
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(nvtx3::domain::global)
