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
    return used_levels_.empty() || search(area, Visitor::of(visit));
  }

  /// The same for the boxes that a beam meets, roughly nearest first. `visit` may shorten the beam.
  template <class Visit>
  bool trace(const Beam& beam, Visit visit) const {
    return used_levels_.empty() || search(beam, Visitor::of(visit));
  }

 private:
  static constexpr uint32_t nil = UINT32_MAX;
  /// A level with no more entries than this is scanned.
  static constexpr uint32_t few = 12;
  /// In cells; a power of two.
  static constexpr int64_t patch_width = 16;
  /// Wider cells could overflow a search, so a level that needs them is scanned.
  static constexpr int coarsest_shift = 54;

  struct Visitor {
    void* target;
    bool (*call)(void* target, uint32_t handle);

    template <class Visit>
    static Visitor of(Visit& visit) {
      return {&visit, [](void* self, uint32_t handle) -> bool { return (*static_cast<Visit*>(self))(handle); }};
    }
    bool operator()(uint32_t handle) const { return call(target, handle); }
  };

  struct Entry {
    uint32_t next = nil;  ///< In its bucket.
    uint32_t previous = nil;
    Aabb box;
    uint64_t payload = 0;
  };

  struct Place {
    uint32_t level = 0;
    uint32_t rank = 0;  ///< Among the level's members.
  };

  struct Buckets {
    uint32_t mask;
    uint32_t pitch;

    /// Without a pitch, blocks of 4 by 4 cells are scattered, and the cells of a block stay together.
    [[nodiscard]] uint32_t of(Vec cell) const {
      const auto x = static_cast<uint64_t>(cell.x);
      const auto y = static_cast<uint64_t>(cell.y);
      if (pitch != 0) return static_cast<uint32_t>(y * pitch + x) & mask;
      const uint64_t sum = (x >> 2) * 0x9E3779B97F4A7C15ULL + (y >> 2) * 0xC2B2AE3D27D4EB4FULL;
      const uint64_t mixed = ((sum ^ (sum >> 32)) * 0xD6E8FEB86659FD93ULL) >> 32;
      return static_cast<uint32_t>(mixed ^ ((y & 3) * 4 + (x & 3))) & mask;
    }
  };

  struct Level {
    Aabb bounds;    ///< Holds every member, and may be larger.
    Vec reach;      ///< Likewise for their widths and heights.
    int shift = 0;  ///< A cell is 2^shift raw steps wide.
    uint32_t bucket_mask = 0;
    uint32_t pitch = 0;  ///< The buckets in a row of cells, if there are enough for all the cells; else 0.
    std::vector<uint32_t> members;
    std::vector<uint32_t> heads;         ///< Empty until there are more than `few` members.
    std::vector<uint32_t> bucket_sizes;  ///< How many members each bucket has.
    int64_t span = 0;                    ///< Members are from half to twice this size.
    uint64_t crowding = 0;               ///< The number of pairs that share a bucket.
    uint64_t churn = 0;                  ///< Entries linked since the cells were fitted.
    /// Where most cells are empty, a second index holds the squares of cells that are not, so that wide searches
    /// skip the rest. It is in a vector only because its type is not complete here.
    bool patchy = false;
    std::vector<BoxIndex> patches;

    [[nodiscard]] bool accepts(int64_t size) const { return size >= span / 2 && size / 2 <= span; }
    [[nodiscard]] bool is_scanned() const { return members.size() <= few || shift >= coarsest_shift; }
    [[nodiscard]] Vec cell(Vec point) const { return {point.x >> shift, point.y >> shift}; }
    [[nodiscard]] Vec cell(const Aabb& box) const { return cell(raw(box.min)); }
    [[nodiscard]] Buckets buckets() const { return {bucket_mask, pitch}; }
    [[nodiscard]] uint32_t bucket(Vec at) const { return buckets().of(at); }
    [[nodiscard]] int finest_shift() const;
    [[nodiscard]] Vec cells_spanned() const { return cell(raw(bounds.max)) - cell(bounds) + Vec{1, 1}; }
    [[nodiscard]] bool is_mostly_empty() const;
    [[nodiscard]] bool has_outgrown_pitch() const;
    void set_shift(int bits);
    void cover(const Aabb& box);
    static Vec patch_start(Vec at) { return {at.x & -patch_width, at.y & -patch_width}; }
    /// More than any member can be wide.
    [[nodiscard]] int64_t overhang() const { return 2 * span + 2; }
    void add_to_patch(Vec at);
  };

  template <class Region>
  class LevelSearch;

  [[nodiscard]] bool search(const Aabb& area, Visitor visit) const;
  [[nodiscard]] bool search(const Beam& beam, Visitor visit) const;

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
  /// The crowding to aim for, per member. Only wide searches read an index of patches, and they like wider cells.
  uint32_t pairs_per_member_ = 1;
};

}  // namespace fixstep::detail
