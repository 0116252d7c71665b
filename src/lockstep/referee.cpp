#include "lockstep/referee.hpp"

#include <algorithm>
#include <set>

#include "state/fields.hpp"

namespace fixstep::detail::lockstep {
namespace {

void require(bool holds, const char* option, const char* cause) {
  if (!holds) throw Error(ErrorCode::OutOfRange, option, cause);
}

uint64_t number_of(BodyId body) { return uint64_t{body.index} << 32 | body.generation; }

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

/// The body that a command does no more than push, or null.
BodyId pushed_body(const Command& command) {
  return std::visit(
      []<class T>([[maybe_unused]] const T& held) {
        if constexpr (OneOf<T, SetVelocity, ApplyImpulse, ApplyForce, ApplyAngularImpulse, ApplyTorque>) {
          return held.body;
        } else {
          return BodyId{};
        }
      },
      command);
}

std::string name_of(const Command& command) {
  return std::visit([]<class T>(const T&) { return std::string{Schema<T>::name}; }, command);
}

/// Collects the commands that a world is given while it lives.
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

}  // namespace

void check_options(const LockstepOptions& options) {
  require(!options.seats.empty() && options.seats.size() <= max_players, "seats", "must number from 1 to 64");
  std::set<std::string> tokens;
  for (const LockstepSeat& seat : options.seats) {
    require(!seat.token.empty() && seat.token.size() <= max_token_bytes, "seats", "a token must have 1 to 128 bytes");
    require(tokens.insert(seat.token).second, "seats", "two have the same token");
  }
  const uint32_t to_start = options.players_to_start.value_or(1);
  require(to_start >= 1 && to_start <= options.seats.size(), "players_to_start",
          "must be from 1 to the number of seats");
  require(options.input_delay <= max_ticks_ahead, "input_delay", "must be at most 256");
  require(options.max_prediction <= max_ticks_ahead, "max_prediction", "must be at most 256");
  require(options.timeout >= milliseconds{250} && options.timeout <= std::chrono::hours{24}, "timeout",
          "must be from 250 ms to a day");
  require(options.max_ticks_per_second.value_or(1) >= 1, "max_ticks_per_second", "must be at least 1");
  require(options.max_input_bytes >= 64 && options.max_input_bytes <= 1U << 20, "max_input_bytes",
          "must be from 64 to 1048576");
}

// A player stops giving inputs at a bad tick, so the host gets no further past it than the inputs already given.
Referee::Referee(World& world, LockstepGame& game, const LockstepOptions& options)
    : world_(world),
      game_(game),
      options_(options),
      kept_ticks_(options.input_delay + options.max_prediction + 8),
      timeline_(world, game, kept_ticks_),
      hashes_{timeline_.restart()} {
  for (const LockstepSeat& seat : options.seats) {
    std::vector<uint64_t>& owned = owned_.emplace_back();
    for (const BodyId body : seat.bodies) owned.push_back(number_of(body));
    std::sort(owned.begin(), owned.end());
  }
}

Frame Referee::play(TickInputs inputs, std::vector<LockstepNotice>& notices) {
  Frame frame{direct(), std::move(inputs)};
  for (uint32_t player = 0; player < frame.inputs.players.size(); ++player) {
    std::vector<Command> counted;
    std::string first_refusal;
    for (Command& command : frame.inputs.players[player].commands) {
      const std::string refusal = carry_out(player, command);
      if (refusal.empty()) {
        counted.push_back(std::move(command));
      } else if (first_refusal.empty()) {
        first_refusal = name_of(command) + ": " + refusal;
        notices.push_back({LockstepNotice::Kind::CommandRefused, world_.tick(), player, first_refusal});
      }
    }
    frame.inputs.players[player].commands = std::move(counted);
  }
  frame.hash = timeline_.step(frame.inputs);
  timeline_.keep();
  hashes_.push_front(frame.hash);
  if (hashes_.size() > kept_ticks_) hashes_.pop_back();
  game_.on_events(world_.tick(), world_.events(), Certainty::Confirmed);
  return frame;
}

bool Referee::contradicts(uint64_t tick, uint64_t hash) const {
  if (tick > world_.tick()) return true;
  const uint64_t age = world_.tick() - tick;
  return age < hashes_.size() && hashes_[static_cast<size_t>(age)] != hash;
}

Desync Referee::judge(Dump dump) const {
  const Checkpoint* expected = timeline_.find(dump.tick);
  return diagnose(expected, std::move(dump));
}

std::vector<Directive> Referee::direct() {
  if (!options_.director) return {};
  Listener listener{world_};
  options_.director(world_);
  return listener.take();
}

std::string Referee::carry_out(uint32_t player, const Command& command) {
  try {
    if (!permits(player, command)) return "not permitted";
    world_.apply(command);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

bool Referee::permits(uint32_t player, const Command& command) const {
  if (options_.permit) return options_.permit(world_, player, command);
  const BodyId body = pushed_body(command);
  return body && std::binary_search(owned_[player].begin(), owned_[player].end(), number_of(body));
}

}  // namespace fixstep::detail::lockstep
