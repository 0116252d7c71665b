#pragma once

#include <optional>

#include "capi/objects.hpp"
#include "fixstep/replay.hpp"

namespace fixstep::detail::capi {

struct RecorderObject final : Attachment {
  static constexpr Kind kind{"recorder"};
  explicit RecorderObject(fxs_world recorded) : Attachment(kind, find_object<WorldObject>(recorded)) {}
  ~RecorderObject() override {
    const std::lock_guard lock{mutex()};
    recorder.reset();
  }

  std::optional<std::string> memory;
  std::optional<Recorder> recorder;
};

}  // namespace fixstep::detail::capi
