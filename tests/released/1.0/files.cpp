// The files of release 1.0 open whole. game.replay and world.snapshot are a run of scene.json to its end.
// NOLINTBEGIN
#include <fixstep/fixstep.hpp>
#include <fixstep/replay.hpp>
#include <fixstep/scene.hpp>
#include <fixstep/snapshot.hpp>
#include <fstream>
#include <iterator>

#include "check.h"

using namespace fixstep;
using namespace fixstep::literals;

namespace {

void check_contents(const World& world) {
  CHECK(world.body_count() == 19 && world.joints().size() == 7 && particle_systems(world).size() == 2);
  CHECK(world.settings().tick_rate == 64 && world.settings().bounds->mode == BoundsMode::Eject);
  CHECK(world.settings().cell_size == 2 && world.settings().defaults.friction == 0.5_fx);
  CHECK(world.name(world.find_by_key(UINT64_MAX)) == "probe");

  const BodyDef cart = world.definition(world.find_by_name("cart"));
  CHECK(cart.key == 7u && cart.linear_damping == 0.5_fx && cart.group == 4u && cart.scope == 5u);
  CHECK(cart.shapes->size() == 2 && cart.shapes->at(1).tag == 12 && cart.shapes->at(1).sensor == true);
  CHECK(std::get<Capsule>(cart.shapes->at(0).geometry) == Capsule{2, 0.5_fx});
  CHECK(std::get<Chain>(world.definition(world.find_by_name("cage")).shapes->at(0).geometry).loop);

  const JointDef hinge = world.definition(world.find_joint("hinge"));
  CHECK(hinge.type == JointType::Revolute && world.name(hinge.b) == "door" && hinge.upper == 1 &&
        hinge.motor_speed == 2);

  const ParticleSystemId line = find_particle_system(world, "line");
  CHECK(particles(world, line).size() == 5 + 2 && particle_links(world, line).size() == 4 + 2);
  CHECK(particle_settings(world, line).linear_damping == 0.5_fx && particles(world, line)[5].mass == 3);
  CHECK(particles(world, line)[0].body == world.find_by_name("post"));
  CHECK(particles(world, find_particle_system(world, "flag")).size() == 3 * 2);
}

void check_end(const World& world) {
  check_contents(world);
  CHECK(world.tick() == 64 && world.settings().substeps == 5 && world.settings().gravity == Vec2{0, -8});
  CHECK(world.definition(world.find_by_name("cart")).mass == 4 && !world.state(world.find_by_name("walker")).enabled);
  CHECK(particle_settings(world, find_particle_system(world, "line")).iterations == 12);
  const BodyState probe = world.state(world.find_by_name("probe"));
  CHECK(distance(probe.position, {1, 100}) < 0.001_fx && abs(probe.elevation - 3) < 0.001_fx);
  CHECK(distance(world.state(world.find_by_name("lid")).position, {-20, 1.5_fx}) < 0.05_fx);
}

void check_scene() {
  const Scene scene = load_scene("scene.json");
  CHECK(scene.run().ticks == 64 && scene.run().until_settled && scene.settings().substeps == 4);
  World world = make_world(scene);
  check_contents(world);
  for (ScenePlayer player{scene}; !player.finished(world); world.step()) player.apply_due(world);
  check_end(world);
}

void check_replay() {
  ReplayPlayer player{ReplayReader{"game.replay"}};
  CHECK(player.reader().simulation() == 1);
  check_contents(player.world());
  while (player.step()) CHECK(player.refusal().empty());
  check_end(player.world());
  CHECK(player.seek(40) && !player.reader().current().snapshot.empty() && player.seek(64));
  check_end(player.world());
  CHECK(verify_replay("game.replay").status ==
        (simulation_number == 1 ? ReplayStatus::Ok : ReplayStatus::OtherSimulation));
}

/// The keys of a replay that a run of a scene does not write.
void check_replay_keys() {
  std::ifstream file{"game.replay", std::ios::binary};
  std::string header;
  std::getline(file, header);
  ReplayReader reader = ReplayReader::from_text(header + R"(
{"tick":1,"hash":"00000000000000ff","inputs":[{"player":3,"bytes":"AQI="}],"game_hash":"0000000000000010","meta":{"a":1}}
{"end_tick":1,"end_hash":"0000000000000100","commands":[{"do":"remove_body","body":[2,1],"due":9}],"meta":{}}
)");
  CHECK(reader.next() && reader.current().hash == 255 && reader.current().game_hash == 16u);
  CHECK(reader.current().inputs.at(0) == RecordedInput{3, {1, 2}});
  CHECK(!reader.next() && reader.end()->commands.at(0) == RecordedCommand{RemoveBody{{2, 1}}, 9});
}

void check_snapshot() {
  std::ifstream file{"world.snapshot", std::ios::binary};
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>{file}, {});
  CHECK(snapshot_simulation(bytes) == 1);
  World world = load_snapshot(bytes);
  check_end(world);
  ReplayReader reader{"game.replay"};
  while (reader.next()) continue;
  CHECK(simulation_number != 1 || world.hash() == reader.end()->hash);
  for (int tick = 0; tick < 64; ++tick) world.step();
  CHECK(distance(world.state(world.find_by_name("lid")).position, {-20, 1.5_fx}) < 0.05_fx);
}

}  // namespace

int main() {
  check_scene();
  check_replay();
  check_replay_keys();
  check_snapshot();
}
// NOLINTEND
