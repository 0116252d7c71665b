#pragma once

#include <gtest/gtest.h>

#include <filesystem>

#include "lockstep/token.hpp"

namespace fixstep::detail::net {

struct ScratchFolder {
  ScratchFolder() { std::filesystem::create_directory(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  std::filesystem::path path = std::filesystem::path{testing::TempDir()} / ("fixstep-" + lockstep::random_token());
};

}  // namespace fixstep::detail::net
