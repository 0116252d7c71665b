#include <sstream>
#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "support/particle_worlds.hpp"

namespace fixstep::test::particle_worlds {
namespace {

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
}  // namespace fixstep::test::particle_worlds
