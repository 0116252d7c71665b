#include "dynamics/solver/contact_solver.hpp"

#include "dynamics/collide/contact_rows.hpp"
#include "dynamics/integrate/bounds.hpp"

namespace fixstep::detail {
namespace {

// A spring of angular frequency w and damping ratio z, stepped implicitly by h, undoes hw / (2z + hw) of an overlap in
// a substep and keeps k / (1 + k) of its impulse, where k = hw (2z + hw). We take z = 10 and hw = pi / 4, or twice that
// against the level. Being tied to the substep, the spring is as stiff as is stable at any tick rate.
struct Softness {
  int32_t undone;
  int32_t kept;
};

constexpr Softness softness(Fixed step_angle) {
  const Fixed damped = 20 + step_angle;
  const Fixed stiffness = step_angle * damped;
  return {static_cast<int32_t>((step_angle / damped).raw() >> (32 - lane_bits)),
          static_cast<int32_t>((stiffness / (1 + stiffness)).raw() >> (32 - lane_bits))};
}

constexpr Softness between_bodies = softness(fixed(half_turn / 4));
constexpr Softness against_level = softness(fixed(half_turn / 2));

/// Contacts of one color are grouped by the rows that they have, so that whole batches can skip rows.
constexpr uint32_t row_classes = 3;

constexpr size_t contacts_per_thread = 512;

uint32_t row_class(const Link& link) { return std::max(link.second_point ? 2U : 0U, link.friction ? 1U : 0U); }

/// The solver starts from a body's free flight, and applies the bounds in each substep.
void restore_free_flights(Tick& tick) {
  for (const LaunchShare& share : tick.launch_shares) {
    for (const FreeFlight& free : share.clamped_flights) {
      if (!tick.motions[free.slot].has(motion_flag::solved)) continue;
      tick.bodies.velocity[free.slot] = fixed(free.velocity);
      tick.motions[free.slot].displacement = free.displacement;
    }
  }
}

uint32_t any_body(const Link& link) { return std::min(link.a, link.b); }

}  // namespace

/// Overlaps part at three widths a second, or as fast as it takes to hold small bodies up against strong gravity.
int64_t RestingSolver::push_limit(int64_t size) const { return std::max(6 * size, least_push_limit_); }

FIXSTEP_HOT void RestingSolver::describe(const Tick& tick, uint32_t candidate, uint32_t row) {
  const Contact& contact = tick.pairs.contacts[row];
  const ProxyPair pair = tick.pair_lists.of(PairKind::Impulse)[candidate];
  const bool swapped = tick.broadphase[pair.a].slot != contact.key.a;
  const Hull& a = tick.broadphase[swapped ? pair.b : pair.a].child->hull;
  const Hull& b = tick.broadphase[swapped ? pair.a : pair.b].child->hull;
  const int64_t size = Tolerances{a, b}.size;
  const int64_t speed = std::max(push_limit(size), std::max(contact.impulse[0], contact.impulse[1]) >> 3);
  const uint32_t place = row - tick.pairs.contacts.first_active();
  links_[place] = {tick.motions[contact.key.a].record,
                   tick.motions[contact.key.b].record,
                   0,
                   contact.color,
                   static_cast<uint8_t>(bits_of(speed)),
                   contact.points == 2,
                   contact.friction != 0,
                   false,
                   false};
  terms_[place] = {size, a.swing, b.swing, candidate, none};
}

void RestingSolver::link_contacts(Tick& tick, NarrowPhase& narrow) {
  least_push_limit_ = 12 * max_norm(tick.gravity_kick);
  substeps_per_second_ = int64_t{tick.timing.rate} * tick.timing.substeps;
  largest_separation_ = (int64_t{1} << 61) / substeps_per_second_;
  const PairTable<Contact>& contacts = tick.pairs.contacts;
  fit(links_, contacts.size() - contacts.first_active());
  fit(terms_, links_.size());
  tick.workers.each(narrow.sightings().size(), contacts_per_thread, [&](uint32_t candidate) {
    if (const uint32_t row = narrow.sightings()[candidate].contact; row != none) describe(tick, candidate, row);
  });
  for (uint32_t place = 0; place < links_.size(); ++place) {
    const Link link = links_[place];
    bodies_.expect_speed_bits(any_body(link), link.speed_bits);
    if (link.a != none && link.b != none) {
      bodies_.join(link.a, link.b);
      continue;
    }
    const PairKey key = contacts[contacts.first_active() + place].key;
    if (const uint32_t driver = link.a == none ? key.a : key.b; tick.motions[driver].moves()) {
      bodies_.expect_speed(any_body(link), speed_of(mean_velocity(tick, driver), tick.bodies.archetype_of(driver)));
      tick.motions[link.a == none ? key.b : key.a].flags |= motion_flag::sleepless;
    }
  }
}

void RestingSolver::assign_lanes(const Tick& tick) {
  const std::span<const Contact> contacts = tick.pairs.contacts.rows().subspan(tick.pairs.contacts.first_active());
  // Rows are roughly in the order of space. A color's lanes keep each thread's rows together, so that its bodies and
  // batches stay in one cache from pass to pass.
  const uint32_t regions = tick.workers.chunks(links_.size(), contacts_per_thread);
  const uint32_t groups_per_color = regions * row_classes;
  const uint64_t regions_per_place = (uint64_t{regions} << 32) / (links_.size() + 1);
  group_lanes_.assign(size_t{color_count} * groups_per_color, 0);
  uint32_t* const next = group_lanes_.data();
  const auto group_of = [&](uint32_t place) {
    const auto region = static_cast<uint32_t>(place * regions_per_place >> 32);
    return links_[place].color * groups_per_color + region * row_classes + row_class(links_[place]);
  };
  for (uint32_t place = 0; place < links_.size(); ++place) {
    if (links_[place].color < color_count) ++next[group_of(place)];
  }
  uint32_t lane = 0;
  for (const uint32_t place : coloring_.leftovers()) links_[place].lane = std::exchange(lane, lane + batch_width);
  leftover_batches_ = lane / batch_width;
  colors_.clear();
  std::array<uint32_t, color_count> ends{};
  for (uint32_t color = 0; color < color_count; ++color) {
    const uint32_t start = lane;
    for (uint32_t group = color * groups_per_color; group < (color + 1) * groups_per_color; ++group)
      lane += std::exchange(next[group], lane);
    if (lane == start) continue;
    ends[colors_.size()] = lane;
    lane = (lane + batch_width - 1) / batch_width * batch_width;
    append(colors_, {start / batch_width, lane / batch_width});
  }
  if (batches_.size() < lane / batch_width) fit(batches_, lane / batch_width);
  batch_rows_.assign(lane / batch_width, {});

  // Idle lanes do nothing, to a body of their batch's own.
  const auto clear_batch = [&](uint32_t batch) {
    batches_[batch] = {};
    batches_[batch].a.fill(bodies_.add_fixture());
    batches_[batch].b = batches_[batch].a;
  };
  for (uint32_t batch = 0; batch < leftover_batches_; ++batch) clear_batch(batch);
  for (size_t color = 0; color < colors_.size(); ++color) {
    if (ends[color] % batch_width != 0) clear_batch(ends[color] / batch_width);
  }
  for (uint32_t place = 0; place < contacts.size(); ++place) {
    Link& link = links_[place];
    if (link.color < color_count) link.lane = next[group_of(place)]++;
    BatchRows& rows = batch_rows_[link.lane / batch_width];
    rows.second_point |= link.second_point;
    rows.friction |= link.friction;
    if (link.a != none && link.b != none) continue;
    const uint32_t slot = link.a == none ? contacts[place].key.a : contacts[place].key.b;
    terms_[place].level = bodies_.add_driver(tick, slot, bodies_.shift_of(any_body(link)));
  }
}

FIXSTEP_HOT void RestingSolver::pack(const Tick& tick, uint32_t place) {
  const Contact& contact = tick.pairs.contacts[tick.pairs.contacts.first_active() + place];
  const Link& link = links_[place];
  const int shift = bodies_.shift_of(any_body(link));
  const uint32_t lane = link.lane % batch_width;
  Batch& batch = batches_[link.lane / batch_width];
  batch.a[lane] = link.a != none ? link.a : terms_[place].level;
  batch.b[lane] = link.b != none ? link.b : terms_[place].level;
  const auto speed = [shift](int64_t value) { return SolverBodies::to_lane(value, shift); };
  const Softness soft = link.a != none && link.b != none ? between_bodies : against_level;
  batch.normal.set(lane, contact.normal[0], contact.normal[1]);
  batch.share_and_friction.set(lane, contact.share_a, contact.friction);
  batch.softness.set(lane, soft.undone, soft.kept);
  batch.push_limit.set(lane, speed(push_limit(terms_[place].size)), 0);
  batch.friction_mass_and_limit.set(lane, contact.mass[2], lane_impulse_limit >> bits_of(contact.friction >> arm_bits));
  for (size_t row = 0; row < 3; ++row) batch.arms[row].set(lane, contact.arm_a[row], contact.arm_b[row]);
  batch.masses.set(lane, contact.mass[0], contact.mass[1]);
  const int32_t first = speed(clamp_abs(contact.separation[0], largest_separation_) * substeps_per_second_);
  const int32_t second = speed(clamp_abs(contact.separation[1], largest_separation_) * substeps_per_second_);
  batch.start_separations.set(lane, first, second);
  batch.separations.set(lane, first, second);
  batch.impulses.set(lane, speed(contact.impulse[0]), speed(contact.impulse[1]));
  batch.friction_impulse_and_peak.set(lane, speed(contact.impulse[2]), 0);
}

void RestingSolver::run_pass(const Tick& tick, LaneKernels::Pass pass) {
  const auto run = [&](uint32_t begin, uint32_t end) {
    pass(batches_.data() + begin, batch_rows_.data() + begin, end - begin, bodies_.lanes());
  };
  if (!has_threads || tick.workers.tasks == nullptr) return run(0, static_cast<uint32_t>(batch_rows_.size()));
  run(0, leftover_batches_);
  for (const Run& color : colors_) {
    const uint32_t count = color.end - color.begin;
    tick.workers.split(count, tick.workers.chunks(count, 48), [&](uint32_t begin, uint32_t end, uint32_t /*chunk*/) {
      run(color.begin + begin, color.begin + end);
    });
  }
}

FIXSTEP_HOT void RestingSolver::unpack(Tick& tick, NarrowPhase& narrow, uint32_t place) {
  Contact& contact = tick.pairs.contacts[tick.pairs.contacts.first_active() + place];
  const Terms& terms = terms_[place];
  Link& link = links_[place];
  const int shift = bodies_.shift_of(any_body(link));
  const uint32_t lane = link.lane % batch_width;
  const Batch& batch = batches_[link.lane / batch_width];
  const bool was_loaded = contact.impulse[0] + contact.impulse[1] != 0;
  const auto speed = [shift](int64_t value) { return SolverBodies::from_lane(value, shift); };
  contact.impulse = {speed(batch.impulses.first(lane)), speed(batch.impulses.second(lane)),
                     speed(batch.friction_impulse_and_peak.first(lane))};
  const int64_t seconds = bodies_.substep_seconds();
  const auto open = [&](int64_t& separation, int64_t now, int64_t start) {
    separation = clamp_abs(separation + portion(speed(now - start), seconds), limits::coordinate.raw());
  };
  open(contact.separation[0], batch.separations.first(lane), batch.start_separations.first(lane));
  if (contact.points == 2)
    open(contact.separation[1], batch.separations.second(lane), batch.start_separations.second(lane));

  const Motion& a = tick.motions[contact.key.a];
  const Motion& b = tick.motions[contact.key.b];
  const Tolerances tolerances{terms.size};
  const int64_t swing = mul_magnitude(a.rotation, terms.swing_a) + mul_magnitude(b.rotation, terms.swing_b);
  // Even a still pair's manifold is renewed now and then, or rounding would add up in its separations.
  const int64_t rounding_error = std::max(tolerances.slop() >> 6, odd_portion(speed(1), seconds));
  contact.slack =
      std::max<int64_t>(contact.slack - sum_norm(a.displacement - b.displacement) - swing - rounding_error, 0);

  // The lanes of a very fast island are too coarse to vouch for a small pair, so the flights themselves must agree.
  Sighting& sighting = narrow.sightings()[terms.candidate];
  const int64_t flown_to = sighting.gap + dot(b.displacement - a.displacement, normal_of(contact));
  sighting.clear = std::min({sighting.gap, least_separation(contact), flown_to}) - swing > -tolerances.crush();
  link.loaded = contact.impulse[0] + contact.impulse[1] != 0;
  link.begins = !was_loaded && batch.friction_impulse_and_peak.second(lane) != 0;
}

void RestingSolver::note_loads(Tick& tick, const NarrowPhase& narrow) {
  const uint32_t count = bodies_.count();
  loaded_.assign(count + 1, 0);
  uint8_t* const loaded = loaded_.data();
  for (const Link& link : links_) {
    const uint8_t flag = link.loaded ? motion_flag::loaded : 0;
    if (link.begins) append(beginnings_, static_cast<uint32_t>(&link - links_.data()));
    for (const uint32_t body : {link.a, link.b}) loaded[std::min(body, count)] |= flag;
  }
  tick.workers.each(count, bodies_per_thread / 2,
                    [&](uint32_t body) { tick.motions[narrow.solved()[body]].flags |= loaded[body]; });
}

/// Several parts of one chain may start to touch a body at once; the first of them speaks for the shape.
void RestingSolver::begin_touches(Tick& tick) {
  const PairTable<Contact>& contacts = tick.pairs.contacts;
  const auto contact_of = [&](uint32_t place) -> const Contact& { return contacts[contacts.first_active() + place]; };
  const auto shapes_in = [&](uint32_t place) {
    const ProxyPair pair = tick.by_age(tick.pair_lists.of(PairKind::Impulse)[terms_[place].candidate]);
    return shapes_of(tick.broadphase[pair.a], tick.broadphase[pair.b]);
  };
  std::erase_if(beginnings_, [&](uint32_t place) { return tick.pairs.touches.find(shapes_in(place)) != none; });
  std::sort(beginnings_.begin(), beginnings_.end(),
            [&](uint32_t a, uint32_t b) { return contact_of(a).key.items() < contact_of(b).key.items(); });
  for (const uint32_t place : beginnings_) {
    const PairKey shapes = shapes_in(place);
    if (tick.pairs.touches.find(shapes) != none) continue;
    tick.pairs.touches.add({shapes, true});
    const Contact& contact = contact_of(place);
    const Link& link = links_[place];
    const Twist a = link.a == none ? mean_velocity(tick, contact.key.a) : bodies_.start_velocity(link.a);
    const Twist b = link.b == none ? mean_velocity(tick, contact.key.b) : bodies_.start_velocity(link.b);
    const uint32_t lane = link.lane;
    const int64_t peak =
        SolverBodies::from_lane(batches_[lane / batch_width].friction_impulse_and_peak.second(lane % batch_width),
                                bodies_.shift_of(any_body(link)));
    tick.events.add_begin({}, shapes, blow_of(tick, contact, closing_between(tick.bodies, contact, a, b), peak));
  }
  beginnings_.clear();
}

void RestingSolver::run(Tick& tick, NarrowPhase& narrow) {
  if (narrow.solved().empty()) return;
  restore_free_flights(tick);
  bodies_.begin(tick, narrow.solved());
  link_contacts(tick, narrow);
  joints_.begin(tick, narrow.joints(), bodies_);
  bodies_.choose_scales();
  bodies_.find_room(tick);
  coloring_.run(tick.bodies, tick.pairs.contacts, links_, bodies_.count());
  assign_lanes(tick);
  tick.workers.each(links_.size(), contacts_per_thread, [&](uint32_t place) { pack(tick, place); });

  const LaneKernels kernels = choose_lane_kernels(tick.workers.simd);
  for (uint32_t substep = 0; substep < tick.timing.substeps; ++substep) {
    bodies_.accelerate(kernels, substep == 0);
    if (substep == 0) run_pass(tick, kernels.warm_start);
    joints_.warm_start(bodies_, substep);
    joints_.solve(bodies_, substep);
    bodies_.hold_within_bounds();
    run_pass(tick, kernels.solve);
    bodies_.hold_within_bounds();
    bodies_.move(kernels);
    joints_.relax(bodies_, substep);
    bodies_.hold_within_bounds();
    run_pass(tick, kernels.relax);
    bodies_.hold_within_bounds();
  }

  joints_.finish(tick);
  bodies_.finish(tick);
  tick.workers.each(links_.size(), contacts_per_thread, [&](uint32_t place) { unpack(tick, narrow, place); });
  note_loads(tick, narrow);
  begin_touches(tick);
  if (clamps(tick.settings)) {
    // The lanes round, and the boxes are those of the clamped flights.
    for (const uint32_t slot : narrow.solved()) {
      keep_within_bounds(tick, slot);
      tick.cover_flight(slot);
    }
  }
  for (const uint32_t slot : bodies_.strays()) tick.cover_flight(slot);
}

}  // namespace fixstep::detail
