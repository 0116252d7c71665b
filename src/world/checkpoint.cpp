#include "fixstep/checkpoint.hpp"

#include <algorithm>

#include "base/reflect/digest.hpp"
#include "world/state.hpp"

namespace fixstep {

uint64_t hash_bytes(std::span<const uint8_t> bytes) {
  return bytes.empty() ? 0 : XXH3_64bits(bytes.data(), bytes.size());
}

Checkpoint::Checkpoint() = default;
Checkpoint::Checkpoint(const World& world, std::span<const uint8_t> game_bytes) { save(world, game_bytes); }
Checkpoint::Checkpoint(Checkpoint&& other) noexcept = default;
Checkpoint& Checkpoint::operator=(Checkpoint&& other) noexcept = default;
Checkpoint::~Checkpoint() = default;

void Checkpoint::save(const World& world, std::span<const uint8_t> game_bytes) {
  if (empty()) state_ = std::make_unique<detail::State>();
  detail::copy_state(*state_, detail::state_of(world));
  // The bytes may be this checkpoint's own, which `assign` does not allow.
  if (game_bytes.data() != game_bytes_.data()) game_bytes_.assign(game_bytes.begin(), game_bytes.end());
  game_bytes_.resize(game_bytes.size());
}

void Checkpoint::restore(World& world) const { detail::restore_state(world, state()); }

uint64_t Checkpoint::tick() const { return state().tick; }

const detail::State& Checkpoint::state() const {
  if (empty()) throw Error(ErrorCode::InvalidState, "", "nothing was saved in this checkpoint");
  return *state_;
}

CheckpointRing::CheckpointRing(uint32_t capacity) {
  if (capacity == 0 || capacity > 65'536) throw Error(ErrorCode::OutOfRange, "capacity", "must be from 1 to 65536");
  slots_.resize(capacity);
}

const Checkpoint& CheckpointRing::save(const World& world, std::span<const uint8_t> game_bytes) {
  while (size_ > 0 && slots_[slot_of(size_ - 1)].tick() >= world.tick()) --size_;
  if (size_ == capacity()) {
    oldest_ = slot_of(1);
    --size_;
  }
  Checkpoint& slot = slots_[slot_of(size_)];
  slot.save(world, game_bytes);
  ++size_;
  return slot;
}

const Checkpoint& CheckpointRing::restore(uint64_t tick, World& world) const {
  const Checkpoint* found = find(tick);
  if (found == nullptr) {
    const auto tick_at = [&](uint32_t place) { return std::to_string(slots_[slot_of(place)].tick()); };
    const std::string held =
        size_ == 0 ? "it is empty" : "its ticks are from " + tick_at(0) + " to " + tick_at(size_ - 1);
    throw Error(ErrorCode::OutOfRange, "tick", "the ring does not hold " + std::to_string(tick) + ": " + held);
  }
  found->restore(world);
  return *found;
}

const Checkpoint* CheckpointRing::find(uint64_t tick) const {
  for (uint32_t place = size_; place-- > 0;) {
    const Checkpoint& checkpoint = slots_[slot_of(place)];
    if (checkpoint.tick() <= tick) return checkpoint.tick() == tick ? &checkpoint : nullptr;
  }
  return nullptr;
}

}  // namespace fixstep
