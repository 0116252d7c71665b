#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/report.hpp"
#include "cli/subcommand.hpp"
#include "fixstep/replay.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep::cli {
namespace {

struct UpgradeOptions {
  std::string from;
  std::string to;
  std::optional<uint64_t> keyframes;
  bool json = false;

  void declare(Arguments& arguments) {
    arguments.text("from", "REPLAY", from, "The replay to play again; it is left as it is");
    arguments.text("to", "REPLAY", to, "The new replay");
    arguments.number("--keyframes", keyframes, 1, UINT32_MAX, "Record a snapshot every N ticks");
    arguments.flag("--json", json, "Print the result as JSON");
  }
};

/// How the new recording departs from the old.
struct Changes {
  Setting<uint64_t> first_tick;
  uint64_t ticks_with_refusals = 0;

  void note(const ReplayPlayer& player) {
    const uint64_t tick = player.world().tick();
    if (!first_tick && !player.in_sync()) first_tick = tick;
    if (!player.refusal().empty() && ticks_with_refusals++ == 0) {
      log_warning(player.reader().source() + ": tick " + std::to_string(tick) + ": left out " + player.refusal());
    }
  }
};

void copy_game_data(const ReplayTick& line, uint64_t tick, Recorder& recorder, const Changes& changes) {
  for (const RecordedInput& input : line.inputs) recorder.add_input(tick, input.player, input.bytes);
  // Once the world differs from the old recording, the game's old hashes no longer describe it.
  if (line.game_hash && !changes.first_tick) recorder.set_game_hash(tick, *line.game_hash);
}

/// False if it was interrupted.
bool record_again(ReplayPlayer& player, Recorder& recorder, Changes& changes) {
  const ReplayReader& old = player.reader();
  changes.note(player);
  copy_game_data(old.start(), old.start().tick, recorder, changes);
  for (Progress progress{"ticks", 0}; !recorder.failed() && !interrupted() && player.step();
       progress.update(old.current().tick)) {
    const ReplayTick& line = old.current();
    changes.note(player);
    copy_game_data(line, line.tick, recorder, changes);
    recorder.confirm(line.tick);
  }
  if (interrupted()) return false;
  if (old.end() != nullptr) {
    changes.note(player);
    copy_game_data(*old.end(), old.end()->tick + 1, recorder, changes);
  }
  recorder.finish();
  return true;
}

int upgrade(const UpgradeOptions& options) {
  require_distinct({{"the old replay", options.from}, {"the new", options.to}});
  ReplayPlayer player{ReplayReader{options.from}, {.take_up_keyframes = false}};
  const ReplayReader& old = player.reader();
  if (old.inputs_only()) detail::refuse_without_game(options.from, old.start().tick + 1);
  if (old.match()) log_warning(options.from + " is of a match: the new replay has its commands, but not its inputs");
  catch_interrupts();
  // Each tick is held until its inputs are copied, so that they go on the tick's own line.
  Recorder recorder{player.world(), options.to, {static_cast<uint32_t>(options.keyframes.value_or(0)), true}};

  Changes changes;
  try {
    if (!record_again(player, recorder, changes)) {
      tell_where_recording_is(recorder);
      return exit_interrupted;
    }
  } catch (...) {
    tell_where_recording_is(recorder);
    throw;
  }
  if (old.end() == nullptr) log_warning(options.from + " is cut short; the new replay ends where it does");

  Writer out;
  out.open('{').member("file", options.to).member("from_simulation", old.simulation());
  out.member("simulation", simulation_number).member("ticks", recorder.written_tick());
  out.member("first_changed_tick", changes.first_tick)
      .member("ticks_with_refused_commands", changes.ticks_with_refusals);
  print_report(out.close('}').take(), options.json);
  return exit_ok;
}

const Subcommand upgrade_command{"upgrade", "Record a replay again under this simulation, into a new file", upgrade};

}  // namespace
}  // namespace fixstep::cli
