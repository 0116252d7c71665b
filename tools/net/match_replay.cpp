#include "net/match_replay.hpp"

#include "io/files/input_file.hpp"

namespace fixstep::net {

MatchReplay::MatchReplay(World& world, MatchFolder& folder)
    : folder_(folder),
      file_(folder.create_replay()),
      recorder_(world, [this](std::string_view line) { write(line); }, {.hold_until_confirmed = true}) {}

void MatchReplay::write(std::string_view line) {
  try {
    file_.write(line);
  } catch (const Error& error) {
    error_ = error;
    throw;
  }
}

void MatchReplay::end() {
  try {
    recorder_.finish();
  } catch (const Error& error) {
    if (!error_) error_ = error;
  }
}

void MatchReplay::restore() {
  try {
    ExclusiveFile copy = folder_.recreate_replay(file_.path());
    file_.copy_to(copy);
    file_ = std::move(copy);
  } catch (const Error& error) {
    throw Error(ErrorCode::Io, detail::path_text(file_.path()),
                std::string{"was deleted or moved, and cannot be written again: "} + error.what());
  }
}

void MatchReplay::close() {
  file_.close();
  if (error_) throw Error(*error_);
}

}  // namespace fixstep::net
