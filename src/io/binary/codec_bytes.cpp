#include "io/binary/codec_bytes.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace fixstep::detail {
namespace {

// Runs of zeros let a few bytes stand for any number of values, so a small hostile input could claim all memory.
// Writers keep to this ratio by padding. Readers allow more, so that old bytes still open after their records have
// gained fields.
constexpr uint64_t free_words = 8192;
constexpr uint64_t words_per_byte = 16;
constexpr uint64_t reader_leeway = 2;

// A column holds its values, their differences or the differences of those: whichever is shortest.
constexpr int order_count = 3;

constexpr uint64_t zigzag(uint64_t value) { return (value << 1) ^ (0 - (value >> 63)); }
constexpr uint64_t unzigzag(uint64_t code) { return (code >> 1) ^ (0 - (code & 1)); }
constexpr size_t varint_size(uint64_t value) { return static_cast<size_t>(70 - std::countl_zero(value | 1)) / 7; }

/// Calls `emit` with each varint of a column. A zero is followed by the count of further zeros.
template <class Emit>
void pack(std::span<const int64_t> values, int shift, int order, Emit emit) {
  std::array<uint64_t, order_count> previous{};
  uint64_t zeros = 0;
  const auto end_run = [&] {
    if (zeros == 0) return;
    emit(0);
    emit(zeros - 1);
    zeros = 0;
  };
  for (const int64_t value : values) {
    auto rest = static_cast<uint64_t>(value >> shift);
    for (int level = 0; level < order; ++level) {
      const uint64_t difference = rest - previous[level];
      previous[level] = rest;
      rest = difference;
    }
    if (rest == 0) {
      ++zeros;
    } else {
      end_run();
      emit(zigzag(rest));
    }
  }
  end_run();
}

}  // namespace

void ByteWriter::varint(uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<uint8_t>(value | 0x80));
  bytes_.push_back(static_cast<uint8_t>(value));
}

void ByteWriter::little_endian(uint64_t value, size_t size) {
  for (size_t at = 0; at < size; ++at) bytes_.push_back(static_cast<uint8_t>(value >> (8 * at)));
}

void ByteWriter::column(std::span<const int64_t> values) {
  if (values.empty()) return;
  if (values.size() == 1) return varint(zigzag(static_cast<uint64_t>(values[0])));
  uint64_t bits = 0;
  for (const int64_t value : values) bits |= static_cast<uint64_t>(value);
  const int shift = bits == 0 ? 0 : std::countr_zero(bits);

  std::array<size_t, order_count> sizes{};
  for (int order = 0; order < order_count; ++order) {
    pack(values, shift, order, [&](uint64_t code) { sizes[order] += varint_size(code); });
  }
  const auto best = static_cast<int>(std::min_element(sizes.begin(), sizes.end()) - sizes.begin());
  bytes_.push_back(static_cast<uint8_t>(best << 6 | shift));
  pack(values, shift, best, [&](uint64_t code) { varint(code); });
}

size_t ByteWriter::begin_block() {
  little_endian(0, 4);
  return bytes_.size();
}

void ByteWriter::end_block(size_t start) {
  const size_t size = bytes_.size() - start;
  for (size_t at = 0; at < 4; ++at) bytes_[start - 4 + at] = static_cast<uint8_t>(size >> (8 * at));
}

std::vector<uint8_t> ByteWriter::finish() && {
  const uint64_t least = words_ > free_words ? (words_ - free_words) / words_per_byte + 1 : 0;
  if (bytes_.size() < least) bytes_.resize(static_cast<size_t>(least));
  return std::move(bytes_);
}

ByteReader::ByteReader(std::span<const uint8_t> bytes)
    : rest_(bytes), words_left_(reader_leeway * (free_words + words_per_byte * bytes.size())) {}

uint64_t ByteReader::varint() {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const uint64_t byte = raw(1)[0];
    if (shift == 63 && byte > 1) damaged("a number is too long");
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

uint64_t ByteReader::little_endian(size_t size) {
  const std::span<const uint8_t> bytes = raw(size);
  uint64_t value = 0;
  for (size_t at = 0; at < size; ++at) value |= uint64_t{bytes[at]} << (8 * at);
  return value;
}

std::span<const uint8_t> ByteReader::raw(uint64_t size) {
  if (size > rest_.size()) damaged("the data ends early");
  const std::span<const uint8_t> bytes = rest_.first(static_cast<size_t>(size));
  rest_ = rest_.subspan(bytes.size());
  return bytes;
}

std::vector<int64_t> ByteReader::column(size_t count) {
  if (count == 0) return {};
  if (count == 1) return {static_cast<int64_t>(unzigzag(varint()))};
  const int header = raw(1)[0];
  const int order = header >> 6;
  if (order >= order_count) unknown("packing");

  std::vector<int64_t> values(count);
  std::array<uint64_t, order_count> previous{};
  uint64_t zeros = 0;
  for (int64_t& value : values) {
    uint64_t sum = 0;
    if (zeros > 0) {
      --zeros;
    } else {
      sum = unzigzag(varint());
      if (sum == 0) zeros = varint();
    }
    for (int level = order - 1; level >= 0; --level) sum = previous[level] += sum;
    value = static_cast<int64_t>(sum << (header & 63));
  }
  if (zeros > 0) damaged("a run is longer than its column");
  return values;
}

void ByteReader::charge(uint64_t count, uint64_t words_each) {
  if (count > words_left_ / words_each || count > UINT32_MAX) damaged("a count is too large for the data's size");
  words_left_ -= count * words_each;
}

void ByteReader::finish() {
  if (std::any_of(rest_.begin(), rest_.end(), [](uint8_t byte) { return byte != 0; })) {
    damaged("there is data past the end");
  }
}

std::string ByteReader::path() const {
  std::string text;
  for (const std::string_view field : path_) text.append(text.empty() ? "" : ".").append(field);
  return text;
}

void ByteReader::damaged(const std::string& cause) const { throw Error(ErrorCode::BadFile, path(), cause); }

void ByteReader::unknown(const std::string& what) const {
  throw Error(ErrorCode::UnsupportedVersion, path(), "unknown " + what + ": this is a newer format");
}

}  // namespace fixstep::detail
