#include "fixstep/interpolation.hpp"

#include <bit>
#include <optional>

#include "capi/objects.hpp"
#include "capi/values.hpp"

namespace fixstep::detail::capi {
namespace {

struct InterpolatorObject final : Attachment {
  static constexpr Kind kind{"interpolator"};
  explicit InterpolatorObject(fxs_world watched) : Attachment(kind, find_object<WorldObject>(watched)) {}
  ~InterpolatorObject() override {
    const std::lock_guard lock{mutex()};
    interpolator.reset();
  }

  std::optional<Interpolator> interpolator;
};

template <class Call>
fxs_status read_frame(fxs_interpolator interpolator, const Call& call) {
  return guarded([&] {
    const Reading<InterpolatorObject> source{interpolator};
    call(source->interpolator->frame());
  });
}

UpAxis read_up(uint32_t up) {
  if (up > FXS_UP_Y) refuse(ErrorCode::InvalidValue, "up", "is none of the choices");
  return up == FXS_UP_Y ? UpAxis::Y : UpAxis::Z;
}

/// `up` is one number for a FullPose, and none for the others.
template <class Pose, class CPose>
fxs_status sample_poses(fxs_interpolator interpolator, fxs_fixed fraction, CPose* out, uint32_t capacity,
                        uint32_t* total, auto... up) {
  return read_frame(interpolator, [&](const Frame& frame) {
    thread_local std::vector<Pose> poses;
    const std::span<CPose> room = items(out, capacity, "out");
    uint32_t& count = required(total, "total");
    frame.sample(from_c(fraction), read_up(up)..., poses);
    count = frame.size();
    for (size_t i = 0; i < std::min(room.size(), poses.size()); ++i) room[i] = std::bit_cast<CPose>(poses[i]);
  });
}

template <class Value, class CValue>
fxs_status sample_body(Value (Frame::*sample)(BodyId, Fixed) const, fxs_interpolator interpolator, fxs_body body,
                       fxs_fixed fraction, CValue* out) {
  return read_frame(interpolator, [&](const Frame& frame) {
    required(out, "out") = std::bit_cast<CValue>((frame.*sample)(body_id(body), from_c(fraction)));
  });
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_interpolator_create(fxs_world world, fxs_interpolator* out) {
  return guarded([&] {
    const auto object = std::make_shared<InterpolatorObject>(world);
    fxs_interpolator& handle = required(out, "out");
    const std::lock_guard lock{object->mutex()};
    object->interpolator.emplace(object->world);
    handle = issue_handle(object);
  });
}

fxs_status fxs_interpolator_set_origin(fxs_interpolator interpolator, const fxs_vec2* origin) {
  return guarded([&] {
    const Writing<InterpolatorObject> target{interpolator};
    target->interpolator->set_origin(from_c(required(origin, "origin")));
  });
}

fxs_status fxs_interpolator_set_smoothing(fxs_interpolator interpolator, fxs_fixed half_life, fxs_fixed max_distance) {
  return guarded([&] {
    const Writing<InterpolatorObject> target{interpolator};
    target->interpolator->set_smoothing(from_c(half_life), from_c(max_distance));
  });
}

fxs_status fxs_interpolator_bodies(fxs_interpolator interpolator, fxs_frame_body* out, uint32_t out_size,
                                   uint32_t capacity, uint32_t* total) {
  return read_frame(interpolator, [&](const Frame& frame) {
    const Output output{out, out_size, capacity};
    required(total, "total") = frame.size();
    for (uint32_t i = 0; i < std::min(capacity, frame.size()); ++i)
      output.write({.body = to_c(frame.body(i)), .key = frame.key(i), .enabled = frame.enabled(i)}, i);
  });
}

fxs_status fxs_interpolator_sample(fxs_interpolator interpolator, fxs_fixed fraction, fxs_pose2* out, uint32_t capacity,
                                   uint32_t* total) {
  return sample_poses<Pose2D>(interpolator, fraction, out, capacity, total);
}

fxs_status fxs_interpolator_sample_3d(fxs_interpolator interpolator, fxs_fixed fraction, fxs_pose3* out,
                                      uint32_t capacity, uint32_t* total) {
  return sample_poses<Pose3D>(interpolator, fraction, out, capacity, total);
}

fxs_status fxs_interpolator_sample_full(fxs_interpolator interpolator, fxs_fixed fraction, uint32_t up,
                                        fxs_full_pose* out, uint32_t capacity, uint32_t* total) {
  return sample_poses<FullPose>(interpolator, fraction, out, capacity, total, up);
}

fxs_status fxs_interpolator_full_pose(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction, uint32_t up,
                                      fxs_full_pose* out) {
  return read_frame(interpolator, [&](const Frame& frame) {
    required(out, "out") = std::bit_cast<fxs_full_pose>(frame.full_pose(body_id(body), from_c(fraction), read_up(up)));
  });
}

fxs_status fxs_interpolator_pose(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction, fxs_pose2* out) {
  return sample_body(&Frame::pose, interpolator, body, fraction, out);
}

fxs_status fxs_interpolator_orientation(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction,
                                        fxs_orientation* out) {
  return sample_body(&Frame::orientation, interpolator, body, fraction, out);
}

fxs_status fxs_interpolator_orientation_3d(fxs_interpolator interpolator, fxs_body body, fxs_fixed fraction,
                                           fxs_orientation* out) {
  return sample_body(&Frame::orientation_3d, interpolator, body, fraction, out);
}
