#pragma once

#include "bench/measure.hpp"
#include "fixstep/queries.hpp"

namespace fixstep::bench {

/// Fixstep, driven through its public interface by the same calls as the peers.
class FixstepRun final : public Simulation {
 public:
  FixstepRun(const Workload& workload, const Setup& setup)
      : model_(workload.model), world_(workload.scene.settings), bodies_(world_.add_all(workload.scene.bodies)) {
    for (const JointDef& joint : workload.scene.joints) world_.add_joint(detail::with_bodies(joint, bodies_));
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
    const double angle = state.angle.to_double();
    const Point center = Placement(to_point(state.position), angle)(model_.bodies[body].center);
    return {center, angle, to_point(state.velocity), state.angular_velocity.to_double()};
  }
  [[nodiscard]] std::optional<double> cast_ray(Point from, Point to) const override {
    const auto hit = ray_cast(world_, {to_vec2(from), to_vec2(to)});
    return hit ? std::optional(hit->fraction.to_double()) : std::nullopt;
  }
  [[nodiscard]] std::optional<bool> settled() const override { return world_.settled(); }
  [[nodiscard]] std::optional<uint64_t> hash() const override { return world_.hash(); }

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] BodyId body(uint32_t place) const { return bodies_[place]; }
  /// Appends the profile of each step from now on.
  void profile_into(std::vector<StepProfile>& profiles) {
    world_.set_profiling(true);
    profiles_ = &profiles;
  }

 private:
  const Model& model_;
  World world_;
  std::vector<BodyId> bodies_;
  std::vector<StepProfile>* profiles_ = nullptr;
};

}  // namespace fixstep::bench
