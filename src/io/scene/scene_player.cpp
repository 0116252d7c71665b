#include <algorithm>

#include "fixstep/particles.hpp"
#include "io/scene/scene_contents.hpp"

namespace fixstep {

using detail::SceneContents;

World make_world(const Scene& scene) {
  const SceneContents& contents = SceneContents::of(scene);
  World world{contents.settings};
  const std::vector<BodyId> bodies = world.add_all(contents.bodies);
  for (const JointDef& joint : contents.joints) world.add_joint(detail::with_bodies(joint, bodies));
  for (const ParticleSystemDef& system : contents.particle_systems)
    add_particle_system(world, detail::with_bodies(system, bodies));
  return world;
}

ScenePlayer::ScenePlayer(Scene scene)
    : scene_(std::move(scene)),
      bodies_(SceneContents::of(scene_).body_names.size()),
      joints_(SceneContents::of(scene_).joint_names.size()) {}

void ScenePlayer::apply_due(World& world) {
  const uint64_t tick = world.tick();
  if (tick != next_tick_) {
    // The world was restored to another tick, so a cached handle may now be another body's.
    std::fill(bodies_.begin(), bodies_.end(), BodyId{});
    std::fill(joints_.begin(), joints_.end(), JointId{});
  }
  next_tick_ = tick + 1;

  const SceneContents& contents = SceneContents::of(scene_);
  for (const detail::CommandStore::Entry& entry : contents.commands.due(tick)) {
    try {
      detail::play_entry(contents, entry, bodies_, joints_, world);
    } catch (const Error& error) {
      const std::string place = "commands[" + std::to_string(entry.place) + "]";
      throw Error(error.code(), error.field().empty() ? place : place + "." + error.field(), error.cause());
    }
  }
}

bool ScenePlayer::pending(const World& world) const {
  const auto& entries = SceneContents::of(scene_).commands.entries;
  return !entries.empty() && entries.back().tick >= world.tick();
}

bool ScenePlayer::finished(const World& world) const {
  if (world.tick() >= scene_.run().ticks) return true;
  return scene_.run().until_settled && world.tick() > 0 && !pending(world) && world.settled();
}

}  // namespace fixstep
