#include "io/import/tiled/objects.hpp"

#include <algorithm>
#include <array>

#include "fixstep/decimal.hpp"

namespace fixstep::detail::tiled {
namespace {

constexpr std::array<std::pair<const char*, Figure::Kind>, 6> figure_names{{{"ellipse", Figure::Kind::Ellipse},
                                                                            {"capsule", Figure::Kind::Capsule},
                                                                            {"polygon", Figure::Kind::Polygon},
                                                                            {"polyline", Figure::Kind::Polyline},
                                                                            {"point", Figure::Kind::Point},
                                                                            {"text", Figure::Kind::Point}}};

/// From text such as "0,0 8,-4.5".
std::vector<Vec2> points_in_text(const Node& outline) {
  constexpr std::string_view spaces = " \t\r\n";
  std::vector<Vec2> points;
  const std::string_view text = outline.text("points");
  for (size_t start = text.find_first_not_of(spaces); start != std::string_view::npos;) {
    const size_t end = text.find_first_of(spaces, start);
    const std::string_view pair = text.substr(start, end - start);
    const size_t comma = pair.find(',');
    const std::optional<Fixed> x = try_parse_fixed(pair.substr(0, comma));
    const std::optional<Fixed> y = try_parse_fixed(pair.substr(comma + 1));
    if (comma == std::string_view::npos || !x || !y) outline.fail(json::quote_short(pair) + " is not a point, x,y");
    points.push_back({*x, *y});
    start = text.find_first_not_of(spaces, end);
  }
  return points;
}

void read_figure(const Node& node, Figure& figure) {
  for (const Node& part : node.is_xml() ? node.children(nullptr, "") : std::vector<Node>{}) {
    const auto is_this = [&](const auto& each) { return part.kind() == each.first; };
    if (part.kind() != "properties" && std::none_of(figure_names.begin(), figure_names.end(), is_this))
      part.fail(json::quote_short(part.kind()) + " is no kind of object that can be imported");
  }
  for (const auto& [name, kind] : figure_names) {
    const std::optional<Node> part = node.child(name);
    if (!part) continue;
    figure.kind = kind;
    figure.points.clear();
    if (figure.has_points() && node.is_xml()) {
      figure.points = points_in_text(*part);
    } else if (figure.has_points()) {
      for (const Node& point : node.children("", name)) figure.points.push_back(point.pair("x", "y"));
    }
  }
}

}  // namespace

std::string MapObject::label() const {
  return "object " + id + (name.empty() ? "" : json::quote_short(name).insert(0, id.empty() ? "" : " "));
}

MapObject ObjectReader::read(const Node& node) {
  MapObject object = node.text("template").empty() ? MapObject{} : template_of(node);
  read_over(node, object);
  if (object.class_name.empty() && object.tile) object.class_name = object.tile->class_name();
  return object;
}

const MapObject& ObjectReader::template_of(const Node& instance) {
  const File& file = files_.referred(instance, "template");
  if (const auto found = templates_.find(&file); found != templates_.end()) return found->second;
  const std::optional<Node> node = file.root_of("template").child("object");
  if (!node) file.root().fail("the template has no object");
  if (!node->text("template").empty()) node->fail("a template cannot have a template");
  MapObject& object = templates_[&file];
  read_over(*node, object);
  return object;
}

void ObjectReader::read_over(const Node& node, MapObject& object) {
  object.node = node;
  object.id = node.find("id") ? std::to_string(node.integer("id", 0, UINT32_MAX)) : "";
  object.position = node.pair("x", "y");
  object.degrees = node.number("rotation", object.degrees);
  if (!node.text("name").empty()) object.name = node.text("name");
  if (!node.class_name().empty()) object.class_name = node.class_name();
  const Vec2 size = node.pair("width", "height");
  if (size.x < 0 || size.y < 0) node.fail(object.label() + " has a negative size", ErrorCode::InvalidValue);
  // As in Tiled, only a whole size replaces the template's.
  if (node.text("template").empty() || (size.x > 0 && size.y > 0)) object.figure.size = size;
  read_figure(node, object.figure);
  const auto global_id = static_cast<uint32_t>(node.integer("gid", 0, UINT32_MAX, 0));
  if (const auto tile = tilesets_.find(global_id, node, object.label())) object.tile = tile;
  object.keys = overridden(std::move(object.keys), reader_.own_keys(node));
}

}  // namespace fixstep::detail::tiled
