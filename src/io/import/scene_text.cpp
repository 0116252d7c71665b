#include "io/import/scene_text.hpp"

#include "fixstep/scene.hpp"
#include "io/files/input_file.hpp"
#include "io/json/json_write.hpp"
#include "tiles/tile_fields.hpp"

namespace fixstep::detail {
namespace {

constexpr std::string_view scene_end = "\n]}\n";

void write_given_keys(json::Writer& out, ConstRef record) {
  if (record.layout.form == Form::Variant) {
    out.member("type", record.layout.names[record.count()]);
    return write_given_keys(out, record.held());
  }
  for (const Layout::Member& field : record.layout.members) {
    if (field.inlined) {
      write_given_keys(out, record.member(field));
    } else if (field.name != "shapes" && (field.required || !has_default_value(record, field))) {
      out.key(field.name).any(record.member(field));
    }
  }
}

}  // namespace

std::string shape_text(const Shape& shape) {
  json::Writer out;
  write_given_keys(out.open('{'), ref_to(shape));
  return out.close('}').take();
}

std::string body_text(const BodyDef& body) {
  json::Writer out;
  write_given_keys(out.open('{'), ref_to(body));
  if (body.shapes && body.shapes->size() == 1) {
    out.key("shape").raw(shape_text(body.shapes->front()));
  } else if (body.shapes && !body.shapes->empty()) {
    out.key("shapes").open('[');
    for (const Shape& shape : *body.shapes) out.raw(shape_text(shape).insert(0, "\n  "));
    out.close(']');
  }
  return out.close('}').take();
}

SceneText::SceneText(const std::string& world) {
  scene_.text.append(R"({"format":"fixstep-scene","version":1,"world":)").append(world).append(R"(,"bodies":[)");
  trial_ = make_world(parse_scene(scene_.text + std::string(scene_end)));
}

void SceneText::add(const BodyDef& body) {
  scene_.shapes += body.shapes ? body.shapes->size() : 0;
  if (scene_.shapes > most_tile_shapes) {
    throw Error(ErrorCode::LimitExceeded, "",
                "the scene has more than the limit of " + std::to_string(most_tile_shapes) + " shapes");
  }
  trial_.add(body);
  scene_.text.append(scene_.bodies++ == 0 ? "\n " : ",\n ").append(body_text(body));
  require_file_size(scene_.text.size() + scene_end.size(), "the scene");
}

ImportedScene SceneText::finish() && {
  scene_.text += scene_end;
  return std::move(scene_);
}

}  // namespace fixstep::detail
