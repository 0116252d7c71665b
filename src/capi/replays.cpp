#include <optional>

#include "capi/difference.hpp"
#include "capi/generated/conversions.hpp"
#include "capi/objects.hpp"
#include "fixstep/replay.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep::detail::capi {
namespace {

/// Unlike ReplayPlayer it keeps every line in memory and takes its position from its world's tick count, so restoring a
/// checkpoint rewinds it.
class ReplayObject final : public Attachment, private Observer {
 public:
  static constexpr Kind kind{"replay"};

  ReplayObject(std::string_view text, std::string source)
      : Attachment(kind, std::make_shared<WorldObject>(World{})), text_(text), source_(std::move(source)) {
    ReplayReader lines = reader();
    simulation_ = lines.simulation();
    inputs_only_ = lines.inputs_only();
    do lines_.push_back(lines.current());
    while (lines.next());
    if (lines.end() != nullptr) end_ = *lines.end();
    load_keyframe(lines_.front(), source_, world);
    follow(lines_.front(), false);
    world.attach(*this);
  }
  ~ReplayObject() override {
    const std::lock_guard lock{mutex()};
    world.detach(*this);
  }

  /// Needs no lock.
  [[nodiscard]] ReplayReader reader() const { return ReplayReader::from_text(text_, source_); }

  bool step() {
    const uint64_t tick = held_tick(world.tick(), "world");
    if (inputs_only_) refuse_without_game(source_, tick + 1);
    if (tick == lines_.back().tick) {
      if (end_ && !std::exchange(ended_, true)) {
        refusal_ = apply_recorded(world, end_->commands);
        follow(*end_, false);
      }
      return false;
    }
    const ReplayTick& line = line_at(tick + 1);
    std::string refusal = apply_recorded(world, line.commands);
    world.step();
    follow(line, true);
    refusal_ = std::move(refusal);
    return true;
  }

  void seek(uint64_t tick) {
    const ReplayTick* keyframe = &line_at(held_tick(tick, "tick"));
    while (keyframe->snapshot.empty()) --keyframe;
    if (inputs_only_ && keyframe->tick != tick) refuse_without_game(source_, tick);
    if (ended_ || world.tick() > tick || world.tick() < keyframe->tick) {
      load_keyframe(*keyframe, source_, world);
      ended_ = false;
      follow(*keyframe, false);
    }
    while (world.tick() < tick) step();
  }

  /// Those that were given at this tick count: they are on the next tick's line, or on the last line.
  [[nodiscard]] std::span<const RecordedCommand> commands_at(uint64_t tick) const {
    if (held_tick(tick, "tick") < lines_.back().tick) return line_at(tick + 1).commands;
    return end_ ? std::span{end_->commands} : std::span<const RecordedCommand>{};
  }

  [[nodiscard]] fxs_replay_info info(std::string& lent) const {
    const bool held = holds(world.tick());
    const uint64_t recorded = !held ? 0 : ended_ ? end_->hash : line_at(world.tick()).hash;
    lent = refusal_;
    return {.start_tick = lines_.front().tick,
            .last_tick = lines_.back().tick,
            .recorded_hash = recorded,
            .simulation = simulation_,
            .complete = end_.has_value(),
            .in_sync = held && world.hash() == recorded,
            .refusal = lent.c_str(),
            .parted_at = parted_at_.value_or(0),
            .parted = parted_at_.has_value(),
            .inputs_only = inputs_only_,
            .keyframe_is_next = holds(world.tick() + 1) && !line_at(world.tick() + 1).snapshot.empty()};
  }

 private:
  void follow(const ReplayTick& line, bool take_up_keyframe) {
    if (simulation_ != simulation_number) follow_recording(line, source_, take_up_keyframe, world, parted_at_);
  }

  void on_restore(const World& restored) override {
    // The tick does not say whether the last line's commands are in, but the hash does.
    ended_ = end_ && restored.tick() == end_->tick && restored.hash() == end_->hash && end_->hash != lines_.back().hash;
    refusal_.clear();
  }

  [[nodiscard]] bool holds(uint64_t tick) const { return tick >= lines_.front().tick && tick <= lines_.back().tick; }
  [[nodiscard]] const ReplayTick& line_at(uint64_t tick) const {
    return lines_[static_cast<size_t>(tick - lines_.front().tick)];
  }
  [[nodiscard]] uint64_t held_tick(uint64_t tick, const char* field) const {
    if (holds(tick)) return tick;
    throw Error(ErrorCode::OutOfRange, field,
                "the replay holds ticks " + std::to_string(lines_.front().tick) + " to " +
                    std::to_string(lines_.back().tick) + ", not " + std::to_string(tick));
  }

  const std::string text_;
  const std::string source_;
  uint32_t simulation_ = 0;
  bool inputs_only_ = false;
  std::vector<ReplayTick> lines_;  ///< The start, which has a snapshot, and then each tick.
  std::optional<ReplayTick> end_;
  bool ended_ = false;  ///< The last line's commands are applied.
  std::string refusal_;
  std::optional<uint64_t> parted_at_;
};

/// Points into `lent`.
fxs_difference replay_difference_to_c(bool found, ReplayDifference& lent) {
  fxs_difference c = difference_to_c(lent.state ? *lent.state : lent.state.emplace(), lent.tick);
  c.found = found;
  c.reason = lent.reason.c_str();
  c.command_a = lent.command_a.c_str();
  c.command_b = lent.command_b.c_str();
  return c;
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_replay_open(const void* bytes, size_t size, const char* source, fxs_replay* replay, fxs_world* world) {
  return guarded([&] {
    required(replay, "replay");
    required(world, "world");
    issue_handles(std::make_shared<ReplayObject>(text_in(bytes, size), source != nullptr ? source : "replay"), *replay,
                  *world);
  });
}

fxs_status fxs_replay_step(fxs_replay replay, fxs_bool* stepped) {
  return guarded([&] {
    fxs_bool& result = required(stepped, "stepped");
    result = Writing<ReplayObject> { replay } -> step();
  });
}

fxs_status fxs_replay_seek(fxs_replay replay, uint64_t tick) {
  return guarded([&] {
    Writing<ReplayObject> { replay } -> seek(tick);
  });
}

fxs_status fxs_replay_get_info(fxs_replay replay, fxs_replay_info* out, uint32_t out_size) {
  return guarded([&] {
    thread_local std::string lent;
    Output{out, out_size}.write(Reading<ReplayObject> { replay } -> info(lent));
  });
}

fxs_status fxs_replay_commands(fxs_replay replay, uint64_t tick, uint64_t* due, fxs_command* out, uint32_t out_size,
                               uint32_t capacity, uint32_t* total) {
  return guarded([&] {
    thread_local Loans loans;
    const Output output{out, out_size, capacity};
    uint32_t& result = required(total, "total");
    const Reading<ReplayObject> source{replay};
    const std::span<const RecordedCommand> commands = source->commands_at(tick);
    loans.clear();
    result = output.fill(commands, [&](const RecordedCommand& each) { return to_c(each.command, loans, out_size); });
    if (due == nullptr) return;
    Output{due, sizeof *due, capacity}.fill(
        commands, [](const RecordedCommand& each) { return each.due.value_or(FXS_NOT_SCHEDULED); });
  });
}

fxs_status fxs_verify_replay(const void* bytes, size_t size, fxs_verdict* out, uint32_t out_size) {
  static_assert(FXS_REPLAY_UNREADABLE == static_cast<int>(ReplayStatus::Unreadable));
  return guarded([&] {
    thread_local Verdict lent;
    const Output output{out, out_size};
    lent = verify_replay_text(std::string(text_in(bytes, size)));
    output.write({.status = static_cast<uint32_t>(lent.status),
                  .ticks = lent.ticks,
                  .first_bad_tick = lent.first_bad_tick.value_or(0),
                  .message = lent.message.c_str(),
                  .has_first_bad_tick = lent.first_bad_tick.has_value()});
  });
}

fxs_status fxs_world_first_difference(fxs_world a, fxs_world b, fxs_difference* out, uint32_t out_size) {
  return guarded([&] {
    thread_local ReplayDifference lent;
    const Output output{out, out_size};
    // Locks are taken in one order, and none twice.
    const Reading<> low{std::min(a, b)};
    std::optional<Reading<>> high;
    if (a != b) high.emplace(std::max(a, b));
    const World& first = a <= b ? low->world : (*high)->world;
    const World& second = b <= a ? low->world : (*high)->world;
    lent = {.state = first_difference(first, second)};
    const bool found = lent.state.has_value();
    if (found) lent.tick = first.tick();
    output.write(replay_difference_to_c(found, lent));
  });
}

fxs_status fxs_replay_first_difference(fxs_replay a, fxs_replay b, fxs_difference* out, uint32_t out_size) {
  return guarded([&] {
    thread_local ReplayDifference lent;
    const Output output{out, out_size};
    const std::optional<ReplayDifference> found =
        first_difference(find_object<ReplayObject>(a)->reader(), find_object<ReplayObject>(b)->reader());
    lent = found.value_or(ReplayDifference{});
    output.write(replay_difference_to_c(found.has_value(), lent));
  });
}
