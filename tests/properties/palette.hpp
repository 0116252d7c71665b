#pragma once

#include "properties/dice.hpp"
#include "properties/generator.hpp"

namespace fixstep::test {

enum class Feature : uint8_t {
  Polygons,
  Compounds,
  Level,
  Kinematics,
  Pushes,
  Movers,
  Sensors,
  OneWay,
  Filters,
  Joints,
  Particles,
  Bounds,
  Gravity,
  Drag,
  Friction,
  Restitution,
  Overcrowding,
  Hooks,
  Densities,
  RoundedCorners,
  Table,
  Count
};

/// Draws the values of one world. Most suit its scale, so that its bodies meet; the wild ones come from the whole
/// range.
class Palette : public Dice {
 public:
  Palette(uint64_t seed, const Order& order);

  [[nodiscard]] bool has(Feature feature) const { return (features_ >> static_cast<int>(feature) & 1) != 0; }
  bool sometimes(Feature feature, uint32_t chances) { return has(feature) && one_in(chances); }
  [[nodiscard]] bool sealed() const { return plot_ >= Plot::Sealed; }
  [[nodiscard]] bool passive() const { return plot_ >= Plot::Passive; }
  [[nodiscard]] uint32_t body_count() const { return body_count_; }
  [[nodiscard]] Vec2 center() const { return center_; }

  /// From 0 to `usual`, or if wild to `limit`.
  Fixed amount(Fixed usual, Fixed limit);
  Fixed either_way(Fixed usual, Fixed limit) { return signed_at_random(amount(usual, limit)); }
  Vec2 vector(Fixed usual, Fixed limit) { return {either_way(usual, limit), either_way(usual, limit)}; }

  Fixed size();
  Fixed mass();
  Fixed angle();
  Fixed spin() { return one_in(2) ? 0 : either_way(pace_, limits::spin); }
  Vec2 place();
  Vec2 anchor() { return one_in(3) ? Vec2{} : vector(unit_, limits::max_size); }
  Vec2 velocity();
  Vec2 acceleration() { return vector(unit_ * pace_ * pace_ / 4, limits::acceleration); }
  Vec2 impulse() { return vector(unit_ * pace_ * mass_, limits::force); }
  Vec2 force() { return vector(unit_ * pace_ * pace_ * mass_, limits::force); }
  Fixed torque() { return either_way(unit_ * unit_ * pace_ * mass_, limits::force); }

  WorldSettings settings();
  /// The walls, and their outer faces. There are none if the room would be too large for them.
  std::vector<BodyDef> room(Aabb& outside);
  BodyDef body();
  BodyDef change_of_body();
  Explode explosion();
  Stroke stroke();
  JointDef joint(BodyId a, BodyId b);
  ParticleSettings particle_settings();
  ParticleDef particle(BodyId body);
  ParticleLink link(ParticleId a, ParticleId b);
  ParticleSystemDef particle_system(BodyId body);

 private:
  bool wild() { return wildness_ != 0 && one_in(wildness_); }
  void choose_features();
  Fixed restitution() { return has(Feature::Restitution) ? among<Fixed>({0, 1, between(0, 1)}) : 0; }
  Fixed friction() { return has(Feature::Friction) ? amount(1, limits::friction) : 0; }
  Fixed density() { return wild() ? anywhere(0, limits::density) : min(mass() / unit_ / unit_, limits::density); }
  Fixed frequency() { return one_in(2) ? 0 : amount(pace_, limits::tick_rate); }
  Fixed link_length() { return amount(2 * unit_, plot_ == Plot::Anything ? 4 * limits::coordinate : 1000); }
  Fixed particle_radius();
  uint32_t tick_rate();
  Response response();
  Geometry geometry(Fixed reach, bool of_level);
  Box box(Fixed width, Fixed height);
  std::vector<Shape> shapes(Fixed reach, bool of_level);
  void add_material(BodyDef& def);
  void add_volumes(BodyDef& def) const;
  void add_roles(BodyDef& def);
  BodyDef plain_body();
  Zone zone();
  void make_ball(BodyDef& def);
  void add_table_keys(BodyDef& def);

  Plot plot_;
  uint32_t body_count_;
  uint32_t features_ = 0;
  uint32_t wildness_ = 0;  ///< One value in so many is wild; 0 for none.
  uint32_t tick_rate_ = 60;
  bool spacious_ = false;  ///< The first bodies start apart, on a lattice.
  uint32_t columns_ = 1;
  uint32_t placed_ = 0;
  Fixed unit_;  ///< No body reaches farther than this from its position, unless it is wild and the room is not sealed.
  Fixed pace_;  ///< The usual speed, in units a second.
  Fixed mass_;
  Fixed half_;  ///< From the center to the inner faces of the walls.
  Vec2 center_;
};

}  // namespace fixstep::test
