#include "geometry3d/judge.hpp"
#include "support/random_volumes.hpp"
#include "support/seeds.hpp"
#include "support/volume_printing.hpp"
#include "support/volume_scenery.hpp"

namespace fixstep::test {
namespace {

Vec3 in_range(const Precise3& point) {
  const auto part = [](const Precise& value) {
    return clamp(value.rounded(), -limits::coordinate, limits::coordinate);
  };
  return {part(point.x), part(point.y), part(point.z)};
}

/// One target and one probe, and paths that are aimed at their corners, edges and faces.
class Trial {
 public:
  enum class Style { General, Wild, Lattice, TurnedLattice };

  /// Successive seeds go through every pair of forms.
  Trial(WorstErrors& errors, const Seed& seed, Style style)
      : dice_(seed.salted),
        style_(style),
        forms_(forms_for(dice_, style)),
        common_turn_(style == Style::TurnedLattice ? VolumeDice{dice_, 1, 1}.rotation().normalized() : Quaternion{}),
        judge(errors, body(seed.number % VolumeDice::forms)),
        probe(forms_.form(seed.number / VolumeDice::forms % VolumeDice::convex_forms)),
        turn(style == Style::TurnedLattice ? common_turn_ * forms_.rotation() : forms_.rotation()) {}

  /// The places of a probe's origin at which it meets a part of the target.
  ConvexSet difference(const Geometry3D& moved) {
    const ConvexSet& part = judge.parts()[dice_.from(0, static_cast<uint32_t>(judge.parts().size()) - 1)];
    return part - parts_of(moved, PrecisePose::of({{}, turn}))[0];
  }

  Precise3 spot_in(const ConvexSet& set) {
    Precise3 spot = set.farthest(direction());
    for (uint32_t more = style_ == Style::General ? 3 : dice_.from(0, 3); more > 0; --more) {
      const Fixed share = on_lattice() ? Fixed::ratio(1, 2) : dice_.between(0, 1);
      spot = spot + (set.farthest(direction()) - spot) * share;
    }
    const Precise3 nudge = direction();
    if (style_ == Style::General) return spot + nudge * Fixed::ratio(1, 100);
    if (!dice_.one_in(3)) return spot;
    return spot + nudge * Fixed::from_raw(int64_t{1} << dice_.from(0, style_ == Style::Wild ? 24 : 8));
  }

  Ray3D path_through(const ConvexSet& set) {
    const Precise3 spot = spot_in(set);
    const Precise3 way = direction();
    const Precise before = dice_.one_in(4) ? distance() : distance() + Fixed::from_double(set.size()).to_int() + 1;
    return {in_range(spot - way * before), in_range(spot + way * distance())};
  }

  /// From a point of contact: anywhere, or along the surface, or nearly so.
  Vec3 onward(const Vec3& from, const Vec3& normal) {
    Precise3 way = direction();
    if (!dice_.one_in(3)) way = way - Precise3{normal} * way.dot(normal);
    if (dice_.one_in(2)) way = way - Precise3{normal} * dice_.log_uniform(Fixed::epsilon(), 1);
    return in_range(Precise3{from} + way * distance());
  }

  void judge_rays() {
    const auto [from, to] = path_through(difference(Point3D{}));
    if (const std::optional<Hit3D> hit = judge.ray(from, to); hit && in_range(hit->point) == hit->point)
      judge.ray(hit->point, onward(hit->point, hit->normal));
  }

  void judge_casts() {
    const auto [from, to] = path_through(difference(probe));
    const std::optional<Hit3D> hit = judge.cast(probe, {from, turn}, to);
    if (!hit) return;
    const Vec3 stop = in_range(lerp(from, to, hit->fraction) + hit->normal * hit->depth);
    judge.cast(probe, {stop, turn}, onward(stop, hit->normal));
  }

  void judge_overlap() { judge.overlap(probe, {in_range(spot_in(difference(probe))), turn}); }

 private:
  static VolumeDice forms_for(Dice& dice, Style style) {
    if (style == Style::General) return {dice, Fixed::ratio(1, 10), 10};
    if (style == Style::Wild) return {dice, limits::min_size, limits::max_size};
    const Fixed unit =
        dice.among<Fixed>({limits::min_size, Fixed::ratio(1, 10), Fixed::ratio(1, 2), 1, 32, limits::max_size / 4});
    return {dice, unit, unit, true};
  }

  [[nodiscard]] bool on_lattice() const { return style_ >= Style::Lattice; }
  Precise3 direction() { return PreciseTurn::of(common_turn_)(forms_.direction()); }

  Fixed distance() {
    if (style_ == Style::General) return forms_.length();
    if (dice_.one_in(8)) return 0;
    return dice_.one_in(4) ? dice_.log_uniform(Fixed::epsilon(), limits::coordinate) : forms_.length();
  }

  BodyDef body(uint64_t form) {
    const Fixed far = limits::coordinate - 1;
    const Vec3 at = style_ != Style::General && dice_.one_in(4) ? Vec3{far, -far, far} : forms_.point();
    const Volume volume{forms_.form(form), forms_.point(), forms_.rotation()};
    BodyDef def = standing(volume, at, on_lattice() ? common_turn_ : forms_.rotation());
    def.angle = on_lattice() ? Fixed{} : dice_.between(-pi, pi);
    return def;
  }

  Dice dice_;
  Style style_;
  VolumeDice forms_;
  Quaternion common_turn_;

 public:
  Judge judge;
  Geometry3D probe;
  Quaternion turn;
};

/// Every pair of forms comes twice.
constexpr uint64_t trials = uint64_t{2} * VolumeDice::forms * VolumeDice::convex_forms;

class Oracle : public testing::TestWithParam<Trial::Style> {
 protected:
  static void judge_all(uint64_t seeds, void (Trial::*query)()) {
    WorstErrors errors;
    for_each_seed(seeds, [&](const Seed& seed) { (Trial{errors, seed, GetParam()}.*query)(); });
  }
};

TEST_P(Oracle, AgreesWithRays) { judge_all(trials, &Trial::judge_rays); }
TEST_P(Oracle, AgreesWithCasts) { judge_all(trials, &Trial::judge_casts); }
TEST_P(Oracle, AgreesWithOverlaps) { judge_all(trials, &Trial::judge_overlap); }

std::string name_of_style(const testing::TestParamInfo<Trial::Style>& style) {
  return std::array{"General", "Wild", "Lattice", "TurnedLattice"}.at(style.index);
}

INSTANTIATE_TEST_SUITE_P(Volumes, Oracle,
                         testing::Values(Trial::Style::General, Trial::Style::Wild, Trial::Style::Lattice,
                                         Trial::Style::TurnedLattice),
                         name_of_style);

TEST(LargeHulls, AgreeWithTheOracle) {
  WorstErrors errors;
  for_each_seed(6, [&](const Seed& seed) {
    Dice dice(seed.salted);
    VolumeDice forms(dice, 1, 10, seed.number % 2 == 0);
    const auto pebble = [&](size_t count) {
      std::vector<Vec3> points(count);
      for (Vec3& point : points) point = 5 * normalize(forms.within(Vec3{1, 1, 1}));
      return ConvexHull{points};
    };
    Judge judge(errors, standing({pebble(300), {}, forms.rotation()}));
    for (const Geometry3D& probe : std::vector<Geometry3D>{pebble(40), forms.form(3), forms.form(4)}) {
      const Ray3D path{40 * normalize(forms.direction()), forms.point()};
      judge.ray(path.from, path.to);
      judge.cast(probe, {path.from, forms.rotation()}, path.to);
    }
  });
}

/// The tests above ask how far the input is from one for which the answer is exact. This asks how far the answer is
/// from the true one, which means something only where that does not leap: away from edges and grazes.
TEST(TrueImpact, IsFoundInGeneralPosition) {
  WorstErrors errors;
  for_each_seed(trials, [&](const Seed& seed) {
    Trial trial(errors, seed, Trial::Style::General);
    for (const bool is_ray : {true, false}) {
      const Geometry3D probe = is_ray ? Point3D{} : trial.probe;
      const auto [from, to] = trial.path_through(trial.difference(probe));
      const auto hit = is_ray ? trial.judge.ray(from, to) : trial.judge.cast(probe, {from, trial.turn}, to);
      if (!hit || hit->fraction == 0) continue;
      const Precise3 way = to - from;
      const ConvexSet set =
          trial.judge.parts()[hit->triangle] - parts_of(probe, PrecisePose::of({from, trial.turn}))[0];
      if (depth_of_origin(set - ConvexSet::hull_of({-way * 100, way * 100})) < 1e7) continue;
      const Entry entry = entry_of_line(set, way.unit());
      const double closing = entry.normal.dot(way.unit()).size();
      if (closing < 0.1) continue;
      SCOPED_TRACE(testing::Message() << probe << ": " << hit);
      const std::string query = is_ray ? "true ray, " : set.discs.empty() ? "true cast, " : "true cast of a cylinder, ";
      const double late = (way.length() * hit->fraction - entry.distance).size() * 0x1p32 - way.length().size() / 2;
      errors.note(query + "distance along the normal", late * closing, 4);
      errors.note(query + "normal", entry.normal.steps_to(hit->normal), is_ray || set.discs.empty() ? 400 : 4000);
      if (is_ray) errors.note(query + "point", (Precise3{from} + way.unit() * entry.distance).steps_to(hit->point), 30);
    }
  });
}

}  // namespace
}  // namespace fixstep::test
