#include <algorithm>

#include "fixstep/decimal.hpp"
#include "fixstep/game_state.hpp"
#include "io/json/json_document.hpp"
#include "lockstep/state_format.hpp"

namespace fixstep {
namespace {

using namespace detail::lockstep;

using detail::json::quote;

/// As a JSON string, and cut to the part around byte `at`, since it goes into logs and may come from the network.
std::string quoted_excerpt(std::string_view text, size_t at) {
  constexpr size_t most = 64;
  const size_t start = at < most ? 0 : at - most / 2;
  return quote((start > 0 ? "..." : "") + std::string{text.substr(start, most)} +
               (text.size() > start + most ? "..." : ""));
}

std::string value_text(const StateField& field) {
  const auto fixed_text = [&](size_t at) { return to_string(Fixed::from_raw(from_zigzag(field.numbers[at]))); };
  switch (field.type) {
    case FieldType::Bool:
      return field.numbers[0] != 0 ? "true" : "false";
    case FieldType::Int:
      return std::to_string(from_zigzag(field.numbers[0]));
    case FieldType::Fixed:
      return fixed_text(0);
    case FieldType::Vec2:
      return "[" + fixed_text(0) + ", " + fixed_text(1) + "]";
    case FieldType::Body:
      return "[" + std::to_string(field.numbers[0]) + ", " + std::to_string(field.numbers[1]) + "]";
    case FieldType::Text:
      return quote(field.text);
    default:
      return std::to_string(field.numbers[0]);
  }
}

/// For two fields that are not of one name and type.
std::string kind_text(const StateField& field) {
  constexpr std::array types{"missing", "record", "list", "bool", "int", "uint", "fixed", "vec2", "body", "text"};
  const std::string name = field.name.empty() ? "" : " " + std::string{field.name};
  return quote(types[static_cast<size_t>(field.type)] + name);
}

}  // namespace

std::optional<Difference> first_state_difference(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  try {
    StateScanner left{a};
    StateScanner right{b};
    while (!left.finished()) {
      const StateField one = left.next();
      const StateField other = right.next();
      if (one == other) continue;
      const std::string path = (one.type == FieldType::End ? right : left).path();
      if (one.type != other.type || one.name != other.name)
        return Difference{.field = path, .value_a = kind_text(one), .value_b = kind_text(other)};
      if (one.type == FieldType::Text) {
        const auto at = static_cast<size_t>(std::ranges::mismatch(one.text, other.text).in1 - one.text.begin());
        return Difference{
            .field = path, .value_a = quoted_excerpt(one.text, at), .value_b = quoted_excerpt(other.text, at)};
      }
      return Difference{.field = path + (one.type == FieldType::List ? ".size" : ""),
                        .value_a = value_text(one),
                        .value_b = value_text(other)};
    }
    return {};
  } catch (const Error&) {
    return {};
  }
}

std::string state_to_json(std::span<const uint8_t> bytes) {
  std::string json = "{";
  std::string closers = "}";
  for (StateScanner scanner{bytes}; !scanner.finished();) {
    const StateField field = scanner.next();
    if (field.type == FieldType::End) {
      json += closers.back();
      closers.pop_back();
      continue;
    }
    if (json.back() != '{' && json.back() != '[') json += ", ";
    if (!field.name.empty()) json += quote(field.name) + ": ";
    if (field.type == FieldType::Record || field.type == FieldType::List) {
      json += field.type == FieldType::List ? '[' : '{';
      closers += field.type == FieldType::List ? ']' : '}';
    } else {
      json += value_text(field);
    }
  }
  return json;
}

}  // namespace fixstep
