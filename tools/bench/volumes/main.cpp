// Times 3D rays and capsule casts in Fixstep and its peers, and prints Markdown.
#include <CLI/CLI.hpp>
#include <cmath>
#include <iostream>
#include <limits>

#include "bench/stopwatch.hpp"
#include "bench/table.hpp"
#include "bench/volumes/workloads.hpp"

namespace fixstep::bench {
namespace {

struct Options {
  std::vector<std::string> workloads{"primitives", "heightmap", "mesh", "scaling"};
  std::string only;
  uint32_t rays = 50'000;
  int repeats = 5;
  bool small = false;
  Clock clock = Clock::Wall;
};

std::vector<SpaceEngine> found_engines() {
  return {
      fixstep_engine(),
#ifdef FIXSTEP_HAS_JOLT
      jolt_engine(),
#endif
#ifdef FIXSTEP_HAS_BULLET
      bullet_engine(),
#endif
  };
}

std::optional<Answer> ask(const Space& space, const QueryKind& kind, const Move& move) {
  return kind.capsule ? space.cast_capsule(move) : space.cast_ray(move);
}

/// The engines have different rules for a start in overlap, so no query has one.
std::vector<Move> clear_moves(const Space& judge, const QueryKind& kind, size_t count) {
  std::vector<Move> moves;
  while (moves.size() < count) {
    const Move move = kind.next();
    if (!judge.cast_capsule({move.from, move.from})) moves.push_back(move);
  }
  return moves;
}

/// Whether both miss, or both hit within a hundredth of a unit.
bool agree(const Move& move, const std::optional<Answer>& a, const std::optional<Answer>& b) {
  if (!a || !b) return a.has_value() == b.has_value();
  const float length = std::hypot(move.to[0] - move.from[0], move.to[1] - move.from[1], move.to[2] - move.from[2]);
  return std::abs(a->fraction - b->fraction) * length <= 0.01F;
}

struct Trial {
  double seconds = std::numeric_limits<double>::infinity();  ///< For one query.
  std::vector<std::optional<Answer>> answers;
};

/// The engines take turns, so that a change in the machine's load falls on all alike.
std::vector<Trial> time_queries(const std::vector<std::unique_ptr<Space>>& spaces, const QueryKind& kind,
                                const std::vector<Move>& moves, const Options& options) {
  const Stopwatch watch(options.clock);
  std::vector<Trial> trials(spaces.size(), {.answers = std::vector<std::optional<Answer>>(moves.size())});
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    for (size_t engine = 0; engine < spaces.size(); ++engine) {
      Trial& trial = trials[engine];
      const double seconds = watch.seconds([&] {
        for (size_t at = 0; at < moves.size(); ++at) trial.answers[at] = ask(*spaces[engine], kind, moves[at]);
      });
      trial.seconds = std::min(trial.seconds, seconds / static_cast<double>(moves.size()));
    }
  }
  return trials;
}

std::string percent(size_t part, size_t whole) {
  return figure(100.0 * static_cast<double>(part) / static_cast<double>(whole)) + "%";
}

/// Returns false if a peer's answers are so unlike Fixstep's that it cannot have had the same work.
bool compare(const SpaceWorkload& workload, const std::vector<SpaceEngine>& engines, const Options& options) {
  std::vector<std::unique_ptr<Space>> spaces;
  std::vector<Row> rows{{"Query", "Hits"}, {"build", ""}};
  for (const SpaceEngine& engine : engines) {
    rows[0].push_back(engine.name);
    rows[1].push_back(
        duration(Stopwatch(options.clock).seconds([&] { spaces.push_back(engine.build(workload.scenery)); })));
  }
  if (engines.size() > 1) rows[0].emplace_back("Over the faster peer");
  for (size_t peer = 1; peer < engines.size(); ++peer) rows[0].push_back(engines[peer].name + " agrees");
  rows[1].resize(rows[0].size());

  bool alike = true;
  for (const QueryKind& kind : workload.kinds) {
    if (kind.name.find(options.only) == std::string::npos) continue;
    const std::vector<Move> moves = clear_moves(*spaces[0], kind, kind.capsule ? options.rays / 20 : options.rays);
    const std::vector<Trial> trials = time_queries(spaces, kind, moves, options);
    const auto& ours = trials[0].answers;
    Row row{kind.name, percent(moves.size() - std::count(ours.begin(), ours.end(), std::nullopt), moves.size())};
    for (const Trial& trial : trials) row.push_back(duration(trial.seconds));
    const auto by_time = [](const Trial& a, const Trial& b) { return a.seconds < b.seconds; };
    if (trials.size() > 1)
      row.push_back(figure(trials[0].seconds / std::min_element(trials.begin() + 1, trials.end(), by_time)->seconds));
    for (size_t peer = 1; peer < trials.size(); ++peer) {
      size_t same = 0;
      for (size_t at = 0; at < moves.size(); ++at) same += agree(moves[at], ours[at], trials[peer].answers[at]) ? 1 : 0;
      row.push_back(percent(same, moves.size()));
      alike = alike && 10 * same >= 8 * moves.size();
    }
    rows.push_back(row);
  }
  print_table(workload.name, rows);
  return alike;
}

/// The same rays at the same surface, as it is cut into more triangles.
void measure_scaling(uint32_t middle, const Options& options) {
  std::vector<std::unique_ptr<Space>> spaces;
  std::vector<Row> rows{{"Query"}};
  SpaceWorkload workload;
  for (const uint32_t triangles : {middle / 10, middle, middle * 10}) {
    workload = mesh_workload(triangles);
    spaces.push_back(fixstep_engine().build(workload.scenery));
    rows[0].push_back(std::to_string(workload.scenery.mesh_triangles.size()));
  }
  rows[0].insert(rows[0].end(), {"First tenfold", "Second tenfold"});
  for (const QueryKind& kind : workload.kinds) {
    if (kind.capsule) continue;
    const std::vector<Trial> trials = time_queries(spaces, kind, clear_moves(*spaces[0], kind, options.rays), options);
    rows.push_back({kind.name, duration(trials[0].seconds), duration(trials[1].seconds), duration(trials[2].seconds),
                    figure(trials[1].seconds / trials[0].seconds), figure(trials[2].seconds / trials[1].seconds)});
  }
  print_table("fixstep, by the triangles in the mesh", rows);
}

int run(int argc, char** argv) {
  Options options;
  std::vector<SpaceEngine> engines = found_engines();
  bool cpu_time = false;
  bool alone = false;
  CLI::App app("Times 3D queries on one thread. Exits with 1 if a peer's answers are unlike Fixstep's.");
  app.add_option("workloads", options.workloads, "By default all")->check(CLI::IsMember(options.workloads));
  app.add_option("--rays", options.rays, "Of each kind, and a twentieth as many casts")
      ->check(CLI::Range(1000, 10'000'000));
  app.add_option("--repeats", options.repeats, "Runs to take the best of (5)")->check(CLI::Range(1, 10'000));
  app.add_option("--only", options.only, "The queries whose names hold this text, as for a profile");
  app.add_flag("--small", options.small, "A tenth of the size, to check the benchmark itself");
  app.add_flag("--alone", alone, "Leaves out the peers");
  app.add_flag("--cpu", cpu_time, "Takes the thread's CPU time, which suits a busy machine");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (cpu_time) options.clock = Clock::ThreadCpu;
  if (alone) engines.resize(1);

  std::cout << "The time of one query, in the best of " << options.repeats
            << " runs. A peer agrees if both miss, or both hit within 0.01.\n\n";
  for (const SpaceEngine& engine : engines) std::cout << "- `" << engine.name << "`: " << engine.description << '\n';
  const uint32_t triangles = options.small ? 10'000 : 100'000;
  bool alike = true;
  for (const std::string& name : options.workloads) {
    if (name == "scaling") {
      measure_scaling(triangles, options);
      continue;
    }
    const SpaceWorkload workload = name == "primitives"  ? primitives_workload(options.small ? 1000 : 10'000)
                                   : name == "heightmap" ? terrain_workload(options.small ? 320 : 1024)
                                                         : mesh_workload(triangles);
    alike = compare(workload, engines, options) && alike;
  }
  return alike ? 0 : 1;
}

}  // namespace
}  // namespace fixstep::bench

int main(int argc, char** argv) {
  try {
    return fixstep::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "fixstep_bench_volumes: " << error.what() << '\n';
    return 2;
  }
}
