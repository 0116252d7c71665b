#include "fixstep/queries.hpp"

#include "capi/definitions.hpp"
#include "capi/field_reader.hpp"
#include "capi/objects.hpp"
#include "fixstep/contacts.hpp"
#include "fixstep/shots.hpp"
#include "geometry/range_checks.hpp"

namespace fixstep::detail::capi {
namespace {

QueryFilter read_filter(const fxs_query_filter* filter) {
  if (filter == nullptr) return {};
  return within_field([] { return "filter"; },
                      [&] {
                        const fxs_query_filter c = read_input(filter, "");
                        QueryFilter cpp{.ignore = body_id(c.ignore), .scope = c.scope};
                        FieldReader fields{c.fields};
                        fields("mask", FXS_QUERY_MASK, c.mask, cpp.mask);
                        fields("sensors", FXS_QUERY_SENSORS, c.sensors, cpp.sensors);
                        fields.finish(c.reserved);
                        return cpp;
                      });
}

Geometry read_probe(const fxs_shape* probe) {
  required(probe, "shape");
  Shape shape = within_field([] { return "shape"; }, [&] { return read_shape(probe); });
  if (shape.offset != Vec2{} || shape.angle != 0)
    refuse(ErrorCode::InvalidValue, "shape", "must have no offset or angle of its own in a query");
  return std::move(shape.geometry);
}

Ray ray_of(const fxs_ray& ray) { return {from_c(ray.from), from_c(ray.to)}; }

fxs_hit hit_to_c(const std::optional<Hit>& hit) {
  if (!hit) return {};
  return {to_c(hit->shape), to_c(hit->fraction), to_c(hit->point), to_c(hit->normal)};
}

/// Runs `query` on a buffer of the thread's own, which grows with the answers and not with the caller's capacity.
template <class Answer, class C, class Query, class Convert>
void answer(const Output<C>& out, uint32_t* total, Query query, Convert convert) {
  thread_local std::vector<Answer> answers(64);
  uint32_t& result = required(total, "total");
  Found found = query(std::span{answers}.first(std::min(answers.size(), out.capacity())));
  if (const size_t wanted = std::min(found.total, out.capacity()); wanted > found.count) {
    answers.resize(wanted);
    found = query(std::span{answers});
  }
  out.fill(std::span{answers}.first(found.count), convert);
  result = static_cast<uint32_t>(found.total);
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_body_contacts(fxs_world world, fxs_body body, fxs_contact* out, uint32_t out_size, uint32_t capacity,
                             uint32_t* total) {
  return read_world(world, [&](const World& own) {
    answer<BodyContact>(
        Output{out, out_size, capacity}, total, [&](auto room) { return contacts_of(own, body_id(body), room); },
        [](const BodyContact& contact) {
          return fxs_contact{contact.shape, {}, to_c(contact.other), to_c(contact.point), to_c(contact.normal)};
        });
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
    output.fill(hits, hit_to_c);
  });
}

fxs_status fxs_world_ray_cast_all(fxs_world world, const fxs_ray* ray, const fxs_query_filter* filter, fxs_hit* out,
                                  uint32_t out_size, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    answer<Hit>(
        Output{out, out_size, capacity}, total,
        [&](auto room) { return ray_cast_all(own, ray_of(required(ray, "ray")), room, read_filter(filter)); },
        hit_to_c);
  });
}

fxs_status fxs_world_shape_cast(fxs_world world, const fxs_shape* shape, const fxs_transform* from, const fxs_vec2* to,
                                const fxs_query_filter* filter, fxs_hit* out, uint32_t out_size) {
  return read_world(world, [&](const World& own) {
    const Output output{out, out_size};
    output.write(hit_to_c(shape_cast(own, read_probe(shape), from_c(required(from, "from")), from_c(required(to, "to")),
                                     read_filter(filter))));
  });
}

fxs_status fxs_world_overlap_shape(fxs_world world, const fxs_shape* shape, const fxs_transform* at,
                                   const fxs_query_filter* filter, fxs_shape_ref* out, uint32_t capacity,
                                   uint32_t* total) {
  return read_world(world, [&](const World& own) {
    const Geometry probe = read_probe(shape);
    const Transform place = from_c(required(at, "at"));
    answer<ShapeRef>(
        Output{out, sizeof *out, capacity}, total,
        [&](auto room) { return overlap_shape(own, probe, place, room, read_filter(filter)); }, as_c);
  });
}

fxs_status fxs_world_overlap_point(fxs_world world, const fxs_vec2* point, const fxs_query_filter* filter,
                                   fxs_shape_ref* out, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    const Vec2 place = from_c(required(point, "point"));
    answer<ShapeRef>(
        Output{out, sizeof *out, capacity}, total,
        [&](auto room) { return overlap_point(own, place, room, read_filter(filter)); }, as_c);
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
    result = output.fill(neighbors, [](const Neighbor& neighbor) {
      return fxs_neighbor{to_c(neighbor.shape), to_c(neighbor.distance), to_c(neighbor.point)};
    });
  });
}

fxs_status fxs_world_predict_shot(fxs_world world, fxs_body body, const fxs_vec2* velocity, uint64_t max_ticks,
                                  fxs_path_point* out, uint32_t out_size, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    const Output output{out, out_size, capacity};
    uint32_t& result = required(total, "total");
    const Shot shot{body_id(body), from_c(required(velocity, "velocity"))};
    const ShotPath path = predict_shot(own, shot, {.settle = {.max_ticks = max_ticks}});
    result = output.fill(path.points, [](const PathPoint& point) {
      return fxs_path_point{to_c(point.position), to_c(point.time), to_c(point.hit)};
    });
  });
}
