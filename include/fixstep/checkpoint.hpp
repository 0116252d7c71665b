#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "fixstep/world.hpp"

namespace fixstep {

namespace detail {
struct State;
}

/// The hash that checkpoints and sessions use for a game's own bytes. It is 0 for no bytes.
uint64_t hash_bytes(std::span<const uint8_t> bytes);

/// The whole state of a world, and the game's own bytes beside it, in memory.
/// Neither saving nor restoring allocates, once the target has held a state as large.
class Checkpoint {
 public:
  Checkpoint();
  explicit Checkpoint(const World& world, std::span<const uint8_t> game_bytes = {});
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  ~Checkpoint();

  void save(const World& world, std::span<const uint8_t> game_bytes = {});
  /// Restores into any world, which keeps its observers, hooks and threads. Throws Error if nothing was saved.
  void restore(World& world) const;

  [[nodiscard]] bool empty() const { return state_ == nullptr; }
  /// Throws Error if nothing was saved.
  [[nodiscard]] uint64_t tick() const;
  [[nodiscard]] std::span<const uint8_t> game_bytes() const { return game_bytes_; }
  [[nodiscard]] uint64_t game_hash() const { return hash_bytes(game_bytes_); }

 private:
  [[nodiscard]] const detail::State& state() const;

  std::unique_ptr<detail::State> state_;
  std::vector<uint8_t> game_bytes_;
};

/// A ring buffer of a game's latest checkpoints, found by tick.
class CheckpointRing {
 public:
  /// Throws Error for a capacity of 0 or above 65,536.
  explicit CheckpointRing(uint32_t capacity);

  /// Drops any checkpoints of this tick or later, which a rollback has undone. If the ring is full, drops the oldest.
  const Checkpoint& save(const World& world, std::span<const uint8_t> game_bytes = {});
  /// Returns the checkpoint, for its game bytes. Throws Error if the ring does not hold the tick.
  const Checkpoint& restore(uint64_t tick, World& world) const;
  /// Null if the ring does not hold the tick. Valid until the next `save`.
  [[nodiscard]] const Checkpoint* find(uint64_t tick) const;
  /// Keeps the memory.
  void clear() { size_ = 0; }

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] uint32_t capacity() const { return static_cast<uint32_t>(slots_.size()); }

 private:
  [[nodiscard]] uint32_t slot_of(uint32_t place) const { return (oldest_ + place) % capacity(); }

  std::vector<Checkpoint> slots_;
  uint32_t oldest_ = 0;
  uint32_t size_ = 0;
};

}  // namespace fixstep
