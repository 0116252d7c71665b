#include <deque>
#include <ostream>
#include <utility>

#include "fixstep/limits.hpp"
#include "fixstep/replay.hpp"
#include "io/binary/base64.hpp"
#include "io/files/input_file.hpp"
#include "io/files/output_file.hpp"
#include "io/json/json_write.hpp"
#include "io/replay/replay_format.hpp"

namespace fixstep {

using detail::json::hash_text;
using detail::json::Writer;

std::string detail::command_json(const Command& command, std::optional<uint64_t> due, const World* names) {
  Writer out = names != nullptr ? Writer{*names} : Writer{};
  out.open('{').members(command);
  if (due) out.member("due", *due);
  return out.close('}').take();
}

namespace {

/// Where the lines go. It is an interface so that a program that records to memory links no file code.
class ReplaySink {
 public:
  virtual ~ReplaySink() = default;
  virtual void write(std::string_view line) = 0;
  virtual void commit() {}
  [[nodiscard]] virtual std::string name() const { return "replay"; }
  [[nodiscard]] virtual const std::filesystem::path* location() const { return nullptr; }
};

class FileSink final : public ReplaySink {
 public:
  explicit FileSink(const std::filesystem::path& path) : file_(path, detail::OutputFile::Kind::Growing) {}

  void write(std::string_view line) override { file_.write(line); }
  void commit() override { file_.commit(); }
  [[nodiscard]] std::string name() const override { return detail::path_text(file_.location()); }
  [[nodiscard]] const std::filesystem::path* location() const override { return &file_.location(); }

 private:
  detail::OutputFile file_;
};

class FunctionSink final : public ReplaySink {
 public:
  explicit FunctionSink(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  void write(std::string_view line) override {
    try {
      take_(line);
    } catch (const std::exception& error) {
      throw Error(ErrorCode::Io, name(), std::string("cannot be written: ") + error.what());
    }
  }

 private:
  std::function<void(std::string_view)> take_;
};

void write_to_stream(std::ostream& out, std::string_view line) {
  if (!out.write(line.data(), static_cast<std::streamsize>(line.size())).flush()) {
    throw Error(ErrorCode::Io, "", "the stream has failed");
  }
}

}  // namespace

class Recorder::Impl : public Observer {
 public:
  Impl(World& world, const RecorderOptions& options, std::unique_ptr<ReplaySink> sink)
      : world_(world),
        options_(options),
        sink_(std::move(sink)),
        written_tick_(world.tick()),
        written_hash_(world.hash()) {
    Writer out;
    out.open('{').member("format", detail::replay_format).member("version", detail::replay_version);
    out.member("simulation", simulation_number).member("start_tick", written_tick_);
    out.member("start_hash", hash_text(written_hash_)).member("snapshot", detail::to_base64(save_snapshot(world)));
    write(out.close('}').take());
    world.attach(*this);
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() override { detach(); }

  void on_command(const World& world, const Command& command, std::optional<uint64_t> due) override {
    if (!error_ && world.tick() >= written_tick_) append(coming_.commands, detail::command_json(command, due));
  }

  void on_step(const World& world) override {
    if (error_) return;
    if (world.tick() <= written_tick_) {
      coming_.commands.clear();  // This tick is being played again, and its pair filter's commands are written.
      return check_rejoined(world);
    }
    coming_.tick = world.tick();
    coming_.hash = world.hash();
    const uint32_t interval = options_.keyframe_interval;
    if (interval != 0 && coming_.tick % interval == 0) coming_.snapshot = save_snapshot(world);
    held_.push_back(std::exchange(coming_, {}));
    if (!options_.hold_until_confirmed) confirm(world.tick());
  }

  void on_tick_failed(const World& /*world*/) override { tick_failed_ = true; }

  void on_restore(const World& world) override {
    if (!std::exchange(tick_failed_, false) && !options_.hold_until_confirmed) {
      return stop("the world was restored; to record through rollbacks, set hold_until_confirmed");
    }
    coming_ = {};
    if (world.tick() < written_tick_) playing_again_ = true;
    while (!held_.empty() && held_.back().tick > world.tick()) held_.pop_back();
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

  void set_game_hash(uint64_t tick, uint64_t hash) { add_game_data(tick, {{}, hash}); }

  void confirm(uint64_t tick) {
    try {
      for (; !error_ && !held_.empty() && held_.front().tick <= tick; held_.pop_front()) write_tick(held_.front());
    } catch (const Error& error) {
      error_ = error;
    }
  }

  void finish() {
    const bool first = attached_;
    detach();
    try {
      if (first && !error_) write_end();
    } catch (const Error& error) {
      error_ = error;
    }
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

  static void add_list(Writer& out, std::string_view key, const std::string& list) {
    if (!list.empty()) out.key(key).open('[').raw(list).close(']');
  }

  static void add_members(Writer& out, const GameData& game) {
    add_list(out, "inputs", game.inputs);
    if (game.hash) out.member("game_hash", hash_text(*game.hash));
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

  void write_tick(const Line& line) {
    Writer out;
    out.open('{').member("tick", line.tick).member("hash", hash_text(line.hash));
    add_list(out, "commands", line.commands);
    add_members(out, line.game);
    if (!line.snapshot.empty()) out.member("snapshot", detail::to_base64(line.snapshot));
    write(out.close('}').take());
    written_tick_ = line.tick;
    written_hash_ = line.hash;
    written_game_ = line.game;
    playing_again_ = false;
  }

  /// A tick's line is written within its step, so that a killed process keeps it. What the game adds after the step
  /// therefore needs a line of its own.
  void write_addendum(const GameData& game) {
    Writer out;
    add_members(out.open('{').member("after_tick", written_tick_), game);
    written_game_.add(game);
    try {
      write(out.close('}').take());
    } catch (const Error& error) {
      error_ = error;
    }
  }

  void write_end() {
    const bool up_to_date = world_.tick() == written_tick_;
    Writer out;
    out.open('{').member("end_tick", written_tick_);
    out.member("end_hash", hash_text(up_to_date ? world_.hash() : written_hash_));
    if (up_to_date) add_list(out, "commands", coming_.commands);
    if (up_to_date && coming_.game.hash) out.member("game_hash", hash_text(*coming_.game.hash));
    write(out.close('}').take());
    sink_->commit();
  }

  void write(std::string line) {
    if (line.size() > limits::file_bytes)
      throw Error(ErrorCode::LimitExceeded, sink_->name(), "a line is past the size limit");
    line += '\n';
    in_sink_ = true;  // If the sink throws, the recording has failed and this no longer matters.
    sink_->write(line);
    in_sink_ = false;
  }

  void detach() {
    if (std::exchange(attached_, false)) world_.detach(*this);
  }

  World& world_;
  RecorderOptions options_;
  std::unique_ptr<ReplaySink> sink_;
  uint64_t written_tick_;
  uint64_t written_hash_;
  GameData written_game_;  ///< Of the last written tick.
  std::deque<Line> held_;
  Line coming_;
  std::optional<Error> error_;
  bool attached_ = true;
  bool tick_failed_ = false;    ///< The coming restore only undoes one tick, so recording can go on.
  bool playing_again_ = false;  ///< A rollback went back past written ticks.
  bool in_sink_ = false;
};

Recorder::Recorder(World& world, const std::filesystem::path& file, const RecorderOptions& options)
    : impl_(std::make_unique<Impl>(world, options, std::make_unique<FileSink>(file))) {}

Recorder::Recorder(World& world, std::ostream& out, const RecorderOptions& options)
    : Recorder(
          world, [&out](std::string_view line) { write_to_stream(out, line); }, options) {}

Recorder::Recorder(World& world, std::function<void(std::string_view line)> sink, const RecorderOptions& options)
    : impl_(std::make_unique<Impl>(world, options, std::make_unique<FunctionSink>(std::move(sink)))) {}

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

}  // namespace fixstep
