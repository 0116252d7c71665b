#include "capi/field_readers.hpp"
#include "capi/objects.hpp"
#include "capi/queries.hpp"

namespace fixstep::detail::capi {
namespace {

Geometry3D read_probe(const fxs_volume* probe) {
  Volume volume;
  read_record("volume", probe, volume);
  if (volume.offset != Vec3{} || volume.rotation != Quaternion{})
    refuse(ErrorCode::InvalidValue, "volume", "must have no offset or rotation of its own in a query");
  return std::move(volume.geometry);
}

Ray3D ray_of(const fxs_ray3& ray) { return {from_c(ray.from), from_c(ray.to)}; }

/// Asks about each item before it writes any answer, so that a refusal leaves `out` as it was.
template <class Item, class Ask>
const auto& ask_each(const char* field, const Item* first, uint32_t count, Ask ask) {
  thread_local std::vector<decltype(ask(*first))> answers;
  const std::span<const Item> given = items(first, count, field);
  answers.clear();
  within_field([&] { return item_name(field, answers.size()); },
               [&] {
                 for (const Item& item : given) answers.push_back(ask(item));
               });
  return answers;
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_world_ray_cast_batch_3d(fxs_world world, const fxs_ray3* rays, uint32_t count,
                                       const fxs_query_filter* filter, fxs_hit3* out, uint32_t out_size) {
  return read_world(world, [&](const World& own) {
    thread_local std::vector<Ray3D> given;
    thread_local std::vector<std::optional<Hit3D>> hits;
    const Output output{out, out_size, count};
    given.clear();
    for (const fxs_ray3& ray : items(rays, count, "rays")) given.push_back(ray_of(ray));
    hits.resize(count);
    ray_cast_batch_3d(own, given, hits, read_filter(filter));
    output.fill(hits, found_or_zeros);
  });
}

fxs_status fxs_world_ray_cast_any_3d(fxs_world world, const fxs_ray3* rays, uint32_t count,
                                     const fxs_query_filter* filter, fxs_bool* out) {
  return read_world(world, [&](const World& own) {
    const std::span<fxs_bool> room = items(out, count, "out");
    const QueryFilter seen = read_filter(filter);
    const auto hits = [&](const fxs_ray3& ray) -> fxs_bool { return ray_cast_any_3d(own, ray_of(ray), seen); };
    std::copy_n(ask_each("rays", rays, count, hits).begin(), count, room.begin());
  });
}

fxs_status fxs_world_ray_cast_all_3d(fxs_world world, const fxs_ray3* ray, const fxs_query_filter* filter,
                                     fxs_hit3* out, uint32_t out_size, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    answer<Hit3D>(Output{out, out_size, capacity}, total, [&](auto room) {
      return ray_cast_all_3d(own, ray_of(required(ray, "ray")), room, read_filter(filter));
    });
  });
}

fxs_status fxs_world_shape_cast_3d(fxs_world world, const fxs_volume* volume, const fxs_transform3* from,
                                   const fxs_vec3* to, const fxs_query_filter* filter, fxs_hit3* out,
                                   uint32_t out_size) {
  return read_world(world, [&](const World& own) {
    const Output output{out, out_size};
    output.write(found_or_zeros(shape_cast_3d(own, read_probe(volume), from_c(required(from, "from")),
                                              from_c(required(to, "to")), read_filter(filter))));
  });
}

fxs_status fxs_world_overlap_3d(fxs_world world, const fxs_volume* volume, const fxs_transform3* at,
                                const fxs_query_filter* filter, fxs_hit3* out, uint32_t out_size, uint32_t capacity,
                                uint32_t* total) {
  return read_world(world, [&](const World& own) {
    const Geometry3D probe = read_probe(volume);
    const Transform3D place = from_c(required(at, "at"));
    answer<Hit3D>(Output{out, out_size, capacity}, total,
                  [&](auto room) { return overlap_3d(own, probe, place, room, read_filter(filter)); });
  });
}

fxs_status fxs_world_ground_under(fxs_world world, const fxs_vec3* points, uint32_t count,
                                  const fxs_query_filter* filter, fxs_ground_hit* out, uint32_t out_size) {
  return read_world(world, [&](const World& own) {
    const Output output{out, out_size, count};
    const QueryFilter seen = read_filter(filter);
    const auto ground = [&](const fxs_vec3& point) { return ground_under(own, from_c(point), seen); };
    output.fill(ask_each("points", points, count, ground), found_or_zeros);
  });
}
