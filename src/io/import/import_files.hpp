#pragma once

#include <string_view>

#include "fixstep/import.hpp"

// The files that an importer reads, from the disk or from its caller.
namespace fixstep::detail {

/// In the form that a FileReader is given.
std::string normal_path(const std::string& path);
/// The path of a file that `from` refers to.
std::string referred_path(const std::string& from, std::string reference);
std::filesystem::path path_of_text(std::string_view utf8);

/// With no `reader`, it reads the disk. Empty if there is no such file.
std::optional<std::string> read_for_import(const FileReader& reader, const std::string& path);

}  // namespace fixstep::detail
