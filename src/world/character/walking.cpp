// A stride is planned in pieces. Each goes along the ground's tangent, over a step if it meets one, and then straight
// down to the ground. A piece that ends too high or too low is halved: a crest or a flight of stairs passes once the
// pieces are short enough, and a ledge or a wall never does. So what a character can walk on does not depend on its
// pace or on the tick rate.
#include "world/character/walking.hpp"

#include "fixstep/math.hpp"
#include "world/character/loose_bodies.hpp"
#include "world/engine.hpp"

namespace fixstep::detail {
namespace {

using Meets = CharacterProbe::Meets;

constexpr int most_pieces = 128;
/// The most points that one piece and the end of the stride add to a route.
constexpr size_t spare_points = 8;

class Walker {
 public:
  Walker(const CharacterProbe& probe, const Character& character, const Obstacle& ground, int64_t distance)
      : probe_(probe),
        up_(probe.up()),
        forward_(distance < 0 ? -probe.right() : probe.right()),
        skin_(probe.skin()),
        finest_(probe.size() / 32),
        step_height_(character.step_height.raw()),
        steepness_(tan(character.max_slope).raw()),
        goal_(abs64(distance)),
        ground_(ground) {}

  Route plan() {
    start();
    const int64_t longest = std::max(probe_.size(), goal_ / 32);
    int64_t piece = longest;
    for (int count = 0; count < most_pieces && route_.points.size() + spare_points < limits::path_points; ++count) {
      if (wall_ || !grounded_ || left() <= (count == 0 ? 0 : skin_ / 1024 + 16)) break;
      piece = std::min(piece, left());
      piece = advance(piece) ? std::min(2 * std::max(piece, finest_), longest) : piece / 2;
    }
    finish();
    return std::move(route_);
  }

 private:
  [[nodiscard]] int64_t left() const { return goal_ - dot(ground_.offset, forward_); }

  /// Loose bodies never line up exactly, so a character always takes a small step onto, off and between them.
  [[nodiscard]] int64_t step_to(const Obstacle& next) const {
    return skin_ + (ground_.loose || next.loose ? std::max(step_height_, probe_.play()) : step_height_);
  }

  /// Whether the ground's tangent says where it leads. That of a corner which falls away would only lead off a ledge.
  [[nodiscard]] bool is_slope(const Obstacle& ground) const {
    return ground.walkable && (ground.on_face || dot(ground.normal, forward_) < 0);
  }

  /// How far walkable ground rises over a level distance.
  [[nodiscard]] int64_t rise_of(const Obstacle& ground, int64_t run) const {
    return ground.walkable ? -mul(run, quotient(dot(ground.normal, forward_), dot(ground.normal, up_), 32)) : 0;
  }

  [[nodiscard]] Vec along_ground(int64_t run) const {
    if (!is_slope(ground_)) return along(forward_, run);
    const Unit tangent = forward_ == probe_.right() ? -perp(ground_.normal) : perp(ground_.normal);
    return along(tangent, quotient(run, dot(ground_.normal, up_), unit_bits));
  }

  [[nodiscard]] std::optional<Obstacle> footing_under(Vec from, int64_t reach) const {
    const std::optional<Obstacle> below = probe_.cast(from, along(up_, -reach), Meets::Footings);
    return below && below->footing ? below : std::nullopt;
  }

  void stand_on(const Obstacle& next) {
    const Vec drop = next.offset - route_.end();
    if (sum_norm(drop) <= skin_ / 2) {
      if (!is_zero(drop)) route_.shift_end(drop);
    } else if (dot(drop, up_) < 0 && !route_.points.empty()) {
      // A body that has only just cleared an edge could catch on it by rounding, so it drops a hair farther on.
      route_.shift_end(along(forward_, skin_ / 64));
      route_.go_to(next.offset + along(forward_, skin_ / 64));
    } else {
      route_.go_to(next.offset);
    }
    ground_ = next;
    if (next.loose) route_.spare(next.slot);
  }

  /// Ground that has risen into the character, as a loose body may, is found again from above.
  void start() {
    if (ground_.loose || (ground_.depth > skin_ / 2 && ground_.depth <= probe_.play())) {
      const int64_t lift = probe_.play() + 2 * ground_.depth;
      const std::optional<Obstacle> top = footing_under(ground_.offset + along(up_, lift), lift + skin_);
      if (top && top->height - ground_.height <= lift) ground_ = *top;
    }
    // A gap this small is left to the first leg, so that a plain stride needs no path.
    if (ground_.loose || sum_norm(ground_.offset) > skin_ / 2) stand_on(ground_);
  }

  /// Whether a round character that rolls off this edge comes down on a step, and not over a ledge.
  [[nodiscard]] bool has_step_below(const Obstacle& edge) const {
    const int64_t clear = edge.rounding - portion(edge.rounding, dot(edge.normal, forward_)) + skin_;
    for (int halvings = 0; halvings < 4; ++halvings) {
      const Vec way = along(forward_, clear >> halvings);
      if (const std::optional<Obstacle> ahead = probe_.cast(edge.offset, way, Meets::Footings)) return ahead->footing;
      const std::optional<Obstacle> next = footing_under(edge.offset + way, step_to(edge) + edge.rounding);
      if (!next) continue;
      const bool same_edge = !next->walkable && sum_norm(next->point - edge.point) <= skin_;
      if (!same_edge && edge.height - next->height <= step_to(*next) - rise_of(*next, edge.rounding)) return true;
    }
    return false;
  }

  /// Whether the character can get from its ground to `next`, which lies under `from`, in a piece of length `run`.
  [[nodiscard]] bool leads_to(const Obstacle& next, Vec from, int64_t run) const {
    const int64_t behind = is_slope(ground_) ? abs64(rise_of(ground_, run)) : 0;
    const int64_t slopes = run <= finest_ ? 2 * mul(run, steepness_) : behind + abs64(rise_of(next, run));
    const int64_t gain = next.height - ground_.height;
    if (next.walkable) return dot(from - next.offset, up_) <= slopes + skin_ || -gain <= step_to(next) + slopes;
    return gain <= step_to(next) && -gain <= step_to(next) + slopes &&
           (dot(next.normal, forward_) < 0 || has_step_below(next));
  }

  /// On or onto a rising slope, a sharp corner meets the next tile at its very corner, where rounding picks the normal.
  /// Such a piece keeps a skin clear of the ground. A level one must not, or it would not fit a gap of its own height.
  [[nodiscard]] bool could_catch(Vec way, int64_t run) const {
    if (ground_.rounding != 0 || ground_.loose) return false;
    if (dot(way, up_) > run / 64) return true;
    const std::optional<Obstacle> hit = probe_.cast(ground_.offset + along(up_, skin_), way + along(forward_, skin_));
    return hit && hit->walkable;
  }

  /// Plans up to `run` more. Returns false, with nothing changed, if a shorter piece should be tried.
  bool advance(int64_t run) {
    const Vec way = along_ground(run);
    const bool hovers = could_catch(way, run);
    const Vec from = ground_.offset + along(up_, hovers ? skin_ : 0);
    const std::optional<Obstacle> hit = probe_.cast(from, way);
    const Vec to = hit ? hit->offset : from + way;
    const auto end_on = [&](const Obstacle& next) {
      if (hovers) route_.go_to(from);
      route_.go_to(to);
      stand_on(next);
      return true;
    };
    if (hit && hit->walkable) return end_on(*hit);
    const int64_t gone = dot(to - ground_.offset, forward_);
    if (!hit || gone > skin_ / 4) {
      const int64_t reach = step_height_ + probe_.size() + 2 * mul(gone, steepness_);
      const std::optional<Obstacle> next = footing_under(to, reach);
      if (next && leads_to(*next, to, gone)) return end_on(*next);
      if (run > finest_) return false;
    }
    if (hit) {
      meet(*hit);
    } else {
      leave_ground();
    }
    return true;
  }

  /// A ball is kicked and a low box is stepped on, but each gets the other's treatment if that fails.
  void meet(const Obstacle& wall) {
    const int64_t rest = goal_ - dot(wall.offset, forward_);
    const int64_t room = wall.loose ? room_to_push(probe_, wall, forward_, std::max<int64_t>(rest, 0)) : 0;
    const std::vector<ConvexChild>& shapes = probe_.engine().state.bodies.archetype_of(wall.slot).children;
    const bool kicked = wall.loose && room == rest && shapes.front().hull.is_circle();
    if (!kicked && step_up(wall)) return;
    if (wall.loose) {
      goal_ -= rest - room;
      probe_.pass_through(wall.slot);
    } else {
      wall_ = wall;
    }
  }

  /// Climbs a step by casting up, forward and down. Returns false unless that ends on a footing that is low enough.
  bool step_up(const Obstacle& wall) {
    const Vec from = ground_.offset;
    const int64_t step = step_to(wall);
    if (step == skin_) return false;
    const std::optional<Obstacle> ceiling = probe_.cast(from, along(up_, step), Meets::NoLoose);
    const Vec raised = ceiling ? ceiling->offset : from + along(up_, step);
    const int64_t gap = dot(wall.offset - from, forward_);
    for (int64_t run = std::min(left(), probe_.size() / 2);; run /= 2) {
      const std::optional<Obstacle> ahead = probe_.cast(raised, along(forward_, run));
      if (ahead) run = dot(ahead->offset - raised, forward_);
      if (ahead && run <= gap + skin_ / 16) return false;
      const std::optional<Obstacle> tread = footing_under(raised + along(forward_, run), step + skin_);
      if (tread && tread->height - ground_.height <= step) {
        // It rises no higher than it must, or it would set off sensors overhead.
        const Vec enough = from + along(up_, dot(tread->offset - from, up_) + skin_);
        const bool fits = dot(raised - enough, up_) > 0 && !probe_.cast(enough, along(forward_, run));
        route_.go_to(fits ? enough : raised);
        route_.go_to(route_.end() + along(forward_, run));
        stand_on(*tread);
        return true;
      }
      if (run <= finest_ / 4) return false;
    }
  }

  /// It goes off a face along that face, but off a corner level: a round character would otherwise dive.
  void leave_ground() {
    const Vec way = ground_.on_face ? along_ground(left()) : along(forward_, left());
    const std::optional<Obstacle> hit = probe_.cast(ground_.offset, way);
    route_.go_to(hit ? hit->offset : ground_.offset + way);
    grounded_ = false;
  }

  /// A goal that lies behind comes from a jammed body, which needs room to come out of what it was pressed into.
  void finish() {
    const int64_t rate = probe_.engine().timing.rate;
    if (grounded_ && left() < -skin_) route_.go_to(route_.end() + along_ground(left()));
    const int64_t run = dot(route_.end(), forward_);
    route_.velocity = along(forward_, run * rate);
    // A stride that ends right at a loose body must not hit it: the next one decides whether to push it or step on it.
    for (const Obstacle& ahead : probe_.cast_all(route_.end() - along(forward_, skin_), along(forward_, 2 * skin_))) {
      if (ahead.loose && run > skin_) route_.spare(ahead.slot);
    }
    if (ground_.loose) return ride();
    if (ground_.on_face) route_.velocity += along(up_, rise_of(ground_, run) * rate);
    if (!grounded_) return;
    // It aims slightly into the ground and the wall, so that the contacts with them last. It does so for a wall only
    // when it is already against it, or the mover would slide up it.
    const bool against = wall_ && abs64(run) <= skin_;
    const Vec lean = along(ground_.normal, -skin_) + (against ? along(wall_->normal, -skin_) : Vec{});
    if (route_.points.size() > 1) return route_.go_to(route_.end() + lean);
    route_.shift_end(lean);
  }

  void ride() {
    if (grounded_) route_.ground = ground_.slot;
    route_.velocity += surface_velocity(probe_.engine().state.bodies, ground_);
    for (const Obstacle& near : probe_.cast_all(route_.end() + along(up_, skin_), along(up_, -probe_.play()))) {
      if (near.loose && near.walkable) route_.spare(near.slot);
    }
    route_.go_to(route_.end() + carry_of(probe_, ground_));
  }

  CharacterProbe probe_;
  Unit up_;
  Unit forward_;
  int64_t skin_;
  int64_t finest_;  ///< A piece this short is not halved again.
  int64_t step_height_;
  int64_t steepness_;
  int64_t goal_;     ///< The level distance that the stride is to cover.
  Obstacle ground_;  ///< Where the route has got to.
  std::optional<Obstacle> wall_;
  bool grounded_ = true;
  Route route_;
};

}  // namespace

Route plan_walk(const CharacterProbe& probe, const Character& character, const Obstacle& ground, int64_t distance) {
  return Walker{probe, character, ground, distance}.plan();
}

}  // namespace fixstep::detail
