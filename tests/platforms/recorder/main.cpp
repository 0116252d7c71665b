// Records the replays of scene files and of the games in this folder. scripts/record-replays runs it.
#include <iostream>

#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "games.hpp"

namespace fixstep::recorder {

namespace fs = std::filesystem;

void record(World& world, const fs::path& replay, uint64_t ticks, const std::function<void()>& before_step) {
  Recorder recorder{world, replay};
  for (uint64_t count = 0; count < ticks; ++count) {
    if (before_step) before_step();
    world.step();
  }
  recorder.finish();
}

namespace {

void record_scene(const fs::path& file, const fs::path& replay) {
  const Scene scene = load_scene(file);
  World world = make_world(scene);
  Recorder recorder{world, replay};
  for (ScenePlayer player{scene}; !player.finished(world); world.step()) player.apply_due(world);
  recorder.finish();
}

/// Returns whether the replay verifies afterwards.
bool bring_up_to_date(const Game& game, bool force) {
  const fs::path replay = fs::path{"replays"} / (game.name + ".replay");
  if (force || !fs::exists(replay) || ReplayReader{replay}.simulation() != simulation_number) game.record(replay);
  const Verdict verdict = verify_replay(replay);
  std::cout << replay.string() << ": " << (verdict.status == ReplayStatus::Ok ? "ok" : verdict.message) << '\n';
  return verdict.status == ReplayStatus::Ok;
}

bool record_all(const std::vector<std::string>& words) {
  bool force = false;
  std::vector<Game> games;
  for (const std::string& word : words) {
    if (word == "--force") {
      force = true;
    } else {
      games.push_back({fs::path{word}.stem().string(), [word](const fs::path& replay) { record_scene(word, replay); }});
    }
  }
  for (const std::vector<Game>& more : {large_games(), mixed_games(), hooked_games(), corner_games()}) {
    games.insert(games.end(), more.begin(), more.end());
  }
  bool all_verify = true;
  for (const Game& game : games) all_verify &= bring_up_to_date(game, force);
  return all_verify;
}

}  // namespace
}  // namespace fixstep::recorder

int main(int argc, char** argv) {
  try {
    return fixstep::recorder::record_all({argv + 1, argv + argc}) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "fixstep_record_replays: " << error.what() << '\n';
    return 2;
  }
}
