#include "capi/caller.hpp"
#include "fixstep/character.hpp"
#include "fixstep/checkpoint.hpp"
#include "fixstep/random.hpp"
#include "fixstep/snapshot.hpp"

// Each input goes to one world through C and to its twin through C++. Their snapshots must stay equal.
namespace caller {
namespace {

using namespace fixstep;

BodyId id_of(fxs_body body) { return {static_cast<uint32_t>(body), static_cast<uint32_t>(body >> 32)}; }
constexpr fxs_fixed sixteenths(int count) { return FXS_ONE / 16 * count; }
constexpr Fixed part(int count) { return Fixed::ratio(count, 16); }

class Twins : public ::testing::Test {
 protected:
  void expect_alike() const {
    const std::vector<uint8_t> expected = save_snapshot(cpp);
    EXPECT_TRUE(borrow(fxs_world_save_snapshot, c) == std::string(expected.begin(), expected.end()));
    EXPECT_EQ(hash_of(c), cpp.hash());
  }

  void both(const fxs_command& command, const Command& twin) {
    SCOPED_TRACE(command.type);
    EXPECT_OK(give(c, command));
    cpp.apply(twin);
    expect_alike();
  }

  fxs_body add_disc(int x, int y) {
    cpp.add({.position = {x, y}, .shape = Circle{1}});
    return add(c, body_at(vec(x, y)));
  }

  void step_both(int ticks) {
    step(c, ticks);
    for (int tick = 0; tick < ticks; ++tick) cpp.step();
    expect_alike();
  }

  OwnedWorld c;
  World cpp;
};

TEST_F(Twins, EveryCommandOnBodies) {
  const fxs_body a = add_disc(0, 0);
  const fxs_body b = add_disc(3, 0);
  const BodyId id = id_of(a);
  const fxs_body_def third = body_at(vec(9, 9));
  const auto heavy = sized<fxs_body_def>({.fields = FXS_BODY_MASS, .mass = FXS_INT(4)});
  both({.type = FXS_ADD_BODY, .body_def = &third}, AddBody{{.position = {9, 9}, .shape = Circle{1}}});
  both({.type = FXS_SET_BODY, .body = a, .body_def = &heavy}, SetBody{id, {.mass = 4}});
  both({.type = FXS_SET_VELOCITY, .body = a, .vector = vec(5, 1)}, SetVelocity{id, {5, 1}});
  both({.type = FXS_APPLY_IMPULSE, .body = a, .vector = vec(2, 0)}, ApplyImpulse{id, {2, 0}});
  both({.type = FXS_APPLY_IMPULSE, .fields = FXS_COMMAND_POINT, .body = a, .vector = vec(2, 0), .point = vec(0, 1)},
       ApplyImpulse{id, {2, 0}, {0, 1}});
  both({.type = FXS_APPLY_FORCE, .fields = FXS_COMMAND_POINT, .body = a, .vector = vec(0, 3), .point = vec(1, 0)},
       ApplyForce{id, {0, 3}, {1, 0}});
  both({.type = FXS_APPLY_ANGULAR_IMPULSE, .body = a, .scalar = FXS_INT(2)}, ApplyAngularImpulse{id, 2});
  both({.type = FXS_APPLY_TORQUE, .body = a, .scalar = FXS_INT(3)}, ApplyTorque{id, 3});
  both({.type = FXS_IGNORE_PAIR, .body = a, .other = b}, IgnorePair{id, id_of(b)});
  both({.type = FXS_SET_GRAVITY, .vector = vec(0, -2)}, SetGravity{{0, -2}});

  const auto later = sized<fxs_command>({.type = FXS_SET_VELOCITY, .body = b, .vector = vec(-4, 0)});
  EXPECT_OK(fxs_world_schedule(c, 5, &later));
  cpp.schedule(5, SetVelocity{id_of(b), {-4, 0}});
  step_both(30);
  EXPECT_REFUSED(fxs_world_schedule(c, 5, &later), FXS_OUT_OF_RANGE, "tick: is past");

  both({.type = FXS_TELEPORT, .body = a, .vector = vec(1, 8)}, Teleport{id, {1, 8}});
  both({.type = FXS_TELEPORT, .fields = FXS_COMMAND_ANGLE, .body = a, .angle = FXS_ONE}, Teleport{id, {}, 1});
  both({.type = FXS_SET_FILTER, .fields = FXS_COMMAND_CATEGORY, .body = a, .category = 4}, SetFilter{id, 4});
  both({.type = FXS_SET_FILTER, .fields = FXS_COMMAND_MASK, .body = a, .mask = 6}, SetFilter{id, {}, 6});
  both({.type = FXS_SET_SHAPE_ENABLED, .body = a}, SetShapeEnabled{id, 0, false});
  both({.type = FXS_SET_ENABLED, .body = a}, SetEnabled{id, false});
  both({.type = FXS_SET_ENABLED, .body = a, .enabled = 1}, SetEnabled{id, true});
  both({.type = FXS_REMOVE_BODY, .body = b}, RemoveBody{id_of(b)});
  const fxs_vec2 velocity = vec(7, 8);
  EXPECT_OK(fxs_world_set_velocities(c, &a, &velocity, 1));
  cpp.set_velocity(id, {7, 8});
  step_both(2);
}

TEST_F(Twins, EveryFieldOfABodyGoesInAndComesBack) {
  const fxs_vec2 corners[] = {vec(0, 0), vec(2, 0), vec(0, 3)};
  const fxs_shape shapes[] = {sized<fxs_shape>({.type = FXS_BOX,
                                                .fields = 0xFF,
                                                .width = FXS_INT(2),
                                                .height = FXS_INT(3),
                                                .tag = 7,
                                                .offset = vec(1, 2),
                                                .angle = FXS_ONE,
                                                .restitution = sixteenths(1),
                                                .friction = sixteenths(2),
                                                .category = 8,
                                                .mask = 9,
                                                .sensor = 1,
                                                .one_way = 1}),
                              sized<fxs_shape>({.type = FXS_CAPSULE, .radius = FXS_ONE, .length = FXS_INT(5)}),
                              sized<fxs_shape>({.type = FXS_POLYGON, .points = corners, .point_count = 3}),
                              sized<fxs_shape>({.type = FXS_CHAIN, .points = corners, .point_count = 3, .loop = 1})};
  const std::vector<Vec2> points{{0, 0}, {2, 0}, {0, 3}};
  const std::vector<Shape> twin_shapes{{Box{2, 3}, {1, 2}, 1, part(1), part(2), 8, 9, true, false, true, false, 7},
                                       {Capsule{5, 1}},
                                       {Polygon{points}},
                                       {Chain{points, true}}};
  const fxs_body body = add(
      c, sized<fxs_body_def>({.shape_count = 4,
                              .fields = (2U * FXS_BODY_SCOPE - 1) & ~(FXS_BODY_INERTIA | FXS_BODY_INERTIA_FROM_SHAPES),
                              .name = "crate",
                              .shapes = shapes,
                              .key = UINT64_MAX,
                              .type = FXS_KINEMATIC,
                              .response = FXS_BOUNCE,
                              .position = vec(1, 2),
                              .angle = sixteenths(3),
                              .velocity = vec(4, 5),
                              .angular_velocity = FXS_INT(6),
                              .elevation = FXS_INT(7),
                              .vertical_velocity = FXS_INT(8),
                              .mass = FXS_INT(9),
                              .gyration_radius = FXS_INT(10),
                              .restitution = sixteenths(11),
                              .friction = sixteenths(12),
                              .linear_damping = FXS_INT(13),
                              .angular_damping = FXS_INT(14),
                              .ground_friction = FXS_INT(15),
                              .gravity_scale = FXS_INT(16),
                              .category = 17,
                              .mask = 18,
                              .group = 19,
                              .scope = 20,
                              .enabled = 1,
                              .senses_sensors = 1,
                              .one_way = 1}));
  cpp.add({.name = "crate",
           .key = UINT64_MAX,
           .type = BodyType::Kinematic,
           .position = {1, 2},
           .angle = part(3),
           .velocity = {4, 5},
           .angular_velocity = 6,
           .elevation = 7,
           .vertical_velocity = 8,
           .shapes = twin_shapes,
           .mass = 9,
           .gyration_radius = 10,
           .restitution = part(11),
           .friction = part(12),
           .linear_damping = 13,
           .angular_damping = 14,
           .ground_friction = 15,
           .gravity_scale = 16,
           .response = Response::Bounce,
           .senses_sensors = true,
           .one_way = true,
           .category = 17,
           .mask = 18,
           .group = 19,
           .scope = 20});
  expect_alike();

  auto read = sized<fxs_body_def>();
  fxs_shape read_shapes[8];
  EXPECT_OK(fxs_body_definition(c, body, &read));
  EXPECT_OK(fxs_body_shapes(c, body, read_shapes, sizeof read_shapes[0], 8, &read.shape_count));
  read.fields |= FXS_BODY_SHAPES;
  read.shapes = read_shapes;
  const OwnedWorld copy;
  add(copy, read);
  EXPECT_TRUE(borrow(fxs_world_save_snapshot, copy) == borrow(fxs_world_save_snapshot, c));

  fxs_body found[3]{};
  const char* name = "";
  EXPECT_OK(fxs_world_find_by_name(c, "crate", &found[0]));
  EXPECT_OK(fxs_world_find_by_key(c, UINT64_MAX, &found[1]));
  EXPECT_OK(fxs_world_find_by_index(c, 0, &found[2]));
  EXPECT_THAT(found, ::testing::Each(body));
  EXPECT_OK(fxs_body_name(c, body, &name, nullptr));
  EXPECT_STREQ(name, "crate");
}

TEST_F(Twins, Joints) {
  const fxs_body a = add_disc(0, 0);
  const fxs_body b = add_disc(3, 0);
  const auto wheel = sized<fxs_joint_def>(
      {.type = FXS_WHEEL,
       .fields = FXS_JOINT_AXIS | FXS_JOINT_LOWER | FXS_JOINT_UPPER | FXS_JOINT_BREAK_FORCE | FXS_JOINT_BREAK_TORQUE,
       .name = "axle",
       .a = a,
       .b = b,
       .anchor_a = vec(2, 0),
       .anchor_b = vec(-1, 0),
       .axis = vec(0, 1),
       .frequency = FXS_INT(3),
       .damping_ratio = sixteenths(4),
       .lower = FXS_INT(-5),
       .upper = FXS_INT(6),
       .motor_speed = FXS_INT(7),
       .max_motor_force = FXS_INT(8),
       .break_force = FXS_INT(900),
       .break_torque = FXS_INT(1000),
       .collide_connected = 1});
  JointDef twin{.name = "axle",
                .type = JointType::Wheel,
                .a = id_of(a),
                .b = id_of(b),
                .anchor_a = {2, 0},
                .anchor_b = {-1, 0},
                .axis = {0, 1},
                .frequency = 3,
                .damping_ratio = part(4),
                .lower = -5,
                .upper = 6,
                .motor_speed = 7,
                .max_motor_force = 8,
                .break_force = 900,
                .break_torque = 1000,
                .collide_connected = true};
  fxs_joint joint = 0;
  EXPECT_OK(fxs_world_add_joint(c, &wheel, &joint));
  const JointId id = cpp.add_joint(twin);
  step_both(3);

  fxs_vec2 force{};
  fxs_fixed torque = 0;
  EXPECT_OK(fxs_joint_reaction(c, joint, &force, &torque));
  EXPECT_EQ(torque, cpp.reaction(id).torque.raw());
  EXPECT_EQ(force.y, cpp.reaction(id).force.y.raw());

  auto read = sized<fxs_joint_def>();
  EXPECT_OK(fxs_joint_definition(c, joint, &read));
  read.motor_speed = 0;
  twin = cpp.definition(id);
  twin.motor_speed = 0;
  both({.type = FXS_SET_JOINT, .joint = joint, .joint_def = &read}, SetJoint{id, twin});

  fxs_joint found[2]{};
  uint32_t total = 0;
  EXPECT_OK(fxs_world_find_joint(c, "axle", &found[0]));
  EXPECT_OK(fxs_world_joints(c, &found[1], 1, &total));
  EXPECT_THAT(found, ::testing::Each(joint));

  const auto drag = sized<fxs_joint_def>(
      {.type = FXS_TARGET, .fields = FXS_JOINT_MAX_FORCE, .b = b, .target = vec(4, 5), .max_force = FXS_INT(6)});
  both({.type = FXS_ADD_JOINT, .joint_def = &drag},
       AddJoint{{.type = JointType::Target, .b = id_of(b), .target = {4, 5}, .max_force = 6}});
  both({.type = FXS_REMOVE_JOINT, .joint = joint}, RemoveJoint{id});
  fxs_bool exists = 1;
  EXPECT_OK(fxs_joint_exists(c, joint, &exists));
  EXPECT_FALSE(exists);
}

TEST_F(Twins, SettingsChangeAPresetOrTheWorlds) {
  const auto light = sized<fxs_body_def>({.fields = FXS_BODY_MASS, .mass = sixteenths(1)});
  const auto all = sized<fxs_settings>({.preset = FXS_PRESET_FLICK,
                                        .fields = 2 * FXS_WORLD_CELL_SIZE - 1,
                                        .defaults = &light,
                                        .tick_rate = 30,
                                        .substeps = 2,
                                        .gravity = vec(3, 4),
                                        .push_strength = FXS_INT(5),
                                        .max_speed = FXS_INT(60),
                                        .settle_speed = sixteenths(7),
                                        .restitution_override = sixteenths(8),
                                        .cell_size = FXS_INT(9),
                                        .bounds_min = vec(-10, -11),
                                        .bounds_max = vec(12, 13),
                                        .bounds_mode = FXS_BOUNDS_EJECT,
                                        .response = FXS_SLIDE,
                                        .restitution_mixing = FXS_MIX_MAX,
                                        .friction_mixing = FXS_MIX_MULTIPLY,
                                        .has_restitution_override = 1});
  WorldSettings twin{30,
                     2,
                     {3, 4},
                     Response::Slide,
                     5,
                     60,
                     part(7),
                     false,
                     Bounds{{-10, -11}, {12, 13}, BoundsMode::Eject},
                     Mixing::Max,
                     Mixing::Multiply,
                     part(8),
                     9,
                     presets::flick().defaults};
  twin.defaults.mass = part(1);
  both({.type = FXS_SET_WORLD, .settings = &all}, SetWorld{twin});

  auto read = sized<fxs_settings>();
  EXPECT_OK(fxs_world_settings(c, &read));
  const auto none =
      sized<fxs_settings>({.fields = FXS_WORLD_BOUNDS | FXS_WORLD_RESTITUTION_OVERRIDE | FXS_WORLD_CELL_SIZE});
  WorldSettings cleared = twin;
  cleared.bounds = {};
  cleared.restitution_override = cleared.cell_size = {};
  both({.type = FXS_SET_WORLD, .settings = &none}, SetWorld{cleared});
  both({.type = FXS_SET_WORLD, .settings = &read}, SetWorld{twin});

  EXPECT_EQ(hash_of(OwnedWorld{FXS_PRESET_CROWD}), World{presets::crowd()}.hash());
  EXPECT_EQ(hash_of(OwnedWorld{FXS_PRESET_RIGID}), World{presets::rigid()}.hash());
}

TEST_F(Twins, ACharacterWalksAndJumps) {
  both({.type = FXS_SET_GRAVITY, .vector = vec(0, -10)}, SetGravity{{0, -10}});
  const auto slab = sized<fxs_shape>({.type = FXS_BOX, .width = FXS_INT(50), .height = FXS_INT(2)});
  const fxs_body floor = add(c, body_at(vec(0, -2), slab, FXS_STATIC));
  cpp.add({.type = BodyType::Static, .position = {0, -2}, .shape = Box{50, 2}});
  const fxs_body body = add_disc(0, 0);
  const auto slides = sized<fxs_body_def>({.fields = FXS_BODY_RESPONSE, .response = FXS_SLIDE});
  both({.type = FXS_SET_BODY, .body = body, .body_def = &slides}, SetBody{id_of(body), {.response = Response::Slide}});

  auto hero = sized<fxs_character>({.body = body, .step_height = sixteenths(4)});
  Character twin{.body = id_of(body), .step_height = part(4)};
  for (int tick = 0; tick < 60; ++tick) {
    const int jump = tick == 5 ? 3 : 0;
    const auto input = sized<fxs_character_input>({.walk = FXS_INT(2), .jump = FXS_INT(jump)});
    EXPECT_OK(fxs_world_drive_character(c, &hero, &input));
    drive_character(cpp, twin, {2, jump});
    step_both(1);
    EXPECT_OK(fxs_world_find_ground(c, &hero));
    if (tick == 4 || tick == 10 || tick == 59) {
      EXPECT_EQ(hero.ground, tick == 10 ? 0 : floor) << tick;
    }
  }
  EXPECT_EQ(hero.ground_normal, vec(0, 1));
}

TEST(CMath, GivesTheEnginesBits) {
  using Unary = std::pair<fxs_fixed (*)(fxs_fixed), Fixed (*)(Fixed)>;
  const Unary unary[] = {{fxs_floor, floor}, {fxs_ceil, ceil}, {fxs_round, round}, {fxs_sqrt, sqrt},
                         {fxs_sin, sin},     {fxs_cos, cos},   {fxs_tan, tan},     {fxs_asin, asin},
                         {fxs_acos, acos},   {fxs_atan, atan}, {fxs_exp, exp},     {fxs_log, log}};
  for (const auto& [c, cpp] : unary) {
    for (const int count : {-27, 5, 11, 40}) EXPECT_EQ(c(sixteenths(count)), cpp(part(count)).raw());
  }
  EXPECT_EQ(fxs_add(INT64_MAX, 1), INT64_MAX);
  EXPECT_EQ(fxs_sub(0, INT64_MIN), INT64_MAX);
  EXPECT_EQ(fxs_mul(-3, FXS_ONE / 2), -2);
  EXPECT_EQ(fxs_div(FXS_INT(3), FXS_INT(4)), fxs_ratio(12, 16));
  EXPECT_EQ(fxs_lerp(FXS_INT(2), FXS_INT(6), sixteenths(4)), FXS_INT(3));
  EXPECT_EQ(fxs_pow(FXS_INT(2), FXS_INT(3)), FXS_INT(8));
  EXPECT_EQ(fxs_atan2(0, -FXS_ONE), FXS_PI);
  EXPECT_EQ(fxs_dot(FXS_INT(1), FXS_INT(2), FXS_INT(3), FXS_INT(5)), FXS_INT(13));
  EXPECT_EQ(fxs_cross(FXS_INT(1), FXS_INT(2), FXS_INT(3), FXS_INT(5)), FXS_INT(-1));
  EXPECT_EQ(fxs_length(FXS_INT(3), FXS_INT(4)), FXS_INT(5));
  EXPECT_EQ(fxs_to_double(fxs_from_double(-2.75)), -2.75);
  fxs_vec2 out{};
  EXPECT_OK(fxs_normalize(0, -7, &out));
  EXPECT_EQ(out, vec(0, -1));
  EXPECT_OK(fxs_rotate(FXS_ONE, 0, FXS_ONE, &out));
  EXPECT_EQ(out, (fxs_vec2{fxs_cos(FXS_ONE), fxs_sin(FXS_ONE)}));
}

TEST(CMath, ReadsAndWritesText) {
  fxs_fixed value = 0;
  char text[FXS_FIXED_CHARS];
  EXPECT_OK(fxs_parse_fixed("8.5E-1", &value));
  EXPECT_OK(fxs_format_fixed(value, text, 5));
  EXPECT_STREQ(text, "0.85");
  EXPECT_REFUSED(fxs_format_fixed(value, text, 4), FXS_OUT_OF_RANGE, "capacity: must be at least 5");
  EXPECT_OK(fxs_format_fixed(-INT64_MAX, text, sizeof text));
  EXPECT_OK(fxs_parse_fixed(text, &value));
  EXPECT_EQ(value, -INT64_MAX);
  EXPECT_EQ(fxs_parse_fixed("1,5", &value), FXS_INVALID_VALUE);
}

TEST(CMath, DrawsTheEnginesRandomNumbers) {
  Random twin{7};
  uint64_t state = 7;
  uint64_t bits = 0;
  int64_t number = 0;
  fxs_vec2 direction{};
  EXPECT_OK(fxs_random_bits(&state, &bits));
  EXPECT_EQ(bits, twin.next_bits());
  EXPECT_OK(fxs_random_int(&state, -5, 500, &number));
  EXPECT_EQ(number, twin.next_int(-5, 500));
  EXPECT_NE(fxs_random_int(&state, 1, 0, &number), FXS_OK);
  EXPECT_OK(fxs_random_fixed(&state, FXS_INT(1), FXS_INT(3), &number));
  EXPECT_EQ(number, twin.next_fixed(1, 3).raw());
  EXPECT_OK(fxs_random_unit_vector(&state, &direction));
  EXPECT_EQ(direction.y, twin.next_unit_vector().y.raw());
  EXPECT_EQ(state, twin.state());
  const uint8_t bytes[] = {1, 2, 3};
  EXPECT_OK(fxs_hash_bytes(bytes, 3, &bits));
  EXPECT_EQ(bits, hash_bytes(bytes));
}

}  // namespace
}  // namespace caller
