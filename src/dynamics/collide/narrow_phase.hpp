#pragma once

#include <vector>

#include "base/containers/short_list.hpp"
#include "dynamics/islands/waking.hpp"
#include "dynamics/step/contact_reports.hpp"
#include "dynamics/step/external_forces.hpp"
#include "dynamics/step/joint_gathering.hpp"
#include "dynamics/step/pair_lists.hpp"
#include "dynamics/step/solver_set.hpp"

namespace fixstep::detail {

/// What the narrow phase reads (const) and writes.
struct CollideData {
  const WorldSettings& settings;
  const Timing& timing;
  const Workers& workers;
  const ExternalForces& forces;
  const Joints& joints;
  const NonMovingIndex& non_moving;
  const Broadphase& broadphase;
  PairTable<Contact>& contacts;
  PairCache& pair_cache;
  SolverSet& solver_set;
  ContactReports& reports;
  /// It writes to these four only for the islands that it wakes, whose bodies need motions and pairs, and to clear the
  /// `disturbed` flag of static bodies once their manifolds are up to date.
  Waker& waker;
  Bodies& bodies;
  Motions& motions;
  PairLists& pair_lists;
};

/// Decides which pairs of `impulse` bodies the contact solver gets, and brings their contacts up to date.
/// The other pairs are left to continuous collision.
///
/// The solver gets a pair that is within its margin, closes gently, and has a body under load. Load starts where a pair
/// is pressed together or overlaps, and spreads through whatever touches. In a pile it also gets the pairs that are
/// about to hit.
class NarrowPhase {
 public:
  void run(const CollideData& data);

 private:
  /// A pair that is within its margin.
  struct NearPair {
    uint32_t pair;                  ///< Its number in the pair list.
    std::array<uint32_t, 2> slots;  ///< If only one body yields, its slot twice.
    bool hits;                      ///< It closes so fast that it is left to continuous collision.
    bool loaded;
    bool kept;  ///< Whether its touching pair has been kept already.
  };

  struct alignas(64) Chunk {
    std::vector<NearPair> near;
    std::vector<Contact> new_contacts;
    std::vector<uint32_t> new_contact_pairs;
    Contact trial;  ///< Stands in for the contact of a pair that has none.
    Contact blank;  ///< New contacts are copied from it: GCC would clear them with `rep stos`, which is slow to start.
  };

  // narrow_phase_pairs.cpp: testing pairs, on any thread.
  static ShortList cull_discs(const CollideData& data, Run pairs, ShortList near);
  static void test_pairs(const CollideData& data, std::span<const uint32_t> numbers, Chunk& chunk);
  static void test_pair(const CollideData& data, uint32_t number, Contact& contact, Chunk& chunk);
  static bool keep_steady_pair(const CollideData& data, uint32_t number, const Proxy& first, const Proxy& second,
                               Contact& contact, Chunk& chunk);
  static void keep_touching(const CollideData& data, const NearPair& near);
  void add_contact(const CollideData& data, const NearPair& near);

  // narrow_phase.cpp: choosing what is solved.
  void test_new_pairs(const CollideData& data);
  void add_pair_to_solver(const CollideData& data, const NearPair& near);
  void add_body_to_solver(const CollideData& data, uint32_t slot);
  void add_joints_to_solver(const CollideData& data);
  void spread_load(const CollideData& data);
  bool wake_sleepers(const CollideData& data);
  void drop_unsolved_contacts(const CollideData& data);
  void sort_contacts(const CollideData& data);
  static void list_contacts(const CollideData& data);

  std::vector<Chunk> chunks_;
  std::vector<NearPair> undecided_;        ///< They touch, but no load has reached them yet.
  std::vector<uint32_t> sleepers_;         ///< Sleeping bodies that the solver needs, which are yet to be woken.
  std::vector<uint32_t> pair_of_contact_;  ///< By active contact, and one spare.
  uint32_t runs_ = 0;                      ///< The contacts are sorted in every sixteenth run.
  /// For `spread_load`, which leaves it with nothing joined. Item 0 is all the solver's bodies, and slot + 1 any other.
  DisjointSets groups_;
  JointGathering joint_gathering_;
};

}  // namespace fixstep::detail
