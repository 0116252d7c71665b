#include "net/bot.hpp"

#include <charconv>

#include "fixstep/random.hpp"
#include "io/scene/scene_contents.hpp"

namespace fixstep::net {
namespace {

/// Turns a scene's handle into the world's. False if the command is not about one body that exists.
bool bind_body(Command& command, const detail::SceneContents& script, const World& world) {
  return std::visit(
      [&]<class T>([[maybe_unused]] T& held) {
        if constexpr (requires { held.body.generation; }) {
          held.body = world.find_by_name(script.body_names[held.body.index]);
          return static_cast<bool>(held.body);
        } else {
          return false;
        }
      },
      command);
}

std::optional<uint32_t> seat_in_name(std::string_view name) {
  constexpr std::string_view prefix = "player";
  if (!name.starts_with(prefix)) return {};
  uint32_t seat = 0;
  const bool numbered = std::from_chars(name.data() + prefix.size(), name.data() + name.size(), seat).ec == std::errc{};
  return numbered ? std::optional{seat} : std::nullopt;
}

}  // namespace

Bot seeded_bot(uint64_t seed, Fixed speed) {
  return [seed, speed](const World& world, std::span<const BodyId> own_bodies, uint64_t tick) -> PlayerInput {
    if (own_bodies.empty()) return {};
    // Seeded by the tick, so that waiting or reconnecting does not change the bot's moves.
    Random random{Random{seed + own_bodies[0].index}.next_bits() ^ Random{tick}.next_bits()};
    if (random.next_int(0, world.settings().tick_rate / 2) != 0) return {};
    const BodyId body = own_bodies[static_cast<size_t>(random.next_int(0, std::ssize(own_bodies) - 1))];
    if (!world.contains(body)) return {};
    const Vec2 direction = random.next_unit_vector();
    return {.commands = {SetVelocity{body, direction * random.next_fixed(speed / 2, speed)}}};
  };
}

Bot scripted_bot(Scene script) {
  return [script = std::move(script)](const World& world, std::span<const BodyId> /*own_bodies*/, uint64_t tick) {
    PlayerInput input;
    const auto& contents = detail::SceneContents::of(script);
    for (const auto& entry : contents.commands.due(tick)) {
      Command command = contents.commands.command(entry);
      if (bind_body(command, contents, world)) input.commands.push_back(std::move(command));
    }
    return input;
  };
}

std::vector<std::vector<BodyId>> deal_bodies(const World& world, uint32_t players) {
  std::vector<std::vector<BodyId>> named(players);
  std::vector<std::vector<BodyId>> dealt(players);
  bool any_named = false;
  size_t dynamic = 0;
  for (const BodyId body : world.bodies()) {
    if (const auto seat = seat_in_name(world.name(body))) {
      any_named = true;
      if (*seat < players) named[*seat].push_back(body);
    }
    if (*world.definition(body).type == BodyType::Dynamic) dealt[dynamic++ % players].push_back(body);
  }
  return any_named ? named : dealt;
}

}  // namespace fixstep::net
