#include "cli/report.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "io/json/json_document.hpp"
#include "state/fields/bodies.hpp"
#include "world/state.hpp"

namespace fixstep::cli {
namespace {

using detail::json::Kind;
using detail::json::Value;

std::string readable(Value value, bool outermost) {
  const Kind kind = value.kind();
  if (kind == Kind::Null) return "-";
  if (kind != Kind::Array && kind != Kind::Object) return printable(value.text());
  std::string text;
  for (const Value each : value) {
    if (!text.empty()) text += kind == Kind::Array ? ", " : "  ";
    text += kind == Kind::Array ? readable(each, false) : readable(each, false) + "=" + readable(each.value(), false);
  }
  if (kind == Kind::Array) return "[" + text + "]";
  return outermost ? text : "{" + text + "}";
}

bool is_table(Value value) {
  if (value.kind() != Kind::Array) return false;
  for (const Value item : value) {
    if (item.kind() != Kind::Number) return true;
  }
  return false;
}

template <class Handle>
uint64_t packed(Handle handle) {
  return uint64_t{handle.generation} << 32 | handle.index;
}

}  // namespace

void print_report(std::string json, bool as_json) {
  if (as_json) return print(json += '\n');
  detail::json::Document document{"the report"};
  const Value root = document.parse(std::move(json));
  size_t width = 0;
  for (const Value key : root) width = std::max(width, key.text().size() + 2);
  std::string text;
  for (const Value key : root) {
    const Value value = key.value();
    if (value.kind() == Kind::Null || (value.kind() == Kind::Array && value.begin() == value.end())) continue;
    text += key.text();
    if (is_table(value)) {
      for (const Value item : value) text += "\n  " + readable(item, true);
    } else {
      text += std::string(width - key.text().size(), ' ') + readable(value, true);
    }
    text += '\n';
  }
  print(text);
}

void write_name(Writer& out, std::string_view name) { name.empty() ? out.null() : out.value(name); }

void write_bodies(Writer& out, const World& world, size_t most) {
  const bool brief = most != SIZE_MAX;
  out.open('[');
  for (const BodyId body : world.bodies()) {
    if (brief && world.definition(body).type.value_or(BodyType::Dynamic) == BodyType::Static) continue;
    if (most-- == 0) {
      out.value("... and more: --json lists all");
      break;
    }
    const BodyState state = world.state(body);
    write_name(out.open('{').key("name"), world.name(body));
    if (const uint64_t key = world.key(body); key != 0) out.member("key", key);
    // The brief form leaves out what is at rest or as usual. Few bodies have a tilt, so it is shown only if there is
    // one.
    detail::for_each_field<BodyState>([&](const auto& field) {
      const bool always = brief ? field.name == "position" : field.name != "tilt";
      if (always || state.*field.member != BodyState{}.*field.member) out.member(field.name, state.*field.member);
    });
    out.close('}');
  }
  out.close(']');
}

std::span<const Volume> volumes_of(const World& world, BodyId body) {
  return detail::state_of(world).bodies.archetype_of(body.index).traits.volumes;
}

void write_surface_size(Writer& out, const Geometry3D& surface) {
  if (const auto* mesh = std::get_if<Mesh>(&surface)) {
    out.member("type", "mesh").member("point_count", mesh->points().size());
    out.member("triangle_count", mesh->triangles().size());
  } else {
    const auto& map = std::get<Heightmap>(surface);
    out.member("type", "heightmap").member("cell", map.cell()).member("columns", map.columns());
    out.member("rows", map.rows());
  }
}

EventLog::EventLog(World& world) : world_(world) {
  out_.open('[');
  note_names();
  world.attach(*this);
}

void EventLog::note_names() {
  for (const BodyId body : world_.bodies()) body_names_[packed(body)] = world_.name(body);
  for (const JointId joint : world_.joints()) joint_names_[packed(joint)] = world_.definition(joint).name;
}

void EventLog::on_command(const World& world, const Command& command, std::optional<uint64_t> due) {
  if (due) return;
  if (const auto* add = std::get_if<AddBody>(&command); add != nullptr && add->body.name && !add->body.name->empty()) {
    body_names_[packed(world.find_by_name(*add->body.name))] = *add->body.name;
  }
  if (const auto* set = std::get_if<SetBody>(&command); set != nullptr && set->value.name) {
    body_names_[packed(set->body)] = *set->value.name;
  }
  if (const auto* add = std::get_if<AddJoint>(&command); add != nullptr && !add->joint.name.empty()) {
    joint_names_[packed(world.find_joint(add->joint.name))] = add->joint.name;
  }
  if (const auto* set = std::get_if<SetJoint>(&command)) joint_names_[packed(set->joint)] = set->value.name;
}

void EventLog::write_side(const std::string& side, const ShapeRef& shape) {
  if (!shape.body) return;
  out_.member(side + "_id", shape.body).member(side + "_shape", shape.shape).member(side + "_tag", shape.tag);
  if (shape.key != 0) out_.member(side + "_key", shape.key);
}

void EventLog::collect() {
  const auto name_of = [&](BodyId body) -> std::string_view {
    return world_.contains(body) ? world_.name(body) : body_names_[packed(body)];
  };
  for (const Event& event : world_.events()) {
    out_.open('{').member("tick", world_.tick()).member("type", event.type);
    write_name(out_.key("a"), name_of(event.a.body));
    if (event.b.body) write_name(out_.key("b"), name_of(event.b.body));
    if (event.joint) {
      write_name(out_.key("joint"), joint_names_[packed(event.joint)]);
      out_.member("joint_id", event.joint);
    }
    out_.member("time", event.time).member("point", event.point).member("normal", event.normal);
    out_.member("closing_speed", event.closing_speed).member("impulse", event.impulse);
    write_side("a", event.a);
    write_side("b", event.b);
    out_.close('}');
  }
}

}  // namespace fixstep::cli
