// Chapayev, bot against bot. Each side flicks its checkers to knock the other's off the board, and shoots again for as
// long as it takes one without losing one. A server plays each claimed shot on a world of its own before it agrees.
#include <algorithm>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "fixstep/fixstep.hpp"

namespace {

using namespace fixstep;
using namespace fixstep::literals;

enum class Side { White, Black };

constexpr Fixed strongest_flick = 14;
constexpr int candidates_per_turn = 24;
constexpr int most_turns = 200;

Side opponent(Side side) { return side == Side::White ? Side::Black : Side::White; }

const char* name_of(Side side) { return side == Side::White ? "white" : "black"; }

World make_board() {
  WorldSettings settings = presets::flick();
  settings.bounds = Bounds{{-8, -8}, {8, 8}, BoundsMode::Eject};
  settings.defaults.shape = Circle{0.75_fx};
  World board(settings);
  for (int file = 0; file < 8; ++file) {
    board.add({.key = 100 + file, .position = {2 * file - 7, -7}});
    board.add({.key = 200 + file, .position = {2 * file - 7, 7}});
  }
  return board;
}

/// A checker that leaves the board is disabled.
std::vector<BodyId> checkers(const World& board, Side side) {
  std::vector<BodyId> found = board.bodies();
  std::erase_if(found, [&](BodyId body) {
    const Side owner = board.key(body) < 200 ? Side::White : Side::Black;
    return owner != side || !board.state(body).enabled;
  });
  return found;
}

int count(const World& board, Side side) { return static_cast<int>(checkers(board, side).size()); }

/// Whose turn it is, and who has won. The players and the server each keep one.
class Rules {
 public:
  [[nodiscard]] Side to_play() const { return to_play_; }
  [[nodiscard]] bool over() const { return white_ == 0 || black_ == 0; }

  void after_shot(const World& board) {
    const int white_lost = white_ - count(board, Side::White);
    const int black_lost = black_ - count(board, Side::Black);
    const bool clean_take = to_play_ == Side::White ? black_lost > 0 && white_lost == 0  //
                                                    : white_lost > 0 && black_lost == 0;
    if (!clean_take) to_play_ = opponent(to_play_);
    white_ -= white_lost;
    black_ -= black_lost;
  }

 private:
  Side to_play_ = Side::White;
  int white_ = 8;
  int black_ = 8;
};

/// Tries some flicks toward the other side's checkers, and takes the one that leaves it furthest ahead.
Shot choose_shot(const World& board, Side side, Random& random) {
  const std::vector<BodyId> own = checkers(board, side);
  const std::vector<BodyId> targets = checkers(board, opponent(side));
  const auto pick = [&](const std::vector<BodyId>& bodies) {
    return bodies[static_cast<size_t>(random.next_int(0, std::ssize(bodies) - 1))];
  };
  std::vector<Shot> candidates;
  for (int i = 0; i < candidates_per_turn; ++i) {
    const BodyId striker = pick(own);
    const Vec2 target = board.state(pick(targets)).position;
    const Vec2 aim = normalize(target + random.next_unit_vector() - board.state(striker).position);
    candidates.push_back({striker, aim * random.next_fixed(6, strongest_flick - 1)});
  }
  const auto lead = [side](const ShotOutcome& outcome) {
    return Fixed{count(outcome.world, side) - count(outcome.world, opponent(side))};
  };
  Shot shot = candidates[search_shots(board, candidates, lead, {.threads = 2}).best];
  // No hand is perfectly steady, or the first to play would never give up the turn.
  shot.velocity = Rotation::from_angle(random.next_fixed(-0.06_fx, 0.06_fx)).rotate(shot.velocity);
  return shot;
}

/// What a player sends: the shot, and the hash of the board once it has settled.
struct Claim {
  Side side;
  uint64_t checker;
  Vec2 velocity;
  uint64_t hash;
};

class Server {
 public:
  /// Gives the reason if it refuses. A refused claim leaves the board as it was.
  std::optional<std::string> refusal(const Claim& claim) {
    if (claim.side != rules_.to_play()) return "it is not that side's turn";
    const BodyId checker = board_.find_by_key(claim.checker);
    const std::vector<BodyId> own = checkers(board_, claim.side);
    if (std::count(own.begin(), own.end(), checker) == 0) return "that side has no such checker on the board";
    if (length(claim.velocity) > strongest_flick) return "the flick is too strong";
    World trial = board_.clone();
    trial.set_velocity(checker, claim.velocity);
    run_until_settled(trial);
    if (trial.hash() != claim.hash) return "the shot does not end as claimed";
    board_ = std::move(trial);
    rules_.after_shot(board_);
    return {};
  }

 private:
  World board_ = make_board();
  Rules rules_;
};

/// A cheat flicks, then takes a checker off by hand.
bool catches_a_cheat(Server& server) {
  World board = make_board();
  const Vec2 velocity{0, 2};
  board.set_velocity(board.find_by_key(100), velocity);
  run_until_settled(board);
  board.apply(SetEnabled{board.find_by_key(200), false});
  const std::optional<std::string> refusal = server.refusal({Side::White, 100, velocity, board.hash()});
  std::cout << "A forged claim is " << (refusal ? "refused: " + *refusal : "accepted") << '\n';
  return refusal.has_value();
}

}  // namespace

int main() {
  Server server;
  if (!catches_a_cheat(server)) return 1;

  World board = make_board();
  Rules rules;
  Random random(2);
  AutonomousTicker ticker(board);
  for (int turn = 1; !rules.over(); ++turn) {
    if (turn > most_turns) return 1;
    const Side side = rules.to_play();
    const Shot shot = choose_shot(board, side, random);
    ticker.flick(shot.body, shot.velocity, [&](const SettleResult& result) {
      rules.after_shot(board);
      std::cout << turn << ". " << name_of(side) << " flicks checker " << board.key(shot.body) << "; after "
                << result.ticks << " ticks, " << count(board, Side::White) << " to " << count(board, Side::Black)
                << '\n';
    });
    while (ticker.running()) ticker.update();  // A game would draw a frame between slices.

    if (const auto refusal = server.refusal({side, board.key(shot.body), shot.velocity, board.hash()})) {
      std::cout << "The server refuses: " << *refusal << '\n';
      return 1;
    }
  }
  const int lead = count(board, Side::White) - count(board, Side::Black);
  std::cout << (lead == 0 ? "nobody" : name_of(lead > 0 ? Side::White : Side::Black)) << " wins; hash " << board.hash()
            << '\n';
}
