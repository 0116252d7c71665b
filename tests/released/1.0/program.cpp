// A C++ program written against release 1.0. Every expected value follows from arithmetic.
// NOLINTBEGIN
#include <array>
#include <fixstep/fixstep.hpp>
#include <fixstep/lockstep_host.hpp>
#include <fixstep/lockstep_sync_test.hpp>
#include <fixstep/replay.hpp>
#include <fixstep/scene.hpp>
#include <sstream>

#include "check.h"

using namespace fixstep;
using namespace fixstep::literals;

static_assert(FIXSTEP_VERSION_MAJOR >= 1 && simulation_number >= 1);
static_assert(limits::bodies >= 1'000'000 && limits::speed >= 100'000);

namespace {

bool is_close(Fixed a, Fixed b) { return abs(a - b) < 0.02_fx; }
bool is_close(Vec2 a, Vec2 b) { return distance(a, b) < 0.02_fx; }

void take_steps(World& world, int count) {
  while (count-- > 0) world.step();
}

void check_numbers() {
  CHECK(1.5_fx * 4 == 6 && Fixed::ratio(1, 4).raw() == 1 << 30 && Fixed::from_double(0.5).to_double() == 0.5);
  CHECK(sqrt(Fixed{9}) == 3 && floor(-0.5_fx) == -1 && clamp(Fixed{7}, Fixed{0}, Fixed{2}) == 2);
  CHECK(is_close(sin(half_pi), 1) && is_close(atan2(Fixed{1}, Fixed{1}), pi / 4) && is_close(log(exp(Fixed{2})), 2));
  CHECK(length(Vec2{3, 4}) == 5 && dot(Vec2{1, 2}, Vec2{3, 4}) == 11 && perp(Vec2{1, 0}) == Vec2{0, 1});
  CHECK(to_string(parse_fixed("2.5")) == "2.5" && !try_parse_fixed("x") && to_fix16(1.5_fx) == 98304);
  Random random{0};
  CHECK(random.next_bits() == 0xE220A8397B1DCDAF);  // The first output of SplitMix64.
  CHECK(Random{random.state()}.next_int(1, 6) == random.next_int(1, 6));
  CHECK(presets::crowd().tick_rate == 20 && presets::rigid().gravity == Vec2{0, -10});
  CHECK(presets::flick().defaults.restitution == 0.85_fx && WorldSettings{}.max_speed == 100'000);
}

void check_impacts() {
  World world{{.tick_rate = 64, .defaults = {.restitution = 1}}};
  const BodyId cue = world.add({.name = "cue", .key = 1, .shape = Circle{0.5_fx}});
  const BodyId ball =
      world.add({.key = 2, .position = {3, 0}, .shapes = std::vector<Shape>{{.geometry = Circle{0.5_fx}, .tag = 8}}});
  std::stringstream replay;
  Recorder recorder{world, replay, {.keyframe_interval = 16}};
  EventDispatcher dispatcher;
  int hits = 0;
  const Subscription heard = dispatcher.subscribe(EventType::ContactBegin, [&](const Event& event) {
    CHECK(event.a.body == cue && event.b.tag == 8 && is_close(event.closing_speed, 4) &&
          is_close(event.point, {2.5_fx, 0}));
    ++hits;
  });
  Interpolator interpolator{world};
  world.apply(ApplyImpulse{cue, {4, 0}});
  recorder.add_input(1, 0, std::vector<uint8_t>{7});
  for (int tick = 0; tick < 64; ++tick) {
    world.step();
    dispatcher.dispatch(world.events());
  }
  recorder.finish();
  CHECK(hits == 1 && is_close(world.state(cue).position, {2, 0}) &&
        is_close(world.columns().velocity[ball.index], {4, 0}));
  CHECK(is_close(Fixed::from_double(interpolator.frame().pose(ball, 0.5_fx).x), 5 - 2.0_fx / 64));
  const Verdict verdict = verify_replay(replay);
  CHECK(verdict.status == ReplayStatus::Ok && verdict.ticks == 64 && !verdict.first_bad_tick);

  CheckpointRing ring{4};
  ring.save(world, std::vector<uint8_t>{1, 2});
  const World before = load_snapshot(save_snapshot(world));
  world.set(cue, {.mass = 2});
  CHECK(first_difference(before, world)->name == "cue" && first_difference(before, world)->field == "mass");
  CHECK(ring.restore(64, world).game_bytes().size() == 2 && world.hash() == before.audit_hash());
  world.remove(ball);
  try {
    world.set_velocity(ball, {1, 0});
    CHECK(false);
  } catch (const Error& error) {
    CHECK(error.code() == ErrorCode::StaleHandle && error.field() == "body" && !world.contains(ball));
  }
}

void check_hooks() {
  struct Counter : Observer {
    int scheduled = 0, stepped = 0;
    void on_command(const World&, const Command& command, std::optional<uint64_t> due) override {
      scheduled += due && std::holds_alternative<SetEnabled>(command);
    }
    void on_step(const World&) override { ++stepped; }
  } counter;
  World world;
  const BodyId ship = world.add({.key = 1, .shape = Box{1, 1}, .mass = 2});
  const BodyId rock = world.add({.key = 2, .position = {1.25_fx, 0}, .shape = Box{1, 1}});
  world.set_pair_filter([](const BodyRef& a, const BodyRef& b) { return a.key + b.key != 3; });
  world.add_force_producer([&](const World&, std::vector<Command>& forces) {
    forces.push_back(ApplyForce{ship, {6, 0}});
  });
  world.attach(counter);
  world.schedule(59, SetEnabled{rock, false});
  take_steps(world, 60);
  world.detach(counter);
  CHECK(is_close(world.state(ship).velocity, {3, 0}) && world.state(rock).position == Vec2{1.25_fx, 0});
  CHECK(counter.scheduled == 1 && counter.stepped == 60 && !world.state(rock).enabled);
}

void check_side_view() {
  World world{presets::rigid()};
  const BodyId ground = world.add({.type = BodyType::Static, .position = {0, -1}, .shape = Box{40, 2}});
  const BodyId lamp = world.add({.position = {0, 8}, .shape = Circle{1}, .mass = 3});
  const JointId cord =
      world.add_joint({.name = "cord", .type = JointType::Distance, .a = ground, .b = lamp, .anchor_a = {0, 11}});
  const ParticleSystemId rope =
      add_particle_system(world, {.settings = {.linear_damping = 1},
                                  .rope = ParticleRope{.from = {9, 9}, .to = {9, 5}, .segments = 4},
                                  .pins = {{{0}}}});
  Character hero{.body = world.add({.position = {-9, 1}, .shape = Box{1, 2}, .response = Response::Slide})};
  for (int tick = 0; tick < 60; ++tick) {
    drive_character(world, hero, {.walk = 2});
    world.step();
  }
  find_ground(world, hero);
  CHECK(hero.grounded() && hero.ground == ground && abs(world.state(hero.body).position.x + 7) < 0.1_fx);
  CHECK(world.definition(cord).length == 2 && abs(world.reaction(cord).force.y - 30) < 1);
  CHECK(abs(particles(world, rope)[4].position.y - 5) < 0.1_fx);

  const std::optional<Hit> hit = ray_cast(world, {{15, 4}, {15, -4}}, {.ignore = lamp});
  CHECK(hit && hit->shape.body == ground && is_close(hit->fraction, 0.5_fx) && is_close(hit->normal, {0, 1}));
  CHECK(is_close(shape_cast(world, Circle{2}, {{15, 4}}, {15, -4})->fraction, 0.25_fx));
  std::array<ShapeRef, 1> shapes;
  const Found found = overlap_aabb(world, {{-1, -1}, {1, 9}}, shapes);
  CHECK(found.total == 2 && found.truncated() && overlap_point(world, {0, 8}, shapes).count == 1);
  std::array<Neighbor, 2> neighbors;
  CHECK(nearest(world, {0, 12}, 5, neighbors) == 1 && is_close(neighbors[0].distance, 3));
}

void check_shapes_alone() {
  const std::optional<GeometryHit> hit = ray_cast({{-4, 0}, {4, 0}}, Capsule{4, 1}, {});
  CHECK(hit && is_close(hit->point, {-2, 0}) && is_close(separation(Circle{1}, {}, Circle{1}, {{5, 0}}).distance, 3));
  CHECK(contains(Polygon{{{0, 0}, {4, 0}, {0, 4}}}, {}, {1, 1}) && !overlaps(Box{2, 2}, {}, Box{2, 2}, {{2, 0}}));
  CHECK(split_into_convex({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}).size() >= 2);
  SpatialIndex index;
  index.set(5, bounding_box(Circle{1}, {}));
  std::vector<uint64_t> keys;
  index.query_radius({3, 0}, 2.5_fx, keys);
  CHECK(keys == std::vector<uint64_t>{5});
}

void check_shots() {
  // Against a friction of 2, a flick of v slides v * v / 4.
  World world = make_world(parse_scene(R"({"format": "fixstep-scene", "version": 1,
      "bodies": [{"name": "puck", "ground_friction": 2, "shape": {"type": "circle", "radius": 1}}]})"));
  const BodyId puck = world.find_by_name("puck");
  const std::vector<Shot> candidates{{puck, {2, 0}}, {puck, {4, 0}}, {puck, {6, 0}}};
  const auto score = [&](const ShotOutcome& outcome) { return -distance(outcome.world.state(puck).position, {4, 0}); };
  CHECK(search_shots(world, candidates, score, {.threads = 2}).best == 1);
  CHECK(is_close(predict_shot(world, candidates[2]).points.back().position, {9, 0}));
  apply_shot(world, candidates[0]);
  CHECK(run_until_settled(world, {.max_ticks = 5}) == SettleResult{SettleOutcome::LimitReached, 5});
  CHECK(run_until_settled(world).outcome == SettleOutcome::Settled && is_close(world.state(puck).position, {1, 0}));
}

void check_lockstep() {
  struct Game : LockstepGame {
    uint8_t presses = 0;
    void before_step(World&, const TickInputs& inputs) override {
      if (inputs.is_present(0) && !inputs.players[0].bytes.empty()) ++presses;
    }
    void save(std::vector<uint8_t>& bytes) const override { bytes.push_back(presses); }
    void load(std::span<const uint8_t> bytes) override { presses = bytes[0]; }
  } host_game, game, lone_game;
  World host_world, world;
  const BodyId piece = host_world.add({.shape = Circle{1}});
  LockstepHost host{host_world, host_game, {.seats = {{"secret", {piece}}}, .game_version = 3, .last_tick = 30}};
  LockstepSession session{world, game, {.token = "secret", .game_version = 3}};
  const PlayerInput flick{.commands = {SetVelocity{piece, {2, 0}}}, .bytes = {1}};
  const std::chrono::milliseconds elapsed{16};
  bool flicked = false;
  for (int round = 0; round < 200; ++round) {
    flicked = session.advance(flicked ? PlayerInput{} : flick) || flicked;
    session.update(elapsed);
    for (const Packet& packet : session.take_packets()) host.receive(1, packet.bytes);
    host.update(elapsed);
    for (const Packet& packet : host.take_packets()) session.receive(packet.bytes);
  }
  CHECK(host.finished() && session.status() == LockstepSession::Status::Finished && session.player() == 0);
  CHECK(world.hash() == host_world.hash() && game.presses == 1 && world.state(piece).velocity == Vec2{2, 0});
  CHECK(host.take_notices().at(0).kind == LockstepNotice::Kind::Joined);

  World lone = world.clone();
  SyncTest test{lone, lone_game, 2};
  CHECK(!test.step(std::vector{flick}) && lone_game.presses == 1);
}

}  // namespace

int main() {
  check_numbers();
  check_impacts();
  check_hooks();
  check_side_view();
  check_shapes_alone();
  check_shots();
  check_lockstep();
}
// NOLINTEND
