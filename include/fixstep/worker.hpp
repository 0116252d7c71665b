#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "fixstep/interpolation.hpp"
#include "fixstep/tick.hpp"

namespace fixstep {

/// What became of a command that was sent to a worker.
struct Receipt {
  uint64_t ticket = 0;
  uint64_t tick = 0;             ///< The tick count at which it was applied, as a replay has it.
  BodyId body{};                 ///< What an AddBody made.
  JointId joint{};               ///< What an AddJoint made.
  std::optional<Error> error{};  ///< Why the world refused it, if it did.
};

struct WorkerOptions {
  /// Both threads read the clock. The catch-up limit matters only with `drop_excess`.
  FixedRateOptions pace{};
  Vec2 origin{};             ///< Of the frames' poses.
  bool keep_events = false;  ///< Whether to keep each tick's events for `events()`. They pile up until an `update`.
};

/// Steps a world at a fixed rate on a thread of its own. From construction until `stop`, only that thread may use the
/// world: the tick function, observers and force producers all run there.
///
/// One other thread, the renderer, calls `update` and reads what it took. That takes no lock, so neither thread can
/// hold up the other. `send` and the setters are safe from any thread.
class WorkerTicker final : public TickProvider {
 public:
  explicit WorkerTicker(World& world, WorkerOptions options = {}, TickFunction tick = {});
  /// Stops the worker.
  ~WorkerTicker() override;

  /// Takes the newest frame. If an exception ended the worker, throws it, once.
  uint64_t update() override;
  [[nodiscard]] Fixed fraction() const override;
  /// These three stay as they are until the next `update`. The events and receipts are all those since the previous
  /// `update`.
  [[nodiscard]] const Frame& frame() const;
  [[nodiscard]] std::span<const Event> events() const;
  [[nodiscard]] std::span<const Receipt> receipts() const;

  /// Queues a command, to be applied before the next tick, or at once if the worker is paused or its time scale is 0.
  /// Returns its ticket.
  /// Throws Error for a command whose values are invalid in any world, or if the worker has ended.
  uint64_t send(Command command);
  void set_paused(bool paused);
  void set_time_scale(Fixed scale);

  /// Waits for the tick in progress, applies the commands still queued and gives the world back.
  /// One more `update` takes the last frame. Do not call it from the worker's own thread.
  void stop();

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace fixstep
