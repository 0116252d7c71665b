#include "capi/lockstep_values.hpp"

#include "capi/commands.hpp"
#include "capi/difference.hpp"
#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"

namespace fixstep::detail::capi {
namespace {

/// No host allows an input this many bytes, and each command or order takes at least one.
constexpr size_t most_in_an_input = 1 << 20;

static_assert(FXS_NOTICE_RESUMED == static_cast<int>(LockstepNotice::Kind::Resumed));
static_assert(FXS_CERTAINTY_REPREDICTED == static_cast<int>(Certainty::Repredicted));
static_assert(FXS_NO_SEAT == no_seat && FXS_ANY_SEAT == any_seat);

void assign_bytes(std::vector<uint8_t>& target, const void* bytes, uint32_t count) {
  require_count("byte_count", count, 0, most_in_an_input);
  const std::span<const uint8_t> given = bytes_in(bytes, count);
  target.assign(given.begin(), given.end());
}

const fxs_difference* lend_difference(const std::optional<Difference>& difference, uint64_t tick, Loans& loans) {
  if (!difference) return nullptr;
  return &(*loans.allocate<fxs_difference>(1) = difference_to_c(*difference, tick));
}

}  // namespace

void read_player_input(const fxs_player_input* given, PlayerInput& input) {
  const fxs_player_input c = given != nullptr ? read_input(given, "input") : fxs_player_input{};
  require_count("commands", c.command_count, 0, most_in_an_input);
  require_count("orders", c.order_count, 0, most_in_an_input);
  input.commands.clear();
  for (size_t i = 0; i < items(c.commands, c.command_count, "commands").size(); ++i) {
    within_field([&] { return item_name("commands", i); },
                 [&] { input.commands.push_back(read_later_command(input_at(c.commands, i, ""))); });
  }
  assign_bytes(input.bytes, c.bytes, c.byte_count);
  input.orders.clear();
  for (const fxs_bytes& order : items(c.orders, c.order_count, "orders"))
    assign_bytes(input.orders.emplace_back(), order.bytes, order.byte_count);
}

const fxs_desync* lend_desync(const Desync& desync, Loans& loans) {
  auto* lent = loans.allocate<fxs_desync>(1);
  *lent = {.size = sizeof(fxs_desync),
           .has_game_byte = desync.game_byte.has_value(),
           .tick = desync.tick,
           .game_byte = desync.game_byte.value_or(0),
           .text = loans.text(to_string(desync)),
           .difference = lend_difference(desync.difference, desync.tick, loans),
           .game_difference = lend_difference(desync.game_difference, desync.tick, loans),
           .expected_snapshot = bytes_to_c(desync.expected_snapshot),
           .actual_snapshot = bytes_to_c(desync.actual_snapshot),
           .expected_game_bytes = bytes_to_c(desync.expected_game_bytes),
           .actual_game_bytes = bytes_to_c(desync.actual_game_bytes)};
  return lent;
}

void Mail::lend_packets(const ListOutput<fxs_packet>& output) {
  output.lend(packets_, lent_packets_, [](const Packet& packet) {
    return fxs_packet{.bytes = packet.bytes.data(),
                      .byte_count = count_of(packet.bytes),
                      .connection = packet.connection,
                      .reliable = packet.reliable,
                      .last = packet.last};
  });
}

void Mail::lend_notices(const ListOutput<fxs_notice>& output) {
  lent_notices_.clear();
  output.lend(notices_, lent_notices_, [&](const LockstepNotice& notice) {
    return fxs_notice{.kind = static_cast<uint32_t>(notice.kind),
                      .player = notice.player.value_or(no_seat),
                      .tick = notice.tick,
                      .text = notice.text.c_str(),
                      .desync = notice.desync ? lend_desync(*notice.desync, lent_notices_) : nullptr};
  });
}

}  // namespace fixstep::detail::capi
