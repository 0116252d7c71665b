#include "properties/mechanisms.hpp"

#include "properties/dice.hpp"

namespace fixstep::test {
namespace {

/// From the middle of the room to its walls, in links.
constexpr int half_room = 12;

class Builder {
 public:
  explicit Builder(uint64_t seed)
      : dice_(seed),
        unit_(dice_.among<Fixed>({Fixed::ratio(1, 8), 1, 32})),
        restitution_(dice_.among<Fixed>({0, 0, Fixed::ratio(1, 2), 1})),
        friction_(dice_.among<Fixed>({0, Fixed::ratio(3, 5)})) {
    script_.settings.tick_rate = dice_.among({20U, 60U, 240U});
    script_.settings.substeps = dice_.among({1U, 4U, 4U, 16U});
    script_.settings.gravity = {0, dice_.one_in(4) ? Fixed{} : -10 * unit_};
    script_.room = {at(-half_room, -half_room), at(half_room, half_room)};
    script_.ticks.emplace_back();
    world_ = script_.start();
  }

  Script build(uint32_t ticks) {
    add_room();
    for (const int side : {-1, 1}) {
      for (int row = 0, rows = static_cast<int>(dice_.from(1, 6)); row < rows; ++row) {
        const Vec2 start = at(side < 0 ? -half_room + 1 : 3, 3 * row - half_room + 1);
        if (dice_.one_in(3)) {
          add_loose_bodies(start);
        } else {
          add_chain(start);
        }
      }
    }
    script_.ticks.resize(ticks);
    return std::move(script_);
  }

 private:
  [[nodiscard]] Vec2 at(Fixed x, Fixed y) const { return {x * unit_, y * unit_}; }

  void issue(const Command& command) { perform(world_, script_.ticks[0].emplace_back(RecordedCommand{command, {}})); }
  BodyId add(BodyDef def) {
    def.restitution = restitution_;
    def.friction = friction_;
    if (def.type != BodyType::Static && !def.gyration_radius) def.gyration_radius = 3 * unit_ / 10;
    issue(AddBody{def});
    return world_.bodies().back();
  }
  Fixed mass() { return dice_.one_in(4) ? dice_.log_uniform(1, 300) : Fixed{1}; }

  void add_room() {
    const Vec2 corner = script_.room.max;
    const BodyId room = add({.type = BodyType::Static,
                             .shape = Chain{{-corner, {corner.x, -corner.y}, corner, {-corner.x, corner.y}}, true}});
    // It reaches through the floor and the ceiling, which its joint keeps it from meeting.
    const Vec2 size = at(dice_.among<Fixed>({Fixed::ratio(1, 5), 1}), 3 * half_room);
    const BodyId partition = add({.name = "partition", .shape = Box{size.x, size.y}, .mass = 10 * mass()});
    issue(AddJoint{{.type = JointType::Prismatic, .a = room, .b = partition, .lower = -unit_, .upper = unit_}});
    script_.fixtures = 2;
  }

  void add_loose_bodies(Vec2 start) {
    for (int place = 0, count = static_cast<int>(dice_.from(1, 8)); place < count; ++place) {
      BodyDef def{.position = start + at(place, 0), .mass = mass()};
      const bool missile = dice_.one_in(2);
      const Fixed width = missile ? unit_ / 5 : 3 * unit_ / 4;
      def.shape = dice_.one_in(2) ? Geometry{Circle{width / 2}} : Box{width, width};
      def.velocity = dice_.within(missile ? 100 * unit_ : 10 * unit_);
      def.gyration_radius = 2 * width / 5;
      if (missile) def.mass = Fixed::ratio(1, 4);
      add(def);
    }
  }

  void add_chain(Vec2 start) {
    const bool hung = dice_.one_in(2);
    const Vec2 velocity = hung ? Vec2{} : dice_.within(10 * unit_);
    const Vec2 end = at(Fixed::ratio(1, 2), 0);
    BodyId last = hung ? add({.type = BodyType::Static, .position = start - end * 2}) : BodyId{};
    for (int link = 0, count = static_cast<int>(dice_.from(2, 8)); link < count; ++link) {
      BodyDef def{.position = start + at(link, 0), .velocity = velocity, .mass = mass()};
      def.shape = dice_.one_in(2) ? Geometry{Capsule{unit_, unit_ / 8}} : Box{unit_, unit_ / 4};
      const BodyId next = add(def);
      if (last) issue(AddJoint{joint(last, end, next)});
      last = next;
    }
  }

  JointDef joint(BodyId a, Vec2 end, BodyId b) {
    JointDef def{.type = JointType::Revolute, .a = a, .b = b, .anchor_a = end, .anchor_b = -end};
    if (dice_.one_in(3)) {
      def.type = dice_.among({JointType::Weld, JointType::Distance, JointType::Rope});
      if (def.type != JointType::Weld) def.anchor_a = def.anchor_b = {};
    } else if (dice_.one_in(2)) {
      def.upper = dice_.between(0, 1);
      def.lower = -dice_.between(0, 1);
    }
    return def;
  }

  Dice dice_;
  Fixed unit_;
  Fixed restitution_;
  Fixed friction_;
  Script script_;
  World world_;
};

}  // namespace

Script mechanism(uint64_t seed, uint32_t ticks) { return Builder{seed}.build(ticks); }

Fixed unit_of(const Script& script) { return script.room.max.x / half_room; }

}  // namespace fixstep::test
