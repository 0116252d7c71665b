#include "cli/render_svg.hpp"

#include <spdlog/fmt/fmt.h>
#include <iterator>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "cli/render_volumes.hpp"
#include "fixstep/debug_draw.hpp"
#include "io/files/printable.hpp"

namespace fixstep::cli {
namespace {

constexpr DrawOptions everything{.disabled = true};
constexpr std::array<std::string_view, 8> palette{"#1f6fb2", "#d9661f", "#2e8b57", "#b03060",
                                                  "#7a52a8", "#14929b", "#8c5a2b", "#9a8a00"};

std::string_view color_of(uint32_t index) { return palette[index % palette.size()]; }

bool xml_allows(std::string_view character) {
  if (character < " ") return character == "\t" || character == "\n";
  return character != "\xEF\xBF\xBE" && character != "\xEF\xBF\xBF";  // U+FFFE and U+FFFF.
}

/// Any bytes as the text of an XML element. The SVG may go to a terminal, so control characters are escaped too.
std::string escaped(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::string_view character = detail::first_character(text);
    const bool allowed = xml_allows(character);
    if (!allowed) {
      out += "&#xFFFD;";
    } else if (character == "&" || character == "<" || character == ">" || detail::printable(character) != character) {
      out += fmt::format("&#{};", static_cast<uint8_t>(character.back()));  // Below U+00C0 that is the code point.
    } else {
      out += character;
    }
    text.remove_prefix(allowed ? character.size() : 1);
  }
  return out;
}

/// Finds the rectangle that holds a picture.
class Extent final : public DebugDraw {
 public:
  void include(Point point, double radius = 0) {
    if (!view_) view_ = {point, point};
    view_->min = {std::min(view_->min.x, point.x - radius), std::min(view_->min.y, point.y - radius)};
    view_->max = {std::max(view_->max.x, point.x + radius), std::max(view_->max.y, point.y + radius)};
  }

  [[nodiscard]] View with_margin() const {
    const View view = view_.value_or(View{});
    const double longer = std::max(view.max.x - view.min.x, view.max.y - view.min.y);
    const double margin = longer > 0 ? 0.04 * longer : 1;
    return {{view.min.x - margin, view.min.y - margin}, {view.max.x + margin, view.max.y + margin}};
  }

  void bounds(const Bounds& box) override { include_all(std::array{box.min, box.max}); }
  void circle(Vec2 center, Fixed radius, Fixed /*angle*/, const DrawnShape& /*shape*/) override {
    include_all(std::array{center}, radius);
  }
  void capsule(Vec2 a, Vec2 b, Fixed radius, const DrawnShape& /*shape*/) override {
    include_all(std::array{a, b}, radius);
  }
  void polygon(std::span<const Vec2> points, const DrawnShape& /*shape*/) override { include_all(points); }
  void chain(std::span<const Vec2> points, bool /*loop*/, const DrawnShape& /*shape*/) override { include_all(points); }
  void joint(JointId /*joint*/, JointType /*type*/, Vec2 a, Vec2 b) override { include_all(std::array{a, b}); }
  void particle(ParticleSystemId /*system*/, Vec2 center, Fixed radius, bool /*pinned*/) override {
    include_all(std::array{center}, radius);
  }

 private:
  void include_all(std::span<const Vec2> points, Fixed radius = 0) {
    for (const Vec2 point : points) include(to_point(point), radius.to_double());
  }

  std::optional<View> view_;
};

View fit(const World& world, std::span<const Trail> trails, std::span<const VolumeOutline> volumes) {
  Extent extent;
  for (const VolumeOutline& volume : volumes) extent.polygon(volume.points, {});
  draw_world(world, extent, {.disabled = true, .contacts = false});
  for (const Trail& trail : trails) {
    for (const Point point : trail.points) extent.include(point);
  }
  return extent.with_margin();
}

/// Writes in pixels, not in the world's units, since viewers work in floats and a world may lie far from zero.
class Svg final : public DebugDraw {
 public:
  Svg(const World& world, View view, int size)
      : world_(world), view_(view), scale_(size / std::max(view.max.x - view.min.x, view.max.y - view.min.y)) {}

  void open(const std::string& title) {
    const Point size = pixel({view_.max.x, view_.min.y});
    write(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
          R"(stroke-linejoin="round" stroke-linecap="round" font-family="sans-serif" font-size="11">)",
          std::max(1L, std::lround(size.x)), std::max(1L, std::lround(size.y)));
    write("<title>{}</title>", escaped(title));
    write(R"(<rect width="100%" height="100%" fill="#fcfcfa"/>)");
  }

  std::string close() {
    write("</svg>");
    return std::move(text_);
  }

  void trail(const Trail& trail) {
    std::string points = pair(trail.points.front());
    Point last = pixel(trail.points.front());
    for (size_t i = 1; i < trail.points.size(); ++i) {
      const Point next = pixel(trail.points[i]);
      if (std::hypot(next.x - last.x, next.y - last.y) < 0.5 && i + 1 < trail.points.size()) continue;
      points += ' ' + pair(trail.points[i]);
      last = next;
    }
    write(R"(<polyline class="trail" points="{}" fill="none" stroke="{}" stroke-opacity="0.55"/>)", points,
          color_of(trail.index));
  }

  void volume(const VolumeOutline& outline) {
    const std::string_view name = world_.name(outline.body);
    write(R"(<polygon class="volume" points="{}" fill="none" stroke="#5b8fa8" stroke-dasharray="1 3">)"
          "<title>{}{}3D {}</title></polygon>",
          pairs(outline.points), escaped(name), name.empty() ? "" : ": ", outline.type);
  }

  void label(BodyId body) {
    const Point at = pixel(to_point(world_.columns().center[body.index]));
    write(R"(<text x="{:.2f}" y="{:.2f}" text-anchor="middle" fill="#111">{}</text>)", at.x, at.y + 4,
          escaped(world_.name(body)));
  }

  void bounds(const Bounds& box) override {
    write(R"(<polygon class="bounds" points="{}" fill="none" stroke="#888" stroke-dasharray="8 5"/>)",
          pairs(std::array{box.min, Vec2{box.max.x, box.min.y}, box.max, Vec2{box.min.x, box.max.y}}));
  }

  void circle(Vec2 center, Fixed radius, Fixed angle, const DrawnShape& shape) override {
    const Point at = pixel(to_point(center));
    std::string marks = fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}"/>)", at.x, at.y, pixels(radius));
    if (shape.type != BodyType::Static && pixels(radius) >= 4) {
      const Vec2 rim = Rotation::from_angle(angle).rotate({radius, 0});
      marks += fmt::format(R"(<polyline points="{}"/>)", pairs(std::array{center + rim * 3 / 5, center + rim}));
    }
    group(shape, marks);
  }

  void capsule(Vec2 a, Vec2 b, Fixed radius, const DrawnShape& shape) override {
    const Vec2 side = perp(normalize(b - a)) * radius;
    group(shape, fmt::format(R"(<path d="M{0} L{1} A{4:.2f},{4:.2f} 0 0 1 {2} L{3} A{4:.2f},{4:.2f} 0 0 1 {0} Z"/>)",
                             pair(to_point(a + side)), pair(to_point(b + side)), pair(to_point(b - side)),
                             pair(to_point(a - side)), pixels(radius)));
  }

  void polygon(std::span<const Vec2> points, const DrawnShape& shape) override {
    group(shape, fmt::format(R"(<polygon points="{}"/>)", pairs(points)));
  }

  void chain(std::span<const Vec2> points, bool loop, const DrawnShape& shape) override {
    group(shape, fmt::format(R"(<{} points="{}" fill="none" stroke-width="2"/>)", loop ? "polygon" : "polyline",
                             pairs(points)));
  }

  void joint(JointId /*joint*/, JointType /*type*/, Vec2 a, Vec2 b) override {
    write(R"(<g class="joint" stroke="#222" fill="#fff"><polyline points="{}"/>{}{}</g>)", pairs(std::array{a, b}),
          dot(a, 3), dot(b, 3));
  }

  void link(ParticleSystemId system, Vec2 a, Vec2 b) override {
    write(R"(<polyline class="link" points="{}" stroke="{}"/>)", pairs(std::array{a, b}), color_of(system.index));
  }

  void particle(ParticleSystemId system, Vec2 center, Fixed radius, bool pinned) override {
    write(R"(<g class="particle" fill="{}">{}</g>)", pinned ? "#222" : color_of(system.index),
          dot(center, std::max(1.0, std::round(pixels(radius)))));
  }

  void contact(Vec2 point, Vec2 /*normal*/, const ShapeRef& /*a*/, const ShapeRef& /*b*/) override {
    write(R"(<g class="contact" fill="#e00000">{}</g>)", dot(point, 1.5));
  }

 private:
  template <class... Values>
  void write(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
    text_ += '\n';
  }

  [[nodiscard]] double pixels(Fixed length) const { return length.to_double() * scale_; }
  [[nodiscard]] Point pixel(Point point) const {
    return {(point.x - view_.min.x) * scale_, (view_.max.y - point.y) * scale_};
  }
  [[nodiscard]] std::string pair(Point point) const {
    return fmt::format("{:.2f},{:.2f}", pixel(point).x, pixel(point).y);
  }
  [[nodiscard]] std::string pairs(std::span<const Vec2> points) const {
    std::string text;
    for (const Vec2 point : points) text += (text.empty() ? "" : " ") + pair(to_point(point));
    return text;
  }
  [[nodiscard]] std::string dot(Vec2 point, double radius) const {
    const Point at = pixel(to_point(point));
    return fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{}"/>)", at.x, at.y, radius);
  }

  void group(const DrawnShape& shape, const std::string& marks) {
    const bool fixed = shape.type == BodyType::Static;
    const std::string_view color = shape.sensor ? "#c9a100" : fixed ? "#555555" : color_of(shape.shape.body.index);
    const bool asleep = shape.asleep && !fixed;
    const double opacity = !shape.enabled ? 0 : shape.sensor || asleep ? 0.18 : 0.5;
    const std::string_view name = world_.name(shape.shape.body);
    write(R"(<g class="shape{}{}{}" stroke="{}" fill="{}" fill-opacity="{}"{}>{}{}</g>)", asleep ? " asleep" : "",
          shape.sensor ? " sensor" : "", shape.enabled ? "" : " off", color, color, opacity,
          shape.enabled ? "" : R"( stroke-dasharray="3 4")", name.empty() ? "" : "<title>" + escaped(name) + "</title>",
          marks);
  }

  const World& world_;
  View view_;
  double scale_;
  std::string text_;
};

}  // namespace

std::string draw_svg(const World& world, std::span<const Trail> trails, const SvgOptions& options) {
  const std::vector<VolumeOutline> volumes = volume_outlines(world);
  Svg svg(world, options.view ? *options.view : fit(world, trails, volumes), options.size);
  svg.open(options.title);
  for (const VolumeOutline& volume : volumes) svg.volume(volume);
  for (const Trail& trail : trails) svg.trail(trail);
  draw_world(world, svg, everything);
  if (options.labels) {
    for (const BodyId body : world.bodies()) {
      // Scenery often has its origin far from its shapes.
      if (!world.name(body).empty() && *world.definition(body).type != BodyType::Static) svg.label(body);
    }
  }
  return svg.close();
}

}  // namespace fixstep::cli
