#include <sstream>

#include "fixstep/checkpoint.hpp"
#include "fixstep/debug_draw.hpp"
#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/allocations.hpp"
#include "worlds.hpp"

namespace fixstep::test {
namespace {

constexpr ParticleSystemId sheet{0, 1};

/// A gust, and a floor at y = 3.
ParticleHooks game_rules() {
  return {[](const World& world, ParticleSystemId /*system*/, std::span<Vec2> accelerations) {
            accelerations[1].x = static_cast<int>(world.tick() % 7) + 1;
          },
          [](ParticleSystemId /*system*/, std::span<Vec2> positions) {
            for (Vec2& position : positions) position.y = max(position.y, Fixed{3});
          }};
}

TEST(ParticleHandles, GoStale) {
  World world = busy_world();
  world.apply(RemoveParticle{sheet, {7}});
  EXPECT_EQ(particle_links(world, sheet).size(), 5 * 4 + 6 * 3 - 4);
  EXPECT_EQ(add_particle(world, sheet, {}), (ParticleId{7, 1}));
  EXPECT_FALSE(contains(world, sheet, {7}));
  expect_error(ErrorCode::StaleHandle, "particle", [&] { world.apply(SetParticle{sheet, {7}}); });
  world.apply(RemoveLink{sheet, {1}, {0}});
  EXPECT_EQ(particle_links(world, sheet).size(), 5 * 4 + 6 * 3 - 5);
  world.apply(RemoveParticleSystem{sheet});
  EXPECT_FALSE(find_particle_system(world, "sheet"));
  EXPECT_EQ(add_particle_system(world, {}), (ParticleSystemId{0, 2}));
  expect_error(ErrorCode::StaleHandle, "system", [&] { (void)particles(world, sheet); });
}

TEST(ParticleErrors, NameTheirCauseAndChangeNothing) {
  World world = busy_world();
  const uint64_t hash = world.hash();
  const auto refused = [&](ErrorCode code, const char* field, const ParticleSystemDef& def) {
    expect_error(code, field, [&] { add_particle_system(world, def); });
  };
  refused(ErrorCode::Duplicate, "name", {.settings = {.name = "line"}});
  refused(ErrorCode::OutOfRange, "iterations", {.settings = {.iterations = 0}});
  refused(ErrorCode::OutOfRange, "neighbor_radius", {.settings = {.neighbor_strength = 1}});
  refused(ErrorCode::OutOfRange, "rope.segments", {.rope = ParticleRope{.segments = 0}});
  refused(ErrorCode::LimitExceeded, "cloth.rows", {.cloth = ParticleCloth{.columns = 300, .rows = 300}});
  refused(ErrorCode::OutOfRange, "particles[1].mass", {.particles = {{}, {.mass = 0}}});
  refused(ErrorCode::InvalidValue, "particles[0].anchor", {.particles = {{.anchor = {1, 0}}}});
  refused(ErrorCode::StaleHandle, "pins[0].body", {.particles = {{}}, .pins = {{{0}, {9, 1}}}});
  refused(ErrorCode::InvalidValue, "links[0].b", {.particles = {{}}, .links = {{{0}, {0}}}});
  refused(ErrorCode::StaleHandle, "links[0].b", {.particles = {{}}, .links = {{{0}, {1}}}});
  expect_error(ErrorCode::InvalidValue, "b", [&] { world.apply(RemoveLink{sheet, {0}, {2}}); });
  expect_error(ErrorCode::LimitExceeded, "pass", [&] { world.apply(PlaceParticles{sheet, 4}); });
  expect_error(ErrorCode::StaleHandle, "values[1].particle", [&] {
    world.apply(AccelerateParticles{sheet, {{{0}, {1, 1}}, {{99}, {1, 1}}}});
  });
  EXPECT_EQ(world.hash(), hash);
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

TEST(ParticleDrawing, ShowsEveryLinkAndLiveParticle) {
  struct Counter : DebugDraw {
    int links = 0;
    int points = 0;
    int pins = 0;
    void link(ParticleSystemId /*system*/, Vec2 /*a*/, Vec2 /*b*/) override { ++links; }
    void particle(ParticleSystemId /*system*/, Vec2 /*center*/, Fixed /*radius*/, bool pinned) override {
      ++(pinned ? pins : points);
    }
  } counter;
  World world = busy_world();
  world.apply(RemoveParticle{sheet, {0}});
  draw_world(world, counter);
  EXPECT_EQ(counter.links, 38 - 2 + 8);
  EXPECT_EQ(counter.points, 23 + 8);
  EXPECT_EQ(counter.pins, 1);
}

std::string scene_with(const std::string& keys) {
  return R"({"format": "fixstep-scene", "version": 1, "bodies": [{"name": "a"}, {"name": "hook"}], )" + keys + "}";
}

TEST(ParticleScenes, PlayAsTheSameCallsWould) {
  const Scene scene = parse_scene(scene_with(R"(
    "particle_systems": [{"name": "line", "linear_damping": 1, "rope": {"to": [2, 0], "segments": 4},
                          "pins": [{"particle": 0, "body": "hook"}]}],
    "commands": [
      {"tick": 1, "do": "set_particle_system", "system": "line", "value": {"name": "cord", "acceleration": [0, 3]}},
      {"tick": 2, "do": "remove_link", "system": "cord", "a": 3, "b": 4},
      {"tick": 2, "do": "remove_particle_system", "system": "line"},
      {"tick": 3, "do": "add_particle_system", "system": {"name": "dust", "particles": [{}]}},
      {"tick": 4, "do": "set_particle", "system": "dust", "particle": 0, "value": {"velocity": [1, 0]}}])"));
  World played = make_world(scene);
  ScenePlayer player{scene};
  std::stringstream file;
  Recorder recorder{played, file};
  for (int tick = 0; tick < 6; ++tick) {
    player.apply_due(played);
    played.step();
  }
  recorder.finish();
  EXPECT_EQ(verify_replay(file).status, ReplayStatus::Ok);

  World called;
  called.add({});
  const BodyId hook = called.add({});
  const ParticleSystemId line = add_particle_system(
      called,
      {.settings = {.linear_damping = 1}, .rope = ParticleRope{.to = {2, 0}, .segments = 4}, .pins = {{{0}, hook}}});
  called.schedule(1, SetParticleSystem{line, {.acceleration = {0, 3}, .linear_damping = 1}});
  called.schedule(2, RemoveLink{line, {3}, {4}});
  called.schedule(3, AddParticleSystem{{.particles = {{}}}});
  called.schedule(4, SetParticle{{1, 1}, {0}, {.velocity = {1, 0}}});
  run(called, 6);
  EXPECT_EQ(played.hash(), called.hash());
}

TEST(ParticleScenes, ErrorsGiveThePlace) {
  const auto refused = [](const std::string& keys, const std::string& words) {
    try {
      parse_scene(scene_with(keys));
      ADD_FAILURE() << keys;
    } catch (const Error& error) {
      EXPECT_NE(std::string{error.what()}.find(words), std::string::npos) << error.what();
    }
  };
  refused(R"("particle_systems": [{"rope": {}, "pins": [{"particle": 17}]}])", "particle_systems[0].pins[0].particle");
  refused(R"("particle_systems": [{"rope": {}, "pins": [{"body": "hok"}]}])", "no body is named");
  refused(R"("particle_systems": [{"iteration": 3}])", "iterations");
  refused(R"("commands": [{"tick": 1, "do": "remove_particle_system", "system": "x"}])", "no particle system is named");
}

}  // namespace
}  // namespace fixstep::test
