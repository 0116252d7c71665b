#include "world/queries/query_cache.hpp"

namespace fixstep::detail {

void QueryCache::refresh(const Bodies& bodies) {
  const std::lock_guard lock(mutex_);
  if (current_.load(std::memory_order_relaxed)) return;
  if (first_handle_.size() < bodies.slots()) first_handle_.resize(bodies.slots(), none);
  if (all_stale_) {
    forget_all();
    for (const uint32_t slot : bodies.awake) add(bodies, slot);
  } else {
    for (const uint32_t slot : stale_slots_) forget(slot);
    for (const uint32_t slot : stale_slots_) {
      if (bodies.has(slot, body_flag::awake) && first_handle_[slot] == none) add(bodies, slot);
    }
  }
  stale_slots_.clear();
  all_stale_ = false;
  current_.store(true, std::memory_order_release);
}

const CategoryTree* QueryCache::tree_for(const Bodies& bodies, size_t indexed, uint32_t mask, size_t searches) {
  // One search of the indexes costs about as much as putting this many children in a tree.
  constexpr size_t children_per_search = 128;
  const std::lock_guard lock(mutex_);
  size_t place = 0;
  while (place < masks_in_use_ && masks_[place].mask != mask) ++place;
  if (place == masks_.size()) return nullptr;
  MaskUse& use = masks_[place];
  if (place == masks_in_use_) {
    ++masks_in_use_;
    use.mask = mask;
    use.searches = 0;
    use.built = false;
  }
  if (!use.built) {
    use.searches += searches;
    if (use.searches <= (indexed + bodies.awake.size()) / children_per_search) return nullptr;
    use.tree.build(bodies, mask);
    use.built = true;
  }
  return &use.tree;
}

void QueryCache::forget_all() {
  index_.for_each([&](uint32_t handle) { first_handle_[static_cast<size_t>(index_.payload(handle) >> 32)] = none; });
  index_.clear();
}

void QueryCache::forget(uint32_t slot) {
  for (uint32_t handle = first_handle_[slot]; handle != none; handle = next_handle_[handle]) index_.remove(handle);
  first_handle_[slot] = none;
}

void QueryCache::add(const Bodies& bodies, uint32_t slot) {
  const Pose pose = bodies.pose(slot);
  for (const ConvexChild& child : bodies.archetype_of(slot).children) {
    const uint32_t handle = index_.insert(bounding_box(child.hull, pose), uint64_t{slot} << 32 | child.index);
    if (handle == next_handle_.size()) next_handle_.emplace_back();
    next_handle_[handle] = first_handle_[slot];
    first_handle_[slot] = handle;
  }
}

}  // namespace fixstep::detail
