#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "fixstep/random.hpp"
#include "fixstep/snapshot.hpp"

// A game's own state as bytes that are the same on every platform, and that name their fields. See docs/desync.md.
// A name has up to 64 printable ASCII characters; a list's items have empty names. Values nest up to 32 deep.
namespace fixstep {

namespace detail {
template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;
template <class T>
inline constexpr bool is_std_array = false;
template <class T, size_t count>
inline constexpr bool is_std_array<std::array<T, count>> = true;
/// A BodyId, a JointId and their like, which are all saved as a body is.
template <class T>
concept StateHandle = std::same_as<T, BodyId> || std::same_as<T, JointId> || std::same_as<T, ParticleSystemId> ||
    std::same_as<T, ParticleId>;
}  // namespace detail

/// Appends fields to `bytes`, which must outlive it. A call that throws Error, as for a bad name, appends nothing.
class StateWriter {
 public:
  explicit StateWriter(std::vector<uint8_t>& bytes);
  StateWriter(StateWriter&& other) noexcept;
  StateWriter& operator=(StateWriter&& other) noexcept;
  ~StateWriter();

  void write_bool(std::string_view name, bool value);
  void write_int(std::string_view name, int64_t value);
  void write_uint(std::string_view name, uint64_t value);
  void write_fixed(std::string_view name, Fixed value);
  void write_vec2(std::string_view name, Vec2 value);
  void write_body(std::string_view name, BodyId value);
  void write_text(std::string_view name, std::string_view value);
  void begin_record(std::string_view name);
  void begin_list(std::string_view name, size_t count);
  /// Ends the innermost record or list. Throws Error if there is none, or if the list lacks items.
  void end();
  /// Throws Error if a record or a list is not ended.
  void finish() const;

  /// Any of those values, any handle, an enum, a Random, a std::vector, std::array or std::optional, or a struct that
  /// lists its members in `static void fields(auto& io, auto& self)`.
  template <class T>
  void field(std::string_view name, const T& value) {
    static_assert(!std::floating_point<T>, "floats differ between platforms: use Fixed");
    if constexpr (std::same_as<T, bool>) {
      write_bool(name, value);
    } else if constexpr (std::same_as<T, char>) {  // Its sign depends on the platform.
      write_uint(name, static_cast<unsigned char>(value));
    } else if constexpr (std::signed_integral<T>) {
      write_int(name, value);
    } else if constexpr (std::unsigned_integral<T>) {
      write_uint(name, value);
    } else if constexpr (std::is_enum_v<T>) {  // So does that of a plain enum.
      write_int(name, static_cast<int64_t>(value));
    } else if constexpr (std::same_as<T, Fixed>) {
      write_fixed(name, value);
    } else if constexpr (std::same_as<T, Vec2>) {
      write_vec2(name, value);
    } else if constexpr (detail::StateHandle<T>) {
      write_body(name, {value.index, value.generation});
    } else if constexpr (std::same_as<T, Random>) {
      write_uint(name, value.state());
    } else if constexpr (std::same_as<T, std::string>) {
      write_text(name, value);
    } else if constexpr (detail::is_instance<T, std::optional>) {
      begin_list(name, value ? 1 : 0);
      if (value) field({}, *value);
      end();
    } else if constexpr (detail::is_instance<T, std::vector> || detail::is_std_array<T>) {
      begin_list(name, value.size());
      for (const auto& item : value) field<typename T::value_type>({}, item);
      end();
    } else {
      begin_record(name);
      T::fields(*this, value);
      end();
    }
  }

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Reads the fields in the order that they were written. It is safe for untrusted bytes, which must outlive it.
/// It throws Error, with the field's path, if the next field has another name or type or the bytes are damaged.
class StateReader {
 public:
  explicit StateReader(std::span<const uint8_t> bytes);
  StateReader(StateReader&& other) noexcept;
  StateReader& operator=(StateReader&& other) noexcept;
  ~StateReader();

  bool read_bool(std::string_view name);
  int64_t read_int(std::string_view name);
  uint64_t read_uint(std::string_view name);
  Fixed read_fixed(std::string_view name);
  Vec2 read_vec2(std::string_view name);
  BodyId read_body(std::string_view name);
  std::string read_text(std::string_view name);
  void begin_record(std::string_view name);
  /// Returns the number of items.
  size_t begin_list(std::string_view name);
  void end();
  /// Throws Error if a field is left unread.
  void finish();

  /// Reads what `StateWriter::field` wrote.
  template <class T>
  void field(std::string_view name, T& value) {
    if constexpr (std::same_as<T, bool>) {
      value = read_bool(name);
    } else if constexpr (std::same_as<T, char>) {
      value = static_cast<char>(narrow<unsigned char>(read_uint(name)));
    } else if constexpr (std::signed_integral<T> || std::is_enum_v<T>) {
      value = narrow<T>(read_int(name));
    } else if constexpr (std::unsigned_integral<T>) {
      value = narrow<T>(read_uint(name));
    } else if constexpr (std::same_as<T, Fixed>) {
      value = read_fixed(name);
    } else if constexpr (std::same_as<T, Vec2>) {
      value = read_vec2(name);
    } else if constexpr (detail::StateHandle<T>) {
      const BodyId id = read_body(name);
      value = {id.index, id.generation};
    } else if constexpr (std::same_as<T, Random>) {
      value = Random{read_uint(name)};
    } else if constexpr (std::same_as<T, std::string>) {
      value = read_text(name);
    } else if constexpr (detail::is_instance<T, std::optional>) {
      value.reset();
      if (begin_list(name) != 0) field({}, value.emplace());
      end();
    } else if constexpr (detail::is_instance<T, std::vector>) {
      value.clear();
      for (size_t left = begin_list(name); left > 0; --left) {
        typename T::value_type item{};
        field({}, item);
        value.push_back(std::move(item));
      }
      end();
    } else if constexpr (detail::is_std_array<T>) {
      if (begin_list(name) != value.size()) fail("has the wrong number of items");
      for (auto& item : value) field({}, item);
      end();
    } else {
      begin_record(name);
      T::fields(*this, value);
      end();
    }
  }

 private:
  template <class T, class Wide>
  [[nodiscard]] T narrow(Wide wide) const {
    const auto value = static_cast<T>(wide);
    if (static_cast<Wide>(value) != wide) fail("is out of range");
    return value;
  }
  [[noreturn]] void fail(const char* cause) const;

  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Appends a struct that lists its members in `static void fields(auto& io, auto& self)`.
template <class State>
void save_state(const State& state, std::vector<uint8_t>& bytes) {
  StateWriter out{bytes};
  State::fields(out, state);
  out.finish();
}

/// Replaces the struct. After an Error it is unchanged.
template <class State>
void load_state(std::span<const uint8_t> bytes, State& state) {
  StateReader in{bytes};
  State loaded{};
  State::fields(in, loaded);
  in.finish();
  state = std::move(loaded);
}

/// The first field in which two states differ, with a path such as "units[417].hp". Empty if they are equal, or if
/// either is not a StateWriter's as far as that field. It is safe for untrusted bytes.
std::optional<Difference> first_state_difference(std::span<const uint8_t> a, std::span<const uint8_t> b);

/// A state as one JSON object, for tools that do not know the game. A vector is [x, y], and a handle [index,
/// generation]. Every number has all its digits. Throws Error if the bytes are not a StateWriter's.
std::string state_to_json(std::span<const uint8_t> bytes);

}  // namespace fixstep
