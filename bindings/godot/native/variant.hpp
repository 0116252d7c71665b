#pragma once

#include <gdextension_interface.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

// Godot's values, through its C interface.
namespace fixstep::godot {

using VariantType = GDExtensionVariantType;
inline constexpr VariantType any_type = GDEXTENSION_VARIANT_TYPE_NIL;
inline constexpr VariantType bool_type = GDEXTENSION_VARIANT_TYPE_BOOL;
inline constexpr VariantType int_type = GDEXTENSION_VARIANT_TYPE_INT;
inline constexpr VariantType float_type = GDEXTENSION_VARIANT_TYPE_FLOAT;
inline constexpr VariantType string_type = GDEXTENSION_VARIANT_TYPE_STRING;
inline constexpr VariantType array_type = GDEXTENSION_VARIANT_TYPE_ARRAY;
inline constexpr VariantType dictionary_type = GDEXTENSION_VARIANT_TYPE_DICTIONARY;
inline constexpr VariantType bytes_type = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
inline constexpr VariantType ints_type = GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY;
inline constexpr VariantType floats_type = GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY;

/// Finds the interface's functions. Call it before all else.
void load_interface(GDExtensionInterfaceGetProcAddress find);

/// A StringName.
class Name {
 public:
  explicit Name(const char* text);
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  ~Name();
  void* get() { return &opaque_; }

 private:
  void* opaque_ = nullptr;
};

class Variant {
 public:
  Variant() = default;
  Variant(const Variant& other);
  Variant(Variant&& other) noexcept { opaque_.swap(other.opaque_); }
  Variant& operator=(Variant other) noexcept {
    opaque_.swap(other.opaque_);
    return *this;
  }
  ~Variant();

  static Variant copy_of(GDExtensionConstVariantPtr variant);
  /// From and to a bare value of a type, as a typed call passes it.
  static Variant from_typed(VariantType type, const void* value);
  void assign_to_typed(VariantType type, void* value) const;

  static Variant empty(VariantType type);
  static Variant of(bool value);
  static Variant of(int64_t value);
  static Variant of(double value);
  static Variant text(std::string_view utf8);
  static Variant array(size_t size);
  static Variant packed(std::span<const uint8_t> items);
  static Variant packed(std::span<const int64_t> items);
  static Variant packed(std::span<const float> items);

  [[nodiscard]] VariantType type() const;
  [[nodiscard]] bool is_nil() const { return type() == any_type; }
  [[nodiscard]] bool is_list() const { return type() >= array_type; }
  [[nodiscard]] std::string type_name() const;

  // Check the type first.
  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] int64_t as_int() const;
  [[nodiscard]] double as_float() const;
  [[nodiscard]] std::span<const uint8_t> as_bytes() const;
  [[nodiscard]] std::span<const int64_t> as_ints() const;
  /// Any value, as `str` gives it.
  [[nodiscard]] std::string as_text() const;
  /// A String's bare value.
  [[nodiscard]] void* typed() const;

  [[nodiscard]] size_t size() const;
  /// An item of a list or a dictionary. It is nil if there is none.
  [[nodiscard]] Variant get(const Variant& key) const;
  [[nodiscard]] Variant at(size_t index) const { return get(of(static_cast<int64_t>(index))); }
  void set(const Variant& key, const Variant& value);
  void set_at(size_t index, const Variant& value) { set(of(static_cast<int64_t>(index)), value); }
  [[nodiscard]] Variant keys() const;

 private:
  Variant call(Name& method, std::initializer_list<GDExtensionConstVariantPtr> arguments = {}) const;
  static Variant resized(VariantType type, size_t size);
  [[nodiscard]] void* self() const { return const_cast<uint64_t*>(opaque_.data()); }

  // Zeros are nil. A Godot that is built with double precision needs all five words.
  std::array<uint64_t, 5> opaque_{};
};

/// The name of a signal, to ask many objects about. Any other value than a StringName never has a listener.
class Signal {
 public:
  explicit Signal(Variant name);
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;
  /// False for an object that was freed.
  [[nodiscard]] bool has_connections(int64_t instance_id) const;

 private:
  Variant name_;
  GDExtensionConstTypePtr typed_;
};

/// Frees the names that this file keeps, while Godot still can.
void unload_interface();

}  // namespace fixstep::godot
