#pragma once

#include <functional>

#include "fixstep/lockstep.hpp"
#include "fixstep/scene.hpp"

namespace fixstep::net {

/// Chooses a player's input for a tick.
using Bot = std::function<PlayerInput(const World& world, std::span<const BodyId> own_bodies, uint64_t tick)>;

/// About twice a second, sends one of its bodies off in some direction at up to `speed`.
Bot seeded_bot(uint64_t seed, Fixed speed);

/// Gives a scene's commands at their ticks. Those that name no body of the world are left out.
Bot scripted_bot(Scene script);

/// Each seat's bodies: those whose names start with "player" and its number. If no body has such a name, the dynamic
/// bodies are dealt to the seats in turn, in the order of creation.
std::vector<std::vector<BodyId>> deal_bodies(const World& world, uint32_t players);

}  // namespace fixstep::net
