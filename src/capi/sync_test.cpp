#include "capi/field_readers.hpp"
#include "capi/lockstep_values.hpp"
#include "capi/polling.hpp"
#include "lockstep/protocol.hpp"
#include "lockstep/suspendable.hpp"

namespace fixstep::detail::capi {
namespace {

class SyncTestObject final : public PolledObject {
 public:
  static constexpr Kind kind{"sync test", &PolledObject::kind};

  explicit SyncTestObject(fxs_world own_world) : PolledObject(kind, own_world) {}
  ~SyncTestObject() override {
    const std::lock_guard lock{mutex()};
    stop();
  }

  void open(uint32_t depth, uint32_t skip, std::span<const uint8_t> game_bytes) {
    const std::lock_guard lock{mutex()};
    test_ = lockstep::Suspendable::sync_test(world, make_link(skip), depth, {game_bytes.begin(), game_bytes.end()});
  }

  void step(const fxs_player_input* players, uint32_t count) {
    require_idle();
    require_count("players", count, 0, lockstep::max_players);
    players_.resize(items(players, count, "players").size());
    for (size_t i = 0; i < count; ++i) {
      within_field([&] { return item_name("players", i); },
                   [&] { read_player_input(input_at(players, i, ""), players_[i]); });
    }
    lent_desync = nullptr;
    start();
  }

  const fxs_desync* lent_desync = nullptr;

 private:
  lockstep::Task<> work() override {
    desync_ = co_await lockstep::Suspendable::step(*test_, players_);
    desync_loans_.clear();
    if (desync_) lent_desync = lend_desync(*desync_, desync_loans_);
  }

  std::optional<SyncTest> test_;
  std::vector<PlayerInput> players_;
  std::optional<Desync> desync_;
  Loans desync_loans_;
};

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_sync_test_create(fxs_world world, uint32_t depth, uint32_t skip, const void* game_bytes, size_t size,
                                fxs_sync_test* out) {
  return guarded([&] {
    fxs_sync_test& handle = required(out, "out");
    const auto object = std::make_shared<SyncTestObject>(world);
    object->open(depth, skip, bytes_in(game_bytes, size, "game_bytes"));
    handle = issue_handle(object);
  });
}

fxs_status fxs_sync_test_step(fxs_sync_test test, const fxs_player_input* players, uint32_t count) {
  return with_object<SyncTestObject>(test, [&](SyncTestObject& own) { own.step(players, count); });
}

fxs_status fxs_sync_test_desync(fxs_sync_test test, const fxs_desync** out) {
  return with_object<SyncTestObject>(test, [&](const SyncTestObject& own) {
    own.require_idle();
    required(out, "out") = own.lent_desync;
  });
}
