#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// Decimal text to Q32.32, shared by the `_fx` literal and `parse_fixed`.
namespace fixstep::detail {

enum class ParseStatus { Ok, Malformed, OutOfRange };

struct ParsedDecimal {
  ParseStatus status = ParseStatus::Ok;
  std::int64_t raw = 0;
};

/// The digits on both sides of a decimal point, as one sequence that goes on with zeros at both ends.
struct DecimalDigits {
  std::string_view whole;
  std::string_view fraction;

  constexpr std::int64_t size() const { return static_cast<std::int64_t>(whole.size() + fraction.size()); }
  constexpr std::uint64_t operator[](std::int64_t index) const {
    if (index < 0 || index >= size()) return 0;
    const auto at = static_cast<std::size_t>(index);
    return static_cast<std::uint64_t>((at < whole.size() ? whole[at] : fraction[at - whole.size()]) - '0');
  }
};

constexpr bool take_char(std::string_view& text, char wanted) {
  if (text.empty() || text.front() != wanted) return false;
  text.remove_prefix(1);
  return true;
}

/// Removes an optional sign, and says whether it was a minus.
constexpr bool take_sign(std::string_view& text) { return !take_char(text, '+') && take_char(text, '-'); }

constexpr std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// Stops growing beyond the length of any text, where a larger exponent would change nothing.
constexpr std::int64_t exponent_value(std::string_view digits) {
  constexpr std::int64_t huge = std::int64_t{1} << 56;
  std::int64_t value = 0;
  for (const char digit : digits) value = value < huge ? value * 10 + (digit - '0') : value;
  return value;
}

/// The nearest raw value to `digits` with the decimal point before index `point`.
constexpr ParsedDecimal round_digits(const DecimalDigits& digits, std::int64_t point) {
  std::int64_t first = 0;
  while (first < digits.size() && digits[first] == 0) ++first;
  if (first == digits.size()) return {};
  if (point - first > 10) return {ParseStatus::OutOfRange};

  std::uint64_t whole = 0;
  for (std::int64_t i = first; i < point; ++i) whole = whole * 10 + digits[i];
  if (whole > INT32_MAX) return {ParseStatus::OutOfRange};

  // Rounding needs floor(fraction * 2^33). Multiples of 2^-33 have 33 decimals, so later digits cannot change it.
  const std::int64_t end = point + 33 < digits.size() ? point + 33 : digits.size();
  std::uint64_t halves = 0;
  for (std::int64_t i = end - 1; i >= point; --i) halves = (halves + (digits[i] << 33)) / 10;

  const std::uint64_t raw = (whole << 32) + (halves + 1) / 2;
  if (raw > INT64_MAX) return {ParseStatus::OutOfRange};
  return {ParseStatus::Ok, static_cast<std::int64_t>(raw)};
}

constexpr ParsedDecimal parse_decimal(std::string_view text) {
  const bool negative = take_sign(text);
  DecimalDigits digits;
  digits.whole = take_digits(text);
  if (take_char(text, '.')) digits.fraction = take_digits(text);
  if (digits.size() == 0) return {ParseStatus::Malformed};

  auto point = static_cast<std::int64_t>(digits.whole.size());
  if (take_char(text, 'e') || take_char(text, 'E')) {
    const bool leftward = take_sign(text);
    const std::string_view exponent = take_digits(text);
    if (exponent.empty()) return {ParseStatus::Malformed};
    point += leftward ? -exponent_value(exponent) : exponent_value(exponent);
  }
  if (!text.empty()) return {ParseStatus::Malformed};

  const ParsedDecimal result = round_digits(digits, point);
  return {result.status, negative ? -result.raw : result.raw};
}

/// The same for the characters of a C++ literal, which may hold digit separators.
template <char... Chars>
constexpr ParsedDecimal parse_literal() {
  char text[] = {Chars...};  // NOLINT(modernize-avoid-c-arrays): keeps <array> out of every user's build
  std::size_t size = 0;
  for (const char character : text) {
    if (character != '\'') text[size++] = character;
  }
  return parse_decimal({text, size});
}

}  // namespace fixstep::detail
