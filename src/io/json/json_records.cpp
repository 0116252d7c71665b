#include "io/json/json_records.hpp"

#include "fixstep/limits.hpp"
#include "io/json/json_forms.hpp"
#include "io/json/json_surfaces.hpp"

namespace fixstep::detail::json {
namespace {

static_assert(Schema<BodyDef>::fields.size < Object::most_keys, "raise most_keys for the record that has the most");

int64_t read_scalar(Value value, const Layout& layout) {
  if (layout.form == Form::Flag) return read_bool(value) ? 1 : 0;
  if (layout.form == Form::Number) return read_fixed(value).raw();
  if (layout.form == Form::Choice) return static_cast<int64_t>(read_choice(value, layout.names));
  const uint64_t most = UINT64_MAX >> (64 - 8 * layout.size);
  const auto most_signed = static_cast<int64_t>(most / 2);
  if (layout.form == Form::Signed) return read_signed(value, -most_signed - 1, most_signed);
  // A negative 64-bit number is taken as its two's complement, for games whose keys are signed.
  const bool negative = value.kind() == Kind::Number && value.text().front() == '-';
  return negative && layout.size == 8 ? read_signed(value, INT64_MIN, 0)
                                      : static_cast<int64_t>(read_unsigned(value, most));
}

}  // namespace

void RecordReader::read_any(Value value, Ref out) {
  const Layout& layout = out.layout;
  if (layout.scalar()) {
    store_integer(layout, out.address, read_scalar(value, layout));
  } else if (layout.form == Form::Point) {
    out.as<Vec2>() = read_vec2(value);
  } else if (out.is<Vec3>()) {
    out.as<Vec3>() = read_vec3(value);
  } else if (out.is<Quaternion>()) {
    value.expect(Kind::Array, "a quaternion, [x, y, z, w]");
    if (value.size() != 4) value.fail("must be a quaternion, [x, y, z, w]");
    size_t part = 0;
    for (const Value item : value) read_any(item, out.item(part++));
  } else if (layout.form == Form::Text) {
    out.as<std::string>() = read_text(value);
  } else if (layout.form == Form::Handle) {
    read_handle(value, out);
  } else if (layout.form == Form::Optional) {
    out.reset(value.kind() == Kind::Null ? 0 : 1);
    if (value.kind() != Kind::Null) read_any(value, out.item(0));
  } else if (layout.form == Form::List) {
    out.reset(read_list_size(value, limits::bodies));
    size_t place = 0;
    for (const Value item : value) read_any(item, out.item(place++));
  } else {
    Object object{value};
    read_members(object, out);
    object.finish();
  }
}

void RecordReader::read_members(Object& object, Ref out) {
  if (out.layout.form == Form::Variant) {
    out.reset(object.take_tag(tag_key(out.layout), out.layout.names));
    return read_members(object, out.held());
  }
  if (out.layout.form == Form::Shared) return read_surface_keys(object, out);
  for (const Layout::Member& field : out.layout.members) {
    if (field.inlined) {
      read_members(object, out.member(field));
      continue;
    }
    const std::optional<Value> value = field.required ? object.need(field.name) : object.take(field.name);
    if (!value) continue;
    if (field.name == "shape" && out.is<BodyDef>()) {
      read_one_shape(object, *value, out.as<BodyDef>());
    } else {
      read_any(*value, out.member(field));
    }
  }
}

void RecordReader::read_handle(Value value, Ref out) {
  for (const size_t part : {0U, 1U}) out.item(part).as<uint32_t>() = 0;
  // A particle handle of generation 0 may be written as its index alone.
  if (out.is<ParticleId>() && value.kind() != Kind::Array) return read_any(value, out.item(0));
  if (value.kind() == Kind::Null) return;
  value.expect(Kind::Array, "a handle, [index, generation]");
  if (value.size() != 2) value.fail("must be a handle, [index, generation]");
  size_t part = 0;
  for (const Value item : value) read_any(item, out.item(part++));
}

Geometry3D RecordReader::find_surface(Value name) {
  name.fail("can name a mesh or a heightmap only in a scene or a replay");
}

void RecordReader::read_surface_keys(Object& object, Ref out) {
  if (const std::optional<Value> name = object.take("use")) {
    if (!store_surface(out, find_surface(*name)))
      name->fail(quote_short(name->text()) + " is not a " + std::string(out.layout.name), ErrorCode::InvalidValue);
  } else if (out.is<Mesh>()) {
    out.as<Mesh>() = read_mesh(object);
  } else {
    out.as<Heightmap>() = read_heightmap(object);
  }
}

/// BodyDef::shape holds only a geometry. So a "shape" with further keys, such as an offset, is stored in `shapes`.
void RecordReader::read_one_shape(const Object& body, Value value, BodyDef& out) {
  if (value.kind() == Kind::Null) return;
  if (body.value().find("shapes")) value.fail(R"(give "shape" or "shapes", not both)", ErrorCode::InvalidValue);
  Shape shape;
  read(value, shape);
  if (shape == Shape{shape.geometry}) {
    out.shape = std::move(shape.geometry);
  } else {
    out.shapes = std::vector<Shape>{std::move(shape)};
  }
}

}  // namespace fixstep::detail::json
