#pragma once

#include "fixstep/net_listener.hpp"

// A server of many matches, which records each and resumes it after a kill. See docs/networking.md.
namespace fixstep::net {

/// A match as it starts.
struct MatchSetup {
  World world{};
  std::unique_ptr<LockstepGame> game{};  ///< Null: a game with no rules of its own.
  /// The server makes the tokens that are left empty: each seat's, and the spectators' unless seats are open. Without
  /// `max_ticks_per_second`, the limit is twice the tick rate.
  LockstepOptions rules{};
};

struct ServerOptions {
  ListenOptions listen{};
  /// Sets up the match that a label stands for, such as a map's name. A restarted server calls it again for each match
  /// that it finds unfinished; std::nullopt leaves that one alone.
  std::function<std::optional<MatchSetup>(const std::string& label)> setup{};
  std::filesystem::path folder = "matches";  ///< For replays, desync dumps and, in `.private`, the secrets.
  bool compress = false;                     ///< Writes the replays with zstd.
  /// Seconds of play between keyframes, up to a day. A restarted server plays each match on from its last one.
  uint32_t keyframe_seconds = 30;
};

/// One match of a Server.
class Match {
 public:
  virtual ~Match() = default;

  /// From 0, in the order in which this server took the matches.
  [[nodiscard]] virtual uint64_t number() const = 0;
  [[nodiscard]] virtual const std::string& label() const = 0;
  /// For its tokens and figures, and to pause, kick or finish. The server calls `receive`, `update` and `record`, and
  /// takes the packets and notices.
  [[nodiscard]] virtual LockstepHost& host() = 0;
  [[nodiscard]] virtual const World& world() const = 0;
  [[nodiscard]] virtual LockstepGame& game() = 0;
  /// Empty if it could not be saved.
  [[nodiscard]] virtual std::filesystem::path replay() const = 0;
};

/// The files of one desync. A path is empty if there was nothing to write.
struct DesyncDumps {
  std::filesystem::path host_snapshot{};
  std::filesystem::path player_snapshot{};
  std::filesystem::path host_game_bytes{};
  std::filesystem::path player_game_bytes{};
};

struct ServerEvent {
  enum class Kind : uint8_t {
    Notice,          ///< From the match's host. After `Finished`, the match is gone with the next `update`.
    Warning,         ///< About the server, and no match.
    Failed,          ///< The game threw, and the match is abandoned.
    WriteFailed,     ///< A file could not be written. The match goes on.
    ReplayRestored,  ///< The replay was deleted, and is written again.
    ReplayAtRisk,    ///< It was deleted, and cannot be written again yet.
  };

  Kind kind = Kind::Notice;
  Match* match = nullptr;   ///< Null for a Warning.
  LockstepNotice notice{};  ///< For the other kinds, only its `tick` and `text` count.
  DesyncDumps dumps{};
};

/// Plays matches side by side on the caller's thread. To destroy it is like a kill: the next server resumes them.
class Server {
 public:
  /// Opens the ports, and resumes the unfinished matches in the folder. Throws Error for bad options, and for a port or
  /// a folder that cannot be opened.
  explicit Server(ServerOptions options);
  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server();

  /// Starts a match, which waits for its players. Throws Error if `setup` gives none, if its rules are not valid, if
  /// the server is full, or if its files cannot be made.
  Match& add_match(const std::string& label = {});
  /// Reads the network, waiting up to `wait` for it, plays the ticks that are ready and answers. Call it in a loop.
  /// A match that fails does so alone, and is reported. The events last until the next call.
  std::span<const ServerEvent> update(std::chrono::milliseconds wait = std::chrono::milliseconds{2});

  /// Right after construction, these are the ones that were resumed.
  [[nodiscard]] std::vector<Match*> matches();
  /// Whether a match is in play, or the end of one is still on its way to a player.
  [[nodiscard]] bool busy() const;
  [[nodiscard]] const ListenInfo& info() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fixstep::net
