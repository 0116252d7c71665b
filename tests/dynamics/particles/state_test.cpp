#include <sstream>
#include "fixstep/checkpoint.hpp"
#include "fixstep/replay.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/allocations.hpp"
#include "support/particle_worlds.hpp"
#include "support/validation.hpp"

namespace fixstep::test::particle_worlds {
namespace {

/// A gust, and a floor at y = 3.
ParticleHooks game_rules() {
  return {[](const World& world, ParticleSystemId /*system*/, std::span<Vec2> accelerations) {
            accelerations[1].x = static_cast<int>(world.tick() % 7) + 1;
          },
          [](ParticleSystemId /*system*/, std::span<Vec2> positions) {
            for (Vec2& position : positions) position.y = max(position.y, Fixed{3});
          }};
}

TEST(ParticleLimits, TheExtremesStayInRange) {
  const Fixed far = limits::coordinate;
  for (const uint32_t rate : {1U, limits::tick_rate}) {
    World world{{.tick_rate = rate, .gravity = {limits::acceleration, limits::acceleration}}};
    world.add({.type = BodyType::Static, .position = {far, far}, .shape = Circle{limits::max_size}, .friction = 100});
    add_particle_system(world, {.settings = {.gravity_scale = 100, .radius = limits::max_size, .friction = 100},
                                .rope = ParticleRope{{-far, -far}, {far, far}, 3, 0, limits::min_mass, 10'000},
                                .particles = {{.mass = limits::max_mass}},
                                .links = {{{0}, {4}, LinkType::Strut, 4 * far}}});
    for (int tick = 0; tick < 50; ++tick) {
      world.step();
      // Loading checks every range.
      ASSERT_EQ(load_snapshot(save_snapshot(world)).hash(), world.hash());
    }
  }
}

TEST(ParticleSearch, FindsWhatBruteForceFinds) {
  World world = busy_world();
  std::vector<ParticleId> found;
  size_t total = 0;
  for (uint32_t round = 0; round < 60; ++round) {
    round % 10 == 9 ? world.apply(RemoveParticle{sheet, {round / 10 + 1}}) : world.step();
    const Vec2 center = particles(world, sheet)[0].position;
    const Fixed reach = Fixed::ratio(round * 7 % 60, 29);
    std::vector<ParticleId> expected;
    for (const Particle& particle : particles(world, sheet)) {
      if (particle.alive && distance(particle.position, center) <= reach) expected.push_back(particle.id);
    }
    particles_near(world, sheet, center, reach, found);
    ASSERT_EQ(found, expected);
    total += found.size();
  }
  EXPECT_GT(total, 300);
}

TEST(ParticleState, IsHashedAndDiffedButForItsName) {
  const World world = busy_world();
  World other = world.clone();
  ParticleSettings settings = particle_settings(world, sheet);
  settings.name = "flag";
  other.apply(SetParticleSystem{sheet, settings});
  EXPECT_EQ(other.hash(), world.hash());
  other.apply(SetParticle{sheet, {3}, {.velocity = {Fixed::from_raw(1), 0}}});
  EXPECT_NE(other.hash(), world.hash());
  EXPECT_EQ(other.audit_hash(), other.hash());
  EXPECT_EQ(first_difference(world, other).value().field, "particle_systems[0].particles[3].velocity");
  EXPECT_EQ(first_difference(world, other).value().name, "sheet");
}

TEST(ParticleState, SurvivesSnapshotsAndRollbacks) {
  World world = busy_world();
  run(world, 40);
  world.apply(RemoveParticle{sheet, {2}});
  world.apply(PlaceParticles{sheet, 1, {{{5}, {2, 5}}}});
  world.apply(AccelerateParticles{sheet, {{{4}, {50, 0}}}});
  const Checkpoint checkpoint{world};
  World loaded = load_snapshot(save_snapshot(world));
  run(world, 60);
  run(loaded, 60);
  EXPECT_EQ(loaded.hash(), world.hash());
  checkpoint.restore(world);
  run(world, 60);
  EXPECT_EQ(world.hash(), loaded.hash());
}

TEST(ParticleState, AFileWithABrokenSystemIsRefused) {
  const World world = busy_world();
  const auto refused = [&](const char* field, auto damage) {
    detail::State state = detail::state_of(world);
    damage(state.particles.systems[0]);
    expect_error(ErrorCode::BadFile, field,
                 [&] { load_snapshot(detail::frame_snapshot(detail::encode_state(state))); });
  };
  refused("particles.systems[0].links[2]", [](auto& system) { system.links[2].a.index = 999; });
  refused("particles.systems[0].free_slots", [](auto& system) { system.free_slots = {3}; });
  refused("particles.systems[0].particles", [](auto& system) { system.particles[1].id.index = 77; });
  refused("particles.systems[0].particles[0].mass", [](auto& system) { system.particles[0].mass = 0; });
}

TEST(ParticleHooksTest, ActAndAreRecorded) {
  World world = busy_world();
  set_particle_hooks(world, game_rules());
  std::stringstream file;
  Recorder recorder{world, file};
  // The constraint acts on this one in the very step that makes it.
  world.schedule(5, AddParticle{sheet, {.position = {9, 2}}});
  world.schedule(5, PlaceParticles{sheet, 0, {{{0}, {-1, 1}}}});
  run(world, 50);
  recorder.finish();
  for (const Particle& particle : particles(world, sheet)) EXPECT_GE(particle.position.y, 3);
  const Verdict verdict = verify_replay(file);
  EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
  EXPECT_EQ(verdict.ticks, 50);
}

TEST(ParticleHooksTest, AreRecordedThroughARollbackPastWhatIsWritten) {
  World world = busy_world();
  set_particle_hooks(world, game_rules());
  std::stringstream file;
  Recorder recorder{world, file, {.hold_until_confirmed = true}};
  run(world, 5);
  const Checkpoint checkpoint{world};
  run(world, 5);
  recorder.confirm(8);
  checkpoint.restore(world);
  run(world, 10);
  recorder.confirm(15);
  recorder.finish();
  const Verdict verdict = verify_replay(file);
  EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
}

TEST(ParticleHooksTest, ABehaviorAcceleratesForOneTick) {
  World world;
  const ParticleSystemId id = add_particle_system(world, {.particles = {{}, {}}});
  set_particle_hooks(world, {.behavior = game_rules().behavior});
  run(world, 3);
  EXPECT_NEAR(particles(world, id)[1].velocity.x.to_double(), (1 + 2 + 3) / 60.0, 1e-7);
  EXPECT_EQ(particles(world, id)[0].velocity, Vec2{});
}

TEST(ParticleHooksTest, AFailureLeavesAWholeWorld) {
  World world = busy_world();
  World plain = world.clone();
  set_particle_hooks(world, {.behavior = [](auto&, auto, std::span<Vec2> values) { values[2].x = Fixed::max(); }});
  expect_error(ErrorCode::OutOfRange, "accelerations[2]", [&] { world.step(); });
  EXPECT_EQ(world.hash(), plain.hash());
  set_particle_hooks(world, {.constraint = [&](auto, auto) { world.apply(RemoveParticleSystem{sheet}); }});
  expect_error(ErrorCode::InvalidState, "", [&] { world.step(); });
  plain.step();
  EXPECT_EQ(world.hash(), plain.hash());
}

TEST(ParticleCost, AWarmStepAllocatesNothing) {
  const Validation off{false};
  World world = busy_world();
  set_particle_hooks(world, {.behavior = game_rules().behavior,
                             .constraint = [](auto, std::span<Vec2> positions) { positions[2].x += 0.001_fx; }});
  const Checkpoint start{world};
  run(world, 120);
  start.restore(world);
  const size_t before = allocations;
  run(world, 120);
  EXPECT_GT(before, 0);
  EXPECT_EQ(allocations - before, 0U);
}

}  // namespace
}  // namespace fixstep::test::particle_worlds
