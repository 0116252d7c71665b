#include "net/match.hpp"

#include <algorithm>
#include <random>

#include "io/files/output_file.hpp"
#include "net/bot.hpp"

namespace fixstep::net {
namespace {

using Kind = LockstepNotice::Kind;

/// A match that everyone has left waits this many timeouts for someone to come back.
constexpr int deserted_timeouts = 6;
/// Anyone can cause refusals, so a match reports 20 at once and then 2 a second.
constexpr int64_t refusal_cost_ms = 500;
constexpr int64_t refusal_burst_ms = 20 * refusal_cost_ms;

/// 128 bits from the system's source of secrets.
std::string new_token() {
  std::random_device source;
  std::uniform_int_distribution<uint64_t> bits;
  const std::string first_half = hex(bits(source));
  return first_half + hex(bits(source));
}

/// Earlier matches' files are left alone.
std::filesystem::path unused_replay_name(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error(ErrorCode::Io, folder.string(), error.message());
  for (uint64_t number = 1;; ++number) {
    std::filesystem::path file = folder / ("match-" + std::to_string(number) + ".replay");
    if (!std::filesystem::exists(file, error)) return file;
  }
}

}  // namespace

Match::Match(uint32_t number, const Scene& scene, const ServerOptions& options, const Reporter& reporter)
    : number_(number),
      options_(options),
      reporter_(reporter),
      world_(make_world(scene)),
      script_(scene),
      host_(world_, *this, rules()),
      replay_(unused_replay_name(options.folder)),
      recorder_(world_, replay_),
      refusal_allowance_ms_(refusal_burst_ms) {
  if (recorder_.failed()) recorder_.finish();
}

LockstepOptions Match::rules() {
  LockstepOptions rules = options_.rules;
  for (std::vector<BodyId>& bodies : deal_bodies(world_, options_.players)) {
    rules.seats.push_back({tokens_.emplace_back(new_token()), std::move(bodies)});
  }
  // Twice the clock lets a match make up for a stall, and stops a lone player from spending the server's time.
  rules.max_ticks_per_second = 2 * world_.settings().tick_rate;
  rules.director = [this](World& world) { script_.apply_due(world); };
  return rules;
}

void Match::announce_seats() const {
  for (uint64_t player = 0; player < tokens_.size(); ++player) {
    reporter_.result("seat", {{"match", uint64_t{number_}}, {"player", player}, {"token", tokens_[player]}});
  }
}

void Match::update(milliseconds elapsed) {
  deserted_ = host_.started() && host_.connected_players() == 0 ? deserted_ + elapsed : milliseconds{};
  if (deserted_ > deserted_timeouts * options_.rules.timeout) host_.finish();
  host_.update(elapsed);
  if (recording_ && recorder_.failed()) finish_recording();
  refusal_allowance_ms_ = std::min(refusal_burst_ms, refusal_allowance_ms_ + elapsed.count());
  for (const LockstepNotice& notice : host_.take_notices()) report(notice);
}

void Match::before_step(World& /*world*/, const TickInputs& inputs) {
  for (uint32_t player = 0; player < inputs.players.size(); ++player) {
    const std::vector<uint8_t>& bytes = inputs.players[player].bytes;
    if (!bytes.empty()) recorder_.add_input(inputs.tick + 1, player, bytes);
  }
}

void Match::report(const LockstepNotice& notice) {
  Reporter::Fields fields{{"match", uint64_t{number_}}};
  if (notice.kind == Kind::Refused || notice.kind == Kind::CommandRefused) {
    if (refusal_allowance_ms_ < refusal_cost_ms) return;
    refusal_allowance_ms_ -= refusal_cost_ms;
  } else if (notice.kind == Kind::Desync) {
    in_step_ = false;
    fields.push_back({"host_dump", write_dump(notice, "host", notice.desync->expected_snapshot)});
    fields.push_back({"player_dump", write_dump(notice, "player", notice.desync->actual_snapshot)});
  } else if (notice.kind == Kind::Finished) {
    fields.push_back({"hash", hex(world_.hash())});
    if (recording_) finish_recording();
    if (!recorder_.failed()) fields.push_back({"replay", replay_.string()});
  }
  reporter_.notice(notice, std::move(fields));
}

std::string Match::write_dump(const LockstepNotice& notice, const char* side, std::span<const uint8_t> snapshot) {
  if (snapshot.empty()) return {};
  std::filesystem::path file = replay_;
  file.replace_extension("seat-" + std::to_string(*notice.player) + ".tick-" + std::to_string(notice.tick) + "." +
                         side + ".snap");
  try {
    detail::OutputFile out{file, detail::OutputFile::Kind::Whole};
    out.write({reinterpret_cast<const char*>(snapshot.data()), snapshot.size()});
    out.keep();
    return out.location().string();
  } catch (const Error& error) {
    note_failure(error);
    return {};
  }
}

void Match::finish_recording() {
  recording_ = false;
  try {
    recorder_.finish();
  } catch (const Error& error) {
    note_failure(error);
  }
}

void Match::note_failure(const Error& error) {
  write_failure_ = error.what();
  reporter_.result("write_failed", {{"match", uint64_t{number_}}, {"tick", world_.tick()}, {"text", write_failure_}});
}

}  // namespace fixstep::net
