#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace fixstep::detail {

struct Bodies;
class VolumeIndex;

/// Notes what has changed, so that the next 3D query can bring the index of volumes up to date. Until the first such
/// query there is no index, and nothing is noted. None of the `invalidate` calls may run concurrently with a query.
class VolumeCache {
 public:
  VolumeCache();
  VolumeCache(const VolumeCache&) = delete;
  VolumeCache& operator=(const VolumeCache&) = delete;
  ~VolumeCache();

  /// After an edit of one body, in a world of `slots` slots.
  void invalidate(uint32_t slot, uint32_t slots) {
    if (all_stale_) return;
    if (stale_slots_.size() > slots) return invalidate_all();
    current_.store(false, std::memory_order_relaxed);
    stale_slots_.push_back(slot);
  }
  /// After a step.
  void invalidate_moving() {
    current_.store(false, std::memory_order_relaxed);
    moving_stale_ = true;
  }
  /// After a restore.
  void invalidate_all() {
    current_.store(false, std::memory_order_relaxed);
    all_stale_ = true;
  }

  /// Safe from many threads at once.
  const VolumeIndex& index(const Bodies& bodies) {
    if (!current_.load(std::memory_order_acquire)) refresh(bodies);
    return *index_;
  }

 private:
  void refresh(const Bodies& bodies);

  std::atomic<bool> current_{false};
  std::mutex mutex_;
  bool all_stale_ = true;
  bool moving_stale_ = false;
  std::vector<uint32_t> stale_slots_;
  std::unique_ptr<VolumeIndex> index_;
};

}  // namespace fixstep::detail
