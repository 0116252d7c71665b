#include "fixstep/decimal.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ostream>
#include <system_error>

#include "fixstep/detail/parse_decimal.hpp"
#include "fixstep/error.hpp"

namespace fixstep {
namespace {

using Buffer = std::array<char, max_fixed_chars>;

constexpr std::uint64_t one = Fixed::raw_one;

/// Writes the fewest digits that come within half a step of fraction / 2^32, and returns their end.
char* write_fraction(char* out, std::uint64_t fraction) {
  // `rest` is what the digits so far leave out, and `step` is one raw step, both in 2^-32 of the last digit.
  std::uint64_t rest = fraction;
  for (std::uint64_t step = 1; 2 * std::min(rest, one - rest) >= step; step *= 10) {
    rest *= 10;
    *out++ = static_cast<char>('0' + rest / one);
    rest %= one;
  }
  // This never carries: if a last 9 could round up, the loop would have stopped a digit sooner.
  if (rest >= one / 2) ++out[-1];
  return out;
}

std::string_view format(Buffer& buffer, Fixed value) {
  const auto size = static_cast<std::uint64_t>(abs(value).raw());
  char* out = buffer.data();
  if (value < 0) *out++ = '-';
  constexpr int max_whole_digits = 10;
  out = std::to_chars(out, out + max_whole_digits, static_cast<std::uint32_t>(size / one)).ptr;
  if (size % one != 0) {
    *out++ = '.';
    out = write_fraction(out, size % one);
  }
  return {buffer.data(), static_cast<std::size_t>(out - buffer.data())};
}

/// The text as an error message can show it: short, and with nothing that a terminal or a JSON writer would choke on.
std::string excerpt(std::string_view text) {
  constexpr std::size_t limit = 40;
  std::string shown = "\"";
  for (const char character : text.substr(0, limit)) shown += character >= ' ' && character <= '~' ? character : '?';
  return shown + (text.size() > limit ? "...\"" : "\"");
}

}  // namespace

std::string to_string(Fixed value) {
  Buffer buffer{};
  return std::string(format(buffer, value));
}

std::to_chars_result to_chars(char* first, char* last, Fixed value) {
  Buffer buffer{};
  const std::string_view text = format(buffer, value);
  if (last - first < static_cast<std::ptrdiff_t>(text.size())) return {last, std::errc::value_too_large};
  return {std::copy(text.begin(), text.end(), first), std::errc{}};
}

Fixed parse_fixed(std::string_view text) {
  const detail::ParsedDecimal parsed = detail::parse_decimal(text);
  if (parsed.status == detail::ParseStatus::Malformed) {
    throw Error(ErrorCode::InvalidValue, "", excerpt(text) + " is not a decimal number");
  }
  if (parsed.status == detail::ParseStatus::OutOfRange) {
    throw Error(ErrorCode::OutOfRange, "", excerpt(text) + " is out of range: its size must be below 2147483648");
  }
  return Fixed::from_raw(parsed.raw);
}

std::optional<Fixed> try_parse_fixed(std::string_view text) noexcept {
  const detail::ParsedDecimal parsed = detail::parse_decimal(text);
  if (parsed.status != detail::ParseStatus::Ok) return std::nullopt;
  return Fixed::from_raw(parsed.raw);
}

std::ostream& operator<<(std::ostream& out, Fixed value) {
  Buffer buffer{};
  return out << format(buffer, value);
}

std::ostream& operator<<(std::ostream& out, Vec2 value) {
  return out << '(' + to_string(value.x) + ", " + to_string(value.y) + ')';
}

}  // namespace fixstep
