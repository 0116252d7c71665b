#include "io/snapshot/snapshot_state.hpp"
#include "support/particle_worlds.hpp"

namespace fixstep::test::particle_worlds {
namespace {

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

}  // namespace
}  // namespace fixstep::test::particle_worlds
