#include <array>

#include "broadphase/box_index.hpp"

namespace fixstep::detail {
namespace {

/// The cells from `first` to `last`, both included.
struct Cells {
  Vec first;
  Vec last;

  [[nodiscard]] Vec size() const { return last - first + Vec{1, 1}; }
  [[nodiscard]] bool contains(Vec cell) const {
    return cell.x >= first.x && cell.x <= last.x && cell.y >= first.y && cell.y <= last.y;
  }
  [[nodiscard]] Cells shared_with(const Cells& other) const {
    return {{std::max(first.x, other.first.x), std::max(first.y, other.first.y)},
            {std::min(last.x, other.last.x), std::min(last.y, other.last.y)}};
  }
};

/// A region is a box or a beam. `swizzle` converts between the world's axes and the region's own.
struct BoxRegion {
  static constexpr bool is_beam = false;
  const Aabb& shape;

  static Vec swizzle(Vec v) { return v; }
  [[nodiscard]] Vec low() const { return raw(shape.min); }
  [[nodiscard]] Vec high() const { return raw(shape.max); }
  [[nodiscard]] bool meets(const Aabb& box) const {
    return (int{box.min.x <= shape.max.x} & int{shape.min.x <= box.max.x} & int{box.min.y <= shape.max.y} &
            int{shape.min.y <= box.max.y}) != 0;
  }
};

template <bool AlongX>
struct BeamRegion {
  static constexpr bool is_beam = true;
  const Beam& shape;

  static Vec swizzle(Vec v) { return AlongX ? v : Vec{v.y, v.x}; }
  [[nodiscard]] Vec low() const { return shape.low(); }
  [[nodiscard]] Vec high() const { return shape.high(); }
  [[nodiscard]] bool meets(const Aabb& box) const { return shape.meets(swizzle(raw(box.min)), swizzle(raw(box.max))); }
};

}  // namespace

template <class Region>
class BoxIndex::LevelSearch {
 public:
  static bool search_levels(const BoxIndex& index, Region region, Visitor visit) {
    for (const uint32_t number : index.used_levels_) {
      const Level& level = index.levels_[number];
      if (region.meets(level.bounds) && !LevelSearch(index, level, region, visit).run()) return false;
    }
    return true;
  }

 private:
  /// The most cells in one batch, and the most boxes.
  static constexpr int64_t batch_cells = 48;
  static constexpr uint32_t batch_boxes = 96;
  /// Sums of rises round differently from `Beam::meets`, and must never be the stricter.
  static constexpr int64_t rounding = 128;
  using Batch = std::array<uint32_t, batch_boxes + 1>;

  LevelSearch(const BoxIndex& index, const Level& level, Region region, Visitor visit)
      : entries_(index.entries_.data()), level_(level), region_(region), visit_(visit) {}

  bool run() {
    if (level_.is_scanned()) return scan();
    const Cells cells = cells_in_reach();
    const Vec size = cells.size();
    if constexpr (Region::is_beam) {
      const Vec reach = Region::swizzle(level_.reach);
      const Beam::Range v = region_.shape.across(0, width() + reach.x);
      in_first_column_ = {v.low - reach.y - rounding, v.high + rounding};
      rows_per_column_ = ((in_first_column_.high - in_first_column_.low) >> level_.shift) + 2;
    }
    if (level_.patchy && max_norm(size) > 2 * patch_width) return walk_patches();
    const auto count = static_cast<int64_t>(level_.members.size());
    const int64_t rows = std::min(size.y, rows_per_column_);
    return std::max(size.x, rows) > count || size.x * rows > 2 * count ? scan() : walk(cells);
  }

  bool scan() {
    return std::all_of(level_.members.begin(), level_.members.end(),
                       [&](uint32_t handle) { return !region_.meets(entries_[handle].box) || visit_(handle); });
  }

  bool walk_patches() {
    const BoxIndex& patches = level_.patches.front();
    auto walk_patch = [&](uint32_t patch) {
      const Aabb& box = patches.box(patch);
      const Vec beyond{level_.overhang() + 1, level_.overhang() + 1};
      const Cells used{Region::swizzle(level_.cell(box)), Region::swizzle(level_.cell(raw(box.max) - beyond))};
      return walk(cells_in_reach().shared_with(used));
    };
    return patches.search(region_.shape, Visitor::of(walk_patch));
  }

  /// Those that may hold the low corner of a box that meets the region's own box.
  [[nodiscard]] Cells cells_in_reach() const {
    const Vec reach = Region::swizzle(level_.reach);
    const Cells level{Region::swizzle(raw(level_.bounds.min)) + reach, Region::swizzle(raw(level_.bounds.max))};
    const Cells both = level.shared_with({region_.low(), region_.high()});
    return {level_.cell(both.first - reach), level_.cell(both.last)};
  }

  bool walk(const Cells& cells) {
    if constexpr (Region::is_beam) {
      return walk_columns(cells.size().x > 8 ? columns_crossed(cells) : cells);
    } else {
      return walk_each(cells);
    }
  }

  bool walk_each(const Cells& cells) {
    for (int64_t y = cells.first.y; y <= cells.last.y; ++y) {
      for (int64_t x = cells.first.x; x <= cells.last.x; ++x) {
        const Vec at = Region::swizzle({x, y});
        for (uint32_t handle = level_.heads[level_.bucket(at)]; handle != nil; handle = entries_[handle].next) {
          // A bucket holds other cells' boxes too.
          const Aabb& box = entries_[handle].box;
          if (region_.meets(box) && level_.cell(box) == at && !visit_(handle)) return false;
        }
      }
    }
    return true;
  }

  /// The values of v at which a low corner in this column may belong to a box that the beam meets.
  [[nodiscard]] Beam::Range corners_met(int64_t column) const {
    const int64_t rise = region_.shape.rise(column * width());
    return {in_first_column_.low + rise, in_first_column_.high + rise};
  }
  [[nodiscard]] int64_t width() const { return int64_t{1} << level_.shift; }

  /// Drops the columns in which the beam is above or below all the rows.
  [[nodiscard]] Cells columns_crossed(Cells cells) const {
    const auto side = [&](int64_t column) {
      const Beam::Range v = corners_met(column);
      return int{v.low >> level_.shift > cells.last.y} - int{v.high >> level_.shift < cells.first.y};
    };
    const auto move_in = [&](int64_t& end, int64_t other_end) {
      const int outside = side(end);
      while (outside != 0 && abs64(other_end - end) > 1) {
        const int64_t middle = end + (other_end - end) / 2;
        (side(middle) == outside ? end : other_end) = middle;
      }
    };
    move_in(cells.first.x, cells.last.x);
    move_in(cells.last.x, cells.first.x);
    return cells;
  }

  /// Takes as many columns at a time as a ray is likely to cross before it hits and is cut short.
  bool walk_columns(Cells rest) {
    const bool forward = region_.shape.forward();
    const int64_t stride = std::clamp<int64_t>(2 * width() >> bits_of(level_.reach.x | level_.reach.y), 2, 16);
    while (rest.first.x <= rest.last.x && rest.first.y <= rest.last.y) {
      Cells columns = rest;
      if (forward) {
        columns.last.x = std::min(rest.last.x, rest.first.x + stride - 1);
        rest.first.x += stride;
      } else {
        columns.first.x = std::max(rest.first.x, rest.last.x - stride + 1);
        rest.last.x -= stride;
      }
      const Vec end = forward ? region_.high() : region_.low();
      if (!walk_batch(columns)) return false;
      if (end != (forward ? region_.high() : region_.low())) rest = rest.shared_with(cells_in_reach());
    }
    return true;
  }

  /// Whether a cell is empty or a box is met cannot be predicted. A batch counts such things instead of branching on
  /// them, which also lets its loads overlap.
  bool walk_batch(const Cells& columns) {
    const int64_t rows = std::min(rows_per_column_, columns.size().y);
    if (rows * columns.size().x > batch_cells) return walk_one_by_one(columns);
    Batch queue;
    Batch near;
    const uint32_t count = sift(queue, gather_heads(columns, queue), near);
    if (count == nil) return walk_one_by_one(columns);
    for (uint32_t i = 0; i < count; ++i) {
      const Aabb& box = entries_[near[i]].box;
      if (!region_.meets(box) || !columns.contains(Region::swizzle(level_.cell(box)))) continue;
      // Two cells of a batch may share a bucket.
      const bool repeated = std::count(near.begin(), near.begin() + i, near[i]) != 0;
      if (!repeated && !visit_(near[i])) return false;
    }
    return true;
  }

  /// Queues the first box of each cell that the beam may meet, nearest first. Returns how many.
  uint32_t gather_heads(const Cells& columns, Batch& queue) const {
    // A copy, because each store to the queue would make the compiler read the level again.
    const Buckets buckets = level_.buckets();
    const uint32_t* const heads = level_.heads.data();
    const int shift = level_.shift;
    const int64_t step = region_.shape.forward() ? 1 : -1;
    const int64_t rise = region_.shape.rise(width()) * step;
    int64_t column = step > 0 ? columns.first.x : columns.last.x;
    Beam::Range v = corners_met(column);
    uint32_t* end = queue.data();
    const auto add = [&](uint32_t bucket) { end += (*end = heads[bucket]) != nil ? 1 : 0; };
    for (int64_t left = columns.size().x; left > 0; --left, column += step) {
      const int64_t first_row = std::max(v.low >> shift, columns.first.y);
      const int64_t last_row = std::min(v.high >> shift, columns.last.y);
      if (buckets.pitch != 0) {
        const auto next_row = static_cast<uint32_t>(Region::swizzle({1, buckets.pitch}).y);
        uint32_t bucket = buckets.of(Region::swizzle({column, first_row}));
        for (int64_t row = first_row; row <= last_row; ++row, bucket += next_row) add(bucket & buckets.mask);
      } else {
        for (int64_t row = first_row; row <= last_row; ++row) add(buckets.of(Region::swizzle({column, row})));
      }
      v = {v.low + rise, v.high + rise};
    }
    return static_cast<uint32_t>(end - queue.data());
  }

  /// Follows the queued buckets, and keeps the boxes whose low corners are near the beam's line. Returns how many, or
  /// `nil` if the batch is full.
  uint32_t sift(Batch& queue, size_t queued, Batch& near) const {
    const Beam& beam = region_.shape;
    const int64_t lowest = in_first_column_.low - std::min<int64_t>(beam.rise(width()), 0);
    const auto band = static_cast<uint64_t>(in_first_column_.high - std::max<int64_t>(beam.rise(width()), 0) - lowest);
    const Entry* const entries = entries_;
    uint32_t* end = queue.data() + queued;
    uint32_t* near_end = near.data();
    for (const uint32_t* next = queue.data(); next != end; ++next) {
      if (end == &queue.back()) return nil;
      const Entry& entry = entries[*near_end = *next];
      const Vec corner = Region::swizzle(raw(entry.box.min));
      end += (*end = entry.next) != nil ? 1 : 0;
      near_end += static_cast<uint64_t>(corner.y - beam.rise(corner.x)) - static_cast<uint64_t>(lowest) <= band ? 1 : 0;
    }
    return static_cast<uint32_t>(near_end - near.data());
  }

  bool walk_one_by_one(const Cells& columns) {
    for (int64_t column = columns.first.x; column <= columns.last.x; ++column) {
      const Beam::Range v = corners_met(column);
      if (!walk_each(columns.shared_with({{column, v.low >> level_.shift}, {column, v.high >> level_.shift}})))
        return false;
    }
    return true;
  }

  const Entry* entries_;
  const Level& level_;
  Region region_;
  Visitor visit_;
  Beam::Range in_first_column_;  ///< See `corners_met`.
  int64_t rows_per_column_ = INT64_MAX;
};

bool BoxIndex::search(const Aabb& area, Visitor visit) const {
  return LevelSearch<BoxRegion>::search_levels(*this, {area}, visit);
}

bool BoxIndex::search(const Beam& beam, Visitor visit) const {
  return beam.along_x() ? LevelSearch<BeamRegion<true>>::search_levels(*this, {beam}, visit)
                        : LevelSearch<BeamRegion<false>>::search_levels(*this, {beam}, visit);
}

}  // namespace fixstep::detail
