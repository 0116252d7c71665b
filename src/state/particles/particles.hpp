#pragma once

#include <algorithm>
#include <vector>

#include "base/reflect/schema.hpp"
#include "fixstep/particle_defs.hpp"
#include "math/unit.hpp"

namespace fixstep::detail {

/// Where a particle is put in one pass of the next tick.
struct Placement {
  uint32_t pass = 0;
  ParticleId particle;
  Vec2 position;
  bool operator==(const Placement&) const = default;
};

FIXSTEP_RECORD(Placement, "placement", FIXSTEP_FIELD(pass), FIXSTEP_FIELD(particle), FIXSTEP_FIELD(position));

/// A free slot holds nothing but its generation.
struct ParticleSystem {
  uint32_t generation = 0;
  bool alive = false;
  ParticleSettings settings;
  std::vector<ParticleLink> links;  ///< With `length` filled in.
  std::vector<Particle> particles;
  std::vector<uint32_t> free_slots;   ///< Reused last in, first out.
  std::vector<Placement> placements;  ///< By pass, and then in the order given.
  /// The greatest speed, or change of velocity per second, in the last step. An edit sets it to the maximum, so that
  /// the world is not settled before its next step.
  Fixed unrest;
  bool operator==(const ParticleSystem&) const = default;

  [[nodiscard]] uint32_t slots() const { return static_cast<uint32_t>(particles.size()); }
  [[nodiscard]] bool contains(ParticleId id) const {
    return id.index < slots() && particles[id.index].alive && particles[id.index].id == id;
  }
  void wake() { unrest = Fixed::max(); }
};

FIXSTEP_RECORD(ParticleSystem, "particle_system", FIXSTEP_FIELD(alive), FIXSTEP_FIELD(generation),
               FIXSTEP_FIELD(settings).inlined(), FIXSTEP_FIELD(links), FIXSTEP_FIELD(particles),
               FIXSTEP_FIELD(free_slots), FIXSTEP_FIELD(placements), FIXSTEP_FIELD(unrest));

struct Particles {
  std::vector<ParticleSystem> systems;  ///< A new one takes the first free slot.
  bool operator==(const Particles&) const = default;

  [[nodiscard]] uint32_t slots() const { return static_cast<uint32_t>(systems.size()); }
  [[nodiscard]] ParticleSystemId id(uint32_t slot) const { return {slot, systems[slot].generation}; }
  [[nodiscard]] bool contains(ParticleSystemId id) const {
    return id.index < slots() && systems[id.index].alive && systems[id.index].generation == id.generation;
  }
  [[nodiscard]] ParticleSystemId find(std::string_view name) const {
    for (uint32_t slot = 0; slot < slots() && !name.empty(); ++slot) {
      if (systems[slot].settings.name == name) return id(slot);
    }
    return {};
  }
  [[nodiscard]] bool settled(Fixed settle_speed) const {
    return std::all_of(systems.begin(), systems.end(), [&](const auto& each) { return each.unrest <= settle_speed; });
  }

  /// Throws Error if a loaded state breaks a rule that the step relies on.
  void check_loaded() const;
};

FIXSTEP_RECORD(Particles, "particles", FIXSTEP_FIELD(systems));

inline Vec clamp_each(Vec v, Fixed limit) { return {clamp_abs(v.x, limit.raw()), clamp_abs(v.y, limit.raw())}; }

inline Aabb box_around(Vec a, Vec b, int64_t pad) {
  return {fixed(Vec{std::min(a.x, b.x) - pad, std::min(a.y, b.y) - pad}),
          fixed(Vec{std::max(a.x, b.x) + pad, std::max(a.y, b.y) + pad})};
}

}  // namespace fixstep::detail
