#include <cstdio>
#include <cstdlib>

#include "fixstep/contacts.hpp"
#include "fixstep/particles.hpp"
#include "fixstep/queries3d.hpp"
#include "fixstep/snapshot.hpp"
#include "fuzz/fuzz.hpp"
#include "io/snapshot/snapshot_state.hpp"

namespace fixstep::fuzz {
namespace {

/// A world's own snapshot must load, so an Error here is a finding too.
void check_round_trip(const World& world) {
  require(load_snapshot(save_snapshot(world)).hash() == world.hash(), "saving and loading keeps the hash");
}

/// Whatever the loader's bound on a counter, a state just under it steps past it. No game counts so far.
bool near_the_last_count(const World& world) {
  const detail::State& state = detail::state_of(world);
  return (state.tick | state.bodies.next_serial | state.joints.next_serial) >> 61 != 0;
}

void ask_about(const World& world) {
  std::array<BodyContact, 4> contacts;
  for (const BodyId body : world.bodies()) contacts_of(world, body, contacts);
  for (const JointId joint : world.joints()) (void)world.reaction(joint);
  std::array<Neighbor, 3> neighbors;
  nearest(world, {}, 100, neighbors);
  ray_cast(world, {{-20, 1}, {20, -1}});
  ray_cast_3d(world, {{-20, 1, 3}, {20, -1, -1}});
  shape_cast_3d(world, Capsule3D{3, 1}, {{1, 1, 9}}, {2, 0, -9});
  ground_under(world, {1, 1, 100});
}

/// Wakes an island and ends some pairs. Which bodies it takes follows from the input.
void edit(World& world) {
  const std::vector<BodyId> bodies = world.bodies();
  if (bodies.empty()) return;
  Random random{world.hash()};
  world.apply(ApplyImpulse{bodies[pick(random, bodies.size())], {1, 0}});
  world.remove(bodies[pick(random, bodies.size())]);
}

}  // namespace

void require(bool holds, const std::string& promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise.c_str());
  std::abort();
}

bool affordable(const World& world) {
  uint64_t work = 0;
  for (const ParticleSystemId system : particle_systems(world)) {
    const uint64_t count = particles(world, system).size();
    work +=
        (count + particle_links(world, system).size()) * particle_settings(world, system).iterations + count * count;
  }
  return work <= 10'000 && detail::vertices_in(detail::state_of(world)) <= 500;
}

void exercise(World& world) {
  if (!affordable(world) || near_the_last_count(world)) return;
  check_round_trip(world);
  ask_about(world);
  for (int tick = 0; tick < 3; ++tick) {
    if (tick == 2) edit(world);
    world.step();
    if (!affordable(world)) return;
  }
  require(world.hash() == world.audit_hash(), "the running hash is the one worked out from nothing");
  check_round_trip(world);
}

}  // namespace fixstep::fuzz
