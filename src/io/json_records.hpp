#pragma once

#include <limits>
#include <utility>

#include "fixstep/limits.hpp"
#include "io/json_read.hpp"
#include "io/json_traits.hpp"

namespace fixstep::detail::json {

/// Reads any value that bodies/fields.hpp describes. What the text leaves out stays as it is.
class RecordReader {
 public:
  virtual ~RecordReader() = default;

  template <class T>
  void read(Value value, T& out) {
    if constexpr (std::same_as<T, bool>) {
      out = read_bool(value);
    } else if constexpr (std::same_as<T, uint64_t>) {
      // Games whose keys are signed keep their bits.
      const bool negative = value.kind() == Kind::Number && value.text().front() == '-';
      out = negative ? static_cast<uint64_t>(read_signed(value, INT64_MIN, 0)) : read_unsigned(value);
    } else if constexpr (std::unsigned_integral<T>) {
      out = static_cast<T>(read_unsigned(value, std::numeric_limits<T>::max()));
    } else if constexpr (std::signed_integral<T>) {
      out = static_cast<T>(read_signed(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    } else if constexpr (std::is_enum_v<T>) {
      out = static_cast<T>(read_choice(value, Schema<T>::names));
    } else if constexpr (std::same_as<T, Fixed>) {
      out = read_fixed(value);
    } else if constexpr (std::same_as<T, Vec2>) {
      out = read_vec2(value);
    } else if constexpr (std::same_as<T, std::string>) {
      out = read_text(value);
    } else if constexpr (Handle<T>) {
      read_handle(value, out);
    } else if constexpr (is_setting<T>) {
      out.reset();
      if (value.kind() != Kind::Null) read(value, emplace(out));
    } else if constexpr (is_vector<T>) {
      out.clear();
      out.reserve(read_list_size(value, limits::bodies));
      for (const Value item : value) read(item, out.emplace_back());
    } else {
      Object object{value};
      read_keys(object, out);
      object.finish();
    }
  }

  /// Takes a record's or a variant's keys from an object that may have others.
  template <class T>
  void read_keys(Object& object, T& out, bool required = std::same_as<T, Bounds>) {
    if constexpr (is_variant<T>) {
      const size_t tag = object.take_tag(tag_key<T>, Tags<T>::names);
      read_alternative(object, out, tag, std::make_index_sequence<std::variant_size_v<T>>{});
    } else {
      for_each_field<T>([&](const auto& field) { this->read_field(object, out, field, required); });
    }
  }

 protected:
  /// A scene looks up a name here.
  virtual void read_handle(Value value, BodyId& out) { read_handle<BodyId>(value, out); }
  virtual void read_handle(Value value, JointId& out) { read_handle<JointId>(value, out); }
  virtual void read_handle(Value value, ParticleSystemId& out) { read_handle<ParticleSystemId>(value, out); }

 private:
  template <class T>
  static T& emplace(Setting<T>& out) {
    return out.emplace(T{});
  }

  template <class T>
  void read_handle(Value value, T& out) {
    out = {};
    if (value.kind() == Kind::Null) return;
    value.expect(Kind::Array, "a handle, [index, generation]");
    if (value.size() != 2) value.fail("must be a handle, [index, generation]");
    auto item = value.begin();
    read(*item, out.index);
    read(*++item, out.generation);
  }

  /// A particle of the first generation is just its number.
  void read_handle(Value value, ParticleId& out) {
    out = {};
    value.kind() == Kind::Array ? read_handle<ParticleId>(value, out) : read(value, out.index);
  }

  template <class Variant, size_t... Index>
  void read_alternative(Object& object, Variant& out, size_t tag, std::index_sequence<Index...> /*all*/) {
    ((tag == Index ? read_keys(object, out.template emplace<Index>(), true) : void()), ...);
  }

  template <class Owner, class Member>
  void read_field(Object& object, Owner& owner, const Field<Owner, Member>& field, bool required) {
    if constexpr (is_inlined<Owner, Member>) {
      read_keys(object, owner.*field.member);
    } else {
      const bool has_default = is_setting<Member> || field.name == "loop" || field.name == "mode";
      const std::optional<Value> value = required && !has_default ? object.need(field.name) : object.take(field.name);
      if (!value) return;
      if constexpr (std::same_as<Owner, BodyDef> && std::same_as<Member, Setting<Geometry>>) {
        read_one_shape(object, *value, owner);
      } else {
        read(*value, owner.*field.member);
      }
    }
  }

  /// "shape" may have a shape's own settings too, and is then a list of one.
  void read_one_shape(const Object& body, Value value, BodyDef& out) {
    if (value.kind() == Kind::Null) return;
    if (body.value().find("shapes")) value.fail(R"(give "shape" or "shapes", not both)", ErrorCode::InvalidValue);
    Shape shape;
    read(value, shape);
    if (shape == Shape{shape.geometry}) {
      out.shape = std::move(shape.geometry);
    } else {
      out.shapes = std::vector<Shape>{std::move(shape)};
    }
  }
};

// These take long to compile, so json_records.cpp does it once.
extern template void RecordReader::read_keys(Object&, Command&, bool);
extern template void RecordReader::read_keys(Object&, BodyDef&, bool);
extern template void RecordReader::read_keys(Object&, JointDef&, bool);
extern template void RecordReader::read_keys(Object&, WorldSettings&, bool);

}  // namespace fixstep::detail::json
