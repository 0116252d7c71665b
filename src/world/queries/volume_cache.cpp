#include "world/queries/volume_cache.hpp"

#include "broadphase/volume_index.hpp"

namespace fixstep::detail {

VolumeCache::VolumeCache() = default;
VolumeCache::~VolumeCache() = default;

void VolumeCache::refresh(const Bodies& bodies) {
  const std::lock_guard lock(mutex_);
  if (current_.load(std::memory_order_relaxed)) return;
  // If memory runs out, the half-changed index is dropped, and the next query starts anew.
  all_stale_ = all_stale_ || !index_;
  std::unique_ptr<VolumeIndex> index = index_ ? std::move(index_) : std::make_unique<VolumeIndex>();
  if (all_stale_) {
    index->update_all(bodies);
  } else {
    for (const uint32_t slot : stale_slots_) index->update(bodies, slot);
    if (moving_stale_) index->update_moving(bodies);
  }
  index->refresh();
  index_ = std::move(index);
  stale_slots_.clear();
  all_stale_ = false;
  moving_stale_ = false;
  current_.store(true, std::memory_order_release);
}

}  // namespace fixstep::detail
