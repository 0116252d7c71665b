#pragma once

#include <span>

#include "geometry/range_checks.hpp"
#include "state/particles/particles.hpp"

// Checks that need no world. Each throws Error, naming the field.
namespace fixstep::detail {

void validate(const ParticleSettings& settings);
void validate(const ParticleDef& particle);
void validate(const ParticleLink& link);
void validate(const ParticleSystemDef& system);
void validate(std::string_view field, std::span<const ParticleVector> values, Fixed limit);

/// Throws Error if the world could not hold so many more particles and links.
void require_room(const Particles& particles, size_t more_particles, size_t more_links);

/// Visits a list, and names the item in any Error.
template <class List, class Visit>
void for_each_named(std::string_view name, const List& list, Visit visit) {
  for (size_t number = 0; number < list.size(); ++number) {
    within_field([&] { return std::string(name) + "[" + std::to_string(number) + "]"; }, [&] { visit(list[number]); });
  }
}

}  // namespace fixstep::detail
