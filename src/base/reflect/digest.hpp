#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>
#include <string>
#include <variant>
#include <vector>

#include "base/reflect/schema.hpp"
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

 private:
  explicit Digest(uint64_t seed) : sum_(seed) {}

  /// Equal in all that is hashed: a record that has only a name is still at its default.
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
    for_each_field<T>([&](const auto& field) {
      if (field.hashed == Hashed::No || alike(value.*field.member, defaults.*field.member)) return;
      this->add(digest_text(field.name));
      this->add(value.*field.member);
    });
    add(0);
  }

  uint64_t sum_;
};

}  // namespace fixstep::detail
