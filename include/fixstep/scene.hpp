#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "fixstep/world.hpp"

// Scenes: a world, with commands and queries for given ticks, read from JSON. docs/scenes.md describes the format.
namespace fixstep {

namespace detail {
struct SceneContents;
}  // namespace detail

struct SceneRun {
  uint64_t ticks = 600;
  bool until_settled = false;  ///< Then `ticks` is the limit.
};

/// A scene that was read and checked. Copies are cheap. To see its bodies, make its world.
class Scene {
 public:
  /// The scene's preset, overridden by its `world` object. The `defaults` include the scene's.
  [[nodiscard]] const WorldSettings& settings() const;
  [[nodiscard]] const SceneRun& run() const { return run_; }
  /// Affects only the ScenePlayers that are made afterwards.
  void set_run(const SceneRun& run) { run_ = run; }

 private:
  friend struct detail::SceneContents;
  explicit Scene(std::shared_ptr<const detail::SceneContents> contents);

  std::shared_ptr<const detail::SceneContents> contents_;
  SceneRun run_;
};

/// Reads and checks a scene. An Error's `field()` reads "source:line:column: path".
Scene parse_scene(std::string_view text, std::string_view source = "scene");
Scene load_scene(const std::filesystem::path& file);

/// The scene's world at tick 0, before any command.
World make_world(const Scene& scene);

/// Gives a scene's commands to one world, which may have been restored to any tick.
class ScenePlayer {
 public:
  explicit ScenePlayer(Scene scene);

  /// Applies the commands for `world.tick()`. Call it once before each step. A command whose body or joint is gone is
  /// skipped.
  void apply_due(World& world);
  /// True while there are commands for `world.tick()` or later.
  [[nodiscard]] bool pending(const World& world) const;
  /// True when the scene's `run` says to stop.
  [[nodiscard]] bool finished(const World& world) const;

 private:
  Scene scene_;
  std::vector<BodyId> bodies_;
  std::vector<JointId> joints_;
  uint64_t next_tick_ = 0;
};

}  // namespace fixstep
