#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "bodies/fields.hpp"

// How the kinds of value in bodies/fields.hpp look in JSON, for the reader and the writer alike.
namespace fixstep::detail::json {

template <class T>
inline constexpr bool is_setting = false;
template <class T>
inline constexpr bool is_setting<Setting<T>> = true;

template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;

/// A variant of records is one flat object, with a tag that names the alternative.
template <class T>
inline constexpr bool is_variant = false;
template <class... T>
inline constexpr bool is_variant<std::variant<T...>> = true;

template <class Variant>
inline constexpr std::string_view tag_key = std::same_as<Variant, Command> ? "do" : "type";

template <class Variant>
struct Tags;
template <class... T>
struct Tags<std::variant<T...>> {
  static constexpr std::array<std::string_view, sizeof...(T)> names{Schema<T>::name...};
};

/// A generational handle is [index, generation], unless a scene or a report has a name for it.
template <class T>
concept Handle = !Record<T> && requires(T handle) {
  handle.index;
  handle.generation;
};

/// A shape's geometry shares the shape's own object, and so do a particle system's settings.
template <class Owner, class Member>
inline constexpr bool is_inlined = (std::same_as<Owner, Shape> && std::same_as<Member, Geometry>) ||
                                   (std::same_as<Owner, ParticleSystemDef> && std::same_as<Member, ParticleSettings>);

}  // namespace fixstep::detail::json
