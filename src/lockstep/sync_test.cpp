#include <deque>

#include "fixstep/lockstep_sync_test.hpp"
#include "lockstep/desync.hpp"
#include "lockstep/suspendable.hpp"
#include "lockstep/timeline.hpp"

namespace fixstep {

using namespace detail::lockstep;

namespace {

uint32_t checked_depth(uint32_t depth) {
  if (depth == 0 || depth > max_ticks_ahead) throw Error(ErrorCode::OutOfRange, "depth", "must be from 1 to 256");
  return depth;
}

}  // namespace

class SyncTest::Impl {
 public:
  Impl(World& world, std::unique_ptr<GameLink> game, uint32_t depth, Bytes game_bytes)
      : world_(world), game_(std::move(game)), timeline_(world, *game_, checked_depth(depth) + 1), depth_(depth) {
    timeline_.restart(std::move(game_bytes));
  }

  Task<std::optional<Desync>> step(std::span<const PlayerInput> players) {
    if (players.size() > max_players) throw Error(ErrorCode::LimitExceeded, "players", "must be at most 64");
    Frame frame{.inputs = {world_.tick(), {players.begin(), players.end()}}};
    for (uint32_t seat = 0; seat < players.size(); ++seat) frame.inputs.present.add(seat);
    frame.hash = co_await timeline_.play(frame);
    if (frames_.size() == depth_) frames_.pop_front();
    frames_.push_back(std::move(frame));
    co_await game_->tell_events(world_.tick(), world_.events(), Certainty::Confirmed);

    const uint64_t tick = world_.tick();
    const auto attempt = [this] { return play_again(); };
    std::optional<Desync> desync = co_await timeline_.all_or_nothing(attempt);
    if (desync) co_await timeline_.roll_back(tick);
    co_return desync;
  }

 private:
  Task<std::optional<Desync>> play_again() {
    if (world_.hash() != world_.audit_hash()) co_return stale_hash();
    co_await timeline_.roll_back(frames_.front().inputs.tick);
    for (const Frame& frame : frames_) {
      timeline_.apply(frame);
      const uint64_t hash = co_await timeline_.step_again(frame.inputs);
      if (hash != frame.hash) co_return what_differs();
    }
    co_return std::nullopt;
  }

  [[nodiscard]] Desync what_differs() const {
    return diagnose(timeline_.dump(world_.tick()),
                    {.tick = world_.tick(), .snapshot = save_snapshot(world_), .game_bytes = timeline_.game_bytes()});
  }

  /// The incremental hash differs from a fresh one, so something wrote to the world's memory directly.
  [[nodiscard]] std::optional<Desync> stale_hash() const {
    return Desync{.tick = world_.tick(),
                  .difference = Difference{.field = "hash",
                                           .value_a = std::to_string(world_.hash()),
                                           .value_b = std::to_string(world_.audit_hash())},
                  .actual_snapshot = save_snapshot(world_)};
  }

  World& world_;
  std::unique_ptr<GameLink> game_;
  Timeline timeline_;
  std::deque<Frame> frames_;
  uint32_t depth_;
};

SyncTest::SyncTest(World& world, LockstepGame& game, uint32_t depth)
    : SyncTest(Suspendable::sync_test(world, std::make_unique<GameLink>(game), depth, GameLink{game}.save_now())) {}
SyncTest::SyncTest(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
SyncTest::SyncTest(SyncTest&& other) noexcept = default;
SyncTest& SyncTest::operator=(SyncTest&& other) noexcept = default;
SyncTest::~SyncTest() = default;

std::optional<Desync> SyncTest::step(std::span<const PlayerInput> players) { return impl_->step(players).get(); }

SyncTest Suspendable::sync_test(World& world, std::unique_ptr<GameLink> game, uint32_t depth, Bytes game_bytes) {
  return SyncTest{std::make_unique<SyncTest::Impl>(world, std::move(game), depth, std::move(game_bytes))};
}

Task<std::optional<Desync>> Suspendable::step(SyncTest& test, std::span<const PlayerInput> players) {
  return test.impl_->step(players);
}

}  // namespace fixstep
