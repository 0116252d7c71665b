#include "capi/objects.hpp"
#include "fixstep/checkpoint.hpp"
#include "fixstep/snapshot.hpp"

namespace fixstep::detail::capi {
namespace {

/// Its lock is always taken before a world's.
struct CheckpointObject final : Object {
  static constexpr Kind kind{"checkpoint"};
  CheckpointObject() : Object(kind) {}
  std::shared_mutex& mutex() { return own_mutex; }

  Checkpoint checkpoint;
  std::shared_mutex own_mutex;
};

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_checkpoint_create(fxs_checkpoint* out) {
  return guarded([&] {
    fxs_checkpoint& handle = required(out, "out");
    handle = issue_handle(std::make_shared<CheckpointObject>());
  });
}

fxs_status fxs_checkpoint_save(fxs_checkpoint checkpoint, fxs_world world, const void* game_bytes, size_t size) {
  return guarded([&] {
    const Writing<CheckpointObject> target{checkpoint};
    const Reading<> source{world};
    const std::span<const uint8_t> bytes = bytes_in(game_bytes, size, "game_bytes");
    try {
      target->checkpoint.save(source->world, bytes);
    } catch (...) {
      target->checkpoint = {};  // Half a state must never reach a world.
      throw;
    }
  });
}

fxs_status fxs_checkpoint_restore(fxs_checkpoint checkpoint, fxs_world world) {
  return guarded([&] {
    const Reading<CheckpointObject> source{checkpoint};
    source->checkpoint.restore(Writing<> { world } -> world);
  });
}

fxs_status fxs_checkpoint_tick(fxs_checkpoint checkpoint, uint64_t* out) {
  return guarded([&] {
    required(out, "out") = Reading<CheckpointObject> { checkpoint } -> checkpoint.tick();
  });
}

fxs_status fxs_checkpoint_game_bytes(fxs_checkpoint checkpoint, const void** bytes, size_t* size) {
  return guarded([&] {
    thread_local std::vector<uint8_t> lent;
    const Reading<CheckpointObject> source{checkpoint};
    const ByteOutput output{bytes, size};
    const std::span<const uint8_t> saved = source->checkpoint.game_bytes();
    lent.assign(saved.begin(), saved.end());
    output.lend(lent);
  });
}

fxs_status fxs_world_save_snapshot(fxs_world world, const void** bytes, size_t* size) {
  return read_world(world, [&](const World& own) {
    thread_local std::vector<uint8_t> lent;
    const ByteOutput output{bytes, size};
    output.lend(lent = save_snapshot(own));
  });
}

fxs_status fxs_world_load_snapshot(fxs_world world, const void* bytes, size_t size) {
  return change_world(world, [&](World& own) { load_snapshot(bytes_in(bytes, size), own); });
}
