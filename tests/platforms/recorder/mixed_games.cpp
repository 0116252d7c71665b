// Seeded games in which every kind of body, joint and particle meets every other in one room, under a hail of commands.
#include <array>

#include "fixstep/particles.hpp"
#include "fixstep/random.hpp"
#include "games.hpp"

namespace fixstep::recorder {
namespace {

using namespace literals;

class MixedGame {
 public:
  MixedGame(uint64_t seed, const WorldSettings& settings) : random_(seed), world_(settings) {
    add_scenery();
    for (int count = 0; count < 28; ++count) bodies_.push_back(world_.add(any_body()));
    for (int count = 0; count < 7; ++count) world_.add_joint(any_joint(static_cast<JointType>(count)));
    system_ = add_particle_system(world_, any_particle_system());
  }

  void record_to(const std::filesystem::path& replay) {
    record(world_, replay, 120, [&] {
      if (world_.tick() % 2 == 0) return;
      try {
        world_.apply(next_command());
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): one that names what is gone changes nothing.
      }
    });
  }

 private:
  /// In eighths, which are short in a file.
  Fixed number(int low, int high) { return Fixed::ratio(random_.next_int(8 * low, 8 * high), 8); }
  Vec2 vector(int reach) { return {number(-reach, reach), number(-reach, reach)}; }
  bool one_in(int count) { return random_.next_int(1, count) == 1; }
  uint32_t below(size_t count) { return static_cast<uint32_t>(random_.next_bits() % count); }
  BodyId some_body() { return bodies_[below(bodies_.size())]; }
  ParticleId some_particle() { return {below(12)}; }

  void add_scenery() {
    const auto add_static = [&](BodyDef body) {
      body.type = BodyType::Static;
      world_.add(body);
    };
    add_static({.shape = Chain{{{-8, -6}, {-3, -7}, {0, -6.5_fx}, {8, -7}, {8, 8}, {-8, 8}}, true}});
    for (int tile = 0; tile < 4; ++tile) add_static({.position = {tile + 2, -4}, .shape = Box{1, 1}});
    add_static({.position = {-4, -2}, .shape = Box{4, 0.25_fx}, .one_way = true});
    add_static({.position = vector(5), .shape = Circle{1}});
    add_static({.position = vector(5), .shape = Box{3, 3}, .sensor = true, .senses_sensors = true});
    add_static({.position = vector(5), .shape = Circle{1}, .pocket = true});
    add_static({.position = vector(5), .shape = Box{1, 2}, .pocket = true});
    world_.add({.type = BodyType::Kinematic, .velocity = {1, -2}, .angular_velocity = 2, .shape = Capsule{4, 0.25_fx}});
  }

  Geometry any_geometry() {
    const Fixed size = 0.25_fx + number(0, 1) / 2;
    const std::array<Geometry, 6> choices{Circle{size},        Circle{0.5_fx},
                                          Box{2 * size, 1},    Capsule{3 * size, 0.375_fx},
                                          Capsule{size, size}, Polygon{{{-size, 0}, {0, 0}, {size, 0}, {0, 1}}}};
    return choices[below(choices.size())];
  }

  BodyDef any_body() {
    BodyDef body{.position = vector(6), .angle = number(-3, 3), .velocity = vector(one_in(5) ? 60 : 6)};
    if (one_in(2)) body.response = static_cast<Response>(below(4));
    if (one_in(4)) {
      body.shapes =
          std::vector<Shape>{{.geometry = any_geometry(), .friction = 1},
                             {.geometry = any_geometry(), .offset = vector(1), .angle = 1, .sensor = one_in(2)}};
    } else {
      body.shape = any_geometry();
    }
    body.restitution = number(0, 1);
    body.friction = number(0, 1);
    if (one_in(3)) body.angular_velocity = number(-12, 12);
    if (one_in(4)) body.mass = number(1, 200);
    if (one_in(8)) body.inertia = number(0, 1);
    if (one_in(4)) body.linear_damping = body.angular_damping = number(0, 3);
    if (one_in(4)) body.ground_friction = number(0, 6);
    if (one_in(8)) body.vertical_velocity = number(-1, 1);
    if (one_in(8)) body.group = 1;
    if (one_in(8)) body.scope = below(3);
    return body;
  }

  JointDef any_joint(JointType type) {
    const Vec2 place = vector(5);
    JointDef joint{.type = type, .anchor_b = vector(1) / 2};
    joint.b = world_.add({.position = place + Vec2{1, 0}, .shape = any_geometry(), .response = Response::Impulse});
    bodies_.push_back(joint.b);
    if (type == JointType::Target) {
      joint.target = place;
      joint.max_force = 40;
    } else {
      joint.a = world_.add({.position = place, .shape = Circle{0.25_fx}, .response = Response::Impulse});
    }
    if (type == JointType::Revolute || type == JointType::Prismatic || type == JointType::Wheel) {
      joint.lower = -0.25_fx;
      joint.upper = 0.5_fx;
      joint.motor_speed = 2;
      joint.max_motor_force = number(0, 4);
    }
    if (type == JointType::Target || (type != JointType::Rope && one_in(2))) {
      joint.frequency = 3;
      joint.damping_ratio = number(0, 1);
    }
    if (one_in(4)) joint.break_force = 300;
    joint.collide_connected = one_in(4);
    return joint;
  }

  ParticleSystemDef any_particle_system() {
    return {.settings = {.iterations = 3,
                         .attractors = {{vector(4), 6, 5}, {vector(4), -1, {}}},
                         .neighbor_radius = 1,
                         .neighbor_strength = -2,
                         .friction = number(0, 1)},
            .rope = ParticleRope{.from = vector(5), .to = vector(5), .segments = 4, .frequency = number(0, 8)},
            .cloth = ParticleCloth{.top_left = vector(5), .columns = 2, .rows = 3, .diagonals = true},
            .particles = {{.position = vector(5), .velocity = vector(40), .mass = 3}},
            .pins = {{.particle = {0}, .body = some_body()}}};
  }

  Command next_command() {
    const uint64_t turn = world_.tick() / 2;
    return turn % 3 == 2 ? other_command(turn / 3) : body_command(turn - turn / 3);
  }

  Command body_command(uint64_t turn) {
    const BodyId body = some_body();
    const std::array<BodyDef, 6> changes{
        BodyDef{.type = static_cast<BodyType>(below(3))},
        BodyDef{.name = "renamed", .key = turn + 1, .position = vector(6), .elevation = 2},
        BodyDef{.shape = any_geometry(), .mass = 5, .inertia_from_shapes = true},
        BodyDef{.gyration_radius = 1, .gravity_scale = -1, .response = static_cast<Response>(below(4))},
        BodyDef{.frozen = true},
        BodyDef{.sensor = true, .senses_sensors = true}};
    const std::array<Command, 14> commands{SetVelocity{body, vector(40)},
                                           SetBody{body, changes[below(changes.size())]},
                                           ApplyImpulse{body, vector(9), vector(5)},
                                           ApplyForce{body, vector(90)},
                                           ApplyAngularImpulse{body, number(-2, 2)},
                                           ApplyTorque{body, number(-9, 9)},
                                           Teleport{body, vector(6), 1},
                                           SetFilter{body, 2, 3},
                                           SetEnabled{body, turn < 14},
                                           SetShapeEnabled{body, 0, turn >= 14},
                                           RemoveBody{body},
                                           AddBody{any_body()},
                                           SetBody{body, changes[below(changes.size())]},
                                           IgnorePair{body, some_body()}};
    return commands[turn % commands.size()];
  }

  Command other_command(uint64_t turn) {
    const std::vector<JointId> joints = world_.joints();
    const JointId joint = joints[below(joints.size())];
    JointDef retuned = world_.definition(joint);
    retuned.name = "retuned";
    retuned.collide_connected = !retuned.collide_connected;
    WorldSettings settings = world_.settings();
    settings.tick_rate = 40;
    settings.substeps = 2;
    const std::array<Command, 16> commands{
        AddParticle{system_, {.position = vector(5), .body = some_body()}},
        AddLink{system_, {.a = some_particle(), .b = some_particle(), .type = LinkType::Strut, .length = 2}},
        AddJoint{{.type = JointType::Rope, .a = some_body(), .b = some_body()}},
        AddLink{system_, {.a = some_particle(), .b = some_particle(), .type = LinkType::Rope}},
        SetJoint{joint, retuned},
        SetParticle{system_, some_particle(), {.position = vector(5), .velocity = vector(9), .mass = 2}},
        RemoveParticle{system_, some_particle()},
        AddParticle{system_, {.position = vector(5), .pinned = true}},
        RemoveJoint{joint},
        RemoveLink{system_, {1}, {2}},
        SetParticleSystem{system_, {.name = "renamed", .iterations = 2, .linear_damping = 1, .radius = 0.25_fx}},
        SetWorld{settings},
        SetGravity{vector(9)},
        AddParticleSystem{any_particle_system()},
        RemoveParticleSystem{system_},
        AddParticleSystem{{.particles = {{.position = vector(5)}}}}};
    return commands[turn % commands.size()];
  }

  Random random_;
  World world_;
  std::vector<BodyId> bodies_;
  ParticleSystemId system_;
};

}  // namespace

std::vector<Game> mixed_games() {
  const auto game = [](const char* name, uint64_t seed, const WorldSettings& settings) {
    return Game{name, [=](const std::filesystem::path& replay) { MixedGame{seed, settings}.record_to(replay); }};
  };
  return {
      game("mixed-rigid", 1, {.gravity = {0, -20}, .restitution_mixing = Mixing::Min, .friction_mixing = Mixing::Max}),
      game(
          "mixed-table", 2,
          {.bounds = Bounds{{-7, -9}, {9, 7}, BoundsMode::Eject}, .friction_mixing = Mixing::Multiply, .cell_size = 3}),
      game("mixed-crowd", 3, {.response = Response::Push, .max_speed = 30, .bounds = Bounds{{-6, -9}, {9, 6}}}),
      game("mixed-movers", 4, {.gravity = {0, -10}, .response = Response::Slide, .restitution_override = 0.5_fx})};
}

}  // namespace fixstep::recorder
