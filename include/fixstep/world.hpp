#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fixstep/commands.hpp"
#include "fixstep/error.hpp"
#include "fixstep/events.hpp"
#include "fixstep/profile.hpp"
#include "fixstep/settings.hpp"
#include "fixstep/tasks.hpp"
#include "fixstep/version.h"

namespace fixstep {

/// The version of the simulation's rules. Builds with the same number give the same hashes.
inline constexpr uint32_t simulation_number = 2;

class World;

namespace detail {
struct Engine;
Engine& engine_of(World& world);
const Engine& engine_of(const World& world);
}  // namespace detail

/// Is told of every command, step and restore of a world, as a recorder is. It may read the world but not change it.
class Observer {
 public:
  virtual ~Observer() = default;
  /// After a command took effect, or, if `due` is set, after it was scheduled for that tick.
  virtual void on_command(const World& /*world*/, const Command& /*command*/, std::optional<uint64_t> /*due*/) {}
  virtual void on_step(const World& /*world*/) {}
  /// After the whole state was replaced, as by a rollback.
  virtual void on_restore(const World& /*world*/) {}
  /// Just before a restore that undoes a lockstep tick in which the game threw. That tick will be played again.
  virtual void on_tick_failed(const World& /*world*/) {}
  /// Before the world is destroyed, assigned to or moved from, which detaches every observer. It must not throw.
  virtual void on_release(const World& /*world*/) {}
};

/// Adds the forces and torques for the coming tick to `forces`, as ApplyForce and ApplyTorque commands.
using ForceProducer = std::function<void(const World& world, std::vector<Command>& forces)>;

/// Says whether two shapes' bodies may meet. It must be pure and must not use the world, which is in mid-step.
using PairFilter = std::function<bool(const BodyRef& a, const BodyRef& b)>;

/// A simulation. A call that throws Error leaves it unchanged. Const calls are safe from many threads at once.
class World {
 public:
  explicit World(const WorldSettings& settings = {});
  World(World&& other) noexcept;
  /// Takes the other's hooks and threads too, and detaches the observers of both. To change only the state, restore a
  /// checkpoint or load a snapshot into this world.
  World& operator=(World&& other) noexcept;
  ~World();

  /// The same state, force producers, pair filter and particle hooks, on one thread and with no observers.
  [[nodiscard]] World clone() const;

  void step();

  /// Validates a command, carries it out at once and shows it to the observers.
  void apply(const Command& command);
  /// Keeps a command until the step that starts at tick count `tick`. If it is not valid by then it is skipped.
  void schedule(uint64_t tick, const Command& command);

  BodyId add(const BodyDef& body);
  /// Adds all of them or none.
  std::vector<BodyId> add_all(std::span<const BodyDef> bodies);
  JointId add_joint(const JointDef& joint);
  void remove(BodyId body);
  void remove(JointId joint);
  void set(BodyId body, const BodyDef& changes);
  void set_velocity(BodyId body, Vec2 velocity);
  /// Sets all of them or none.
  void set_velocities(std::span<const BodyId> bodies, std::span<const Vec2> velocities);

  [[nodiscard]] uint64_t tick() const;
  /// Covers all the state except names, `cell_size` and `defaults`. Its cost is proportional to the awake bodies.
  [[nodiscard]] uint64_t hash() const;
  /// The same value, recomputed from the whole state without cached sums. It differs only if the world's memory was
  /// corrupted.
  [[nodiscard]] uint64_t audit_hash() const;
  /// True if in the last step nothing moved faster than `settle_speed` or gained speed, and nothing is pending.
  [[nodiscard]] bool settled() const;
  [[nodiscard]] const WorldSettings& settings() const;
  /// What the last step raised, in time order. Valid until the next step or restore.
  [[nodiscard]] std::span<const Event> events() const;

  [[nodiscard]] bool contains(BodyId body) const;
  [[nodiscard]] uint32_t body_count() const;
  /// In the order of creation.
  [[nodiscard]] std::vector<BodyId> bodies() const;
  /// Fills `out` with the bodies that the last step moved or turned, by index.
  void moved_bodies(std::vector<BodyId>& out) const;
  /// These three give the null handle if there is no such body.
  [[nodiscard]] BodyId find_by_key(uint64_t key) const;
  [[nodiscard]] BodyId find_by_name(std::string_view name) const;
  [[nodiscard]] BodyId find_by_index(uint32_t index) const;
  [[nodiscard]] BodyState state(BodyId body) const;
  /// Everything about a body, such that `add` would make a copy of it.
  [[nodiscard]] BodyDef definition(BodyId body) const;
  [[nodiscard]] std::string_view name(BodyId body) const;
  [[nodiscard]] uint64_t key(BodyId body) const;
  /// The `mass` that was given, or the one that follows from `density`.
  [[nodiscard]] Fixed mass(BodyId body) const;
  [[nodiscard]] BodyColumns columns() const;

  [[nodiscard]] bool contains(JointId joint) const;
  /// In the order of creation.
  [[nodiscard]] std::vector<JointId> joints() const;
  [[nodiscard]] JointId find_joint(std::string_view name) const;
  [[nodiscard]] JointDef definition(JointId joint) const;
  [[nodiscard]] JointReaction reaction(JointId joint) const;

  /// Producers run at the start of each step, in the order they were added. Returns a number to remove it by.
  uint32_t add_force_producer(ForceProducer producer);
  void remove_force_producer(uint32_t number);
  /// An empty function removes the filter.
  void set_pair_filter(PairFilter filter);
  /// The observer must be detached before it is destroyed.
  void attach(Observer& observer);
  void detach(Observer& observer);

  /// None of these three changes a result. A task system must outlive its use; null goes back to one thread.
  void set_threads(uint32_t count);
  void set_task_system(TaskSystem* tasks);
  void set_simd(bool enabled);

  /// While profiling is on, each step times its stages and counts its work. It is off in a new world and in a clone.
  void set_profiling(bool enabled);
  /// Of the last step. All zeros while profiling is off.
  [[nodiscard]] StepProfile profile() const;

 private:
  friend detail::Engine& detail::engine_of(World& world);
  friend const detail::Engine& detail::engine_of(const World& world);

  void release_observers() noexcept;

  std::unique_ptr<detail::Engine> engine_;
};

}  // namespace fixstep
