#pragma once

#include <string>
#include <vector>

#include "fixstep/scene.hpp"
#include "io/scene/scene_commands.hpp"
#include "io/scene/scene_queries.hpp"

namespace fixstep::detail {

/// What a Scene holds. Its handles are not a world's: `index` is a place in one of the lists of names.
struct SceneContents {
  static const SceneContents& of(const Scene& scene) { return *scene.contents_; }
  static Scene wrap(std::shared_ptr<const SceneContents> contents) { return Scene{std::move(contents)}; }

  WorldSettings settings;
  std::vector<BodyDef> bodies;  ///< With the defaults filled in.
  std::vector<JointDef> joints;
  std::vector<ParticleSystemDef> particle_systems;
  CommandStore commands;
  std::vector<SceneQuery> queries;
  SceneRun run;  ///< As the file gives it.
  /// The name of each of `bodies`, empty if it has none, and then the names that only commands give.
  std::vector<std::string> body_names;
  /// Likewise for `joints` and `particle_systems`.
  std::vector<std::string> joint_names;
  std::vector<std::string> particle_system_names;
};

/// Turns an entry into a command for `world` and applies it, unless its body or joint is gone. `bodies` and `joints`
/// keep the handle that each name last had.
void play_entry(const SceneContents& scene, const CommandStore::Entry& entry, std::vector<BodyId>& bodies,
                std::vector<JointId>& joints, World& world);

}  // namespace fixstep::detail
