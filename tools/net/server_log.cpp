#include "net/server_log.hpp"

#include "fixstep/decimal.hpp"
#include "io/files/input_file.hpp"

namespace fixstep::net {

using detail::path_text;

void ServerLog::announce(Match& match, bool resumed) const {
  const Reporter::Field number{"match", match.number()};
  if (resumed)
    reporter_.result("restarted", {number, {"tick", match.world().tick()}, {"replay", path_text(match.replay())}});
  for (uint32_t player = 0; player < players_; ++player)
    reporter_.result("seat", {number, {"player", uint64_t{player}}, {"token", match.host().token(player)}});
  if (const std::string& token = match.host().token(no_seat); spectators_ && !token.empty())
    reporter_.result("spectators", {number, {"token", token}});
}

void ServerLog::listening(const std::string& host, const ListenInfo& server, Fixed max_speed) const {
  Reporter::Fields fields{{"host", host}, {"port", uint64_t{*server.port}}};
  if (server.websocket_port) fields.push_back({"websocket_port", uint64_t{*server.websocket_port}});
  fields.push_back({"key", server.key});
  fields.push_back({"max_speed", Reporter::RawJson{to_string(max_speed)}});
  reporter_.result("listening", fields);
}

void ServerLog::report(const ServerEvent& event) {
  using Kind = ServerEvent::Kind;
  if (event.kind == Kind::Notice) return report_notice(event);
  if (event.kind == Kind::Warning) return warn_(event.notice.text);
  const uint64_t number = event.match->number();
  if (event.kind == Kind::ReplayRestored)
    return reporter_.result("replay_restored", {{"match", number}, {"replay", path_text(event.match->replay())}});
  const char* name = event.kind == Kind::Failed        ? "failed"
                     : event.kind == Kind::WriteFailed ? "write_failed"
                                                       : "replay_at_risk";
  reporter_.result(name, {{"match", number}, {"tick", event.notice.tick}, {"text", event.notice.text}});
  if (event.kind == Kind::ReplayAtRisk) return;
  if (failed_matches_.empty()) first_failure_ = "match " + std::to_string(number) + ": " + event.notice.text;
  failed_matches_.insert(number);
}

void ServerLog::report_notice(const ServerEvent& event) {
  Match& match = *event.match;
  Reporter::Fields fields{{"match", match.number()}};
  if (event.notice.kind == LockstepNotice::Kind::Desync && event.notice.player) {
    in_step_ = false;
    fields.push_back({"host_dump", path_text(event.dumps.host_snapshot)});
    fields.push_back({"player_dump", path_text(event.dumps.player_snapshot)});
    if (!event.dumps.player_game_bytes.empty())
      fields.push_back({"player_state", path_text(event.dumps.player_game_bytes)});
  } else if (event.notice.kind == LockstepNotice::Kind::Finished) {
    report_links(match);
    fields.push_back({"hash", hex(match.world().hash())});
    if (!match.replay().empty()) fields.push_back({"replay", path_text(match.replay())});
  }
  reporter_.notice(event.notice, std::move(fields));
}

void ServerLog::report_links(Match& match) const {
  for (uint32_t player = 0; match.host().started() && player < players_; ++player) {
    const SeatStatus seat = match.host().seat(player);
    Reporter::Fields fields = link_fields(seat.link, seat.input_delay);
    fields.insert(fields.begin(), {{"match", match.number()}, {"player", uint64_t{player}}});
    fields.push_back({"filled_in", seat.filled_in});
    reporter_.progress("link", fields);
  }
}

void ServerLog::throw_if_any_failed() const {
  const size_t count = failed_matches_.size();
  if (count == 0) return;
  throw Error(ErrorCode::Io, "", first_failure_ + (count == 1 ? "" : "; " + std::to_string(count) + " matches failed"));
}

}  // namespace fixstep::net
