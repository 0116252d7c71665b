#include "capi/field_readers.hpp"
#include "capi/recorder_object.hpp"

namespace fixstep::detail::capi {
namespace {

RecorderOptions read_options(const fxs_recorder_options* options) {
  if (options == nullptr) return {};
  const fxs_recorder_options c = read_input(options, "options");
  require_zeros("reserved", c.reserved);
  require_zeros("reserved2", c.reserved2);
  return {c.keyframe_interval, c.hold_until_confirmed != 0, c.compress != 0, c.inputs_only != 0};
}

/// `start` makes the recorder, with the world locked.
template <class Start>
fxs_status record(fxs_world world, const fxs_recorder_options* options, fxs_recorder* out, Start start) {
  return guarded([&] {
    const auto object = std::make_shared<RecorderObject>(find_object<WorldObject>(world));
    fxs_recorder& handle = required(out, "out");
    const std::lock_guard lock{object->mutex()};
    start(*object, read_options(options));
    handle = issue_handle(object);
  });
}

fxs_status lend_memory(fxs_recorder recorder, const void** bytes, size_t* size, bool forget) {
  return guarded([&] {
    thread_local std::string lent;
    const Writing<RecorderObject> source{recorder};
    const ByteOutput output{bytes, size};
    if (!source->memory) refuse(ErrorCode::InvalidState, "recorder", "writes to a file");
    // A server must not pass a tick as stored when recording has stopped. This throws the cause.
    if (forget && source->recorder->failed()) source->recorder->finish();
    output.lend(lent = *source->memory);
    if (forget) source->memory->clear();
  });
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_record_to_file(fxs_world world, const char* path, const fxs_recorder_options* options,
                              fxs_recorder* out) {
  return record(world, options, out, [&](RecorderObject& object, const RecorderOptions& chosen) {
    object.recorder.emplace(object.world, path_in(path), chosen);
  });
}

fxs_status fxs_record_to_memory(fxs_world world, const fxs_recorder_options* options, fxs_recorder* out) {
  return record(world, options, out, [](RecorderObject& object, const RecorderOptions& chosen) {
    object.recorder.emplace(object.world, object.memory_sink(), chosen);
  });
}

fxs_status fxs_recorder_add_input(fxs_recorder recorder, uint64_t tick, uint32_t player, const void* bytes,
                                  size_t size) {
  return guarded([&] {
    Writing<RecorderObject> { recorder } -> recorder->add_input(tick, player, bytes_in(bytes, size));
  });
}

fxs_status fxs_recorder_set_game_hash(fxs_recorder recorder, uint64_t tick, uint64_t hash) {
  return guarded([&] {
    Writing<RecorderObject> { recorder } -> recorder->set_game_hash(tick, hash);
  });
}

fxs_status fxs_recorder_confirm(fxs_recorder recorder, uint64_t tick) {
  return guarded([&] {
    Writing<RecorderObject> { recorder } -> recorder->confirm(tick);
  });
}

fxs_status fxs_recorder_failed(fxs_recorder recorder, fxs_bool* out) {
  return guarded([&] {
    const Writing<RecorderObject> source{recorder};
    required(out, "out") = source->recorder->failed();
  });
}

fxs_status fxs_recorder_finish(fxs_recorder recorder) {
  return guarded([&] {
    Writing<RecorderObject> { recorder } -> recorder->finish();
  });
}

fxs_status fxs_recorder_bytes(fxs_recorder recorder, const void** bytes, size_t* size) {
  return lend_memory(recorder, bytes, size, false);
}

fxs_status fxs_recorder_take(fxs_recorder recorder, const void** bytes, size_t* size) {
  return lend_memory(recorder, bytes, size, true);
}
