#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "fixstep/vec3.hpp"
#include "io/json/json_document.hpp"

// Reads plain values and checked objects. Each function throws Error, with the place, for anything else.
namespace fixstep::detail::json {

bool read_bool(Value value);
std::string_view read_text(Value value);
Fixed read_fixed(Value value);
Vec2 read_vec2(Value value);
Vec3 read_vec3(Value value);
/// A whole number in any spelling, such as 60, 60.0 or 6e1.
uint64_t read_unsigned(Value value, uint64_t most = UINT64_MAX);
int64_t read_signed(Value value, int64_t least, int64_t most);
/// The index of a name, in any letter case.
size_t read_choice(Value value, std::span<const std::string_view> names);
/// The number of items in a list of at most `most`.
size_t read_list_size(Value value, size_t most);
/// Checks "format" and "version", which come before any other check since a newer file may hold anything.
void check_format(Value root, std::string_view format, uint64_t version);

/// Runs one of the engine's checks, and adds the file position of `value` to any Error.
template <class Check>
decltype(auto) check_at(Value value, Check check) {
  try {
    return check();
  } catch (const Error& error) {
    value.fail(error);
  }
}

/// `; did you mean "x"?` if one of the names is near, or else nothing.
std::string suggestion(std::string_view wrong, std::span<const std::string_view> names);

/// An object whose keys are asked for one by one.
class Object {
 public:
  /// More than any valid object has. So if an object has more, one of its first `most_keys` is unknown or repeated.
  static constexpr size_t most_keys = 64;

  explicit Object(Value value);

  std::optional<Value> take(std::string_view key);
  /// As `take`, but `finish` refuses an object without it.
  std::optional<Value> need(std::string_view key);
  /// Refuses a key that nobody asked for, and then a missing one: the first is often a misspelling of the second.
  void finish() const;
  /// Reads the key that says what the object is, and so which other keys it may have.
  size_t take_tag(std::string_view key, std::span<const std::string_view> names);

  [[nodiscard]] Value value() const { return value_; }

 private:
  Value value_;
  std::array<std::string_view, most_keys> names_;
  std::array<Value, most_keys> keys_;
  std::array<std::string_view, most_keys> asked_;
  size_t key_count_ = 0;
  size_t asked_count_ = 0;
  uint64_t taken_ = 0;
  std::string_view missing_;
};

}  // namespace fixstep::detail::json
