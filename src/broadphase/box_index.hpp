#pragma once

#include <vector>

#include "broadphase/beam.hpp"

namespace fixstep::detail {

/// An incremental spatial hash of boxes within 2^29 units of the origin.
///
/// Boxes of like size share a level. Each sits in the one cell that holds its low corner, so a query looks back by the
/// level's largest box, and meets no box twice. A level fits its cells to how crowded it is.
/// The order of visits depends on the index's history: sort whatever must be reproducible.
class BoxIndex {
 public:
  /// Handles are dense, and are used again after `remove`.
  uint32_t insert(const Aabb& box, uint64_t payload);
  void move(uint32_t handle, const Aabb& box);
  void remove(uint32_t handle);
  /// Keeps the memory. Handles start from 0 again.
  void clear();

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(entries_.size() - free_.size()); }
  [[nodiscard]] const Aabb& box(uint32_t handle) const { return entries_[handle].box; }
  [[nodiscard]] uint64_t payload(uint32_t handle) const { return entries_[handle].payload; }

  /// About how far apart the boxes are where they are closest, or INT64_MAX if they are too few to say.
  [[nodiscard]] int64_t spacing() const;
  /// True only if every box is inside `area`.
  [[nodiscard]] bool lies_within(const Aabb& area) const;

  template <class Visit>
  void for_each(Visit visit) const {
    for (const uint32_t number : used_levels_) {
      for (const uint32_t handle : levels_[number].members) visit(handle);
    }
  }

  /// Calls `bool visit(handle)` once for each box that overlaps or touches `area`. Returns false as soon as it does.
  template <class Visit>
  bool query(const Aabb& area, Visit visit) const {
    for (const uint32_t number : used_levels_) {
      const Level& level = levels_[number];
      if (level.bounds.overlaps(area) && !query_level(level, area, visit)) return false;
    }
    return true;
  }

  /// The same for the boxes that a beam meets, roughly nearest first. `visit` may shorten the beam.
  template <class Visit>
  bool trace(const Beam& beam, Visit visit) const {
    for (const uint32_t number : used_levels_) {
      const Level& level = levels_[number];
      if (!(beam.along_x() ? trace_level<true>(level, beam, visit) : trace_level<false>(level, beam, visit))) {
        return false;
      }
    }
    return true;
  }

 private:
  static constexpr uint32_t nil = UINT32_MAX;
  /// A level with no more entries than this is scanned.
  static constexpr uint32_t few = 12;

  struct Entry {
    Aabb box;
    uint32_t next = nil;  ///< In its bucket.
    uint32_t previous = nil;
    uint64_t payload = 0;
  };

  struct Place {
    uint32_t level = 0;
    uint32_t rank = 0;  ///< Among the level's members.
  };

  struct Level {
    Aabb bounds;    ///< Holds every member, and may be larger.
    Vec reach;      ///< Likewise for their widths and heights.
    int shift = 0;  ///< A cell is 2^shift raw steps wide.
    uint32_t bucket_mask = 0;
    std::vector<uint32_t> members;
    std::vector<uint32_t> heads;  ///< Empty until there are more than `few` members.
    std::vector<uint32_t> loads;  ///< The length of each bucket.
    int64_t span = 0;             ///< Members are from half to twice this size.
    uint64_t crowding = 0;        ///< The number of pairs that share a bucket.
    uint64_t churn = 0;           ///< Entries linked since the cells were fitted.

    [[nodiscard]] bool accepts(int64_t size) const { return size >= span / 2 && size / 2 <= span; }
    [[nodiscard]] Vec cell(Vec point) const { return {point.x >> shift, point.y >> shift}; }
    [[nodiscard]] Vec cell(const Aabb& box) const { return cell(raw(box.min)); }
    /// Blocks of 4 by 4 cells are scattered, and the cells of a block stay together.
    [[nodiscard]] uint32_t bucket(Vec at) const {
      const auto x = static_cast<uint64_t>(at.x);
      const auto y = static_cast<uint64_t>(at.y);
      const uint64_t sum = (x >> 2) * 0x9E3779B97F4A7C15ULL + (y >> 2) * 0xC2B2AE3D27D4EB4FULL;
      const uint64_t mixed = ((sum ^ (sum >> 32)) * 0xD6E8FEB86659FD93ULL) >> 32;
      return static_cast<uint32_t>(mixed ^ ((y & 3) * 4 + (x & 3))) & bucket_mask;
    }
    [[nodiscard]] int finest_shift() const;
    void cover(const Aabb& box);
  };

  static bool overlap(const Aabb& a, const Aabb& b) {
    return (int{a.min.x <= b.max.x} & int{b.min.x <= a.max.x} & int{a.min.y <= b.max.y} & int{b.min.y <= a.max.y}) != 0;
  }

  template <class Visit>
  bool query_level(const Level& level, const Aabb& area, Visit& visit) const {
    const auto count = static_cast<int64_t>(level.members.size());
    if (count > few) {
      const Vec low = raw(level.bounds.min);
      const Vec high = raw(level.bounds.max);
      const Vec first = level.cell(
          Vec{std::max(area.min.x.raw(), low.x + level.reach.x), std::max(area.min.y.raw(), low.y + level.reach.y)} -
          level.reach);
      const Vec last = level.cell(Vec{std::min(area.max.x.raw(), high.x), std::min(area.max.y.raw(), high.y)});
      const Vec cells = last - first + Vec{1, 1};
      if (max_norm(cells) <= count && cells.x * cells.y <= count) return query_cells(level, first, last, area, visit);
    }
    for (const uint32_t handle : level.members) {
      if (overlap(entries_[handle].box, area) && !visit(handle)) return false;
    }
    return true;
  }

  template <class Visit>
  bool query_cells(const Level& level, Vec first, Vec last, const Aabb& area, Visit& visit) const {
    for (Vec at = first; at.y <= last.y; ++at.y) {
      for (at.x = first.x; at.x <= last.x; ++at.x) {
        for (uint32_t handle = level.heads[level.bucket(at)]; handle != nil; handle = entries_[handle].next) {
          const Aabb& found = entries_[handle].box;
          if (overlap(found, area) && level.cell(found) == at && !visit(handle)) return false;
        }
      }
    }
    return true;
  }

  template <bool AlongX>
  static Vec turn(Vec v) {
    return AlongX ? v : Vec{v.y, v.x};
  }
  template <bool AlongX>
  static bool meets(const Beam& beam, const Aabb& box) {
    return beam.meets(turn<AlongX>(raw(box.min)), turn<AlongX>(raw(box.max)));
  }

  /// Walks the columns of cells along the beam, until that has cost more than a scan would.
  template <bool AlongX, class Visit>
  bool trace_level(const Level& level, const Beam& beam, Visit& visit) const {
    if (!meets<AlongX>(beam, level.bounds)) return true;
    const int64_t step = beam.forward() ? 1 : -1;
    auto budget = static_cast<int64_t>(level.members.size());
    if (budget <= few) return trace_members<AlongX>(level, beam, -step * INT64_MAX, visit);
    const Vec low = turn<AlongX>(raw(level.bounds.min));
    const Vec high = turn<AlongX>(raw(level.bounds.max));
    const Vec reach = turn<AlongX>(level.reach);
    const int shift = level.shift;
    const auto first_column = [&] { return std::max(beam.low().x - reach.x, low.x) >> shift; };
    const auto last_column = [&] { return std::min(beam.high().x, high.x) >> shift; };
    for (int64_t column = step > 0 ? first_column() : last_column();
         column >= first_column() && column <= last_column(); column += step) {
      const int64_t start = column << shift;
      const Beam::Range v =
          beam.across(std::max(start, low.x), std::min(start + (int64_t{1} << shift) + reach.x, high.x));
      const int64_t first_row = (std::max({v.low, beam.low().y, low.y + reach.y}) - reach.y) >> shift;
      const int64_t last_row = std::min({v.high, beam.high().y, high.y}) >> shift;
      budget -= std::max<int64_t>(last_row - first_row, 0) + 1;
      if (budget < 0) return trace_members<AlongX>(level, beam, column, visit);
      for (int64_t row = first_row; row <= last_row; ++row) {
        const Vec at = turn<AlongX>({column, row});
        for (uint32_t handle = level.heads[level.bucket(at)]; handle != nil; handle = entries_[handle].next) {
          const Aabb& found = entries_[handle].box;
          if (meets<AlongX>(beam, found) && level.cell(found) == at && !visit(handle)) return false;
        }
      }
    }
    return true;
  }

  /// Scans the members in `column` and beyond.
  template <bool AlongX, class Visit>
  bool trace_members(const Level& level, const Beam& beam, int64_t column, Visit& visit) const {
    for (const uint32_t handle : level.members) {
      const Aabb& found = entries_[handle].box;
      if (!meets<AlongX>(beam, found)) continue;
      const int64_t own = turn<AlongX>(level.cell(found)).x;
      if ((beam.forward() ? own >= column : own <= column) && !visit(handle)) return false;
    }
    return true;
  }

  uint32_t level_for(const Aabb& box);
  void join(uint32_t handle);
  void leave(uint32_t handle);
  void link(Level& level, uint32_t handle);
  void unlink(Level& level, uint32_t handle);
  uint64_t crowding_at(Level& level, int shift) const;
  void fit_cells(Level& level);
  void refit_if_due(Level& level);

  std::vector<Entry> entries_;
  std::vector<Place> places_;
  std::vector<uint32_t> free_;
  std::vector<Level> levels_;
  /// Those with members, largest boxes first, as these are the likeliest to cut a ray short.
  std::vector<uint32_t> used_levels_;
};

}  // namespace fixstep::detail
