#include "fixstep/game_state.hpp"

#include <exception>

#include "capi/objects.hpp"
#include "capi/values.hpp"

namespace fixstep::detail::capi {
namespace {

struct StateObject final : Object {
  static constexpr Kind kind{"state"};
  StateObject() : Object(kind) {}
  std::shared_mutex& mutex() { return own_mutex; }

  void stop() {
    writer.reset();
    reader.reset();
    failure = nullptr;
  }

  /// Runs one step of a save or a load. A step that fails makes every later one fail in the same way.
  template <class Step>
  void run(const Step& step) {
    if (failure) std::rethrow_exception(failure);
    try {
      if (!writer && !reader) refuse(ErrorCode::InvalidState, "state", "has not begun to save or load");
      step();
    } catch (...) {
      failure = std::current_exception();
      throw;
    }
  }

  /// Calls `use` with the writer or the reader.
  template <class Use>
  void with_io(const Use& use) {
    writer ? use(*writer) : use(*reader);
  }

  std::vector<uint8_t> bytes;
  std::optional<StateWriter> writer;
  std::optional<StateReader> reader;
  std::exception_ptr failure;
  std::shared_mutex own_mutex;
};

using StateAccess = Writing<StateObject>;

std::string_view field_name(const char* name) { return name == nullptr ? "" : name; }

template <class Step>
fxs_status state_step(fxs_state state, const Step& step) {
  return guarded([&] {
    const StateAccess access{state};
    access->run([&] { step(access); });
  });
}

/// Saves or loads a C value as the C++ value that `to_own` makes of it.
template <class CValue, class ToOwn, class ToC>
fxs_status state_field(fxs_state state, const char* name, CValue* value, ToOwn to_own, ToC back) {
  return state_step(state, [&](const StateAccess& object) {
    required(value, "value");
    auto own = to_own(object->writer ? *value : CValue{});
    object->with_io([&](auto& io) { io.field(field_name(name), own); });
    if (object->reader) *value = back(own);
  });
}

template <class Integer>
fxs_status state_integer(fxs_state state, const char* name, Integer* value) {
  const auto same = [](Integer each) { return each; };
  return state_field(state, name, value, same, same);
}

template <class CValue>
fxs_status state_converted(fxs_state state, const char* name, CValue* value) {
  return state_field(
      state, name, value, [](const CValue& c) { return from_c(c); }, [](auto own) { return to_c(own); });
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_state_create(fxs_state* out) {
  return guarded([&] {
    fxs_state& handle = required(out, "out");
    handle = issue_handle(std::make_shared<StateObject>());
  });
}

fxs_status fxs_state_begin_save(fxs_state state) {
  return guarded([&] {
    const StateAccess object{state};
    object->stop();
    object->bytes.clear();
    object->writer.emplace(object->bytes);
  });
}

fxs_status fxs_state_begin_load(fxs_state state, const void* bytes, size_t size) {
  return guarded([&] {
    const StateAccess object{state};
    object->stop();
    try {
      // Through a new vector, since the bytes may be the ones that this object has just saved.
      const std::span<const uint8_t> given = bytes_in(bytes, size);
      object->bytes = std::vector<uint8_t>(given.begin(), given.end());
      object->reader.emplace(object->bytes);
    } catch (...) {
      object->failure = std::current_exception();
      throw;
    }
  });
}

fxs_status fxs_state_bool(fxs_state state, const char* name, fxs_bool* value) {
  return state_field(
      state, name, value, [](fxs_bool c) { return c != 0; }, [](bool own) { return static_cast<fxs_bool>(own); });
}

fxs_status fxs_state_int32(fxs_state state, const char* name, int32_t* value) {
  return state_integer(state, name, value);
}
fxs_status fxs_state_int64(fxs_state state, const char* name, int64_t* value) {
  return state_integer(state, name, value);
}
fxs_status fxs_state_uint32(fxs_state state, const char* name, uint32_t* value) {
  return state_integer(state, name, value);
}
fxs_status fxs_state_uint64(fxs_state state, const char* name, uint64_t* value) {
  return state_integer(state, name, value);
}
fxs_status fxs_state_fixed(fxs_state state, const char* name, fxs_fixed* value) {
  return state_converted(state, name, value);
}
fxs_status fxs_state_vec2(fxs_state state, const char* name, fxs_vec2* value) {
  return state_converted(state, name, value);
}

fxs_status fxs_state_handle(fxs_state state, const char* name, uint64_t* value) {
  return state_field(state, name, value, body_id, [](BodyId own) { return to_c(own); });
}

fxs_status fxs_state_text(fxs_state state, const char* name, const char** text, size_t* size) {
  return state_step(state, [&](const StateAccess& object) {
    thread_local std::string lent;
    required(text, "text");
    required(size, "size");
    if (object->writer) return object->writer->write_text(field_name(name), text_in(*text, *size));
    object->with_io([&](auto& io) { io.field(field_name(name), lent); });
    *text = lent.c_str();
    *size = lent.size();
  });
}

fxs_status fxs_state_begin_record(fxs_state state, const char* name) {
  return state_step(
      state, [&](const StateAccess& object) { object->with_io([&](auto& io) { io.begin_record(field_name(name)); }); });
}

fxs_status fxs_state_begin_list(fxs_state state, const char* name, uint32_t capacity, uint32_t* count) {
  return guarded([&] {
    const StateAccess object{state};
    // Also after an earlier failure, so that the caller's loop has nothing to do.
    if (!object->writer && count != nullptr) *count = 0;
    object->run([&] {
      size_t length = required(count, "count");
      if (object->reader) length = object->reader->begin_list(field_name(name));
      if (length > capacity)
        throw Error(ErrorCode::LimitExceeded, std::string{field_name(name)},
                    "has " + std::to_string(length) + " items, and there is room for " + std::to_string(capacity));
      if (object->writer) return object->writer->begin_list(field_name(name), length);
      *count = static_cast<uint32_t>(length);
    });
  });
}

fxs_status fxs_state_end(fxs_state state) {
  return state_step(state, [](const StateAccess& object) { object->with_io([](auto& io) { io.end(); }); });
}

fxs_status fxs_state_finish(fxs_state state, const void** bytes, size_t* size) {
  return state_step(state, [&](const StateAccess& object) {
    object->with_io([](auto& io) { io.finish(); });
    object->stop();
    if (bytes != nullptr) *bytes = object->bytes.data();
    if (size != nullptr) *size = object->bytes.size();
  });
}

fxs_status fxs_state_first_difference(const void* a, size_t a_size, const void* b, size_t b_size, fxs_difference* out,
                                      uint32_t out_size) {
  return guarded([&] {
    thread_local Difference lent;
    const Output output{out, out_size};
    const std::optional<Difference> found = first_state_difference(bytes_in(a, a_size, "a"), bytes_in(b, b_size, "b"));
    lent = found.value_or(Difference{});
    output.write({.found = found.has_value(),
                  .name = "",
                  .field = lent.field.c_str(),
                  .value_a = lent.value_a.c_str(),
                  .value_b = lent.value_b.c_str(),
                  .reason = "",
                  .command_a = "",
                  .command_b = ""});
  });
}

fxs_status fxs_state_to_json(const void* bytes, size_t size, const char** json) {
  return guarded([&] {
    thread_local std::string lent;
    const char*& out = required(json, "json");
    out = (lent = state_to_json(bytes_in(bytes, size))).c_str();
  });
}
