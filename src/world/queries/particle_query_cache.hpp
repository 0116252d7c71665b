#pragma once

#include <mutex>
#include <vector>

#include "dynamics/particles/particle_index.hpp"

namespace fixstep::detail {

/// Each system's spatial hash, for queries. The first query after a change brings it up to date.
class ParticleQueryCache {
 public:
  /// Neither may run beside a query.
  void invalidate(uint32_t system) {
    if (system < entries_.size()) entries_[system].current = false;
  }
  void invalidate_all() {
    for (Entry& entry : entries_) entry.current = false;
  }
  /// Safe from many threads at once.
  const ParticleIndex& index_of(const Particles& particles, uint32_t system);

 private:
  struct Entry {
    ParticleIndex index;
    bool current = false;
  };

  std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace fixstep::detail
