#include "fixstep/shots.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "base/tasks/thread_pool.hpp"
#include "world/commands/validate.hpp"
#include "world/state.hpp"

namespace fixstep {
namespace {

/// The caller's tick, followed by `after` if it stepped.
template <class After>
TickFunction tick_then(const ShotOptions& options, After after) {
  return [&options, after](World& world) {
    const uint64_t before = world.tick();
    options.tick ? options.tick(world) : world.step();
    if (world.tick() != before) after(world);
  };
}

class Search {
 public:
  Search(const World& start, std::span<const Shot> candidates, const ShotScorer& score, const ShotOptions& options)
      : start_(start), candidates_(candidates), score_(score), options_(options), scores_(candidates.size()) {}

  std::vector<Fixed> run(TaskSystem& tasks) {
    const auto count = static_cast<uint32_t>(std::clamp<size_t>(tasks.concurrency(), 1, candidates_.size()));
    tasks.run(
        count, [](void* search, uint32_t /*task*/) { static_cast<Search*>(search)->work(); }, this);
    if (failure_) std::rethrow_exception(failure_);
    return std::move(scores_);
  }

 private:
  // Shots differ tenfold in length, so threads claim them one at a time. They are claimed in order, so when one fails
  // all earlier ones have started, and the lowest failing index is found on any number of threads.
  void work() {
    size_t index = next_++;
    if (index >= candidates_.size()) return;
    try {
      World world = start_.clone();
      std::vector<Event> events;
      AutonomousTicker ticker(world, options_.settle, tick_then(options_, [&events](const World& stepped) {
                                events.insert(events.end(), stepped.events().begin(), stepped.events().end());
                              }));
      for (; index < candidates_.size(); index = next_++) {
        detail::restore_state(world, detail::state_of(start_));
        events.clear();
        shoot(world, index);
        ticker.start();
        const SettleResult result = ticker.finish();
        scores_[index] = score_({index, world, result, events});
      }
    } catch (...) {
      fail(index);
    }
  }

  void shoot(World& world, size_t index) const {
    try {
      apply_shot(world, candidates_[index]);
    } catch (const Error& error) {
      const std::string place = "candidates[" + std::to_string(index) + "]";
      throw Error(error.code(), error.field().empty() ? place : place + "." + error.field(), error.cause());
    }
  }

  void fail(size_t index) {
    next_ = candidates_.size();
    const std::lock_guard lock(mutex_);
    if (failure_ && failed_index_ < index) return;
    failure_ = std::current_exception();
    failed_index_ = index;
  }

  const World& start_;
  std::span<const Shot> candidates_;
  const ShotScorer& score_;
  const ShotOptions& options_;
  std::vector<Fixed> scores_;
  std::atomic<size_t> next_{0};
  std::mutex mutex_;
  std::exception_ptr failure_;
  size_t failed_index_ = 0;
};

/// The radius of a shape that is a circle about its body's origin.
std::optional<Fixed> centered_radius(const World& world, const ShapeRef& ref) {
  const std::vector<Shape>& shapes = detail::state_of(world).bodies.archetype_of(ref.body.index).traits.shapes;
  if (ref.shape >= shapes.size() || shapes[ref.shape].offset != Vec2{}) return {};
  const auto* circle = std::get_if<Circle>(&shapes[ref.shape].geometry);
  return circle ? std::optional(circle->radius) : std::nullopt;
}

/// Adds what the last step did to the body; `ticks` had passed before it.
void extend_path(std::vector<PathPoint>& points, const World& world, BodyId body, uint64_t ticks) {
  if (!world.contains(body)) return;
  const Vec2 from = points.back().position;
  const Vec2 to = world.state(body).position;
  for (const Event& event : world.events()) {
    const bool first = event.a.body == body;
    if (event.type != EventType::ContactBegin || (!first && event.b.body != body)) continue;
    const std::optional<Fixed> radius = centered_radius(world, first ? event.a : event.b);
    const Vec2 inward = first ? -event.normal : event.normal;
    const Vec2 position = radius ? event.point + inward * *radius : lerp(from, to, event.time);
    points.push_back({position, ticks + event.time, first ? event.b.body : event.a.body});
  }
  if (to != points.back().position) points.push_back({to, ticks + 1});
}

}  // namespace

void apply_shot(World& world, const Shot& shot) {
  // Validate it as a BodyDef first, so that an error names the shot's own field.
  detail::validate(BodyDef{.velocity = shot.velocity, .angular_velocity = shot.angular_velocity});
  world.set_velocity(shot.body, shot.velocity);
  if (shot.angular_velocity) world.set(shot.body, {.angular_velocity = shot.angular_velocity});
}

ShotScores search_shots(const World& world, std::span<const Shot> candidates, const ShotScorer& score,
                        const ShotOptions& options) {
  if (candidates.empty()) throw Error(ErrorCode::InvalidValue, "candidates", "must not be empty");
  if (!score) throw Error(ErrorCode::InvalidValue, "score", "must not be empty");
  if (options.threads < 1 || options.threads > limits::threads) {
    throw Error(ErrorCode::OutOfRange, "threads", "must be from 1 to 256");
  }
  detail::ThreadPool pool(options.tasks ? 1
                                        : static_cast<uint32_t>(std::min<size_t>(options.threads, candidates.size())));
  ShotScores found{Search(world, candidates, score, options).run(options.tasks ? *options.tasks : pool)};
  found.best = static_cast<size_t>(std::max_element(found.scores.begin(), found.scores.end()) - found.scores.begin());
  return found;
}

ShotPath predict_shot(const World& world, const Shot& shot, const ShotOptions& options) {
  World copy = world.clone();
  apply_shot(copy, shot);
  ShotPath path{{PathPoint{copy.state(shot.body).position}}};
  uint64_t ticks = 0;
  AutonomousTicker ticker(copy, options.settle, tick_then(options, [&](const World& stepped) {
                            extend_path(path.points, stepped, shot.body, ticks++);
                          }));
  ticker.start();
  path.result = ticker.finish();
  return path;
}

}  // namespace fixstep
