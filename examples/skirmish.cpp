// A small strategy game. Archers walk through idle friends to their places behind a line of guards, who hold a pass
// while raiders charge it. It exits with 0 if the formation arrived, the line held, and the archers won.
#include <array>
#include <iostream>
#include <map>
#include <optional>
#include <vector>

#include "fixstep/fixstep.hpp"

namespace {

using namespace fixstep;
using namespace fixstep::literals;

constexpr uint32_t terrain = 1;
constexpr uint32_t blue = 2;
constexpr uint32_t red = 4;
constexpr uint32_t arrows = 8;

enum class Stance : int32_t { Idle = 0, Walking = 1, Holding = 2 };

struct Unit {
  BodyId body;
  uint32_t side = blue;
  Vec2 goal;
  Stance stance = Stance::Idle;
  int health = 3;
  bool archer = false;
};

struct Arrow {
  BodyId body;
  uint64_t last_tick = 0;
};

constexpr Fixed walking_speed = 4;
constexpr Fixed spacing = 1.8_fx;
constexpr Fixed near_enough = 0.1_fx;
constexpr Fixed bow_range = 8;
constexpr Fixed arrow_speed = 14;
constexpr uint64_t reload_ticks = 20;

WorldSettings battle_settings() {
  WorldSettings settings = presets::crowd();
  settings.firm_pushes = true;
  settings.defaults.restitution = 0;     // A push gives no speed,
  settings.defaults.linear_damping = 0;  // and orders alone decide it.
  return settings;
}

class Game {
 public:
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const std::map<uint64_t, Unit>& units() const { return units_; }

  void add_cliff(Vec2 center, Fixed width, Fixed height) {
    world_.add({.type = BodyType::Static, .position = center, .shape = Box{width, height}, .category = terrain});
  }

  Unit& recruit(uint32_t side, Vec2 place) {
    const uint64_t key = next_key_++;
    const BodyId body = world_.add({.key = key, .position = place, .shape = Circle{0.4_fx}, .category = side});
    return units_[key] = {.body = body, .side = side, .goal = place};
  }

  void set_stance(Unit& unit, Stance stance) {
    unit.stance = stance;
    world_.set(unit.body, {.velocity = Vec2{}, .push_priority = static_cast<int32_t>(stance)});
  }

  void order_move(Unit& unit, Vec2 goal) {
    unit.goal = goal;
    set_stance(unit, Stance::Walking);
  }

  void order_formation(const std::vector<Unit*>& squad, Vec2 corner, int files) {
    int place = 0;
    for (Unit* unit : squad) {
      order_move(*unit, corner + Vec2{-(place / files), place % files} * spacing);
      ++place;
    }
  }

  void tick() {
    for (auto& [key, unit] : units_) {
      steer(unit);
      if (!unit.archer || unit.stance == Stance::Walking || (world_.tick() + key) % reload_ticks != 0) continue;
      if (const std::optional<Vec2> target = find_target(unit)) shoot(unit, *target);
    }
    world_.step();
    land_arrows();
  }

 private:
  void steer(Unit& unit) {
    if (unit.stance == Stance::Holding) return;
    const BodyState state = world_.state(unit.body);
    const Vec2 way = unit.goal - state.position;
    const Fixed left = length(way);
    if (left > near_enough) {
      world_.set_velocity(unit.body, normalize(way) * min(walking_speed, left * world_.settings().tick_rate));
    } else if (unit.stance == Stance::Walking || state.velocity != Vec2{}) {
      set_stance(unit, Stance::Idle);
    }
  }

  [[nodiscard]] std::optional<Vec2> find_target(const Unit& unit) const {
    std::array<Neighbor, 1> found;
    const Vec2 eye = world_.state(unit.body).position;
    if (nearest(world_, eye, bow_range, found, {.mask = (blue | red) & ~unit.side}) == 0) return {};
    if (ray_cast(world_, {eye, found[0].point}, {.mask = terrain})) return {};
    return found[0].point;
  }

  void shoot(const Unit& unit, Vec2 target) {
    const Vec2 from = world_.state(unit.body).position;
    const uint64_t key = next_key_++;
    const BodyId body = world_.add({.key = key,
                                    .position = from,
                                    .velocity = normalize(target - from) * arrow_speed,
                                    .shape = Circle{0.05_fx},
                                    .sensor = true,
                                    .category = arrows,
                                    .mask = (terrain | blue | red) & ~unit.side});
    arrows_[key] = {body, world_.tick() + 15};
  }

  void land_arrows() {
    const std::vector<Event> events(world_.events().begin(), world_.events().end());
    for (const Event& event : events) {
      if (event.type != EventType::SensorEnter || arrows_.erase(event.a.key) == 0) continue;
      world_.remove(event.a.body);
      const auto victim = units_.find(event.b.key);
      if (victim == units_.end() || --victim->second.health > 0) continue;
      world_.remove(victim->second.body);
      units_.erase(victim);
    }
    std::erase_if(arrows_, [&](const auto& entry) {
      const bool spent = world_.tick() >= entry.second.last_tick;
      if (spent) world_.remove(entry.second.body);
      return spent;
    });
  }

  World world_{battle_settings()};
  std::map<uint64_t, Unit> units_;  // By key, so that every machine visits them in the same order.
  std::map<uint64_t, Arrow> arrows_;
  uint64_t next_key_ = 1;
};

}  // namespace

int main() {
  Game game;
  for (const int side : {-1, 1}) game.add_cliff({0, 21.6_fx * side}, 1, 40);
  for (int i = 0; i < 4; ++i) game.set_stance(game.recruit(blue, {0, 0.8_fx * i - 1.2_fx}), Stance::Holding);
  for (int i = 0; i < 6; ++i) game.recruit(blue, {-9, 1.3_fx * i - 3});
  std::vector<Unit*> archers;
  for (int i = 0; i < 12; ++i) {
    archers.push_back(&game.recruit(blue, Vec2{-7 - i / 4, i % 4 - 1} * spacing));
    archers.back()->archer = true;
  }
  game.order_formation(archers, {-2, -2.7_fx}, 4);
  for (int tick = 0; tick < 120; ++tick) game.tick();
  for (const auto& [key, unit] : game.units()) {
    if (distance(game.world().state(unit.body).position, unit.goal) <= near_enough) continue;
    std::cerr << "unit " << key << " is not in its place\n";
    return 1;
  }

  const size_t defenders = game.units().size();
  for (int i = 0; i < 40; ++i) game.order_move(game.recruit(red, {6 + i / 5, i % 5 - 2}), {-20, 0});
  for (int tick = 0; tick < 1200 && game.units().size() > defenders; ++tick) {
    game.tick();
    for (const auto& [key, unit] : game.units()) {
      if (unit.side == blue || game.world().state(unit.body).position.x > 0) continue;
      std::cerr << "raider " << key << " broke through\n";
      return 1;
    }
  }
  std::cout << game.units().size() - defenders << " raiders are left at tick " << game.world().tick() << '\n';
  return game.units().size() == defenders ? 0 : 1;
}
