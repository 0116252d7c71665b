#include "capi/queries.hpp"

#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"
#include "capi/objects.hpp"
#include "fixstep/contacts.hpp"

namespace fixstep::detail::capi {
namespace {

QueryFilter filter_from_c(const fxs_query_filter* input) {
  fxs_query_filter c = read_input(input, "");
  QueryFilter cpp{.ignore = body_id(c.ignore), .scope = c.scope};
  if (take_bit("mask", c.fields, FXS_QUERY_MASK, c.mask)) cpp.mask = c.mask;
  if (take_bit("sensors", c.fields, FXS_QUERY_SENSORS, c.sensors)) cpp.sensors = c.sensors != 0;
  require_no_bits("fields", c.fields);
  require_zeros("reserved", c.reserved);
  return cpp;
}

Geometry read_probe(const fxs_shape* probe) {
  Shape shape;
  read_record("shape", probe, shape);
  if (shape.offset != Vec2{} || shape.angle != 0)
    refuse(ErrorCode::InvalidValue, "shape", "must have no offset or angle of its own in a query");
  return std::move(shape.geometry);
}

Ray ray_of(const fxs_ray& ray) { return {from_c(ray.from), from_c(ray.to)}; }

}  // namespace

QueryFilter read_filter(const fxs_query_filter* filter) {
  if (filter == nullptr) return {};
  return within_field([] { return "filter"; }, [&] { return filter_from_c(filter); });
}

}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_body_contacts(fxs_world world, fxs_body body, fxs_contact* out, uint32_t out_size, uint32_t capacity,
                             uint32_t* total) {
  return read_world(world, [&](const World& own) {
    answer<BodyContact>(Output{out, out_size, capacity}, total,
                        [&](auto room) { return contacts_of(own, body_id(body), room); });
  });
}

fxs_status fxs_world_ray_cast_batch(fxs_world world, const fxs_ray* rays, uint32_t count,
                                    const fxs_query_filter* filter, fxs_hit* out, uint32_t out_size) {
  return read_world(world, [&](const World& own) {
    thread_local std::vector<Ray> given;
    thread_local std::vector<std::optional<Hit>> hits;
    const Output output{out, out_size, count};
    given.clear();
    for (const fxs_ray& ray : items(rays, count, "rays")) given.push_back(ray_of(ray));
    hits.resize(count);
    ray_cast_batch(own, given, hits, read_filter(filter));
    output.fill(hits, found_or_zeros);
  });
}

fxs_status fxs_world_ray_cast_all(fxs_world world, const fxs_ray* ray, const fxs_query_filter* filter, fxs_hit* out,
                                  uint32_t out_size, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    answer<Hit>(Output{out, out_size, capacity}, total,
                [&](auto room) { return ray_cast_all(own, ray_of(required(ray, "ray")), room, read_filter(filter)); });
  });
}

fxs_status fxs_world_shape_cast(fxs_world world, const fxs_shape* shape, const fxs_transform* from, const fxs_vec2* to,
                                const fxs_query_filter* filter, fxs_hit* out, uint32_t out_size) {
  return read_world(world, [&](const World& own) {
    const Output output{out, out_size};
    output.write(found_or_zeros(shape_cast(own, read_probe(shape), from_c(required(from, "from")),
                                           from_c(required(to, "to")), read_filter(filter))));
  });
}

fxs_status fxs_world_overlap_shape(fxs_world world, const fxs_shape* shape, const fxs_transform* at,
                                   const fxs_query_filter* filter, fxs_shape_ref* out, uint32_t capacity,
                                   uint32_t* total) {
  return read_world(world, [&](const World& own) {
    const Geometry probe = read_probe(shape);
    const Transform place = from_c(required(at, "at"));
    answer<ShapeRef>(Output{out, sizeof *out, capacity}, total,
                     [&](auto room) { return overlap_shape(own, probe, place, room, read_filter(filter)); });
  });
}

fxs_status fxs_world_overlap_point(fxs_world world, const fxs_vec2* point, const fxs_query_filter* filter,
                                   fxs_shape_ref* out, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    const Vec2 place = from_c(required(point, "point"));
    answer<ShapeRef>(Output{out, sizeof *out, capacity}, total,
                     [&](auto room) { return overlap_point(own, place, room, read_filter(filter)); });
  });
}

fxs_status fxs_world_nearest(fxs_world world, const fxs_vec2* point, fxs_fixed radius, const fxs_query_filter* filter,
                             fxs_neighbor* out, uint32_t out_size, uint32_t capacity, uint32_t* count) {
  return read_world(world, [&](const World& own) {
    thread_local std::vector<Neighbor> neighbors;
    const Output output{out, out_size, capacity};
    uint32_t& result = required(count, "count");
    neighbors.resize(std::min(capacity, own.body_count()));
    neighbors.resize(nearest(own, from_c(required(point, "point")), from_c(radius), neighbors, read_filter(filter)));
    result = output.fill(neighbors, as_c);
  });
}

fxs_status fxs_world_nearest_batch(fxs_world world, const fxs_nearest_search* searches, uint32_t count,
                                   const fxs_query_filter* filter, fxs_neighbor* out, uint32_t out_size,
                                   uint32_t each) {
  return read_world(world, [&](const World& own) {
    thread_local std::vector<NearestSearch> given;
    thread_local std::vector<Neighbor> neighbors;
    if (uint64_t{count} * each > UINT32_MAX) refuse(ErrorCode::OutOfRange, "each", "asks for 2^32 answers or more");
    const Output output{out, out_size, count * each};
    given.clear();
    for (const fxs_nearest_search& search : items(searches, count, "searches"))
      given.push_back({from_c(search.point), from_c(search.radius), body_id(search.ignore)});
    neighbors.resize(output.capacity());
    nearest_batch(own, given, neighbors, read_filter(filter));
    output.fill(neighbors, as_c);
  });
}

fxs_status fxs_split_into_convex(const fxs_vec2* outline, uint32_t count, fxs_shape* out, uint32_t out_size,
                                 uint32_t capacity, uint32_t* total) {
  return guarded([&] {
    thread_local Loans loans;
    const Output output{out, out_size, capacity};
    std::vector<Shape> shapes;
    for (Polygon& piece : split_into_convex(read_list<Vec2>("outline", outline, count, limits::bodies)))
      shapes.push_back({std::move(piece)});
    write_records(output, total, shapes, loans);
  });
}
