#pragma once

#include <cstdio>
#include <filesystem>

// Paths that stand for a file which is open already, as after `>> log`. To truncate or replace such a file would lose
// what it holds, and all that is written to the descriptor later. Windows has no such paths.
namespace fixstep::detail {

/// Follows symbolic links to the last, also a dangling one, but stops at /dev/fd/N and /proc/PID/fd/N.
std::filesystem::path follow_links(std::filesystem::path path);

/// Whether the path leads to /dev/fd/N or /proc/PID/fd/N, or is the file that standard output or error goes to.
bool names_descriptor(const std::filesystem::path& path);

/// Opens such a path so that writes go where the descriptor's would. Null, with errno set, on failure.
std::FILE* share_descriptor(const std::filesystem::path& path);

}  // namespace fixstep::detail
