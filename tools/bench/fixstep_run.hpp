#pragma once

#include "bench/measure.hpp"
#include "fixstep/world.hpp"

namespace fixstep::bench {

/// Fixstep, driven through its public interface by the same calls as the peers.
class FixstepRun final : public Simulation {
 public:
  FixstepRun(const Workload& workload, const Setup& setup)
      : world_(workload.scene.settings), bodies_(world_.add_all(workload.scene.bodies)) {
    world_.set_threads(setup.threads);
    world_.set_simd(setup.simd);
  }

  // A double holds every speed in the operating range exactly, so the scene's bits come back.
  void set_velocity(uint32_t body, Point velocity) override {
    world_.set_velocity(bodies_[body], {Fixed::from_double(velocity.x), Fixed::from_double(velocity.y)});
  }
  void step() override { world_.step(); }

  [[nodiscard]] Motion motion(uint32_t body) const override {
    const BodyState state = world_.state(bodies_[body]);
    return {to_point(state.position), state.angle.to_double(), to_point(state.velocity),
            state.angular_velocity.to_double()};
  }
  [[nodiscard]] std::optional<bool> settled() const override { return world_.settled(); }
  [[nodiscard]] std::optional<uint64_t> hash() const override { return world_.hash(); }

  [[nodiscard]] World& world() { return world_; }

 private:
  World world_;
  std::vector<BodyId> bodies_;
};

}  // namespace fixstep::bench
