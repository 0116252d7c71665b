#pragma once

#include "bench/measure.hpp"
#include "fixstep/queries.hpp"

namespace fixstep::bench {

/// Fixstep, driven through its public interface by the same calls as the peers.
class FixstepRun final : public Simulation {
 public:
  FixstepRun(const Workload& workload, const Setup& setup)
      : world_(workload.scene.settings), bodies_(world_.add_all(workload.scene.bodies)) {
    world_.set_threads(setup.threads);
    world_.set_simd(setup.simd);
  }

  void set_velocity(uint32_t body, Point velocity) override { world_.set_velocity(bodies_[body], to_vec2(velocity)); }
  void step() override {
    world_.step();
    if (profiles_ != nullptr) profiles_->push_back(world_.profile());
  }

  [[nodiscard]] Motion motion(uint32_t body) const override {
    const BodyState state = world_.state(bodies_[body]);
    return {to_point(state.position), state.angle.to_double(), to_point(state.velocity),
            state.angular_velocity.to_double()};
  }
  [[nodiscard]] std::optional<double> cast_ray(Point from, Point to) const override {
    const auto hit = ray_cast(world_, {to_vec2(from), to_vec2(to)});
    return hit ? std::optional(hit->fraction.to_double()) : std::nullopt;
  }
  [[nodiscard]] std::optional<bool> settled() const override { return world_.settled(); }
  [[nodiscard]] std::optional<uint64_t> hash() const override { return world_.hash(); }

  [[nodiscard]] World& world() { return world_; }
  /// Appends the profile of each step from now on.
  void profile_into(std::vector<StepProfile>& profiles) {
    world_.set_profiling(true);
    profiles_ = &profiles;
  }

 private:
  World world_;
  std::vector<BodyId> bodies_;
  std::vector<StepProfile>* profiles_ = nullptr;
};

}  // namespace fixstep::bench
