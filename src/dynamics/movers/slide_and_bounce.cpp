#include <tuple>

#include "dynamics/integrate/bounds.hpp"
#include "dynamics/movers/mover_stage.hpp"
#include "dynamics/movers/mover_surface.hpp"

namespace fixstep::detail {
namespace {

/// A surface whose normal is within this of a right angle to a force bears none of it.
constexpr int64_t nearly_square = unit_one >> 10;
constexpr int reflections_at_once = 8;

bool is_bouncer(const Tick& tick, uint32_t slot) {
  return tick.bodies.archetype_of(slot).traits.response == Response::Bounce;
}

Vec kick_on(const Tick& tick, uint32_t slot) {
  return tick.bodies.has(slot, body_flag::awake) ? tick.kick_of(slot, tick.bodies.archetype_of(slot)) : Vec{};
}

/// In the very middle of a shape the shortest way out is a tie, which goes to the way that the mover wants.
bool leaves_middle(const MoverSurface& surface, const Manifold& manifold, const Sweep& a, const Sweep& b) {
  const Tolerances tolerances{*a.hull, *b.hull};
  const Vec wish = a.displacement - b.displacement;
  if (manifold.gap >= -tolerances.slop() || dot(wish, manifold.normal) <= 0) return false;
  const Pose ahead{a.start.position + along(polar(wish).direction, 4 * tolerances.touch()), a.start.rotation};
  const Manifold next = surface.within(ahead, b.start, 0);
  return next.count != 0 && dot(next.normal, manifold.normal) < unit_one / 2 && dot(wish, next.normal) <= 0;
}

}  // namespace

void MoverStage::add_blocks(Tick& tick, const Mover& mover, uint32_t link, size_t side) {
  const Proxy& a = tick.broadphase[links_[link].proxy[0]];
  const Proxy& b = tick.broadphase[links_[link].proxy[1]];
  if (is_gone_at(tick, a.slot, now_.time) || is_gone_at(tick, b.slot, now_.time)) return;
  const Tolerances tolerances{a.child->hull, b.child->hull};
  const std::array sweeps{tick.sweep(a, now_.time), tick.sweep(b, now_.time)};
  const MoverSurface surface{tick.bodies, tick.non_moving, a, b};
  const Manifold manifold = surface.within(sweeps[0].start, sweeps[1].start, 2 * tolerances.touch());
  if (manifold.count == 0) return;
  links_[link].leaving = leaves_middle(surface, manifold, sweeps[0], sweeps[1]);
  if (links_[link].leaving) return;
  const Proxy& self = side == 0 ? a : b;
  const Proxy& blocker = side == 0 ? b : a;
  const Sweep& own = sweeps[side];
  const Sweep& other = sweeps[1 - side];
  const Unit normal = side == 0 ? -manifold.normal : manifold.normal;
  for (uint32_t i = 0; i < manifold.count; ++i) {
    const Vec point = sweeps[0].start.position + manifold.points[i].point;
    const auto turning = [&](const Sweep& sweep) {
      return sweep.swing() == 0 ? 0 : mul(sweep.rotation, cross(point - sweep.start.position, normal));
    };
    Block block{{tick.bodies.serial[blocker.slot], children_of(self, blocker).items() << 1 | i},
                link,
                links_[link].mover[1 - side],
                blocker.slot,
                normal,
                point,
                dot(other.displacement, normal) + turning(other),
                -turning(own)};
    block.closing = block.advance + block.spin - dot(mover.course.displacement, normal);
    block.overlaps = manifold.points[i].separation < -tolerances.slop();
    // A straight course cannot follow a turning surface, so it must make up for what it has sunk.
    const int64_t sunk = std::clamp<int64_t>(-manifold.points[i].separation, 0, tolerances.margin());
    if (other.swing() != 0) block.advance += sunk;
    if (own.swing() != 0) block.spin += sunk;
    append(blocks_, block);
  }
}

void MoverStage::gather_blocks(Tick& tick, uint32_t number) {
  blocks_.clear();
  for_each_link(number, [&](uint32_t link, size_t side) {
    if (!links_[link].leaving) add_blocks(tick, movers_[number], link, side);
  });
  std::sort(blocks_.begin(), blocks_.end(), [](const Block& a, const Block& b) { return a.rank < b.rank; });
}

void MoverStage::bounce(Tick& tick, Mover& mover) {
  const Vec kick = kick_on(tick, mover.slot);
  const int64_t max_speed = tick.settings.max_speed.raw();
  // The velocity column already holds all that the tick's forces add, as far as the speed cap let them.
  const Vec pending = capped(after(kick, whole_tick - now_.time), max_speed);
  Vec velocity = raw(tick.bodies.velocity[mover.slot]) - pending;
  for (int round = 0; round < reflections_at_once; ++round) {
    const Vec heading = is_zero(kick) ? mover.wish : tick.timing.per_tick(velocity);
    Block* hardest = nullptr;
    int64_t most = 8;
    for (Block& block : blocks_) {
      const int64_t receding = std::min<int64_t>(block.advance - dot(mover.carry, block.normal), 0);
      if (const int64_t closing = receding - dot(heading, block.normal); closing > most) {
        most = closing;
        hardest = &block;
      }
    }
    if (hardest == nullptr) break;
    for (Block& block : blocks_) block.bounced = block.bounced || block.normal == hardest->normal;
    velocity = reflected(velocity, hardest->normal);
    mover.wish = is_zero(kick) ? reflected(mover.wish, hardest->normal)
                               : tick.timing.per_tick(capped(velocity + pending / 2, max_speed));
    tick.bodies.velocity[mover.slot] = fixed(capped(velocity + pending, max_speed));
  }
}

/// A mover keeps its velocity when blocked, so that it goes on past the obstacle. But under gravity or a force it loses
/// what goes into a floor or a ceiling, or else that would pile up. On a slope, the walls bear the force too.
void MoverStage::brace(Tick& tick, Mover& mover) {
  const Vec kick = kick_on(tick, mover.slot);
  if (is_zero(kick)) return;
  const Unit down = polar(kick).direction;
  const auto bears = [&](const Block& block) { return abs64(dot(down, block.normal)) > nearly_square; };
  const bool sloped = std::any_of(blocks_.begin(), blocks_.end(), [&](const Block& block) {
    return bears(block) && abs64(dot(perp(down), block.normal)) > nearly_square;
  });
  limits_.clear();
  for (const Block& block : blocks_) {
    const int64_t receding = block.slot == mover.platform ? 0 : block.advance - dot(mover.carry, block.normal);
    if (sloped || bears(block))
      limits_.push_back({block.normal, std::clamp<int64_t>(receding, -sum_norm(mover.wish), 0)});
  }
  if (limits_.empty()) return;
  mover.braced = true;
  for (Limit& limit : limits_) limit.least *= tick.timing.rate;
  Vec2& velocity = tick.bodies.velocity[mover.slot];
  velocity = fixed(nearest_allowed(raw(velocity), limits_).value_or(Vec{}));
}

std::optional<Vec> MoverStage::travel_heeding(const Mover& mover, Heed heed, bool turning) {
  const bool wary = mover.choices > wary_choices;
  limits_.clear();
  for (const Block& block : blocks_) {
    int64_t least = block.advance;
    if (block.other != none) {
      const Course& other = movers_[block.other].course;
      const bool shoved = other.shoves && least > 0;
      if (heed == Heed::AllButMovers && !shoved && !other.stuck) continue;
      if (!shoved) least = wary ? 0 : std::min<int64_t>(least, 0);
    }
    if (heed == Heed::NoPushes || links_[block.link].crushing) least = std::min<int64_t>(least, 0);
    limits_.push_back({block.normal, least + (turning ? block.spin : 0)});
  }
  // A mover does not lend its own wish to a shove.
  return nearest_allowed(heed == Heed::AllButMovers ? Vec{} : mover.wish + mover.carry, limits_);
}

MoverStage::Course MoverStage::find_course(const Mover& mover) {
  const int64_t turn = mover.course.rotation;
  const bool stuck = mover.course.stuck;
  if (const auto displacement = travel_heeding(mover, Heed::All, true)) return {*displacement, turn, false, stuck};
  if (const auto displacement = travel_heeding(mover, Heed::All, false)) return {*displacement, 0, false, stuck};
  if (!stuck && mover.choices <= wary_choices) {
    if (const auto displacement = travel_heeding(mover, Heed::AllButMovers, false))
      return {*displacement, 0, true, false};
  }
  // Crushed. What stands still holds, and what pushes goes on into it.
  for (const Block& block : blocks_) {
    if (block.other == none && block.advance > 0) links_[block.link].crushing = true;
  }
  return {travel_heeding(mover, Heed::NoPushes, false).value_or(Vec{}), 0, false, true};
}

void MoverStage::choose(Tick& tick, uint32_t number) {
  Mover& mover = movers_[number];
  if (is_gone_at(tick, mover.slot, now_.time)) {
    mover.halted = true;
    mover.next = mover.course;
    return;
  }
  ++mover.choices;
  gather_blocks(tick, number);
  if (is_bouncer(tick, mover.slot)) bounce(tick, mover);
  const bool in_flight = std::exchange(mover.last_choice, now_.time) != now_.time;
  const bool clean =
      in_flight && !blocks_.empty() &&
      std::all_of(blocks_.begin(), blocks_.end(), [](const Block& block) { return block.bounced && !block.overlaps; });
  mover.fatigue += clean ? 1 : fatigue_of_choice;
  mover.halted = mover.fatigue > most_fatigue;
  brace(tick, mover);
  mover.next = mover.halted ? Course{{}, 0, false, true} : find_course(mover);
  for (const Block& block : blocks_) {
    const Unit normal = links_[block.link].mover[0] == number ? -block.normal : block.normal;
    const int64_t closing = clamp_abs(block.closing, INT64_MAX / tick.timing.rate) * tick.timing.rate;
    append(meetings_, {block.link, {block.point, normal, closing, 0}, block.bounced});
  }
}

/// Each pair of shapes that met in this wave begins a touch. It ends at once if a bounce parts them.
void MoverStage::report(Tick& tick) {
  const auto shapes = [&](const Meeting& meeting) {
    return shapes_of(tick.broadphase[links_[meeting.link].proxy[0]], tick.broadphase[links_[meeting.link].proxy[1]]);
  };
  const auto rank = [&](const Meeting& meeting) {
    const Blow& blow = meeting.blow;
    return std::tuple{shapes(meeting).slots(),
                      shapes(meeting).items(),
                      !meeting.bounced,
                      -blow.closing_speed,
                      blow.point.x,
                      blow.point.y,
                      blow.normal.x,
                      blow.normal.y};
  };
  std::sort(meetings_.begin(), meetings_.end(), [&](const Meeting& a, const Meeting& b) { return rank(a) < rank(b); });
  for (size_t i = 0; i < meetings_.size(); ++i) {
    const Meeting& meeting = meetings_[i];
    const PairKey key = shapes(meeting);
    if (i != 0 && key == shapes(meetings_[i - 1])) continue;
    const Vec relative = tick.motions[key.b].displacement - tick.motions[key.a].displacement;
    const bool parting = dot(relative, meeting.blow.normal) > closing_noise(relative);
    if (parting && !meeting.bounced && meeting.blow.closing_speed <= 0) continue;
    const bool known = keep_touch(tick.pairs.touches, key);
    if (!known) tick.events.add_begin(now_, key, meeting.blow);
    if (parting && meeting.bounced) {
      tick.events.add(EventType::ContactEnd, now_, key);
      if (known) tick.pairs.touches.erase(tick.pairs.touches.find(key));
    } else if (!known) {
      tick.pairs.touches.add({key, true});
    }
  }
}

}  // namespace fixstep::detail
