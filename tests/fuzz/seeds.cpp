#include <set>

#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "fuzz/fuzz.hpp"
#include "io/files/input_file.hpp"
#include "io/files/output_file.hpp"
#include "io/json/json_document.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep::fuzz {
namespace {

namespace fs = std::filesystem;

/// A larger seed costs more time than it adds.
constexpr uint32_t most_seed_bodies = 24;
constexpr std::array<uint64_t, 3> seed_ticks{0, 30, 120};

void save_seed(const fs::path& file, std::string_view bytes) {
  fs::create_directories(file.parent_path());
  detail::OutputFile out{file, detail::OutputFile::Kind::Whole};
  out.write(bytes);
  out.commit();
}

void play_tick(World& world, ScenePlayer& player) {
  player.apply_due(world);
  world.step();
}

std::string record_ticks(World& world, ScenePlayer& player, uint32_t keyframe_interval) {
  std::string text;
  Recorder recorder{world, [&](std::string_view line) { text += line; }, {keyframe_interval}};
  recorder.add_input(world.tick() + 1, 1, Bytes{1, 2});
  recorder.set_game_hash(world.tick() + 1, 3);
  world.schedule(world.tick() + 8, SetGravity{world.settings().gravity});
  for (int tick = 0; tick < 5; ++tick) play_tick(world, player);
  player.apply_due(world);
  recorder.finish();
  world.step();
  return text;
}

void save_seeds_of(const fs::path& scene_file, const fs::path& folder) {
  const Scene scene = load_scene(scene_file);
  World world = make_world(scene);
  if (world.body_count() > most_seed_bodies || !affordable(world)) return;
  const std::string name = scene_file.stem().string();
  save_seed(folder / "scene" / name, detail::read_file(scene_file));
  ScenePlayer player{scene};
  for (const uint64_t tick : seed_ticks) {
    while (world.tick() < tick) play_tick(world, player);
    const std::string seed = name + "-" + std::to_string(tick);
    const std::string replay = record_ticks(world, player, tick == 0 ? 0 : 4);
    if (tick != seed_ticks.back()) save_seed(folder / "replay" / seed, replay);
    save_seed(folder / "snapshot" / seed, text_of(save_snapshot(world)));
  }
}

/// Forms of text that no scene of ours has.
void save_other_forms(const fs::path& folder) {
  const std::string text = R"(/* a */ {"format": "fixstep-scene", "version": 1.0, // b)"
                           "\r\n"
                           R"("bodies": [{"name": "\u00e9\ud83c\udfb1", "type": "Static",},]})";
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  save_seed(folder / "scene" / "marked", "\xEF\xBB\xBF" + text);
  save_seed(folder / "scene" / "wide", wide);

  const Scene scene = parse_scene(text);
  World world = make_world(scene);
  ScenePlayer player{scene};
  const std::string replay = "// a\r\n\r\n" + record_ticks(world, player, 2);
  wide.clear();
  for (const char letter : replay) wide += {'\0', letter};
  save_seed(folder / "replay" / "marked", "\xEF\xBB\xBF" + replay);
  save_seed(folder / "replay" / "wide", wide);
  save_seed(folder / "replay" / "compressed", text_of(compressed(replay)));
}

void save_match(const fs::path& folder, bool inputs_only) {
  World world;
  const BodyId body = world.add({.shape = Circle{1}});
  std::string text;
  Recorder recorder{
      world, [&](std::string_view line) { text += line; }, {.keyframe_interval = 2, .inputs_only = inputs_only}};
  detail::ReplayAccess::begin_match(recorder, world, 0, {});
  for (uint8_t tick = 0; tick < 5; ++tick) {
    const std::vector<RecordedCommand> directives{{SetVelocity{body, {1, 0}}}};
    const PlayerInput input{{SetVelocity{body, {tick, 1}}}, {tick}, {{1}}};
    detail::ReplayAccess::begin_frame(recorder);
    world.apply(input.commands[0]);
    world.step();
    detail::ReplayAccess::add_frame(recorder, directives, {.players = {input, {}}, .host_orders = {{2}}}, {});
  }
  const std::string name = inputs_only ? "inputs" : "match";
  save_seed(folder / "replay" / name, text);
  save_seed(folder / "replay" / (name + "-compressed"), text_of(compressed(text)));
}

/// The keys and the choices that a schema names.
void collect_words(detail::json::Value value, std::string_view key, std::set<std::string>& words) {
  using detail::json::Kind;
  if (value.kind() == Kind::String && (key == "enum" || key == "const")) words.emplace(value.text());
  if (value.kind() < Kind::Array) return;
  for (const detail::json::Value each : value) {
    if (key == "properties") words.emplace(each.text());
    value.kind() == Kind::Array ? collect_words(each, key, words) : collect_words(each.value(), each.text(), words);
  }
}

void save_dictionary(const fs::path& file) {
  std::set<std::string> words;
  for (const char* schema : {"schemas/scene.schema.json", "schemas/replay.schema.json"}) {
    detail::json::Document document{schema};
    collect_words(document.parse(detail::read_file(schema)), "", words);
  }
  std::string text;
  for (const std::string& word : words) text += detail::json::quote(detail::json::quote(word)) + "\n";
  save_seed(file, text);
}

}  // namespace

void write_seeds(const fs::path& folder) {
  for (const char* target : {"scene", "replay", "snapshot", "state", "network", "connection", "tiled", "surface"})
    fs::remove_all(folder / target);
  for (const char* scenes : {"examples/scenes", "tests/fuzz/scenes"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator{scenes}) {
      if (entry.path().extension() == ".json") save_seeds_of(entry.path(), folder);
    }
  }
  save_other_forms(folder);
  for (const bool inputs_only : {false, true}) save_match(folder, inputs_only);
  save_seed(folder / "state" / "army", text_of(state_seed()));
  save_dictionary(folder / "dictionary");

  const World level = make_world(load_scene("tests/fuzz/scenes/bodies.json"));
  std::vector<Bytes> matches = record_matches(nullptr);
  matches.push_back(record_matches(&level)[0]);
  for (size_t at = 0; at < matches.size(); ++at)
    save_seed(folder / "network" / std::to_string(at), text_of(matches[at]));
  for (size_t at = 0; const Bytes& seed : tiled_seeds())
    save_seed(folder / "tiled" / std::to_string(at++), text_of(seed));
  for (size_t at = 0; const Bytes& seed : surface_seeds())
    save_seed(folder / "surface" / std::to_string(at++), text_of(seed));
  for (size_t at = 0; const Bytes& seed : connection_seeds())
    save_seed(folder / "connection" / std::to_string(at++), text_of(seed));
}

}  // namespace fixstep::fuzz
