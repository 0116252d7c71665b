#pragma once

#include <algorithm>

#include "cli/report.hpp"
#include "fixstep/particles.hpp"

namespace fixstep::cli {

/// Adds "particle_systems" to an open object, if the world has any. The brief form only counts the particles.
inline void write_particle_systems(Writer& out, const World& world, bool brief = false) {
  const std::vector<ParticleSystemId> systems = particle_systems(world);
  if (systems.empty()) return;
  out.key("particle_systems").open('[');
  for (const ParticleSystemId system : systems) {
    write_name(out.open('{').key("name"), particle_settings(world, system).name);
    const std::span<const Particle> all = particles(world, system);
    if (brief) {
      out.member("particle_count",
                 std::count_if(all.begin(), all.end(), [](const Particle& each) { return each.alive; }));
      out.member("link_count", particle_links(world, system).size()).close('}');
      continue;
    }
    out.key("particles").open('[');
    for (const Particle& particle : all) {
      if (!particle.alive) continue;
      out.open('{').member("id", particle.id).member("position", particle.position);
      out.member("velocity", particle.velocity).member("pinned", particle.pinned).close('}');
    }
    out.close(']').close('}');
  }
  out.close(']');
}

}  // namespace fixstep::cli
