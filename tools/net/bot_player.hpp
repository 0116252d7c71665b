#pragma once

#include "fixstep/net_client.hpp"
#include "net/bot.hpp"
#include "net/report.hpp"

namespace fixstep::net {

struct BotPlayerOptions {
  ClientOptions client;
  LockstepSessionOptions session;
  Bot bot;
  Setting<uint64_t> corrupt_at;  ///< Causes a desync: changes a body locally in the step that starts at this tick.
};

/// Plays a match to its end, and returns whether it was always in step. Throws Error if refused or cut off for good.
bool play_match(const BotPlayerOptions& options, const Reporter& reporter);

}  // namespace fixstep::net
