#include <algorithm>
#include <utility>

#include "fixstep/replay.hpp"
#include "io/json/json_write.hpp"
#include "io/replay/replay_format.hpp"
#include "io/snapshot/snapshot_state.hpp"

namespace fixstep {

using detail::ReplayAccess;

void detail::refuse_without_game(const std::string& source, uint64_t tick) {
  throw Error(
      ErrorCode::InvalidState, source,
      "holds only a match's inputs, so tick " + std::to_string(tick) +
          " needs the game's code and a MatchPlayer; without them only its start and its keyframes can be shown");
}

std::string detail::apply_recorded(World& world, std::span<const RecordedCommand> commands) {
  std::string refusal;
  for (const RecordedCommand& recorded : commands) {
    try {
      if (recorded.due) {
        world.schedule(*recorded.due, recorded.command);
      } else {
        world.apply(recorded.command);
      }
    } catch (const Error& error) {
      if (refusal.empty())
        refusal = std::string(layout_of<Command>().names[recorded.command.index()]) + ": " + error.what();
    }
  }
  return refusal;
}

void detail::load_keyframe(const ReplayTick& line, const std::string& source, World& world) {
  const std::string place = source + ": the snapshot of tick " + std::to_string(line.tick);
  try {
    load_snapshot_with(line.snapshot, {.surfaces = line.surfaces.get()}, world);
  } catch (const Error& error) {
    throw Error(error.code(), place, error.what());
  }
  if (world.tick() != line.tick) throw Error(ErrorCode::BadFile, place, "is of tick " + std::to_string(world.tick()));
}

World load_keyframe(const ReplayTick& line) {
  World world;
  detail::load_keyframe(line, "replay", world);
  return world;
}

void detail::follow_recording(const ReplayTick& line, const std::string& source, bool take_up_keyframe, World& world,
                              std::optional<uint64_t>& parted_at) {
  if (world.hash() == line.hash) return;
  parted_at = std::min(parted_at.value_or(line.tick), line.tick);
  if (take_up_keyframe && !line.snapshot.empty()) load_keyframe(line, source, world);
}

ReplayPlayer::ReplayPlayer(ReplayReader reader, const ReplayPlayerOptions& options)
    : reader_(std::move(reader)), options_(options) {
  if (reader_.current().snapshot.empty() || reader_.end() != nullptr)
    ReplayAccess::go_to_keyframe(reader_, reader_.start().tick);
  load_current();
}

void ReplayPlayer::load_current() {
  detail::load_keyframe(reader_.current(), reader_.source(), world_);
  refusal_.clear();
  ended_ = false;
  follow(reader_.current(), false);
}

// Within this simulation a hash that differs is a fault, which a keyframe must not hide.
void ReplayPlayer::follow(const ReplayTick& line, bool take_up_keyframe) {
  if (reader_.simulation() != simulation_number)
    detail::follow_recording(line, reader_.source(), take_up_keyframe, world_, parted_at_);
}

bool ReplayPlayer::step() {
  if (reader_.inputs_only()) detail::refuse_without_game(reader_.source(), world_.tick() + 1);
  if (reader_.next()) {
    refusal_ = detail::apply_recorded(world_, reader_.current().commands);
    world_.step();
    follow(reader_.current(), options_.take_up_keyframes);
    return true;
  }
  if (reader_.end() != nullptr && !std::exchange(ended_, true)) {
    refusal_ = detail::apply_recorded(world_, reader_.end()->commands);
    follow(*reader_.end(), false);
  }
  return false;
}

bool ReplayPlayer::seek(uint64_t tick) {
  if (tick < reader_.start().tick) return false;
  if (tick < world_.tick() || ended_ || ReplayAccess::keyframe_before(reader_, tick) > world_.tick()) {
    ReplayAccess::go_to_keyframe(reader_, tick);
    load_current();
  }
  if (reader_.inputs_only() && world_.tick() < tick) detail::refuse_without_game(reader_.source(), tick);
  while (world_.tick() < tick) {
    if (!step()) return false;
  }
  return true;
}

bool ReplayPlayer::in_sync() const { return world_.hash() == (ended_ ? reader_.end()->hash : reader_.current().hash); }

namespace {

using detail::json::hash_text;

constexpr uint64_t audit_interval = 256;

/// Why the player's world is not the recorded one, or nothing.
std::string find_fault(const ReplayPlayer& player, const ReplayTick& line, bool audit) {
  if (!player.refusal().empty()) return "the world refused a recorded command, " + player.refusal();
  const uint64_t hash = player.world().hash();
  if (hash != line.hash) return "the recorded hash is " + hash_text(line.hash) + ", the simulated " + hash_text(hash);
  if (audit && player.world().audit_hash() != hash)
    return "the hash recomputed from the whole state is not the incremental one";
  if (!line.snapshot.empty() && &line != &player.reader().start()) {
    World keyframe;
    detail::load_keyframe(line, player.reader().source(), keyframe);
    if (keyframe.hash() != hash) return "the keyframe is not the simulated state";
  }
  return {};
}

/// All that can be checked without the game: every line is well formed, and each snapshot has its line's hash.
void check_inputs_only(ReplayReader& reader, const std::function<void(uint64_t)>& on_tick, Verdict& verdict) {
  do {
    const ReplayTick& line = reader.current();
    verdict.ticks = line.tick;
    if (on_tick) on_tick(line.tick);
    if (line.snapshot.empty()) continue;
    World keyframe;
    detail::load_keyframe(line, reader.source(), keyframe);
    if (reader.simulation() == simulation_number && keyframe.hash() != line.hash) {
      throw Error(ErrorCode::BadFile, reader.source(),
                  "the snapshot of tick " + std::to_string(line.tick) + " does not have the hash of its line");
    }
  } while (reader.next());
  verdict.status = ReplayStatus::NeedsGame;
  verdict.message = std::string("holds only a match's inputs, ") +
                    (reader.end() != nullptr ? "up to" : "cut short after") + " tick " + std::to_string(verdict.ticks) +
                    ": to check its hashes needs the game's code and a MatchPlayer";
}

void check(ReplayReader reader, const std::function<void(uint64_t)>& on_tick, Verdict& verdict) {
  verdict.ticks = reader.start().tick;
  const uint32_t simulation = reader.simulation();
  const std::string origin = "recorded by simulation " + std::to_string(simulation) + ", and this is " +
                             std::to_string(simulation_number) + ": ";
  if (simulation > simulation_number) {
    verdict.status = ReplayStatus::OtherSimulation;
    verdict.message = origin + "a later build is needed to verify it";
    return;
  }

  if (reader.inputs_only()) return check_inputs_only(reader, on_tick, verdict);

  ReplayPlayer player{std::move(reader), {.take_up_keyframes = false}};
  const ReplayReader& lines = player.reader();
  std::string fault = find_fault(player, lines.start(), true);
  while (fault.empty() && player.step()) {
    verdict.ticks = lines.current().tick;
    fault = find_fault(player, lines.current(), verdict.ticks % audit_interval == 0);
    if (on_tick) on_tick(verdict.ticks);
  }
  if (fault.empty()) fault = find_fault(player, lines.end() != nullptr ? *lines.end() : lines.current(), true);

  if (!fault.empty()) {
    ReplayAccess::check_rest(player);
    verdict.status = simulation == simulation_number ? ReplayStatus::Desync : ReplayStatus::OtherSimulation;
    verdict.first_bad_tick = verdict.ticks;
    verdict.message = simulation == simulation_number ? fault : origin + fault;
  } else if (lines.end() == nullptr) {
    verdict.status = ReplayStatus::Incomplete;
    verdict.message = "cut short after tick " + std::to_string(verdict.ticks) + ", and right as far as it goes";
  }
}

Verdict verify(const std::function<ReplayReader()>& open, const std::function<void(uint64_t)>& on_tick) {
  Verdict verdict;
  try {
    check(open(), on_tick, verdict);
  } catch (const Error& error) {
    verdict.status = ReplayStatus::Unreadable;
    verdict.message = error.what();
  } catch (const std::bad_alloc&) {
    verdict.status = ReplayStatus::Unreadable;
    verdict.message = "needs more memory than there is";
  }
  return verdict;
}

}  // namespace

Verdict verify_replay(const std::filesystem::path& file, const std::function<void(uint64_t)>& on_tick) {
  return verify([&] { return ReplayReader{file}; }, on_tick);
}

Verdict verify_replay(std::istream& in, const std::function<void(uint64_t)>& on_tick) {
  return verify([&] { return ReplayReader{in}; }, on_tick);
}

Verdict verify_replay_text(std::string text, const std::function<void(uint64_t)>& on_tick) {
  return verify([&] { return ReplayReader::from_text(std::move(text)); }, on_tick);
}

}  // namespace fixstep
