#pragma once

#include <string>

#include "fixstep/world.hpp"
#include "io/json_traits.hpp"

namespace fixstep::detail::json {

/// A hash as 16 hexadecimal digits.
std::string hash_text(uint64_t hash);

/// Builds compact JSON, with the commas seen to. It writes any value that bodies/fields.hpp describes.
class Writer {
 public:
  Writer() = default;
  /// Writes the handles of this world's named bodies and joints as their names.
  explicit Writer(const World& names) : names_(&names) {}

  /// Takes '{' or '['.
  Writer& open(char bracket) { return raw({&bracket, 1}); }
  Writer& close(char bracket);
  Writer& key(std::string_view name);
  /// Text that is JSON already.
  Writer& raw(std::string_view text);
  Writer& null() { return raw("null"); }

  template <class T>
  Writer& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  template <class T>
  Writer& value(const T& content) {
    if constexpr (std::same_as<T, bool>) {
      return raw(content ? "true" : "false");
    } else if constexpr (std::integral<T>) {
      return raw(std::to_string(content));
    } else if constexpr (std::is_enum_v<T>) {
      return text(Schema<T>::names.at(static_cast<size_t>(content)));
    } else if constexpr (std::same_as<T, Fixed>) {
      return number(content);
    } else if constexpr (std::same_as<T, Vec2>) {
      return open('[').number(content.x).number(content.y).close(']');
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      return text(content);
    } else if constexpr (Handle<T>) {
      if (std::same_as<T, ParticleId> && content.generation == 0) return value(content.index);
      if (content == T{}) return null();
      if (const std::string name = name_of(content); !name.empty()) return text(name);
      return open('[').value(content.index).value(content.generation).close(']');
    } else if constexpr (is_setting<T>) {
      return content ? value(*content) : null();
    } else if constexpr (is_vector<T>) {
      open('[');
      for (const auto& item : content) value(item);
      return close(']');
    } else {
      open('{');
      members(content);
      return close('}');
    }
  }

  /// A record's or a variant's keys, into an object that is open. Settings that are left out stay out.
  template <class T>
  void members(const T& content);

  [[nodiscard]] const std::string& str() const { return out_; }
  /// Gives the text so far. What follows goes on from it, commas and all.
  std::string take();

 private:
  Writer& text(std::string_view content);
  Writer& number(Fixed content);

  [[nodiscard]] std::string name_of(BodyId body) const;
  [[nodiscard]] std::string name_of(JointId joint) const;
  template <class T>
  [[nodiscard]] std::string name_of(T /*handle*/) const {
    return {};
  }

  template <class Owner, class Member>
  void field_of(const Owner& owner, const Field<Owner, Member>& field) {
    const Member& content = owner.*field.member;
    if constexpr (is_inlined<Owner, Member>) {
      members(content);
    } else if constexpr (is_setting<Member>) {
      if (content) member(field.name, *content);
    } else {
      member(field.name, content);
    }
  }

  std::string out_;
  bool after_value_ = false;
  const World* names_ = nullptr;
};

template <class T>
void Writer::members(const T& content) {
  if constexpr (is_variant<T>) {
    member(tag_key<T>, Tags<T>::names[content.index()]);
    std::visit([this](const auto& alternative) { this->members(alternative); }, content);
  } else {
    for_each_field<T>([&](const auto& field) { this->field_of(content, field); });
  }
}

// These take long to compile, so json_write.cpp does it once.
extern template void Writer::members(const Command&);
extern template void Writer::members(const BodyDef&);
extern template void Writer::members(const JointDef&);
extern template void Writer::members(const WorldSettings&);

}  // namespace fixstep::detail::json
