#include "capi/generated/conversions.hpp"
#include "capi/irregular_fields.hpp"
#include "capi/objects.hpp"
#include "fixstep/debug_draw.hpp"

namespace fixstep::detail::capi {
namespace {

/// Collects a picture as the two arrays that fxs_world_draw lends.
class FigureList final : public DebugDraw {
 public:
  void begin(uint32_t figure_size) {
    figure_words_ = figure_size / sizeof(uint64_t);
    figures_.clear();
    points_.clear();
  }

  [[nodiscard]] const fxs_figure* figures() const { return reinterpret_cast<const fxs_figure*>(figures_.data()); }
  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(figures_.size() / figure_words_); }
  [[nodiscard]] const double* points() const { return points_.data(); }

  void bounds(const Bounds& bounds) override {
    add({.kind = FXS_FIGURE_BOUNDS, .type = bounds_mode_to_c(bounds.mode)}, {bounds.min, bounds.max});
  }
  void circle(Vec2 center, Fixed radius, Fixed angle, const DrawnShape& shape) override {
    add(figure_of(FXS_FIGURE_CIRCLE, shape, radius, angle), {center});
  }
  void capsule(Vec2 a, Vec2 b, Fixed radius, const DrawnShape& shape) override {
    add(figure_of(FXS_FIGURE_CAPSULE, shape, radius), {a, b});
  }
  void polygon(std::span<const Vec2> points, const DrawnShape& shape) override {
    add_outline(figure_of(FXS_FIGURE_POLYGON, shape), points, false);
  }
  void chain(std::span<const Vec2> points, bool loop, const DrawnShape& shape) override {
    add_outline(figure_of(FXS_FIGURE_CHAIN, shape), points, loop);
  }
  void joint(JointId /*joint*/, JointType type, Vec2 anchor_a, Vec2 anchor_b) override {
    add({.kind = FXS_FIGURE_JOINT, .type = static_cast<uint32_t>(type)}, {anchor_a, anchor_b});
  }
  void link(ParticleSystemId /*system*/, Vec2 a, Vec2 b) override { add({.kind = FXS_FIGURE_LINK}, {a, b}); }
  void particle(ParticleSystemId /*system*/, Vec2 center, Fixed radius, bool pinned) override {
    const uint32_t type = pinned ? FXS_STATIC : FXS_DYNAMIC;
    add({.kind = FXS_FIGURE_PARTICLE, .type = type, .radius = radius.to_double()}, {center});
  }
  void contact(Vec2 point, Vec2 normal, const ShapeRef& a, const ShapeRef& /*b*/) override {
    add({.kind = FXS_FIGURE_CONTACT, .shape = to_c(a)}, {point, normal});
  }
  void cell(Vec2 min, Vec2 max, uint32_t parts) override { add({.kind = FXS_FIGURE_CELL, .type = parts}, {min, max}); }

 private:
  static fxs_figure figure_of(uint32_t kind, const DrawnShape& shape, Fixed radius = 0, Fixed angle = 0) {
    return {.kind = kind,
            .type = static_cast<uint32_t>(shape.type),
            .shape = to_c(shape.shape),
            .radius = radius.to_double(),
            .angle = angle.to_double(),
            .enabled = shape.enabled,
            .asleep = shape.asleep,
            .sensor = shape.sensor};
  }

  void add(const fxs_figure& figure, std::initializer_list<Vec2> points) { add_outline(figure, points, false); }

  void add_outline(fxs_figure figure, std::span<const Vec2> points, bool loop) {
    figure.first_point = static_cast<uint32_t>(points_.size() / 2);
    figure.point_count = static_cast<uint32_t>(points.size()) + (loop ? 1 : 0);
    for (size_t i = 0; i < figure.point_count; ++i) {
      const Vec2 point = points[i == points.size() ? 0 : i];
      points_.push_back(point.x.to_double());
      points_.push_back(point.y.to_double());
    }
    const size_t start = figures_.size();
    figures_.resize(start + figure_words_);
    copy_between_versions(&figures_[start], figure_words_ * sizeof(uint64_t), &figure, sizeof figure);
  }

  size_t figure_words_ = 1;
  std::vector<uint64_t> figures_;  ///< Of the caller's size. Words keep them aligned.
  std::vector<double> points_;
};

DrawOptions read_draw_options(uint32_t what) {
  if (what >= 2 * FXS_DRAW_GRID)
    refuse(ErrorCode::UnsupportedVersion, "what", "has a bit that this library does not know");
  DrawOptions options;
  options.shapes = (what & FXS_DRAW_SHAPES) != 0;
  options.disabled = (what & FXS_DRAW_DISABLED) != 0;
  options.joints = (what & FXS_DRAW_JOINTS) != 0;
  options.contacts = (what & FXS_DRAW_CONTACTS) != 0;
  options.particles = (what & FXS_DRAW_PARTICLES) != 0;
  options.grid = (what & FXS_DRAW_GRID) != 0;
  return options;
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_world_draw(fxs_world world, uint32_t what, uint32_t figure_size, const fxs_figure** figures,
                          uint32_t* count, const double** points) {
  return read_world(world, [&](const World& own) {
    thread_local FigureList lent;
    required(figures, "figures");
    required(count, "count");
    required(points, "points");
    lent.begin(checked_size(figure_size, "figure_size"));
    draw_world(own, lent, read_draw_options(what));
    *figures = lent.figures();
    *count = lent.count();
    *points = lent.points();
  });
}
