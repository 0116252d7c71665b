#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fixstep/error.hpp"
#include "geometry3d/surface_facts.hpp"

// The bytes under the codec: varints, packed columns of integers, and a bound on what they may expand to.
namespace fixstep::detail {

class SurfaceNames;
class SurfaceStore;

class ByteWriter {
 public:
  void varint(uint64_t value);
  void little_endian(uint64_t value, size_t size);
  void raw(std::span<const uint8_t> bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  /// Does not write the number of values: the reader must know it.
  void column(std::span<const int64_t> values);
  /// What is written between these two calls is prefixed with its size in bytes, so that a reader can skip it.
  size_t begin_block();
  void end_block(size_t start);
  /// Notes that a reader will allocate about this many 64-bit words.
  void charge(uint64_t words) { words_ += words; }

  [[nodiscard]] std::span<const uint8_t> bytes() const { return bytes_; }
  /// The bytes, padded with zeros if they would otherwise expand by more than a reader allows.
  std::vector<uint8_t> finish() &&;

  std::map<const void*, uint64_t> surface_places;  ///< The meshes and heightmaps so far, by their identity.
  SurfaceNames* surface_names = nullptr;           ///< If set, the bytes only name them.

 private:
  std::vector<uint8_t> bytes_;
  uint64_t words_ = 0;
};

/// Every call throws Error if the bytes do not hold what is asked for.
class ByteReader {
 public:
  explicit ByteReader(std::span<const uint8_t> bytes);

  uint64_t varint();
  uint64_t little_endian(size_t size);
  std::span<const uint8_t> raw(uint64_t size);
  std::vector<int64_t> column(size_t count);
  /// Calls `read` for a block's contents, unless `skips_blocks`.
  template <class Read>
  void block(Read read) {
    const uint64_t size = little_endian(4);
    const size_t before = rest_.size();
    skipped_a_block = skips_blocks;
    skips_blocks ? void(raw(size)) : read();
    if (before - rest_.size() != size) damaged("a block is not of its size");
  }
  /// Call it before allocating `count` values: it refuses sizes out of proportion to the input.
  void charge(uint64_t count, uint64_t words_each);
  /// Throws Error if anything but padding is left unread.
  void finish();

  /// These keep the path of the field that is being read, for error messages.
  void enter(std::string_view field) { path_.push_back(field); }
  void leave() { path_.pop_back(); }
  [[noreturn]] void damaged(const std::string& cause) const;
  [[noreturn]] void unknown(const std::string& what) const;

  bool skips_blocks = false;
  bool skipped_a_block = false;
  std::vector<Geometry3D> surfaces;       ///< The meshes and heightmaps so far.
  SurfaceStore* surface_store = nullptr;  ///< Has those that the bytes only name.
  uint64_t surface_numbers_left = limits::surface_numbers;

 private:
  [[nodiscard]] std::string path() const;

  std::span<const uint8_t> rest_;
  uint64_t words_left_;
  std::vector<std::string_view> path_;
};

}  // namespace fixstep::detail
