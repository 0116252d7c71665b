// Every unit of two armies looks for its nearest enemy after each step: in a batch, one at a time, and by a loop over
// the enemies. nearest_instructions.py counts the instructions of the functions whose names begin with `counted_`.
#include <array>

#include "bench/fixstep_run.hpp"
#include "bench/table.hpp"

#ifdef _MSC_VER
#define FIXSTEP_COUNTED __declspec(noinline)
#else
#define FIXSTEP_COUNTED [[gnu::noinline]]
#endif

namespace fixstep::bench {
namespace {

constexpr int battle_ticks = 20;
constexpr Fixed sight = 8;

struct Army {
  uint32_t enemies = 0;  ///< Their category.
  std::vector<BodyId> units;
  std::vector<NearestSearch> searches;
  std::vector<Neighbor> targets;
};

struct Battle {
  World world;
  std::array<Army, 2> armies;
};

/// The scene's dynamic bodies join the armies by turns. If `apart`, the second is moved out of the first one's sight.
Battle battle_of(const Workload& workload, const Setup& setup, bool apart) {
  Battle battle{World{workload.scene.settings}, {Army{2}, Army{1}}};
  battle.world.set_simd(setup.simd);
  Fixed widest;
  for (const BodyDef& body : workload.scene.bodies) widest = max(widest, abs(body.position.value_or(Vec2{}).x));
  const Vec2 shift{apart ? 2 * widest + 4 * sight : 0, 0};
  uint32_t count = 0;
  for (BodyDef body : workload.scene.bodies) {
    const bool is_unit = body.type.value_or(BodyType::Dynamic) == BodyType::Dynamic;
    const uint32_t side = is_unit ? count++ % 2 : 1;
    body.category = is_unit ? 1U << side : 4U;
    if (!is_unit && apart) battle.world.add(body);
    if (side == 1) body.position = body.position.value_or(Vec2{}) + shift;
    const BodyId added = battle.world.add(body);
    if (is_unit) battle.armies[side].units.push_back(added);
  }
  return battle;
}

FIXSTEP_COUNTED void counted_step(Battle& battle) { battle.world.step(); }

FIXSTEP_COUNTED void counted_batch(Battle& battle) {
  for (Army& army : battle.armies) nearest_batch(battle.world, army.searches, army.targets, {.mask = army.enemies});
}

FIXSTEP_COUNTED void counted_singly(Battle& battle) {
  for (Army& army : battle.armies) {
    for (size_t i = 0; i < army.units.size(); ++i)
      nearest(battle.world, army.searches[i].point, sight, {&army.targets[i], 1}, {.mask = army.enemies});
  }
}

/// As cheap as a game could make it: between centers only, in 1/65536 of a unit, and from an array.
FIXSTEP_COUNTED void counted_loop(Battle& battle) {
  for (size_t side = 0; side < 2; ++side) {
    Army& army = battle.armies[side];
    const Army& other = battle.armies[1 - side];
    for (size_t i = 0; i < army.units.size(); ++i) {
      const Vec2 from = army.searches[i].point;
      int64_t least = (sight.raw() >> 16) * (sight.raw() >> 16);
      for (size_t j = 0; j < other.units.size(); ++j) {
        const int64_t x = (other.searches[j].point.x.raw() - from.x.raw()) >> 16;
        const int64_t y = (other.searches[j].point.y.raw() - from.y.raw()) >> 16;
        if (x * x + y * y >= least) continue;
        least = x * x + y * y;
        army.targets[i].shape.body = other.units[j];
      }
    }
  }
}

/// Seconds a tick. Each way has a battle of its own, so that it pays for the index that it uses.
double cost_of(void (*search)(Battle&), Battle battle, const Stopwatch& watch) {
  double seconds = 0;
  for (int tick = 0; tick < battle_ticks; ++tick) {
    if (search != counted_step) battle.world.step();
    for (Army& army : battle.armies) {
      army.searches.clear();
      for (const BodyId unit : army.units) army.searches.push_back({battle.world.state(unit).position, sight});
      army.targets.assign(army.units.size(), {});
    }
    seconds += watch.seconds([&] { search(battle); });
  }
  return seconds / battle_ticks;
}

void measure_nearest(const Workload& workload, const Setup& setup, bool apart) {
  if (!setup.with_fixstep) return;
  const Stopwatch watch(setup.clock);
  std::vector<Row> rows{{"Work", "A tick", "In steps"}};
  double step = 0;
  for (const auto& [name, work] : {std::pair{"step", &counted_step},
                                   {"batch", &counted_batch},
                                   {"singly", &counted_singly},
                                   {"loop", &counted_loop}}) {
    double best = cost_of(work, battle_of(workload, setup, apart), watch);
    for (uint32_t repeat = 1; repeat < setup.repeats; ++repeat)
      best = std::min(best, cost_of(work, battle_of(workload, setup, apart), watch));
    if (work == counted_step) step = best;
    rows.push_back({name, duration(best), figure(best / step)});
  }
  const std::string armies = apart ? "out of each other's sight" : "in a melee";
  print_table(workload.name + ": two armies " + armies + ", " + std::to_string(battle_ticks) + " ticks", rows);
}

const NamedMeasure nearest_apart("nearest-apart", [](const Workload& workload, const Setup& setup) {
  measure_nearest(workload, setup, true);
});
const NamedMeasure nearest_in_melee("nearest-melee", [](const Workload& workload, const Setup& setup) {
  measure_nearest(workload, setup, false);
});

}  // namespace
}  // namespace fixstep::bench
