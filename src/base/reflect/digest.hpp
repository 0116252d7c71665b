#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>
#include <string>
#include <variant>
#include <vector>

#include "base/inlining.hpp"
#include "base/reflect/columns.hpp"
#include "fixstep/setting.hpp"
#include "fixstep/vec2.hpp"

#if XXH_VERSION_NUMBER < 800
#error "Fixstep needs xxHash 0.8 or later: XXH3 gave other hashes before. An older xxhash.h is on the include path."
#endif

namespace fixstep::detail {

/// XXH3 of little-endian words.
template <size_t Count>
uint64_t digest_words(std::array<uint64_t, Count> words, uint64_t seed) {
  if constexpr (std::endian::native == std::endian::big) {
    for (uint64_t& word : words) word = XXH_swap64(word);
  }
  return XXH3_64bits_withSeed(words.data(), sizeof(words), seed);
}

template <class... Words>
uint64_t digest_of(uint64_t seed, Words... words) {
  return digest_words(std::array<uint64_t, sizeof...(Words)>{static_cast<uint64_t>(words)...}, seed);
}

inline uint64_t digest_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

/// Digests any value that has a Schema. A field at its default adds nothing, so a new field leaves old hashes alone.
class Digest {
 public:
  template <class T>
  static uint64_t of(const T& value, uint64_t seed = 0) {
    Digest digest{seed};
    digest.add(value);
    return digest.sum_;
  }

  /// Completes a hand-written digest, `sum`, of the members in the MemberSet `Packed`: adds the record's other fields,
  /// except its columns. While there are none, or they are at their defaults, it returns `sum`.
  template <class Packed, Record T>
  FIXSTEP_SHORT static uint64_t with_other_fields(uint64_t sum, const T& value) {
    Digest digest{sum};
    for_each_constant<T>([&]<class Each>(Each /*each*/) {
      if constexpr (!Each::field.rules.column && !Packed::contains(Each::field.member)) {
        static const T defaults{};
        digest.add_field(Each::field, value, defaults);
      }
    });
    return digest.sum_;
  }

  /// The same for one row of a table: adds its cells that are not zero, in the columns that are not in `Packed`.
  template <class Packed, Record Table>
  FIXSTEP_SHORT static uint64_t with_other_cells(uint64_t sum, const Table& table, size_t row) {
    Digest digest{sum};
    for_each_column<Table>([&]<class Each>(Each /*each*/) {
      if constexpr (!Packed::contains(Each::field.member)) {
        if constexpr (!is_dense_column<Each>) {
          if (row >= (table.*Each::field.member).cells.size()) return;
        }
        const auto& cell = (table.*Each::field.member)[row];
        if (cell == std::remove_cvref_t<decltype(cell)>{}) return;
        digest.add(digest_text(Each::field.name));
        digest.add(cell);
      }
    });
    return digest.sum_;
  }

 private:
  explicit Digest(uint64_t seed) : sum_(seed) {}

  /// Compares only the hashed fields, so that a record with nothing but a name counts as a default one.
  template <class T>
  static bool alike(const T& a, const T& b) {
    if constexpr (Record<T>) {
      bool same = true;
      for_each_field<T>([&](const auto& field) {
        same = same && (field.hashed == Hashed::No || alike(a.*field.member, b.*field.member));
      });
      return same;
    } else {
      return a == b;
    }
  }

  template <class T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
  void add(T value) { sum_ = digest_of(sum_, value, 0); }
  void add(Fixed value) { add(value.raw()); }
  void add(Vec2 value) { sum_ = digest_of(sum_, value.x.raw(), value.y.raw()); }
  void add(const Vec3& value) { sum_ = digest_of(sum_, value.x.raw(), value.y.raw(), value.z.raw()); }
  template <Shared T>
  void add(const T& value) {
    add(value.hash());
  }
  void add(const Quaternion& value) {
    sum_ = digest_of(sum_, value.x.raw(), value.y.raw(), value.z.raw(), value.w.raw());
  }
  template <class Handle>
  requires(!Record<Handle>) && requires(Handle id) { id.generation; }
  void add(Handle id) { sum_ = digest_of(sum_, id.index, id.generation); }
  void add(const std::string& text) { add(digest_text(text)); }

  template <class T>
  void add(const Setting<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class T>
  void add(const std::vector<T>& values) {
    add(values.size());
    for (const T& value : values) add(value);
  }
  template <class T, size_t Count>
  void add(const std::array<T, Count>& values) {
    for (const T& value : values) add(value);
  }
  template <class... T>
  void add(const std::variant<T...>& value) {
    add(value.index());
    std::visit([this](const auto& held) { this->add(held); }, value);
  }
  template <Record T>
  void add(const T& value) {
    [[maybe_unused]] static const T defaults{};
    for_each_field<T>([&](const auto& field) { this->add_field(field, value, defaults); });
    add(0);
  }
  template <class T, class Value>
  FIXSTEP_SHORT void add_field(const Field<T, Value>& field, const T& value, const T& defaults) {
    if (field.hashed == Hashed::No || alike(value.*field.member, defaults.*field.member)) return;
    add(digest_text(field.name));
    add(value.*field.member);
  }

  uint64_t sum_;
};

}  // namespace fixstep::detail
