#include "io/json/json_read.hpp"

#include <algorithm>

#include "fixstep/decimal.hpp"

namespace fixstep::detail::json {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

bool same_letters(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lower(x) == lower(y); });
}

std::string list_of(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text += (text.empty() ? "" : ", ") + std::string(name);
  return text;
}

constexpr size_t longest_compared = 40;

/// The insertions, deletions, changes and swaps of neighbors that turn one into the other, ignoring letter case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, longest_compared + 1>, 3> rows{};
  for (size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = row[j - 1] + 1;
      if (i == 0) continue;
      row[j] = std::min({row[j], above[j] + 1, above[j - 1] + (lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
    }
  }
  return rows[a.size() % 3][b.size()];
}

std::string help_for(std::string_view wrong, std::span<const std::string_view> names) {
  const std::string near = suggestion(wrong, names);
  return near.empty() ? "; the choices are " + list_of(names) : near;
}

struct Whole {
  bool negative = false;
  bool fits = true;
  uint64_t magnitude = 0;
};

Whole read_whole(Value value) {
  value.expect(Kind::Number, "a whole number");
  std::string_view text = value.text();
  Whole whole{take_sign(text)};
  DecimalDigits digits;
  digits.whole = take_digits(text);
  if (take_char(text, '.')) digits.fraction = take_digits(text);
  auto point = static_cast<int64_t>(digits.whole.size());
  if (take_char(text, 'e') || take_char(text, 'E')) {
    const bool leftward = take_sign(text);
    point += (leftward ? -1 : 1) * exponent_value(text);
  }
  for (int64_t i = std::max<int64_t>(point, 0); i < digits.size(); ++i) {
    if (digits[i] == 0) continue;
    value.fail("must be a whole number, not " + std::string(value.text().substr(0, 40)), ErrorCode::InvalidValue);
  }
  for (int64_t i = 0; i < point && whole.fits && (i < digits.size() || whole.magnitude != 0); ++i) {
    whole.fits = whole.magnitude <= (UINT64_MAX - digits[i]) / 10;
    whole.magnitude = whole.magnitude * 10 + digits[i];
  }
  whole.negative = whole.negative && whole.magnitude != 0;
  return whole;
}

[[noreturn]] void refuse_range(Value value, const std::string& least, const std::string& most) {
  value.fail("must be from " + least + " to " + most + ", not " + std::string(value.text().substr(0, 40)),
             ErrorCode::OutOfRange);
}

template <size_t count>
std::array<Fixed, count> read_numbers(Value value, std::string_view wanted) {
  value.expect(Kind::Array, wanted);
  if (const size_t size = value.size(); size != count) {
    value.fail("must be " + std::string(wanted) + ", not " + std::to_string(size) +
                   (size > count ? "; a decimal point is a dot, never a comma" : ""),
               ErrorCode::InvalidValue);
  }
  std::array<Fixed, count> numbers;
  auto next = numbers.begin();
  for (const Value item : value) *next++ = read_fixed(item);
  return numbers;
}

}  // namespace

bool read_bool(Value value) {
  value.expect(Kind::Boolean, "true or false");
  return value.text() == "true";
}

std::string_view read_text(Value value) {
  value.expect(Kind::String, "text in quotes");
  return value.text();
}

Fixed read_fixed(Value value) {
  value.expect(Kind::Number, "a number");
  const std::optional<Fixed> number = try_parse_fixed(value.text());
  if (!number) value.fail(std::string(value.text().substr(0, 40)) + " is out of range", ErrorCode::OutOfRange);
  return *number;
}

Vec2 read_vec2(Value value) {
  const auto [x, y] = read_numbers<2>(value, "two numbers, [x, y]");
  return {x, y};
}

Vec3 read_vec3(Value value) {
  const auto [x, y, z] = read_numbers<3>(value, "three numbers, [x, y, z]");
  return {x, y, z};
}

uint64_t read_unsigned(Value value, uint64_t most) {
  const Whole whole = read_whole(value);
  if (!whole.fits || whole.negative || whole.magnitude > most) refuse_range(value, "0", std::to_string(most));
  return whole.magnitude;
}

int64_t read_signed(Value value, int64_t least, int64_t most) {
  const Whole whole = read_whole(value);
  const auto number = static_cast<int64_t>(whole.negative ? 0 - whole.magnitude : whole.magnitude);
  if (!whole.fits || (number < 0) != whole.negative || number < least || number > most) {
    refuse_range(value, std::to_string(least), std::to_string(most));
  }
  return number;
}

size_t read_choice(Value value, std::span<const std::string_view> names) {
  if (value.kind() != Kind::String) value.expect(Kind::String, "one of " + list_of(names));
  const std::string_view text = value.text();
  for (size_t i = 0; i < names.size(); ++i) {
    if (same_letters(text, names[i])) return i;
  }
  value.fail(quote_short(text) + " is unknown" + help_for(text, names), ErrorCode::InvalidValue);
}

size_t read_list_size(Value value, size_t most) {
  value.expect(Kind::Array, "a list");
  const size_t size = value.size();
  if (size > most) {
    value.fail("has " + std::to_string(size) + " entries, past the limit of " + std::to_string(most),
               ErrorCode::LimitExceeded);
  }
  return size;
}

void check_format(Value root, std::string_view format, uint64_t version) {
  const std::string wanted = "an object with \"format\": " + quote(format);
  root.expect(Kind::Object, wanted);
  const std::optional<Value> found = root.find("format");
  if (!found) root.fail("must be " + wanted);
  if (!same_letters(read_text(*found), format))
    found->fail("must be " + quote(format) + ", not " + quote_short(found->text()));
  const std::optional<Value> number = root.find("version");
  if (!number) root.fail("\"version\" is missing");
  if (const uint64_t given = read_unsigned(*number); given == 0 || given > version) {
    number->fail("this build reads version " + std::to_string(version) + ", not " + std::to_string(given),
                 ErrorCode::UnsupportedVersion);
  }
}

std::string suggestion(std::string_view wrong, std::span<const std::string_view> names) {
  if (wrong.size() > longest_compared) return {};
  size_t least = std::max<size_t>(1, wrong.size() / 3) + 1;
  std::string_view best;
  for (const std::string_view name : names) {
    if (name.empty() || name.size() > longest_compared) continue;
    const size_t distance = edit_distance(wrong, name);
    if (distance < least) {
      least = distance;
      best = name;
    }
  }
  return best.empty() ? "" : "; did you mean " + quote(best) + "?";
}

Object::Object(Value value) : value_(value) {
  value.expect(Kind::Object, "an object");
  for (const Value key : value) {
    if (key_count_ == most_keys) break;
    const auto end = names_.begin() + key_count_;
    if (std::find(names_.begin(), end, key.text()) != end) key.fail("the key is repeated", ErrorCode::Duplicate);
    names_[key_count_] = key.text();
    keys_[key_count_++] = key;
  }
}

std::optional<Value> Object::take(std::string_view key) {
  asked_.at(asked_count_++) = key;
  for (size_t i = 0; i < key_count_; ++i) {
    if (names_[i] != key) continue;
    taken_ |= uint64_t{1} << i;
    return keys_[i].value();
  }
  return {};
}

std::optional<Value> Object::need(std::string_view key) {
  std::optional<Value> found = take(key);
  if (!found && missing_.empty()) missing_ = key;
  return found;
}

void Object::finish() const {
  for (size_t i = 0; i < key_count_; ++i) {
    if ((taken_ >> i & 1) == 0) keys_[i].fail("unknown key" + help_for(names_[i], {asked_.data(), asked_count_}));
  }
  if (!missing_.empty()) value_.fail(quote(missing_) + " is missing");
}

size_t Object::take_tag(std::string_view key, std::span<const std::string_view> names) {
  if (const std::optional<Value> tag = take(key)) return read_choice(*tag, names);
  for (size_t i = 0; i < key_count_; ++i) {
    const std::string near = suggestion(names_[i], {&key, 1});
    if (!near.empty()) keys_[i].fail("unknown key" + near);
  }
  value_.fail(quote(key) + " is missing; the choices are " + list_of(names));
}

}  // namespace fixstep::detail::json
