#include <deque>
#include <ostream>
#include <utility>

#include "fixstep/checkpoint.hpp"
#include "fixstep/limits.hpp"
#include "fixstep/replay.hpp"
#include "io/binary/base64.hpp"
#include "io/binary/codec_surfaces.hpp"
#include "io/files/zstd_stream.hpp"
#include "io/json/json_write.hpp"
#include "io/replay/line_members.hpp"
#include "io/replay/match_writer.hpp"
#include "io/replay/replay_format.hpp"
#include "io/replay/replay_sink.hpp"
#include "io/snapshot/snapshot_state.hpp"

namespace fixstep {

using detail::json::hash_text;
using detail::json::Writer;

std::string detail::command_json(const Command& command, std::optional<uint64_t> due, SurfaceNames& surfaces,
                                 const World* names) {
  Writer out = names != nullptr ? Writer{*names} : Writer{};
  out.name_surfaces(surfaces);
  out.open('{').members(command);
  if (due) out.member("due", *due);
  return out.close('}').take();
}

namespace {

using detail::append_hash;
using detail::append_list;
using detail::FileSink;
using detail::FunctionSink;
using detail::ReplaySink;

void write_to_stream(std::ostream& out, std::string_view line) {
  if (!out.write(line.data(), static_cast<std::streamsize>(line.size())).flush()) {
    throw Error(ErrorCode::Io, "", "the stream has failed");
  }
}

RecorderOptions options_for(const std::filesystem::path& file, RecorderOptions options) {
  if (detail::has_extension(file, ".zst")) options.compress = true;
  return options;
}

/// Comes before the file is cut, so that a mistake leaves it whole.
void require_resumable(const World& world, const ResumePoint& from) {
  if (from.complete) throw Error(ErrorCode::InvalidState, "", "the replay is complete, so nothing can be added to it");
  if (world.tick() != from.tick || world.hash() != from.internal.world_hash)
    throw Error(ErrorCode::InvalidState, "world", "is not as resume_match left it");
}

}  // namespace

class Recorder::Impl : public Observer {
 public:
  Impl(World& world, const RecorderOptions& options, std::unique_ptr<ReplaySink> sink)
      : world_(world),
        options_(options),
        sink_(std::move(sink)),
        start_tick_(world.tick()),
        written_tick_(world.tick()),
        written_hash_(world.hash()) {
    if (options.compress) zstd_.emplace(0, 0);
    Writer out;
    out.open('{').member("format", detail::replay_format).member("version", detail::replay_version);
    out.member("simulation", simulation_number);
    if (options.inputs_only) out.member("inputs_only", true);
    out.member("start_tick", written_tick_).member("start_hash", hash_text(written_hash_));
    line_ = out.member("snapshot", detail::to_base64(keyframe())).close('}').take();
    write_line();
    world.attach(*this);
  }

  Impl(World& world, const ResumePoint& from, std::unique_ptr<ReplaySink> sink)
      : world_(world),
        options_(from.options),
        sink_(std::move(sink)),
        start_tick_(from.tick),
        written_tick_(from.tick),
        written_hash_(from.internal.line_hash),
        surfaces_(from.internal.surfaces),
        match_(std::in_place, from.internal.game_hash, surfaces_),
        skips_commands_(options_.inputs_only) {
    if (!from.internal.closing.empty()) sink_->write(from.internal.closing);
    if (options_.compress) zstd_.emplace(from.internal.text_bytes, from.keep_bytes);
    if (from.internal.lacks_line_break) write_line();
    for (const RecordedCommand& each : from.internal.reactions) on_command(world, each.command, each.due);
    match_start_ = {from.tick, world.hash(), coming_.commands};
    world.attach(*this);
  }

  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() override { detach(); }

  void on_command(const World& world, const Command& command, std::optional<uint64_t> due) override {
    if (error_ || world.tick() < written_tick_) return;
    if (!skips_commands_) append(coming_.commands, detail::command_json(command, due, surfaces_));
    if (between_frames_) outside_commands_.push_back({command, due});
  }

  void on_step(const World& world) override {
    if (error_) return;
    if (world.tick() <= written_tick_) {
      coming_.commands.clear();  // This tick is being played again, and its pair filter's commands are written.
      return check_rejoined(world);
    }
    if (match_ ? !held_.empty() : options_.inputs_only)
      return stop("the world was stepped, but not by a LockstepHost that was told to record");
    coming_.tick = world.tick();
    coming_.hash = world.hash();
    const uint32_t interval = options_.keyframe_interval;
    if (interval != 0 && coming_.tick % interval == 0) keep_error([&] { coming_.snapshot = keyframe(); });
    skips_commands_ = options_.inputs_only && coming_.snapshot.empty();  // A keyframe holds the game's reactions.
    held_.push_back(std::exchange(coming_, {}));
    if (!options_.hold_until_confirmed) confirm(world.tick());
  }

  void on_tick_failed(const World& /*world*/) override { tick_failed_ = true; }

  void on_restore(const World& world) override {
    if (!std::exchange(tick_failed_, false) && !options_.hold_until_confirmed) {
      return stop("the world was restored; to record through rollbacks, set hold_until_confirmed");
    }
    coming_ = {};
    outside_commands_.clear();
    if (world.tick() < written_tick_) playing_again_ = true;
    while (!held_.empty() && held_.back().tick > world.tick()) held_.pop_back();
    if (match_) skips_commands_ = options_.inputs_only;
    if (match_ && world.tick() == match_start_.tick && world.hash() == match_start_.hash) {
      coming_.commands = match_start_.commands;
      return;
    }
    if (held_.empty() && world.tick() <= written_tick_) return check_rejoined(world);
    if (held_.empty() || held_.back().tick != world.tick() || held_.back().hash != world.hash()) stop_astray(world);
  }

  void on_release(const World& /*world*/) override {
    attached_ = false;
    stop("the world was assigned to, moved or destroyed; finish the recording first");
  }

  void add_input(uint64_t tick, uint32_t player, std::span<const uint8_t> bytes) {
    Writer out;
    out.open('{').member("player", player).member("bytes", detail::to_base64(bytes)).close('}');
    add_game_data(tick, {out.take(), {}});
  }

  void set_game_hash(uint64_t tick, uint64_t hash) {
    if (!match_) add_game_data(tick, {{}, hash});
  }

  void begin_match(const World& world, uint64_t game_version, std::span<const uint8_t> game_bytes) {
    if (error_) return;
    const auto refuse = [](const char* cause) { throw Error(ErrorCode::InvalidState, "recorder", cause); };
    if (!attached_) refuse("is finished");
    if (&world != &world_) refuse("records another world than the host's");
    if (world.tick() != (match_ ? written_tick_ : start_tick_)) refuse("has ticks that the host did not record");
    if (match_ && (match_->game_hash() != hash_bytes(game_bytes) ||
                   (world.tick() == match_start_.tick && world.hash() != match_start_.hash))) {
      refuse("has recorded a match, and the world or the game has changed since");
    }
    if (!match_) {
      line_ = "{\"after_tick\":" + std::to_string(written_tick_);
      match_.emplace(0, surfaces_)
          .append_start(line_, {game_version, options_.keyframe_interval}, game_bytes, coming_.commands);
      line_ += '}';
      keep_error([&] { write_line(); });
    }
    await_frame();
    match_start_ = {world.tick(), world.hash(), coming_.commands};
  }

  void begin_frame() { between_frames_ = false; }

  void add_frame(std::span<const RecordedCommand> directives, const TickInputs& inputs,
                 std::span<const uint8_t> game_bytes) {
    if (error_ || !attached_ || !match_ || held_.empty()) return;
    keep_error([&] {
      const Line& line = held_.front();
      start_tick_line(line);
      outside_commands_.insert(outside_commands_.end(), directives.begin(), directives.end());
      match_->append_tick(line_, outside_commands_, inputs, game_bytes,
                          line.snapshot.empty() ? nullptr : &coming_.commands);
      end_tick_line(line);
    });
    held_.clear();
    outside_commands_.clear();
    await_frame();
  }

  void confirm(uint64_t tick) {
    if (match_) return;  // `add_frame` writes each tick.
    keep_error([&] {
      for (; !error_ && !held_.empty() && held_.front().tick <= tick; held_.pop_front()) {
        start_tick_line(held_.front());
        end_tick_line(held_.front());
      }
    });
  }

  void finish() {
    const bool first = attached_;
    detach();
    if (first && !error_) keep_error([&] { write_end(); });
    if (error_) throw Error(*error_);
  }

  [[nodiscard]] bool failed() const { return error_.has_value(); }
  [[nodiscard]] uint64_t written_tick() const { return written_tick_; }
  [[nodiscard]] const ReplaySink& sink() const { return *sink_; }

 private:
  /// What the game adds to a tick. Here and in Line, a list is JSON without its brackets.
  struct GameData {
    std::string inputs;
    std::optional<uint64_t> hash;

    void add(const GameData& more) {
      if (!more.inputs.empty()) append(inputs, more.inputs);
      if (more.hash) hash = more.hash;
    }
  };

  /// A tick that is not written yet.
  struct Line {
    uint64_t tick = 0;
    uint64_t hash = 0;
    std::string commands;
    GameData game;
    std::vector<uint8_t> snapshot;
  };

  static void append(std::string& list, const std::string& item) { (list += list.empty() ? "" : ",") += item; }

  std::vector<uint8_t> keyframe() {
    return detail::frame_snapshot(detail::encode_state(detail::state_of(world_), &surfaces_));
  }

  /// Adds the meshes and heightmaps that no line has given. Some may be of later ticks, or of ticks that were undone.
  void append_new_surfaces() {
    const std::vector<Geometry3D> surfaces = surfaces_.take_new();
    if (surfaces.empty()) return;
    line_.pop_back();
    detail::append_key(line_, "surfaces") += '{';
    for (const Geometry3D& surface : surfaces)
      detail::append_bytes(line_, hash_text(detail::SurfaceFacts::of(surface).hash), detail::encode_surface(surface));
    line_ += "}}";
  }

  void append_game_data(const GameData& game) {
    append_list(line_, "inputs", game.inputs);
    if (game.hash) append_hash(line_, "game_hash", *game.hash);
  }

  void add_game_data(uint64_t tick, const GameData& game) {
    if (error_ || (!attached_ && tick > written_tick_) || is_repeat(tick, game)) return;
    if (!attached_) throw Error(ErrorCode::InvalidState, "", "the recording is finished");
    if (in_sink_ && tick <= written_tick_ + 1)
      throw Error(ErrorCode::InvalidState, "tick", "is being written to the sink");
    if (tick < written_tick_) {
      throw Error(ErrorCode::InvalidValue, "tick",
                  "is too early: the replay is written up to tick " + std::to_string(written_tick_));
    }
    if (tick == written_tick_) return write_addendum(game);
    const uint64_t ahead = tick - written_tick_ - 1;
    if (ahead > held_.size()) throw Error(ErrorCode::InvalidValue, "tick", "is later than the coming step");
    (ahead == held_.size() ? coming_ : held_[static_cast<size_t>(ahead)]).game.add(game);
  }

  /// Whether a rollback is giving a written tick's data a second time. Only the last one's is kept to compare with.
  [[nodiscard]] bool is_repeat(uint64_t tick, const GameData& game) const {
    if (!playing_again_ || tick > written_tick_) return false;
    if (tick < written_tick_) return true;
    return game.hash ? game.hash == written_game_.hash : written_game_.inputs.find(game.inputs) != std::string::npos;
  }

  /// After a rollback past written ticks, play must arrive at the recorded state again.
  void check_rejoined(const World& world) {
    if (world.tick() == written_tick_ && world.hash() != written_hash_) stop_astray(world);
  }

  void stop_astray(const World& world) {
    stop("a restore led to a state at tick " + std::to_string(world.tick()) +
         " that is not the recorded one; take checkpoints right after a step");
  }

  void stop(const std::string& cause) {
    if (error_) return;
    error_.emplace(ErrorCode::InvalidState, sink_->name(),
                   "recording stopped after tick " + std::to_string(written_tick_) + ": " + cause);
  }

  template <class Write>
  void keep_error(Write write) {
    try {
      write();
    } catch (const Error& error) {
      error_ = error;
    }
  }

  void await_frame() {
    between_frames_ = true;
    skips_commands_ = options_.inputs_only;
    if (skips_commands_) coming_.commands.clear();
  }

  // A server writes tens of thousands of these lines a second, so they are spelled straight into one buffer.
  void start_tick_line(const Line& line) {
    line_ = "{\"tick\":";
    line_ += std::to_string(line.tick);
    append_hash(line_, "hash", line.hash);
    append_list(line_, "commands", line.commands);
    append_game_data(line.game);
  }

  void end_tick_line(const Line& line) {
    if (!line.snapshot.empty()) detail::append_bytes(line_, "snapshot", line.snapshot);
    line_ += '}';
    write_line();
    written_tick_ = line.tick;
    written_hash_ = line.hash;
    written_game_ = line.game;
    playing_again_ = false;
  }

  /// A tick's line is written within its step, so that a killed process keeps it. What the game adds after the step
  /// therefore needs a line of its own.
  void write_addendum(const GameData& game) {
    line_ = "{\"after_tick\":" + std::to_string(written_tick_);
    append_game_data(game);
    line_ += '}';
    written_game_.add(game);
    keep_error([&] { write_line(); });
  }

  void write_end() {
    const bool up_to_date = world_.tick() == written_tick_;
    line_ = "{\"end_tick\":" + std::to_string(written_tick_);
    append_hash(line_, "end_hash", up_to_date ? world_.hash() : written_hash_);
    if (up_to_date && !options_.inputs_only) append_list(line_, "commands", coming_.commands);
    if (up_to_date && coming_.game.hash) append_hash(line_, "game_hash", *coming_.game.hash);
    line_ += '}';
    write_line(true);
    sink_->commit();
  }

  void write_line(bool is_last = false) {
    append_new_surfaces();
    if (line_.size() > limits::file_bytes)
      throw Error(ErrorCode::LimitExceeded, sink_->name(), "a line is past the size limit");
    line_ += '\n';
    in_sink_ = true;  // If the sink throws, the recording has failed and this no longer matters.
    sink_->write(zstd_ ? zstd_->compress(line_, is_last) : std::string_view{line_});
    in_sink_ = false;
  }

  void detach() {
    if (std::exchange(attached_, false)) world_.detach(*this);
  }

  World& world_;
  RecorderOptions options_;
  std::unique_ptr<ReplaySink> sink_;
  std::optional<detail::ZstdWriter> zstd_;
  std::string line_;
  uint64_t start_tick_;
  uint64_t written_tick_;
  uint64_t written_hash_;
  GameData written_game_;  ///< Of the last written tick.
  std::deque<Line> held_;
  Line coming_;
  detail::SurfaceNames surfaces_;
  std::optional<detail::MatchWriter> match_;
  /// The world when a host took it over. That host's first checkpoint has these commands in it already.
  Line match_start_;
  std::optional<Error> error_;
  bool skips_commands_ = false;
  bool between_frames_ = false;
  /// Given to a match's world between its ticks. Players recover from that, so the next frame must hold them.
  std::vector<RecordedCommand> outside_commands_;
  bool attached_ = true;
  bool tick_failed_ = false;    ///< The coming restore only undoes one tick, so recording can go on.
  bool playing_again_ = false;  ///< A rollback went back past written ticks.
  bool in_sink_ = false;
};

Recorder::Recorder(World& world, const std::filesystem::path& file, const RecorderOptions& options)
    : impl_(std::make_unique<Impl>(world, options_for(file, options), std::make_unique<FileSink>(file))) {}

Recorder::Recorder(World& world, std::ostream& out, const RecorderOptions& options)
    : Recorder(
          world, [&out](std::string_view line) { write_to_stream(out, line); }, options) {}

Recorder::Recorder(World& world, std::function<void(std::string_view line)> sink, const RecorderOptions& options)
    : impl_(std::make_unique<Impl>(world, options, std::make_unique<FunctionSink>(std::move(sink)))) {}

Recorder::Recorder(World& world, const ResumePoint& from, const std::filesystem::path& file) {
  require_resumable(world, from);
  impl_ = std::make_unique<Impl>(world, from, std::make_unique<FileSink>(file, from.keep_bytes));
}

Recorder::Recorder(World& world, const ResumePoint& from, std::function<void(std::string_view line)> sink) {
  require_resumable(world, from);
  impl_ = std::make_unique<Impl>(world, from, std::make_unique<FunctionSink>(std::move(sink)));
}

Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::add_input(uint64_t tick, uint32_t player, std::span<const uint8_t> bytes) {
  impl_->add_input(tick, player, bytes);
}
void Recorder::set_game_hash(uint64_t tick, uint64_t hash) { impl_->set_game_hash(tick, hash); }
void Recorder::confirm(uint64_t tick) { impl_->confirm(tick); }
void Recorder::finish() { impl_->finish(); }
bool Recorder::failed() const { return impl_->failed(); }
uint64_t Recorder::written_tick() const { return impl_->written_tick(); }
std::filesystem::path Recorder::location() const {
  const std::filesystem::path* file = impl_->sink().location();
  return file != nullptr ? *file : std::filesystem::path{};
}

void detail::ReplayAccess::begin_match(Recorder& recorder, const World& world, uint64_t game_version,
                                       std::span<const uint8_t> game_bytes) {
  recorder.impl_->begin_match(world, game_version, game_bytes);
}

void detail::ReplayAccess::begin_frame(Recorder& recorder) { recorder.impl_->begin_frame(); }

void detail::ReplayAccess::add_frame(Recorder& recorder, std::span<const RecordedCommand> directives,
                                     const TickInputs& inputs, std::span<const uint8_t> game_bytes) {
  recorder.impl_->add_frame(directives, inputs, game_bytes);
}

}  // namespace fixstep
