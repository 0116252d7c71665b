#include <sstream>

#include "fixstep/lockstep_replay.hpp"
#include "fixstep/scene.hpp"
#include "fuzz/fuzz.hpp"

namespace fixstep::fuzz {
namespace {

constexpr int ticks_to_play = 8;

/// Plays the first ticks into a new recording. Empty if the world grew too large. `whole` says that no line is left.
std::string record_again(ReplayPlayer& player, bool& whole) {
  std::string text;
  Recorder recorder{player.world(), [&](std::string_view line) { text += line; }};
  bool more = true;
  for (int tick = 0; more && tick < 2 * ticks_to_play; ++tick) {
    if (!accepts([&] { more = player.step(); })) more = false;
    if (!affordable(player.world())) return {};
  }
  recorder.finish();
  whole = !more;
  return text;
}

/// A match that resumes must read to its end afterwards, and lose no tick.
void resume(const std::string& text) {
  struct : LockstepGame {
    void after_step(const World& world) override {
      if (!affordable(world)) throw Error(ErrorCode::LimitExceeded, "", "too large to fuzz");
    }
  } game;
  World world;
  ResumePoint point;
  if (!accepts([&] { point = resume_match(world, game, ReplayReader::from_text(text)); }) || point.complete) return;
  std::string whole = text.substr(0, static_cast<size_t>(point.keep_bytes));
  Recorder{world, point, [&](std::string_view piece) { whole += piece; }}.finish();
  const ResumePoint again = resume_match(world, game, ReplayReader::from_text(whole));
  require(again.complete && again.tick == point.tick, "a resumed replay can be finished");
}

}  // namespace

void fuzz_scene(const Bytes& input) {
  std::optional<Scene> scene;
  if (!accepts([&] { scene = parse_scene(text_of(input)); })) return;
  World world = make_world(*scene);
  ScenePlayer player{*scene};
  for (int tick = 0; tick < ticks_to_play && player.pending(world); ++tick) {
    // What a step has changed, such as a joint that broke, can still make the world refuse a command.
    if (!accepts([&] { player.apply_due(world); }) || !affordable(world)) break;
    world.step();
  }
  exercise(world);
}

void fuzz_snapshot(const Bytes& input) {
  World world;
  const uint64_t before = world.hash();
  if (!accepts([&] { load_snapshot(input, world); }))
    return require(world.hash() == before, "a refusal changes nothing");
  exercise(world);
}

void fuzz_replay(const Bytes& input) {
  const std::string text = text_of(input);
  std::istringstream stream{text};
  std::optional<ReplayPlayer> player;
  if (!accepts([&] { player.emplace(ReplayReader{stream}, ReplayPlayerOptions{.take_up_keyframes = false}); }) ||
      !affordable(player->world()))
    return;
  if (player->reader().match()) resume(text);
  bool whole = false;
  const std::string again = record_again(*player, whole);
  if (again.empty()) return;

  // Each of these simulates the ticks once more, so an input gets only one.
  const uint64_t choice = input.size() % 4;
  if (choice == 0) {
    const Verdict verdict = verify_replay_text(again);
    require(verdict.status == ReplayStatus::Ok, "a new recording verifies: " + verdict.message);
  } else if (choice == 1 && whole) {
    const Verdict verdict = verify_replay_text(text);
    require(verdict.message.empty() == (verdict.status == ReplayStatus::Ok), "a bad verdict has a message");
  } else if (choice == 2 && whole) {
    accepts([&] { first_difference(ReplayReader::from_text(text), ReplayReader::from_text(again)); });
  } else {
    accepts([&] { player->seek(player->world().tick() - 1); });
  }
  exercise(player->world());
}

}  // namespace fixstep::fuzz
