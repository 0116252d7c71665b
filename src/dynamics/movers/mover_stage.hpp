#pragma once

#include <tuple>
#include <vector>

#include "base/containers/slot_numbers.hpp"
#include "dynamics/islands/waking.hpp"
#include "dynamics/movers/plane_solver.hpp"
#include "dynamics/step/contact_reports.hpp"
#include "dynamics/step/external_forces.hpp"
#include "dynamics/step/pair_lists.hpp"
#include "state/bodies/paths.hpp"

namespace fixstep::detail {

/// What the mover stage reads (const) and writes.
struct MoverData {
  const WorldSettings& settings;
  const Timing& timing;
  const ExternalForces& forces;
  const SliderPaths& paths;
  const NonMovingIndex& non_moving;
  const Broadphase& broadphase;
  Bodies& bodies;  ///< Only their velocities. `motions` moves a mover up to each hit.
  Motions& motions;
  ContactReports& reports;
  Waker& waker;
  PairLists& pair_lists;  ///< They grow where a mover leaves its box, or wakes.
};

/// Collide and slide: sweeps the `slide` and `bounce` bodies through the tick in time order. At each hit a mover
/// chooses the allowed motion that is nearest to its desired one. All that are hit at one time choose from the same
/// state, so no order favors any of them.
///
/// Each mover ends with one straight motion from the start of the tick. Its real path is in the motions' segments.
class MoverStage {
 public:
  void run(const MoverData& data);

  /// In the last run.
  [[nodiscard]] uint64_t count_out_of_budget() const;

 private:
  /// After this many choices in a tick a mover no longer follows or shoves others.
  static constexpr uint32_t most_shoving_choices = 24;
  /// A mover that spends more than this stands still for the rest of the tick. A plain bounce costs 1, any other choice
  /// `choice_cost`, and a search 1 for every `iterations_per_cost`.
  static constexpr uint32_t budget = 2048;
  static constexpr uint32_t choice_cost = 16;
  static constexpr uint32_t iterations_per_cost = 8;

  /// What a mover does until its next choice.
  struct Plan {
    Vec displacement;
    int64_t rotation = 0;
    bool shoves = false;  ///< A kinematic body drives it into other movers, which must give way.
    bool stuck = false;   ///< It cannot give way.
  };

  /// One straight piece of a slider's path.
  struct Leg {
    Vec displacement;  ///< Over a whole tick.
    int64_t end = 0;   ///< A time; `never` for the last.
  };

  struct Mover {
    uint32_t slot = 0;
    uint32_t first_pair = none;
    Pose start;
    Fixed start_angle;
    Vec desired;  ///< Its own displacement, if nothing were in the way.
    Vec carry;    ///< What its platform adds.
    uint32_t platform = none;
    uint32_t leg = none;  ///< Its present one, if it follows a path.
    Plan plan;
    Plan next;
    int64_t rotated = 0;
    int64_t next_recheck = never;
    int64_t last_choice = never;
    uint32_t choices = 0;
    uint32_t budget_used = 0;
    uint32_t wave = 0;  ///< The last wave in which it chose.
    Locks locks;
    bool halted = false;
    bool supported = false;  ///< A surface bears gravity or a force that acts on it.
  };

  /// A pair, with the same number as in the pair list, and the older body first.
  struct MoverPair {
    std::array<uint32_t, 2> proxy{};
    std::array<uint32_t, 2> mover{none, none};
    std::array<uint32_t, 2> next{none, none};
    int64_t time = never;
    uint32_t wave = 0;      ///< The last wave in which it was predicted.
    bool crushing = false;  ///< The kinematic body goes on into a mover that has nowhere to go.
    bool leaving = false;   ///< The mover is deep inside the other, and on its way out.
  };

  struct Due {
    int64_t time;
    uint32_t pair;  ///< Or `none`, when a slider checks whether it has passed the obstacle, or its path bends.
    uint32_t mover;
    bool operator<(const Due& other) const { return time > other.time; }
  };

  /// A point at which the choosing mover touches something.
  struct Obstacle {
    std::array<uint64_t, 2> rank;
    uint32_t pair = 0;
    uint32_t other = none;  ///< If that is a mover too.
    uint32_t slot = 0;
    Unit normal;  ///< Toward the mover.
    Vec point;
    int64_t advance = 0;  ///< Of the other's surface along the normal, per tick.
    int64_t spin = 0;     ///< How far the mover's own rotation moves this point into the surface, per tick.
    int64_t closing = 0;
    bool bounced = false;
    bool overlaps = false;
  };

  /// What a wave did to a pair of shapes.
  struct Meeting {
    uint32_t pair;
    ContactHit hit;
    bool bounced;
  };

  /// Whether a pair of shapes was left touching by a report. `order` counts the reports.
  struct Outcome {
    PairKey shapes;
    size_t order;
    bool touching;

    [[nodiscard]] auto rank() const { return std::tuple{shapes.slots(), shapes.items(), order}; }
  };

  /// Which obstacles a mover obeys. If their planes conflict it tries the next, which asks less.
  enum class Obey : uint8_t { All, AllButMovers, NoPushes };

  // mover_stage.cpp: the order of events.
  uint32_t add_mover(const MoverData& data, uint32_t slot);
  uint32_t mover_of(const MoverData& data, uint32_t proxy);
  void add_new_pairs(const MoverData& data);
  void wake(const MoverData& data, uint32_t slot, bool with_forces);
  void wake_near_kinematics(const MoverData& data);
  void board_platform(const MoverData& data, Mover& mover);
  void predict(const MoverData& data, uint32_t number);
  bool begin_next_wave();
  void schedule_recheck(uint32_t number, int64_t time);
  void follow_plan(const MoverData& data, uint32_t number);
  void run_wave(const MoverData& data);
  void straighten(const MoverData& data, const Mover& mover);
  [[nodiscard]] bool is_touching(const PairKey& shapes, uint32_t row) const;
  void keep_touching(const MoverData& data);

  // paths.cpp
  void begin_path(const MoverData& data, const SliderPath& path);
  void follow_path(Mover& mover) const;
  void report_ground(const MoverData& data, const SliderPath& path) const;

  // slide_and_bounce.cpp: one mover's choice.
  void choose(const MoverData& data, uint32_t number);
  void gather_obstacles(const MoverData& data, uint32_t number);
  void add_obstacles(const MoverData& data, const Mover& mover, uint32_t pair, size_t side);
  void bounce(const MoverData& data, Mover& mover);
  void clip_velocity(const MoverData& data, Mover& mover);
  std::optional<Vec> allowed_displacement(const Mover& mover, Obey obey, bool rotating);
  Plan find_plan(const Mover& mover);
  void report(const MoverData& data);

  /// Calls `visit(pair number, the mover's side of it)`.
  template <class Visit>
  void for_each_pair(uint32_t mover, Visit visit) const {
    for (uint32_t pair = movers_[mover].first_pair; pair != none;) {
      const size_t side = pairs_[pair].mover[0] == mover ? 0 : 1;
      visit(pair, side);
      pair = pairs_[pair].next[side];
    }
  }

  Moment now_;
  uint32_t wave_ = 0;
  std::vector<Mover> movers_;
  std::vector<Leg> legs_;
  SlotNumbers mover_numbers_;
  std::vector<MoverPair> pairs_;
  std::vector<Due> heap_;
  std::vector<uint32_t> due_;       ///< The movers that choose in this wave.
  std::vector<uint32_t> sleepers_;  ///< The slots of sleeping movers that touch a moving body.
  std::vector<Obstacle> obstacles_;
  std::vector<Plane> planes_;
  std::vector<Meeting> meetings_;
  std::vector<Outcome> outcomes_;
};

}  // namespace fixstep::detail
