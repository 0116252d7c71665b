#pragma once

#include <string>

#include "fixstep/world.hpp"
#include "io/binary/layout.hpp"
#include "io/binary/surface_names.hpp"

namespace fixstep::detail::json {

/// A hash as 16 hexadecimal digits.
std::string hash_text(uint64_t hash);

/// Builds compact JSON, and puts in the commas. It writes any value that has a field list.
class Writer {
 public:
  Writer() = default;
  /// Writes the handles of this world's named bodies and joints as their names.
  explicit Writer(const World& names) : names_(&names) {}

  /// From now on it only names each mesh and heightmap, as "use". The caller writes their contents.
  void name_surfaces(SurfaceNames& names) { surfaces_ = &names; }

  /// Takes '{' or '['.
  Writer& open(char bracket) { return raw({&bracket, 1}); }
  Writer& close(char bracket);
  Writer& key(std::string_view name);
  /// Appends text that is JSON already.
  Writer& raw(std::string_view text);
  Writer& null() { return raw("null"); }

  template <class T>
  Writer& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  template <class T>
  Writer& value(const T& content) {
    if constexpr (std::convertible_to<T, std::string_view>) {
      return text(content);
    } else {
      return any(ref_to(content));
    }
  }

  Writer& any(ConstRef content);

  /// Writes a record's or a variant's keys into an object that is open. It skips a Setting that has no value, and a
  /// field that is newer than release 1.0 and at its default.
  template <class T>
  void members(const T& content) {
    members_of(ref_to(content));
  }

  [[nodiscard]] const std::string& str() const { return out_; }
  /// Moves the text so far out. Later output continues it, and begins with a comma if one is due.
  std::string take();

 private:
  Writer& text(std::string_view content);
  Writer& scalar(ConstRef content);
  Writer& handle(ConstRef content);
  Writer& items(ConstRef content);
  void members_of(ConstRef content);
  [[nodiscard]] std::string name_of(ConstRef id) const;

  std::string out_;
  bool after_value_ = false;
  const World* names_ = nullptr;
  SurfaceNames* surfaces_ = nullptr;
};

}  // namespace fixstep::detail::json
