#include "lockstep/referee.hpp"

#include <algorithm>
#include <utility>

#include "base/containers/sort.hpp"
#include "state/fields.hpp"

namespace fixstep::detail::lockstep {
namespace {

uint64_t number_of(BodyId body) { return uint64_t{body.index} << 32 | body.generation; }

std::string name_of(const Command& command) {
  return std::visit([]<class T>(const T&) { return std::string{Schema<T>::name}; }, command);
}

/// Collects the commands that are given to a world during the listener's lifetime.
class Listener final : public Observer {
 public:
  explicit Listener(World& world) : world_(world) { world_.attach(*this); }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() override { world_.detach(*this); }

  void on_command(const World& /*world*/, const Command& command, std::optional<uint64_t> due) override {
    heard_.push_back({command, due});
  }
  std::vector<Directive> take() { return std::move(heard_); }

 private:
  World& world_;
  std::vector<Directive> heard_;
};

// Enough to have the bad tick still when a player says that it is out of step. Without a deadline the host waits for
// that player within its window of ticks. With one it plays on, for as long as the news takes.
uint32_t ticks_to_keep(const World& world, const LockstepOptions& options) {
  uint32_t delay = options.input_delay;
  for (const LockstepSeat& seat : options.seats) delay = std::max(delay, seat.input_delay.value_or(0));
  const bool plays_on = options.input_deadline || options.turn_based;
  const uint32_t in_flight = plays_on ? std::min(world.settings().tick_rate / 2, 64U) : 0;
  return delay + options.max_prediction + 8 + in_flight;
}

}  // namespace

Referee::Referee(World& world, GameLink& game, const LockstepOptions& options, Bytes game_bytes)
    : world_(world),
      game_(game),
      options_(options),
      kept_ticks_(ticks_to_keep(world, options)),
      timeline_(world, game, kept_ticks_),
      hashes_{timeline_.restart(std::move(game_bytes))} {
  for (const LockstepSeat& seat : options.seats) {
    std::vector<uint64_t>& owned = owned_.emplace_back();
    for (const BodyId body : seat.bodies) owned.push_back(number_of(body));
    sort_items(owned);
  }
}

Task<> Referee::play(Frame& frame, std::vector<LockstepNotice>& notices) {
  std::vector<LockstepNotice> refusals;
  const auto attempt = [&] { return try_tick(frame.inputs, refusals); };
  frame.hash = co_await timeline_.all_or_nothing(attempt);
  notices.insert(notices.end(), refusals.begin(), refusals.end());
  orders_.erase(orders_.begin(), orders_.begin() + std::ssize(frame.inputs.host_orders));
  hashes_.push_front(frame.hash);
  if (hashes_.size() > kept_ticks_) hashes_.pop_back();
  frame.directives = std::exchange(directives_, {}).value_or(std::vector<Directive>{});
}

Task<uint64_t> Referee::try_tick(TickInputs& inputs, std::vector<LockstepNotice>& refusals) {
  co_await direct();
  inputs.host_orders = orders_;
  CommandLimits limits{world_, options_};
  for (uint32_t player = 0; player < inputs.players.size(); ++player) {
    PlayerInput& input = inputs.players[player];
    std::string of_bytes;
    std::string of_commands;
    if (game_.wants(Request::PermitBytes)) co_await filter_bytes(player, input, of_bytes);
    if (!input.commands.empty()) co_await apply_commands(player, input.commands, limits, of_commands);
    const std::string& refusal = of_commands.empty() ? of_bytes : of_commands;
    if (!refusal.empty()) refusals.push_back({LockstepNotice::Kind::CommandRefused, world_.tick(), player, refusal});
  }
  co_return co_await timeline_.step(inputs);
}

bool Referee::contradicts(uint64_t tick, uint64_t hash) const {
  if (tick > world_.tick()) return true;
  const uint64_t age = world_.tick() - tick;
  return age < hashes_.size() && hashes_[static_cast<size_t>(age)] != hash;
}

void Referee::add_order(std::span<const uint8_t> bytes) {
  size_t size = bytes.size() + 1;
  for (const Bytes& order : orders_) size += order.size() + 1;
  if (size > options_.max_input_bytes) {
    throw Error(ErrorCode::LimitExceeded, "order", "one tick's orders would pass max_input_bytes");
  }
  orders_.emplace_back(bytes.begin(), bytes.end());
}

// The director's own state is not rolled back, so it is not asked twice for one tick: it may have emptied a queue.
Task<> Referee::direct() {
  if (!directives_) return game_.wants(Request::Director) ? ask_director() : Task<>{};
  timeline_.apply({.directives = *directives_});
  return {};
}

Task<> Referee::ask_director() {
  Listener listener{world_};
  const size_t earlier_orders = orders_.size();
  try {
    co_await game_.ask({.kind = Request::Director, .world = &world_});
  } catch (...) {
    orders_.resize(earlier_orders);  // Its commands are undone too, and it will be asked again.
    throw;
  }
  directives_ = listener.take();
}

Task<> Referee::apply_commands(uint32_t player, std::vector<Command>& commands, CommandLimits& limits,
                               std::string& refusal) {
  const auto refuse = [&](const Command& command, const char* cause) {
    if (refusal.empty()) refusal = name_of(command) + ": " + cause;
  };
  std::vector<Command> given = std::exchange(commands, {});
  for (Command& command : given) {
    try {
      const bool by_default = !game_.wants(Request::Permit) && pushes_own_body(player, command);
      const uint32_t permitted = co_await game_.ask(
          {.kind = Request::Permit, .world = &world_, .player = player, .command = &command, .answer = by_default});
      if (permitted == 0) {
        refuse(command, "not permitted");
        continue;
      }
      limits.admit(command);
      world_.apply(command);
      commands.push_back(std::move(command));
    } catch (const Error& error) {
      refuse(command, error.what());
    }
  }
}

Task<> Referee::filter_bytes(uint32_t player, PlayerInput& input, std::string& refusal) {
  if (!input.bytes.empty()) {
    const bool permitted = co_await permits_bytes(player, input.bytes, false, refusal);
    if (!permitted) input.bytes.clear();
  }
  std::vector<Bytes> given = std::exchange(input.orders, {});
  for (Bytes& order : given) {
    const bool permitted = co_await permits_bytes(player, order, true, refusal);
    if (permitted) input.orders.push_back(std::move(order));
  }
}

Task<bool> Referee::permits_bytes(uint32_t player, const Bytes& bytes, bool is_order, std::string& refusal) {
  std::string cause = "not permitted";
  try {
    const uint32_t permitted = co_await game_.ask(
        {.kind = Request::PermitBytes, .world = &world_, .player = player, .bytes = bytes, .is_order = is_order});
    if (permitted != 0) co_return true;
  } catch (const Error& error) {
    cause = error.what();
  }
  if (refusal.empty()) refusal = (is_order ? "order: " : "bytes: ") + cause;
  co_return false;
}

bool Referee::pushes_own_body(uint32_t player, const Command& command) const {
  const BodyId body = pushed_body(command);
  return body && std::binary_search(owned_[player].begin(), owned_[player].end(), number_of(body));
}

}  // namespace fixstep::detail::lockstep
