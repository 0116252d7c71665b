#include "capi/polling.hpp"
#include "capi/recorder_object.hpp"
#include "lockstep/match_playback.hpp"

namespace fixstep::detail::capi {
namespace {

class MatchPlayerObject final : public PolledObject {
 public:
  static constexpr Kind kind{"match player", &PolledObject::kind};
  enum class Work : uint8_t { Step, Seek, Resume };

  explicit MatchPlayerObject(fxs_world own_world) : PolledObject(kind, own_world) {}
  ~MatchPlayerObject() override {
    const std::lock_guard lock{mutex()};
    stop();
    playback_.reset();
  }

  void open(ReplayReader reader, uint32_t skip) {
    const std::lock_guard lock{mutex()};
    game_ = make_link(skip);
    playback_.emplace(world, *game_, std::move(reader));
  }

  /// `number` is the tick to seek, or the game's version.
  void begin(Work work, uint64_t number = 0) {
    require_idle();
    if (work_ == Work::Resume) refuse(ErrorCode::InvalidState, "player", "was used to resume, and plays no more");
    work_ = work;
    number_ = number;
    reached_ = false;
    start();
  }

  [[nodiscard]] fxs_match_player_info info() const {
    const ReplayReader& reader = playback_->reader();
    return {.start_tick = reader.start().tick,
            .game_version = reader.match().value_or(RecordedMatch{}).game_version,
            .first_bad_tick = playback_->first_bad_tick().value_or(0),
            .keep_bytes = point_ ? point_->keep_bytes : 0,
            .has_first_bad_tick = playback_->first_bad_tick().has_value(),
            .in_sync = playback_->in_sync(),
            .reached = reached_,
            .inputs_only = reader.inputs_only(),
            .complete = point_ && point_->complete};
  }

  [[nodiscard]] const ResumePoint& point() const {
    if (!point_) refuse(ErrorCode::InvalidState, "player", "has not resumed");
    return *point_;
  }

 private:
  lockstep::Task<> work() override {
    if (work_ == Work::Step) reached_ = co_await playback_->step();
    if (work_ == Work::Seek) reached_ = co_await playback_->seek(number_);
    if (work_ == Work::Resume) point_ = co_await playback_->resume(number_);
  }

  std::unique_ptr<lockstep::GameLink> game_;
  std::optional<lockstep::MatchPlayback> playback_;
  Work work_ = Work::Step;
  uint64_t number_ = 0;
  bool reached_ = false;
  std::optional<ResumePoint> point_;
};

fxs_status begin_work(fxs_match_player player, MatchPlayerObject::Work work, uint64_t number = 0) {
  return with_object<MatchPlayerObject>(player, [&](MatchPlayerObject& own) { own.begin(work, number); });
}

/// `start` makes the recorder, with the world locked.
template <class Start>
fxs_status record_on(fxs_match_player player, fxs_recorder* out, Start start) {
  return guarded([&] {
    const auto resumed = find_object<MatchPlayerObject>(player);
    const auto object = std::make_shared<RecorderObject>(resumed->home);
    fxs_recorder& handle = required(out, "out");
    const std::lock_guard lock{object->mutex()};
    start(*object, resumed->point());
    handle = issue_handle(object);
  });
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_match_player_open(fxs_world world, const void* bytes, size_t size, const char* source, uint32_t skip,
                                 fxs_match_player* out) {
  return guarded([&] {
    fxs_match_player& handle = required(out, "out");
    const auto object = std::make_shared<MatchPlayerObject>(world);
    object->open(ReplayReader::from_text(std::string(text_in(bytes, size)), source != nullptr ? source : "replay"),
                 skip);
    handle = issue_handle(object);
  });
}

fxs_status fxs_match_player_step(fxs_match_player player) { return begin_work(player, MatchPlayerObject::Work::Step); }

fxs_status fxs_match_player_seek(fxs_match_player player, uint64_t tick) {
  return begin_work(player, MatchPlayerObject::Work::Seek, tick);
}

fxs_status fxs_match_player_resume(fxs_match_player player, uint64_t game_version) {
  return begin_work(player, MatchPlayerObject::Work::Resume, game_version);
}

fxs_status fxs_match_player_get_info(fxs_match_player player, fxs_match_player_info* out, uint32_t out_size) {
  return with_object<MatchPlayerObject>(player, [&](const MatchPlayerObject& own) {
    Output{out, out_size}.write(own.info());
  });
}

fxs_status fxs_match_player_record_to_file(fxs_match_player player, const char* path, fxs_recorder* out) {
  return record_on(player, out, [&](RecorderObject& object, const ResumePoint& from) {
    object.recorder.emplace(object.world, from, path_in(path));
  });
}

fxs_status fxs_match_player_record_to_memory(fxs_match_player player, fxs_recorder* out) {
  return record_on(player, out, [](RecorderObject& object, const ResumePoint& from) {
    object.recorder.emplace(object.world, from, object.memory_sink());
  });
}
