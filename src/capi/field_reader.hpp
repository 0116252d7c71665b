#pragma once

#include <type_traits>
#include <utility>

#include "capi/values.hpp"
#include "fixstep/settings.hpp"

namespace fixstep::detail::capi {

constexpr uint32_t last_choice(BodyType /*type*/) { return FXS_STATIC; }
constexpr uint32_t last_choice(Response /*response*/) { return FXS_BOUNCE; }
constexpr uint32_t last_choice(JointType /*type*/) { return FXS_TARGET; }
constexpr uint32_t last_choice(Mixing /*mixing*/) { return FXS_MIX_MULTIPLY; }
static_assert(last_choice(BodyType{}) == static_cast<uint32_t>(BodyType::Static));
static_assert(last_choice(Response{}) == static_cast<uint32_t>(Response::Bounce));
static_assert(last_choice(JointType{}) == static_cast<uint32_t>(JointType::Target));
static_assert(last_choice(Mixing{}) == static_cast<uint32_t>(Mixing::Multiply));

[[noreturn]] inline void refuse_choice(const char* field) {
  refuse(ErrorCode::InvalidValue, field, "is none of the choices");
}

/// A C field's value as the C++ field's type.
template <class T, class C>
T field_value(const char* field, const C& value) {
  if constexpr (std::is_enum_v<T>) {
    if (value > last_choice(T{})) refuse_choice(field);
    return static_cast<T>(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return &required(value, field);
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(value);
  } else {
    return from_c(value);
  }
}

/// Reads the fields of one struct that have a bit. A value without its bit is a slip, and is refused.
class FieldReader {
 public:
  explicit FieldReader(uint64_t fields) : given_(fields), unread_(fields) {}

  template <class C>
  bool has(const char* field, uint64_t bit, const C& value) {
    unread_ &= ~bit;
    if ((given_ & bit) != 0) return true;
    if (value != C{}) refuse(ErrorCode::InvalidValue, field, "is not zero, but its bit in `fields` is not set");
    return false;
  }
  bool has(const char* field, uint64_t bit, const fxs_vec2& value) { return has(field, bit, value.x | value.y); }

  template <class C, class T>
  void operator()(const char* field, uint64_t bit, const C& value, T& target) {
    if (has(field, bit, value)) target = field_value<T>(field, value);
  }
  template <class C, class T>
  void operator()(const char* field, uint64_t bit, const C& value, Setting<T>& target) {
    if (has(field, bit, value)) target = field_value<T>(field, value);
  }

  /// Call it last: bits and bytes that are left over belong to a later version.
  void finish(std::span<const uint8_t> reserved) const {
    if (unread_ != 0) refuse(ErrorCode::UnsupportedVersion, "fields", "has a bit that this library does not know");
    if (!all_zero(reserved.data(), reserved.size())) refuse(ErrorCode::UnsupportedVersion, "reserved", "is not zero");
  }

 private:
  uint64_t given_;
  uint64_t unread_;
};

/// For a struct whose `type` says which fields it reads: take those, and then check that each field is spent.
inline void require_spent(const char* field, bool spent) {
  if (!spent) refuse(ErrorCode::InvalidValue, field, "is set, but this type does not read it");
}

template <class C>
C take(C& field) {
  return std::exchange(field, {});
}

}  // namespace fixstep::detail::capi
