#include "cli/import_surface.hpp"

#include "cli/report.hpp"
#include "fixstep/scene.hpp"
#include "io/files/input_file.hpp"
#include "io/files/text_encoding.hpp"
#include "io/json/json_read.hpp"

namespace fixstep::cli {
namespace {

using detail::json::quote;

std::string surface_json(const Geometry3D& surface) { return Writer{}.value(surface).take(); }

std::string checked_scene(std::string text, const std::string& source) {
  parse_scene(text, source);
  return text;
}

}  // namespace

std::string scene_of_surface(const std::string& name, const Geometry3D& surface) {
  const std::string type = quote(detail::layout_of<Geometry3D>().names[surface.index()]);
  std::string text = R"({"format":"fixstep-scene","version":1,)";
  text.append("\n\"bodies\":[{\"name\":").append(quote(name)).append(R"(,"type":"static","volumes":[{"type":)");
  text.append(type).append(",\"use\":").append(quote(name)).append("}]}],\n\"surfaces\":{\n ");
  text.append(quote(name)).append(":").append(surface_json(surface)).append("\n}}\n");
  return checked_scene(std::move(text), "the scene");
}

std::string scene_with_surface(const std::string& file, const std::string& name, const Geometry3D& surface) {
  std::string text = detail::to_utf8(detail::read_file(file), file);
  detail::json::Document document{file};
  const detail::json::Value root = document.parse(text);
  root.expect(detail::json::Kind::Object, "a scene");

  std::string added = surface_json(surface);
  const auto surfaces = root.find("surfaces");
  if (const auto old = surfaces ? surfaces->find(name) : std::nullopt) {
    const auto [start, end] = old->span();
    return checked_scene(std::move(text.replace(start, end - start, added)), file);
  }
  added.insert(0, ": ").insert(0, quote(name));
  if (!surfaces) added.insert(0, "\"surfaces\": {\n    ").append("\n  }");
  // It goes last, where its long line is out of the way.
  const detail::json::Value owner = surfaces.value_or(root);
  owner.expect(detail::json::Kind::Object, "an object");
  size_t place = owner.span().first + 1;
  for (const detail::json::Value key : owner) place = key.value().span().second;
  added.insert(0, surfaces ? "\n    " : "\n  ").insert(0, owner.size() != 0 ? "," : "");
  return checked_scene(std::move(text.insert(place, added)), file);
}

}  // namespace fixstep::cli
