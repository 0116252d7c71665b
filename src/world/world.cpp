#include "fixstep/world.hpp"
#include "base/containers/sort.hpp"

#include "base/tasks/thread_pool.hpp"
#include "dynamics/step/profiler.hpp"
#include "geometry/range_checks.hpp"
#include "world/commands/body_edits.hpp"
#include "world/commands/execute.hpp"
#include "world/commands/validate.hpp"

namespace fixstep {
namespace detail {

Made submit_valid(World& world, const Command& command) {
  Engine& engine = engine_of(world);
  require_idle(engine);
  const Made made = execute(engine, command);
  notify(engine, [&](Observer& observer) { observer.on_command(world, command, {}); });
  return made;
}

Made submit(World& world, const Command& command) {
  validate(command);
  return submit_valid(world, command);
}

namespace {

std::string place_in(std::string_view list, size_t number) {
  return std::string(list) + "[" + std::to_string(number) + "]";
}

template <class Value>
void require_distinct(std::vector<Value>& values, const char* field) {
  sort_items(values);
  if (std::adjacent_find(values.begin(), values.end()) != values.end())
    throw Error(ErrorCode::Duplicate, field, "two of the bodies have the same one");
}

const WorldSettings& validated(const WorldSettings& settings) {
  validate(settings);
  return settings;
}

}  // namespace
}  // namespace detail

World::World(const WorldSettings& settings) : engine_(std::make_unique<detail::Engine>(detail::validated(settings))) {}
World::World(World&& other) noexcept { *this = std::move(other); }
World::~World() { release_observers(); }

World& World::operator=(World&& other) noexcept {
  if (this == &other) return *this;
  release_observers();
  other.release_observers();
  engine_ = std::move(other.engine_);
  return *this;
}

void World::release_observers() noexcept {
  if (!engine_) return;
  detail::notify(*engine_, [&](Observer& observer) { observer.on_release(*this); });
  engine_->observers.clear();
}

World World::clone() const {
  World copy;
  detail::restore_state(copy, engine_->state);
  copy.engine_->producers = engine_->producers;
  copy.engine_->next_producer = engine_->next_producer;
  copy.engine_->pair_filter = engine_->pair_filter;
  copy.engine_->particle_hooks = engine_->particle_hooks;
  copy.set_simd(engine_->workers.simd);
  return copy;
}

void World::apply(const Command& command) { detail::submit(*this, command); }

void World::schedule(uint64_t tick, const Command& command) {
  detail::require_idle(*engine_);
  detail::validate(command);
  std::vector<detail::ScheduledCommand>& queue = engine_->state.scheduled;
  if (tick < this->tick())
    throw Error(ErrorCode::OutOfRange, "tick", "is past; the world is at tick " + std::to_string(this->tick()));
  detail::require_count("scheduled commands", queue.size() + 1, 0, limits::scheduled_commands);
  engine_->surfaces.admit(engine_->state, detail::volumes_given_by(command));
  const auto place =
      std::partition_point(queue.begin(), queue.end(), [&](const auto& entry) { return entry.tick <= tick; });
  queue.insert(place, {tick, command});
  detail::notify(*engine_, [&](Observer& observer) { observer.on_command(*this, command, tick); });
}

BodyId World::add(const BodyDef& body) {
  // Checked alone, so that an error names "mass" and not "body.mass".
  detail::validate(body);
  return detail::submit_valid(*this, AddBody{body}).body;
}

std::vector<BodyId> World::add_all(std::span<const BodyDef> bodies) {
  detail::require_count("bodies",
                        engine_->state.bodies.slots() - engine_->state.bodies.free_slots.size() + bodies.size(), 0,
                        limits::bodies);
  std::vector<std::string_view> names;
  std::vector<uint64_t> keys;
  std::vector<Volume> volumes;
  uint64_t vertices = 0;
  for (size_t number = 0; number < bodies.size(); ++number) {
    const BodyDef& body = bodies[number];
    detail::within_field([&] { return detail::place_in("bodies", number); },
                         [&] {
                           detail::validate(body);
                           vertices += detail::check_new_body(*engine_, body);
                         });
    if (body.name && !body.name->empty()) names.emplace_back(*body.name);
    if (body.key.value_or(0) != 0) keys.push_back(*body.key);
    if (body.volumes) volumes.insert(volumes.end(), body.volumes->begin(), body.volumes->end());
  }
  detail::require_distinct(names, "name");
  detail::require_distinct(keys, "key");
  detail::require_room_for_vertices(*engine_, vertices);
  engine_->surfaces.admit(engine_->state, volumes);
  std::vector<BodyId> ids;
  ids.reserve(bodies.size());
  for (const BodyDef& body : bodies) ids.push_back(detail::submit_valid(*this, AddBody{body}).body);
  return ids;
}

JointId World::add_joint(const JointDef& joint) {
  detail::validate(joint);
  return detail::submit_valid(*this, AddJoint{joint}).joint;
}

void World::remove(BodyId body) { apply(RemoveBody{body}); }
void World::remove(JointId joint) { apply(RemoveJoint{joint}); }
void World::set(BodyId body, const BodyDef& changes) { apply(SetBody{body, changes}); }
void World::set_velocity(BodyId body, Vec2 velocity) { apply(SetVelocity{body, velocity}); }

void World::set_velocities(std::span<const BodyId> bodies, std::span<const Vec2> velocities) {
  detail::require_count("velocities", velocities.size(), bodies.size(), bodies.size());
  for (size_t number = 0; number < bodies.size(); ++number) {
    detail::within_field([&] { return detail::place_in("bodies", number); },
                         [&] {
                           detail::slot_of(engine_->state.bodies, bodies[number], "");
                           detail::require_within("velocity", velocities[number], limits::speed);
                         });
  }
  for (size_t number = 0; number < bodies.size(); ++number) set_velocity(bodies[number], velocities[number]);
}

uint32_t World::add_force_producer(ForceProducer producer) {
  detail::require_idle(*engine_);
  if (!producer) throw Error(ErrorCode::InvalidValue, "producer", "is empty");
  engine_->producers.emplace_back(engine_->next_producer, std::move(producer));
  return engine_->next_producer++;
}

void World::remove_force_producer(uint32_t number) {
  detail::require_idle(*engine_);
  std::erase_if(engine_->producers, [&](const auto& entry) { return entry.first == number; });
}

void World::set_pair_filter(PairFilter filter) {
  detail::require_idle(*engine_);
  engine_->pair_filter = std::move(filter);
}

void World::attach(Observer& observer) {
  std::vector<Observer*>& observers = engine_->observers;
  if (std::find(observers.begin(), observers.end(), &observer) == observers.end()) observers.push_back(&observer);
}

void World::detach(Observer& observer) {
  if (engine_) std::erase(engine_->observers, &observer);
}

void World::set_threads(uint32_t count) {
  detail::require_count("threads", count, 1, limits::threads);
  set_task_system(nullptr);
  if (count > 1) engine_->own_threads = std::make_unique<detail::ThreadPool>(count);
  engine_->workers.tasks = engine_->own_threads.get();
}

void World::set_task_system(TaskSystem* tasks) {
  detail::require_idle(*engine_);
  engine_->own_threads.reset();
  engine_->workers.tasks = tasks;
}

void World::set_profiling(bool enabled) {
  detail::require_idle(*engine_);
  if (!enabled) return engine_->profiler.reset();
  if (!engine_->profiler) engine_->profiler = std::make_unique<detail::Profiler>();
}

void World::set_simd(bool enabled) { engine_->workers.simd = enabled; }

}  // namespace fixstep
