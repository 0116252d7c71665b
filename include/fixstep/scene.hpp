#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fixstep/world.hpp"

// Scenes: a world, dated commands and queries, read from JSON. docs/scenes.md describes the format.
namespace fixstep {

namespace detail {
struct CommandStore;
}

/// A scene's commands, by tick and then in file order. They are stored compactly, and copies share the storage.
///
/// Their handles are not a world's: `index` is a place in one of the Scene's lists of names.
class SceneCommands {
 public:
  SceneCommands() = default;
  explicit SceneCommands(std::shared_ptr<const detail::CommandStore> store) : store_(std::move(store)) {}

  [[nodiscard]] size_t size() const;
  [[nodiscard]] uint64_t tick(size_t index) const;
  /// In a SetWorld, SetJoint or SetParticleSystem only the keys that the scene gives count; ScenePlayer fills in the
  /// rest.
  [[nodiscard]] Command at(size_t index) const;
  /// The index of the first command at `tick` or later, or `size()`.
  [[nodiscard]] size_t first_from(uint64_t tick) const;

 private:
  friend class ScenePlayer;
  std::shared_ptr<const detail::CommandStore> store_;
};

struct SceneQuery {
  enum class Type : uint8_t { Raycast, ShapeCast, Overlap, Nearest };

  Type type = Type::Raycast;
  Vec2 from;  ///< The `position` of an overlap or a nearest query.
  Vec2 to;
  Geometry shape;
  Fixed angle;
  uint32_t count = 1;
  Setting<Fixed> radius;
  uint32_t mask = UINT32_MAX;
};

struct SceneRun {
  uint64_t ticks = 600;
  bool until_settled = false;  ///< Then `ticks` is the limit.
};

struct Scene {
  WorldSettings settings;                           ///< The preset, then `world`. Its `defaults` include the scene's.
  std::vector<BodyDef> bodies;                      ///< With the defaults filled in.
  std::vector<JointDef> joints;                     ///< The `index` of `a` and `b` is a place in `bodies`.
  std::vector<ParticleSystemDef> particle_systems;  ///< Likewise for each `body` in them.
  SceneCommands commands;
  std::vector<SceneQuery> queries;
  SceneRun run;
  /// One for each of `bodies`, empty if it has none, and then the names that commands bring in.
  std::vector<std::string> body_names;
  /// Likewise for `joints` and `particle_systems`.
  std::vector<std::string> joint_names;
  std::vector<std::string> particle_system_names;
};

/// Reads and checks a scene. An Error's `field()` reads "source:line:column: path".
Scene parse_scene(std::string_view text, std::string_view source = "scene");
Scene load_scene(const std::filesystem::path& file);

/// The scene's world at tick 0, before any command.
World make_world(const Scene& scene);

/// Gives a scene's commands to one world, which may have been restored to any tick. The scene must outlive it.
class ScenePlayer {
 public:
  explicit ScenePlayer(const Scene& scene);

  /// Applies the commands dated `world.tick()`. Call it once before each step. A command whose body or joint is gone is
  /// skipped.
  void apply_due(World& world);
  /// True while commands are dated `world.tick()` or later.
  [[nodiscard]] bool pending(const World& world) const;
  /// True when the scene's `run` says to stop.
  [[nodiscard]] bool finished(const World& world) const;

 private:
  friend struct detail::CommandStore;

  const Scene* scene_;
  std::vector<BodyId> bodies_;
  std::vector<JointId> joints_;
  uint64_t next_tick_ = 0;
};

}  // namespace fixstep
