#include "net/server/match_replay.hpp"

namespace fixstep::detail::net {

MatchReplay::MatchReplay(World& world, MatchFolder& folder, const RecorderOptions& options,
                         std::optional<UnfinishedReplay> unfinished)
    : folder_(folder), file_(unfinished ? std::move(unfinished->file) : folder.create_replay()) {
  const auto sink = [this](std::string_view line) { write(line); };
  if (unfinished) {
    whole_bytes_ = unfinished->point.keep_bytes;
    recorder_.emplace(world, unfinished->point, sink);
  } else {
    recorder_.emplace(world, sink, options);
  }
}

void MatchReplay::write(std::string_view line) {
  try {
    if (whole_bytes_) file_.truncate(*std::exchange(whole_bytes_, {}));
    file_.write(line);
  } catch (const Error& error) {
    error_ = error;
    throw;
  }
}

void MatchReplay::end() {
  try {
    recorder_->finish();
  } catch (const Error& error) {
    if (!error_) error_ = error;
  }
}

void MatchReplay::restore() {
  try {
    LockedFile copy = folder_.recreate_replay(file_.path());
    file_.copy_to(copy);
    file_ = std::move(copy);
  } catch (const Error& error) {
    throw file_error(file_.path(), std::string{"was deleted or moved, and cannot be written again: "} + error.what());
  }
}

void MatchReplay::close() {
  file_.close();
  if (error_) throw Error(*error_);
}

}  // namespace fixstep::detail::net
