#include "dynamics/particles/particle_solver.hpp"

#include "dynamics/collide/material.hpp"
#include "dynamics/integrate/damping.hpp"
#include "fixstep/math.hpp"

namespace fixstep::detail {
namespace {

/// A change of velocity of this many raw steps per tick is rounding.
constexpr int64_t displacement_noise = 8;

Vec faded_pull(const Polar& way, Fixed strength, Fixed radius) {
  if (way.length >= radius.raw()) return {};
  return along(way.direction, portion(strength.raw(), quotient(radius.raw() - way.length, radius.raw(), unit_bits)));
}

Vec pull_of(const Attractor& attractor, Vec2 position) {
  const Polar way = polar(raw(attractor.position) - raw(position));
  if (way.length == 0) return {};
  return attractor.radius ? faded_pull(way, attractor.strength, *attractor.radius)
                          : along(way.direction, attractor.strength.raw());
}

int64_t share_of(const Particle& self, const Particle& other) {
  if (self.pinned || other.pinned) return self.pinned ? 0 : unit_one;
  return self.mass == other.mass ? unit_one / 2 : quotient(other.mass.raw(), (self.mass + other.mass).raw(), unit_bits);
}

/// A rope only pulls, and a strut only pushes.
int64_t allowed(LinkType type, int64_t pull) {
  if (type == LinkType::Distance) return pull;
  return type == LinkType::Rope ? std::max<int64_t>(pull, 0) : std::min<int64_t>(pull, 0);
}

Vec2 in_range(Vec position) { return fixed(clamp_each(position, limits::coordinate)); }

}  // namespace

Vec anchor_to_world(const Bodies& bodies, uint32_t slot, Vec2 anchor) {
  return clamp_each(bodies.origin(slot) + rotate(rotation_of(bodies.angle[slot].raw()), raw(anchor)),
                    limits::coordinate);
}

Vec world_to_anchor(const Bodies& bodies, uint32_t slot, Vec2 point) {
  return unrotate(rotation_of(bodies.angle[slot].raw()), raw(point) - bodies.origin(slot));
}

std::span<const NearestTree::Neighbor> ParticleSolver::nearest_to(const ParticleSystem& system,
                                                                  const Particle& particle) {
  const auto point_of = [](const Particle& each) {
    return NearestTree::Point{raw(each.position), each.id.index, 0, each.id.index};
  };
  if (nearest_tree_.empty()) {
    for (const Particle& each : system.particles) {
      if (each.alive) nearest_tree_.add(point_of(each));
    }
    nearest_tree_.build();
  }
  return nearest_tree_.nearest(point_of(particle), particle_neighbors, system.settings.neighbor_radius.raw(),
                               [self = particle.id.index](uint32_t other) { return other != self; });
}

Vec ParticleSolver::neighbors_pull(const ParticleSystem& system, const Particle& particle) {
  const ParticleSettings& settings = system.settings;
  const uint32_t self = particle.id.index;
  Vec sum;
  const auto feel = [&](const Particle& other) {
    const uint32_t slot = other.id.index;
    Polar way = polar(raw(other.position) - raw(particle.position));
    if (way.length == 0) {
      if (slot == self || settings.neighbor_strength > 0) return;
      way.direction = self < slot ? parting_direction(self + 1, slot + 1) : -parting_direction(slot + 1, self + 1);
    }
    sum += faded_pull(way, settings.neighbor_strength, settings.neighbor_radius);
  };
  const Vec center = raw(particle.position);
  if (!neighbors_.for_each_near(system, center, settings.neighbor_radius.raw(), feel, particle_neighbors + 1)) {
    sum = {};
    for (const NearestTree::Neighbor& other : nearest_to(system, particle)) feel(system.particles[other.point->item]);
  }
  return clamp_each(sum, limits::coordinate);
}

Vec ParticleSolver::acceleration_of(const ParticleSystem& system, const Particle& particle) {
  const ParticleSettings& settings = system.settings;
  Vec sum = scale<32>(raw(settings_.gravity), settings.gravity_scale.raw()) + raw(settings.acceleration) +
            raw(particle.acceleration);
  for (const Attractor& attractor : settings.attractors) sum += pull_of(attractor, particle.position);
  return settings.neighbor_strength == 0 ? sum : sum + neighbors_pull(system, particle);
}

// Verlet's rule is x' = x + (x - x_before) + a h^2. The state keeps (x - x_before) / h, which outlasts a change of h.
void ParticleSolver::integrate(ParticleSystem& system) {
  const Timing& timing = timing_;
  const int64_t decay = exp(-system.settings.linear_damping / timing.rate).raw() << (unit_bits - Fixed::fraction_bits);
  const int64_t farthest = timing.per_tick(settings_.max_speed.raw());
  if (system.settings.neighbor_strength != 0) neighbors_.rebuild(system);
  nearest_tree_.clear();
  collider_.begin(system);
  fit(positions_, system.slots());
  for (Particle& particle : system.particles) {
    if (particle.body && !bodies_.contains(particle.body)) {
      particle.pinned = false;
      particle.body = {};
      particle.anchor = {};
    }
    Vec2& position = positions_[particle.id.index];
    if (is_free(particle)) {
      const Vec displacement = decayed(timing.per_tick(raw(particle.velocity)), decay) +
                               timing.per_tick(timing.per_tick(acceleration_of(system, particle)));
      position = fixed(collider_.first_move(particle.id.index, raw(particle.position), capped(displacement, farthest)));
    } else {
      position =
          particle.body ? fixed(anchor_to_world(bodies_, particle.body.index, particle.anchor)) : particle.position;
    }
  }
  make_rows(system);
  next_placement_ = 0;
}

// In a tick h, a spring of angular frequency w draws its ends together by p = (w h)^2 e, where e is the stretch that is
// left. That is the fraction (w h)^2 / (1 + (w h)^2) of the stretch e + p that it would otherwise have. Each pass sets
// p anew from that fraction, so the number of passes does not change how stiff it is.
int64_t ParticleSolver::stiffness_of(Fixed frequency) const {
  if (frequency == 0) return unit_one;
  const Int128 squared = square(timing_.per_tick((two_pi * frequency).raw()));
  return std::min(wide_quotient(squared, squared + square(Fixed::raw_one), unit_bits), unit_one);
}

void ParticleSolver::make_rows(const ParticleSystem& system) {
  rows_.clear();
  for (const ParticleLink& link : system.links) {
    const Particle& a = system.particles[link.a.index];
    const Particle& b = system.particles[link.b.index];
    if (a.pinned && b.pinned) continue;
    rows_.push_back({link.a.index, link.b.index, link.type, link.length.value_or(0).raw(), share_of(a, b),
                     stiffness_of(link.frequency)});
  }
}

void ParticleSolver::relax(Row& row) {
  const Vec a = raw(positions_[row.a]);
  const Vec b = raw(positions_[row.b]);
  const Polar way = polar(b - a);
  int64_t pull = allowed(row.type, way.length - row.length);
  if (row.stiffness != unit_one) {
    const int64_t total = allowed(row.type, portion(way.length - row.length + row.pulled, row.stiffness));
    pull = total - row.pulled;
    row.pulled = clamp_abs(total, 8 * limits::coordinate.raw());
  }
  const Vec closing = along(way.direction, pull);
  const Vec a_moves = portion(closing, row.share_a);
  positions_[row.a] = in_range(a + a_moves);
  positions_[row.b] = in_range(b - (row.share_a == unit_one / 2 ? a_moves : closing - a_moves));
}

void ParticleSolver::relax(const ParticleSystem& system, uint32_t pass) {
  for (Row& row : rows_) relax(row);
  const std::vector<Placement>& placements = system.placements;
  for (; next_placement_ < placements.size() && placements[next_placement_].pass == pass; ++next_placement_) {
    const Placement& placement = placements[next_placement_];
    const uint32_t slot = placement.particle.index;
    if (system.contains(placement.particle) && !system.particles[slot].pinned) positions_[slot] = placement.position;
  }
}

void ParticleSolver::collide(const ParticleSystem& system) {
  for (uint32_t slot = 0; slot < system.slots(); ++slot) {
    if (is_free(system.particles[slot])) positions_[slot] = fixed(collider_.move(slot, raw(positions_[slot])));
  }
}

void ParticleSolver::finish(ParticleSystem& system) {
  const Timing& timing = timing_;
  const int64_t farthest = timing.per_tick(settings_.max_speed.raw());
  Int128 fastest = 0;
  Int128 largest_change = 0;
  for (Particle& particle : system.particles) {
    if (!particle.alive) continue;
    const uint32_t slot = particle.id.index;
    const Vec start = particle.pinned ? raw(particle.position) : collider_.start(slot);
    const Vec displacement = capped(raw(positions_[slot]) - start, farthest);
    fastest = std::max(fastest, square(raw(positions_[slot]) - raw(particle.position)));
    largest_change = std::max(largest_change, square(displacement - timing.per_tick(raw(particle.velocity))));
    particle.position = positions_[slot];
    particle.velocity = fixed(displacement * timing.rate);
    particle.acceleration = {};
  }
  const Fixed rate = timing.rate;
  system.unrest = max(fixed(root(fastest)), fixed(root(largest_change) - displacement_noise) * rate) * rate;
  system.placements.clear();
}

}  // namespace fixstep::detail
