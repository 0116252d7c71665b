#pragma once

#include <vector>

#include "dynamics/movers/plane_solver.hpp"
#include "dynamics/step/tick.hpp"

namespace fixstep::detail {

/// Sweeps the `slide` and `bounce` bodies through the tick in time order. At each hit a mover takes the allowed course
/// nearest to its wish. All that are due at one time choose from the same state, so no order favors any of them.
///
/// It leaves each mover one straight flight from clock 0, and its bends in Tick::legs.
class MoverStage {
 public:
  void run(Tick& tick) {
    if (!tick.pair_lists.of(PairKind::Mover).empty()) sweep(tick);
  }

 private:
  /// After this many choices in a tick a mover no longer follows or shoves others.
  static constexpr uint32_t wary_choices = 24;
  /// Past this it stands still. A clean bounce after a free flight costs 1, and any other choice far more.
  static constexpr uint32_t most_fatigue = 2048;
  static constexpr uint32_t fatigue_of_choice = 16;
  /// A search that looks at a pair this often costs as much as a clean bounce.
  static constexpr uint32_t looks_of_a_bounce = 8;

  /// What a mover does until its next choice.
  struct Course {
    Vec displacement;
    int64_t rotation = 0;
    bool shoves = false;  ///< A kinematic body drives it into other movers, which must give way.
    bool stuck = false;   ///< It cannot give way.
  };

  struct Mover {
    uint32_t slot = 0;
    uint32_t first_link = none;
    Pose start;
    Fixed start_angle;
    Vec wish;   ///< Its own travel, were nothing in the way.
    Vec carry;  ///< What its platform adds.
    uint32_t platform = none;
    Course course;
    Course next;
    int64_t turned = 0;
    int64_t next_look = never;
    int64_t last_choice = never;
    uint32_t choices = 0;
    uint32_t fatigue = 0;
    uint32_t wave = 0;  ///< The last in which it chose.
    bool halted = false;
    bool braced = false;  ///< A surface took up a force on it.
  };

  /// A candidate pair, with the same number as in the list, and the older body first.
  struct Link {
    std::array<uint32_t, 2> proxy{};
    std::array<uint32_t, 2> mover{none, none};
    std::array<uint32_t, 2> next{none, none};
    int64_t time = never;
    uint32_t wave = 0;      ///< The last in which it was predicted.
    bool crushing = false;  ///< The kinematic body goes on into a mover that has nowhere to go.
    bool leaving = false;   ///< The mover is on its way out of the very middle of the other.
  };

  struct Due {
    int64_t time;
    uint32_t link;  ///< Or `none`, for a mover's look round a corner.
    uint32_t mover;
    bool operator<(const Due& other) const { return time > other.time; }
  };

  /// A point at which the choosing mover touches something.
  struct Block {
    std::array<uint64_t, 2> rank;
    uint32_t link = 0;
    uint32_t other = none;  ///< If that is a mover too.
    uint32_t slot = 0;
    Unit normal;  ///< Toward the mover.
    Vec point;
    int64_t advance = 0;  ///< Of the other's surface along the normal, per tick.
    int64_t spin = 0;     ///< What the mover's own turning takes of its travel along the normal.
    int64_t closing = 0;
    bool bounced = false;
    bool overlaps = false;
  };

  /// What a wave did to a pair of shapes.
  struct Meeting {
    uint32_t link;
    Blow blow;
    bool bounced;
  };

  /// How much a mover heeds, from all that it touches down to only what stands in its way.
  enum class Heed : uint8_t { All, AllButMovers, NoPushes };

  // movers.cpp: the order of events.
  void sweep(Tick& tick);
  uint32_t mover_of(Tick& tick, uint32_t proxy);
  void link_new_pairs(Tick& tick);
  void wake(Tick& tick, uint32_t slot, bool with_forces);
  void wake_the_approached(Tick& tick);
  void board_platform(Tick& tick, Mover& mover);
  void predict(Tick& tick, uint32_t number);
  bool take_due();
  void set_out(Tick& tick, uint32_t number);
  void play_wave(Tick& tick);
  void straighten(Tick& tick, const Mover& mover);
  void keep_touches(Tick& tick);

  // movers_choice.cpp: one mover's choice.
  void choose(Tick& tick, uint32_t number);
  void gather_blocks(Tick& tick, uint32_t number);
  void add_blocks(Tick& tick, const Mover& mover, uint32_t link, size_t side);
  void bounce(Tick& tick, Mover& mover);
  void brace(Tick& tick, Mover& mover);
  std::optional<Vec> travel_heeding(const Mover& mover, Heed heed, bool turning);
  Course find_course(const Mover& mover);
  void report(Tick& tick);

  /// Calls `visit(link number, the mover's side of it)`.
  template <class Visit>
  void for_each_link(uint32_t mover, Visit visit) const {
    for (uint32_t link = movers_[mover].first_link; link != none;) {
      const size_t side = links_[link].mover[0] == mover ? 0 : 1;
      visit(link, side);
      link = links_[link].next[side];
    }
  }

  Moment now_;
  uint32_t wave_ = 0;
  std::vector<Mover> movers_;
  std::vector<uint32_t> mover_of_slot_;
  std::vector<Link> links_;
  std::vector<Due> heap_;
  std::vector<uint32_t> due_;
  std::vector<uint32_t> woken_;
  std::vector<Block> blocks_;
  std::vector<Limit> limits_;
  std::vector<Meeting> meetings_;
};

}  // namespace fixstep::detail
