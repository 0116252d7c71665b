#include "broadphase/box_index.hpp"

#include <algorithm>
#include <bit>

#include "geometry/merged_box.hpp"

namespace fixstep::detail {
namespace {

/// Smaller boxes, and points, count as this size.
constexpr int smallest_shift = 20;

int64_t size_of(const Aabb& box) {
  return std::max(max_norm(raw(box.max) - raw(box.min)), int64_t{1} << smallest_shift);
}

}  // namespace

// Cells wider than half the largest box keep a small query to a few of them.
int BoxIndex::Level::finest_shift() const {
  return std::clamp(bits_of(max_norm(reach)) - 1, smallest_shift, coarsest_shift);
}

bool BoxIndex::Level::is_mostly_empty() const {
  if (heads.size() <= 64 || shift + bits_of(patch_width) >= coarsest_shift) return false;
  const Vec cells = cells_spanned();
  return mul_wide(cells.x, cells.y) > mul_wide(8, static_cast<int64_t>(heads.size()));
}

bool BoxIndex::Level::has_outgrown_pitch() const {
  if (pitch == 0) return false;
  const Vec cells = cells_spanned();
  return cells.x > 2 * int64_t{pitch} || mul_wide(cells.y, pitch) > 2 * (int64_t{bucket_mask} + 1);
}

void BoxIndex::Level::set_shift(int bits) {
  shift = bits;
  const Vec cells = cells_spanned();
  pitch = mul_wide(cells.x, cells.y) <= int64_t{bucket_mask} ? static_cast<uint32_t>(cells.x) : 0;
}

// A patch's box holds all that could be in its used cells. It only grows, until the cells are next fitted.
void BoxIndex::Level::add_to_patch(Vec at) {
  const int64_t width = int64_t{1} << shift;
  const Vec low = at * width;
  const Aabb box{fixed(low), fixed(low + Vec{width + overhang(), width + overhang()})};
  const Vec first = patch_start(at);
  const Aabb square{fixed(first * width), fixed((first + Vec{patch_width, patch_width}) * width)};
  BoxIndex& index = patches.front();
  uint32_t patch = nil;
  index.query(square, [&](uint32_t each) {
    if (patch_start(cell(index.box(each))) == first) patch = each;
    return patch == nil;
  });
  if (patch == nil) {
    index.insert(box, 0);
  } else if (!index.box(patch).contains(box)) {
    index.move(patch, merged(index.box(patch), box));
  }
}

void BoxIndex::Level::cover(const Aabb& box) {
  bounds = merged(bounds, box);
  const Vec extent = raw(box.max) - raw(box.min);
  reach = {std::max(reach.x, extent.x), std::max(reach.y, extent.y)};
}

uint32_t BoxIndex::insert(const Aabb& box, uint64_t payload) {
  if (free_.empty()) {
    free_.push_back(static_cast<uint32_t>(entries_.size()));
    entries_.emplace_back();
    places_.emplace_back();
  }
  const uint32_t handle = free_.back();
  free_.pop_back();
  entries_[handle] = {.box = box, .payload = payload};
  join(handle);
  return handle;
}

void BoxIndex::move(uint32_t handle, const Aabb& box) {
  Level& level = levels_[places_[handle].level];
  Entry& entry = entries_[handle];
  if (!level.accepts(size_of(box))) {
    leave(handle);
    entry.box = box;
    join(handle);
    return;
  }
  level.cover(box);
  if (level.heads.empty() || level.cell(box) == level.cell(entry.box)) {
    entry.box = box;
    return;
  }
  unlink(level, handle);
  entry.box = box;
  link(level, handle);
  refit_if_due(level);
}

void BoxIndex::remove(uint32_t handle) {
  leave(handle);
  free_.push_back(handle);
}

void BoxIndex::clear() {
  for (const uint32_t number : used_levels_) {
    Level& level = levels_[number];
    // A table that was well used will likely suit the next filling too.
    const size_t buckets = level.heads.size() <= 8 * level.members.size() ? level.heads.size() : 0;
    level.heads.assign(buckets, nil);
    level.bucket_sizes.assign(buckets, 0);
    level.crowding = 0;
    level.members.clear();
    level.patchy = level.patchy && buckets != 0;
    for (BoxIndex& patches : level.patches) patches.clear();
  }
  used_levels_.clear();
  entries_.clear();
  places_.clear();
  free_.clear();
}

int64_t BoxIndex::spacing() const {
  int64_t least = INT64_MAX;
  for (const uint32_t number : used_levels_) {
    if (levels_[number].members.size() > few) least = std::min(least, int64_t{1} << levels_[number].shift);
  }
  return least;
}

bool BoxIndex::lies_within(const Aabb& area) const {
  return std::all_of(used_levels_.begin(), used_levels_.end(),
                     [&](uint32_t number) { return area.contains(levels_[number].bounds); });
}

// Spans differ by more than a factor of two, so there are never more than about forty levels.
uint32_t BoxIndex::level_for(const Aabb& box) {
  const int64_t size = size_of(box);
  for (const uint32_t number : used_levels_) {
    if (levels_[number].accepts(size)) return number;
  }
  uint32_t number = 0;
  while (number < levels_.size() && !levels_[number].accepts(size)) ++number;
  if (number == levels_.size()) levels_.push_back({.span = size});
  Level& level = levels_[number];
  level.bounds = box;
  level.reach = {};
  const auto smaller = [&](uint32_t other) { return levels_[other].span < level.span; };
  used_levels_.insert(std::find_if(used_levels_.begin(), used_levels_.end(), smaller), number);
  return number;
}

void BoxIndex::join(uint32_t handle) {
  const uint32_t number = level_for(entries_[handle].box);
  Level& level = levels_[number];
  places_[handle] = {number, static_cast<uint32_t>(level.members.size())};
  level.members.push_back(handle);
  level.cover(entries_[handle].box);
  if (!level.heads.empty()) link(level, handle);
  refit_if_due(level);
}

void BoxIndex::leave(uint32_t handle) {
  const Place place = places_[handle];
  Level& level = levels_[place.level];
  if (!level.heads.empty()) unlink(level, handle);
  places_[level.members.back()].rank = place.rank;
  level.members[place.rank] = level.members.back();
  level.members.pop_back();
  if (level.members.empty()) std::erase(used_levels_, place.level);
}

void BoxIndex::link(Level& level, uint32_t handle) {
  Entry& entry = entries_[handle];
  const uint32_t bucket = level.bucket(level.cell(entry.box));
  entry.previous = nil;
  entry.next = level.heads[bucket];
  if (entry.next != nil) entries_[entry.next].previous = handle;
  level.heads[bucket] = handle;
  level.crowding += level.bucket_sizes[bucket]++;
  ++level.churn;
  if (level.patchy) level.add_to_patch(level.cell(entry.box));
}

void BoxIndex::unlink(Level& level, uint32_t handle) {
  const Entry& entry = entries_[handle];
  const uint32_t bucket = level.bucket(level.cell(entry.box));
  (entry.previous == nil ? level.heads[bucket] : entries_[entry.previous].next) = entry.next;
  if (entry.next != nil) entries_[entry.next].previous = entry.previous;
  level.crowding -= --level.bucket_sizes[bucket];
}

uint64_t BoxIndex::crowding_at(Level& level, int shift) const {
  level.set_shift(shift);
  std::fill(level.bucket_sizes.begin(), level.bucket_sizes.end(), 0);
  uint64_t pairs = 0;
  for (const uint32_t handle : level.members)
    pairs += level.bucket_sizes[level.bucket(level.cell(entries_[handle].box))]++;
  return pairs;
}

// Takes the widest cells that hold about one box each.
void BoxIndex::fit_cells(Level& level) {
  level.bounds = entries_[level.members.front()].box;
  level.reach = {};
  for (const uint32_t handle : level.members) level.cover(entries_[handle].box);

  const size_t buckets = std::bit_ceil(2 * level.members.size() + 1);
  level.bucket_mask = static_cast<uint32_t>(buckets - 1);
  level.bucket_sizes.resize(buckets);
  const auto is_sparse_at = [&](int shift) {
    return crowding_at(level, shift) <= uint64_t{pairs_per_member_} * level.members.size();
  };
  const int finest = level.finest_shift();
  int shift = std::max(level.shift, finest);
  if (is_sparse_at(shift)) {
    while (shift < coarsest_shift && is_sparse_at(shift + 1)) ++shift;
  } else {
    while (shift > finest && !is_sparse_at(--shift)) {
    }
  }

  level.set_shift(shift);
  level.heads.assign(buckets, nil);
  level.bucket_sizes.assign(buckets, 0);
  level.crowding = 0;
  level.patchy = level.is_mostly_empty();
  if (level.patchy) {
    level.patches.resize(1);
    level.patches.front().clear();
    level.patches.front().pairs_per_member_ = 4;
  }
  for (const uint32_t handle : level.members) link(level, handle);
  level.churn = 0;
}

// Refitting costs the size of the level. It is amortized, since each cause needs that many edits to come back.
void BoxIndex::refit_if_due(Level& level) {
  const size_t count = level.members.size();
  const bool stale = level.churn > 4 * uint64_t{level.heads.size()};
  if (count <= few) {
    if (stale) level.heads.clear();
    return;
  }
  const int finest = level.finest_shift();
  const bool full = 2 * count > level.heads.size();
  const bool crowded = level.crowding > 3 * uint64_t{pairs_per_member_} * count && level.shift > finest;
  const bool scattered = level.has_outgrown_pitch() || (!level.patchy && level.is_mostly_empty());
  if (full || crowded || stale || scattered || level.shift < finest) fit_cells(level);
}

}  // namespace fixstep::detail
