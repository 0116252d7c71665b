#include "world/queries/particle_query_cache.hpp"

namespace fixstep::detail {

const ParticleIndex& ParticleQueryCache::index_of(const Particles& particles, uint32_t system) {
  const std::lock_guard lock(mutex_);
  if (entries_.size() < particles.slots()) entries_.resize(particles.slots());
  Entry& entry = entries_[system];
  if (!entry.current) entry.index.rebuild(particles.systems[system]);
  entry.current = true;
  return entry.index;
}

}  // namespace fixstep::detail
