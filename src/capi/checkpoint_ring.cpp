#include "capi/objects.hpp"
#include "fixstep/checkpoint.hpp"

namespace fixstep::detail::capi {
namespace {

/// Its lock is always taken before a world's.
struct RingObject final : Object {
  static constexpr Kind kind{"checkpoint ring"};
  explicit RingObject(uint32_t capacity) : Object(kind), ring(capacity) {}
  std::shared_mutex& mutex() { return own_mutex; }

  CheckpointRing ring;
  std::shared_mutex own_mutex;
};

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_checkpoint_ring_create(uint32_t capacity, fxs_checkpoint_ring* out) {
  return guarded([&] {
    fxs_checkpoint_ring& handle = required(out, "out");
    handle = issue_handle(std::make_shared<RingObject>(capacity));
  });
}

fxs_status fxs_checkpoint_ring_save(fxs_checkpoint_ring ring, fxs_world world, const void* game_bytes, size_t size) {
  return guarded([&] {
    const Writing<RingObject> target{ring};
    const Reading<> source{world};
    target->ring.save(source->world, bytes_in(game_bytes, size, "game_bytes"));
  });
}

fxs_status fxs_checkpoint_ring_restore(fxs_checkpoint_ring ring, uint64_t tick, fxs_world world) {
  return guarded([&] {
    const Reading<RingObject> source{ring};
    const Writing<> target{world};
    source->ring.restore(tick, target->world);
  });
}

fxs_status fxs_checkpoint_ring_game_bytes(fxs_checkpoint_ring ring, uint64_t tick, const void** bytes, size_t* size) {
  return guarded([&] {
    thread_local std::vector<uint8_t> lent;
    const Reading<RingObject> source{ring};
    const ByteOutput output{bytes, size};
    const Checkpoint* found = source->ring.find(tick);
    if (found == nullptr) throw Error(ErrorCode::OutOfRange, "tick", "the ring does not hold " + std::to_string(tick));
    lent.assign(found->game_bytes().begin(), found->game_bytes().end());
    output.lend(lent);
  });
}

fxs_status fxs_checkpoint_ring_holds(fxs_checkpoint_ring ring, uint64_t tick, fxs_bool* out) {
  return guarded([&] {
    const Reading<RingObject> source{ring};
    required(out, "out") = source->ring.find(tick) != nullptr;
  });
}

fxs_status fxs_checkpoint_ring_size(fxs_checkpoint_ring ring, uint32_t* out) {
  return guarded([&] {
    const Reading<RingObject> source{ring};
    required(out, "out") = source->ring.size();
  });
}

fxs_status fxs_checkpoint_ring_clear(fxs_checkpoint_ring ring) {
  return guarded([&] {
    const Writing<RingObject> target{ring};
    target->ring.clear();
  });
}
