#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace fixstep::cli {

using Extensions = std::vector<std::string_view>;

/// Replaces each folder among `paths` with the files under it that have this extension, such as ".replay", in an order
/// that is the same on every machine, so that shards agree on it. Links are followed.
///
/// A broken link, a folder that cannot be searched and a given folder without such a file are listed themselves, so
/// that the caller fails to read them and says so.
std::vector<std::filesystem::path> list_files(const std::vector<std::string>& paths, const Extensions& extensions);

}  // namespace fixstep::cli
