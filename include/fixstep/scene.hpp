#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "fixstep/world.hpp"

// Scenes: a world, dated commands and queries, read from JSON. docs/scenes.md describes the format.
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
  /// The preset, then `world`. Its `defaults` include the scene's.
  [[nodiscard]] const WorldSettings& settings() const;
  [[nodiscard]] const SceneRun& run() const { return run_; }
  /// For the players that are made afterwards.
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

  /// Applies the commands dated `world.tick()`. Call it once before each step. A command whose body or joint is gone is
  /// skipped.
  void apply_due(World& world);
  /// True while commands are dated `world.tick()` or later.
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
