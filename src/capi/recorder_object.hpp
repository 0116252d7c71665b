#pragma once

#include <optional>

#include "capi/objects.hpp"
#include "fixstep/replay.hpp"

namespace fixstep::detail::capi {

struct RecorderObject final : Attachment {
  static constexpr Kind kind{"recorder"};
  explicit RecorderObject(std::shared_ptr<WorldObject> recorded) : Attachment(kind, std::move(recorded)) {}
  ~RecorderObject() override {
    const std::lock_guard lock{mutex()};
    recorder.reset();
  }

  std::function<void(std::string_view)> memory_sink() {
    return [&bytes = memory.emplace()](std::string_view piece) { bytes += piece; };
  }

  std::optional<std::string> memory;
  std::optional<Recorder> recorder;
};

/// As char8_t, or Windows would read it in the ANSI code page.
inline std::filesystem::path path_in(const char* path) {
  const std::string_view text = &required(path, "path");
  return std::u8string(text.begin(), text.end());
}

}  // namespace fixstep::detail::capi
