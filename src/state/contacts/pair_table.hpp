#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "base/assert.hpp"
#include "base/containers/scratch.hpp"
#include "base/containers/slot_index.hpp"
#include "base/reflect/schema.hpp"

namespace fixstep::detail {

/// Two slots, and a convex child or a shape of each.
struct PairKey {
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t item_a = 0;
  uint32_t item_b = 0;

  bool operator==(const PairKey&) const = default;
  [[nodiscard]] uint64_t slots() const { return uint64_t{a} << 32 | b; }
  [[nodiscard]] uint64_t items() const { return uint64_t{item_a} << 32 | item_b; }
  /// Whether it equals the other key or its flip. It has no branch, which would be mispredicted half of the time.
  [[nodiscard]] FIXSTEP_HOT bool is_either_way(const PairKey& other) const {
    const uint64_t own_slots = uint64_t{b} << 32 | a;
    const uint64_t own_items = uint64_t{item_b} << 32 | item_a;
    const uint64_t flipped_slots = other.slots();
    const uint64_t flipped_items = other.items();
    return std::min((own_slots ^ flipped_slots) | (own_items ^ flipped_items),
                    (own_slots ^ std::rotl(flipped_slots, 32)) | (own_items ^ std::rotl(flipped_items, 32))) == 0;
  }
  [[nodiscard]] PairKey flipped() const { return {b, a, item_b, item_a}; }
  /// The same for the flipped key.
  [[nodiscard]] uint32_t hash() const {
    const uint64_t first = a + (uint64_t{item_a} << 21);
    const uint64_t second = b + (uint64_t{item_b} << 21);
    return static_cast<uint32_t>((first * second * 0x9E3779B97F4A7C15ULL + (first + second) * 0xC2B2AE3D27D4EB4FULL) >>
                                 36);
  }
};

FIXSTEP_RECORD(PairKey, "pair", FIXSTEP_FIELD(a), FIXSTEP_FIELD(b), FIXSTEP_FIELD(item_a), FIXSTEP_FIELD(item_b));

/// A set of rows with a `key`. Their order affects nothing. A row of which neither body is awake is parked, and costs
/// nothing in a step or a hash; whether it is parked is state. If `Row::changes`, a step may edit active rows in place.
template <class Row>
class PairTable {
 public:
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  /// The rows before this are parked.
  [[nodiscard]] uint32_t first_active() const { return parked_; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(rows_.size()); }
  Row& operator[](uint32_t row) { return rows_[row]; }
  const Row& operator[](uint32_t row) const { return rows_[row]; }

  [[nodiscard]] uint32_t find(const PairKey& key) const {
    return index_.find(key.hash(), [&](uint32_t row) { return rows_[row].key == key; });
  }

  /// For a table that holds a pair one way round only, when the caller does not know which.
  [[nodiscard]] FIXSTEP_HOT uint32_t find_either_way(const PairKey& key) const {
    return index_.find(key.hash(), [&](uint32_t row) { return rows_[row].key.is_either_way(key); });
  }

  /// Gives the row that a search would test first, or `none` if it would find nothing. It lasts until a row is added.
  struct Guesser {
    std::span<const uint32_t> cells;
    [[nodiscard]] FIXSTEP_HOT uint32_t row_of(const PairKey& key) const {
      return cells[key.hash() & (cells.size() - 1)];
    }
  };
  [[nodiscard]] Guesser guesser() const { return {index_.cells()}; }

  /// Adds an active row at the end.
  uint32_t add(const Row& row) {
    FIXSTEP_ASSERT(row.key.a != row.key.b);
    append(rows_, row);
    index_.insert(size() - 1, hash_of());
    if (!Row::changes) kept_digest_ += row.digest(false);
    return size() - 1;
  }

  /// The last row takes its place.
  void erase(uint32_t row) {
    FIXSTEP_ASSERT(row < size());
    if (row < parked_) row = unpark(row);
    if (!Row::changes) kept_digest_ -= rows_[row].digest(false);
    index_.erase(row, hash_of());
    if (row != size() - 1) {
      index_.cell(rows_.back().key.hash(), size() - 1) = row;
      rows_[row] = rows_.back();
    }
    rows_.pop_back();
  }

  /// The first active row takes its place.
  void park(uint32_t row) {
    FIXSTEP_ASSERT(row >= parked_ && row < size());
    kept_digest_ += parking_change(rows_[row]);
    swap_rows(row, parked_++);
  }

  /// Returns its new number. No other active row moves.
  uint32_t unpark(uint32_t row) {
    FIXSTEP_ASSERT(row < parked_);
    kept_digest_ -= parking_change(rows_[row]);
    swap_rows(row, --parked_);
    return parked_;
  }

  void unpark(const PairKey& key) {
    if (const uint32_t row = parked_ == 0 ? none : find(key); row < parked_) unpark(row);
  }

  /// Both rows must be active, or both parked.
  void swap_rows(uint32_t a, uint32_t b) {
    if (a == b) return;
    std::swap(index_.cell(rows_[a].key.hash(), a), index_.cell(rows_[b].key.hash(), b));
    std::swap(rows_[a], rows_[b]);
  }

  [[nodiscard]] uint64_t digest() const {
    uint64_t sum = kept_digest_;
    for (uint32_t row = parked_; Row::changes && row < size(); ++row) sum += rows_[row].digest(false);
    return sum;
  }

  [[nodiscard]] uint64_t audit_digest() const {
    uint64_t sum = 0;
    for (uint32_t row = 0; row < size(); ++row) sum += rows_[row].digest(row < parked_);
    return sum;
  }

 private:
  [[nodiscard]] auto hash_of() const {
    return [this](uint32_t row) { return rows_[row].key.hash(); };
  }
  static uint64_t parking_change(const Row& row) { return row.digest(true) - (Row::changes ? 0 : row.digest(false)); }

  std::vector<Row> rows_;
  SlotIndex index_;
  uint32_t parked_ = 0;
  uint64_t kept_digest_ = 0;
};

}  // namespace fixstep::detail
