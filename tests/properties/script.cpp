#include "properties/script.hpp"

#include <algorithm>

#include "fixstep/particles.hpp"

namespace fixstep::test {
namespace {

void add_hooks(World& world, uint32_t fixtures) {
  world.set_pair_filter([fixtures](const BodyRef& a, const BodyRef& b) {
    return a.body.index < fixtures || b.body.index < fixtures || (a.body.index + b.body.index) % 5 != 0;
  });
  world.add_force_producer([fixtures](const World& seen, std::vector<Command>& forces) {
    const BodyId body = seen.find_by_index(fixtures + static_cast<uint32_t>(seen.tick() % 4));
    if (body) forces.emplace_back(ApplyForce{body, perp(seen.state(body).velocity)});
  });
  const auto gust = [](const World& /*seen*/, ParticleSystemId /*system*/, std::span<Vec2> accelerations) {
    if (!accelerations.empty()) accelerations.front() = {1, 2};
  };
  const auto nudge = [](ParticleSystemId /*system*/, std::span<Vec2> positions) {
    if (!positions.empty()) positions.back().x = min(positions.back().x + limits::min_size, limits::coordinate);
  };
  set_particle_hooks(world, {gust, nudge});
}

/// Moves each value that is a place in the world.
struct Shift {
  Vec2 offset;

  void operator()(Vec2& place) const { place += offset; }
  template <class T>
  void operator()(Setting<T>& setting) const {
    if (setting) (*this)(*setting);
  }
  template <class T>
  void operator()(std::vector<T>& values) const {
    for (T& value : values) (*this)(value);
  }
  void operator()(Bounds& bounds) const { bounds = {bounds.min + offset, bounds.max + offset, bounds.mode}; }
  void operator()(ParticleRope& rope) const {
    rope.from += offset;
    rope.to += offset;
  }
  void operator()(ParticleCloth& cloth) const { cloth.top_left += offset; }
  void operator()(JointDef& joint) const { joint.target += offset; }
  void operator()(WorldSettings& settings) const { (*this)(settings.bounds); }
  void operator()(ParticleSettings& settings) const { (*this)(settings.attractors); }
  void operator()(AddBody& command) const { (*this)(command.body); }
  void operator()(AddJoint& command) const { (*this)(command.joint); }
  void operator()(AddParticle& command) const { (*this)(command.particle); }
  void operator()(PlaceParticles& command) const {
    for (ParticleVector& each : command.values) each.value += offset;
  }
  void operator()(AddParticleSystem& command) const {
    (*this)(command.system.settings);
    (*this)(command.system.rope);
    (*this)(command.system.cloth);
    (*this)(command.system.particles);
  }

  template <class Other>
  void operator()(Other& other) const {
    if constexpr (requires { other.position; }) {
      (*this)(other.position);
    } else if constexpr (requires { other.point; }) {
      (*this)(other.point);
    } else if constexpr (requires { other.value; }) {
      if constexpr (!std::same_as<decltype(other.value), Vec2>) (*this)(other.value);
    }
  }
};

/// Takes a command's effect away. A body is still added, so that the later ones keep their handles.
bool blank(RecordedCommand& entry) {
  Command instead = RemoveBody{};
  if (const auto* add = std::get_if<AddBody>(&entry.command))
    instead = AddBody{{.type = BodyType::Static, .position = add->body.position, .enabled = false}};
  return std::exchange(entry.command, instead) != instead;
}

}  // namespace

World Script::start() const {
  World world{settings};
  if (hooked) add_hooks(world, fixtures);
  return world;
}

void Script::command(World& world) const {
  for (const RecordedCommand& entry : ticks[static_cast<size_t>(world.tick())]) perform(world, entry);
}

bool perform(World& world, const RecordedCommand& command) {
  try {
    command.due ? world.schedule(*command.due, command.command) : world.apply(command.command);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Script shifted(Script script, Vec2 offset) {
  const Shift shift{offset};
  shift(script.settings);
  script.room = {script.room.min + offset, script.room.max + offset};
  for (std::vector<RecordedCommand>& tick : script.ticks) {
    for (RecordedCommand& entry : tick) std::visit(shift, entry.command);
  }
  return script;
}

Script shrunk(Script script, const Check& check) {
  const auto attempt = [&](auto change) {
    Script trial = script;
    const bool kept = change(trial) && !check(trial).empty();
    if (kept) script = std::move(trial);
    return kept;
  };
  const auto drop_last_tick = [](Script& trial) {
    trial.ticks.pop_back();
    return !trial.ticks.empty();
  };
  attempt([](Script& trial) { return std::exchange(trial.hooked, false); });
  for (bool smaller = true; smaller;) {
    smaller = false;
    while (attempt(drop_last_tick)) smaller = true;
    for (size_t tick = script.ticks.size(); tick-- > 0;) {
      for (size_t place = script.ticks[tick].size(); place-- > (tick == 0 ? script.fixtures : 0);)
        smaller = attempt([&](Script& trial) { return blank(trial.ticks[tick][place]); }) || smaller;
    }
  }
  return script;
}

void write_replay(const Script& script, const std::filesystem::path& file) {
  World world = script.start();
  Recorder recorder{world, file};
  world.apply(SetWorld{script.settings});  // Changes nothing, but shows them as text.
  while (!script.is_over(world)) script.step(world);
  recorder.finish();
}

}  // namespace fixstep::test
