#include "net/match_folder.hpp"

#include "fixstep/error.hpp"
#include "io/files/input_file.hpp"

namespace fixstep::net {

ExclusiveFile MatchFolder::create_replay() {
  make_folder();
  while (true) {
    const std::string name = "match-" + std::to_string(++last_number_) + ".replay";
    if (auto file = ExclusiveFile::create(path_ / name)) return std::move(*file);
  }
}

ExclusiveFile MatchFolder::recreate_replay(const std::filesystem::path& replay) {
  make_folder();
  if (auto file = ExclusiveFile::create(replay)) return std::move(*file);
  return create_replay();
}

ExclusiveFile MatchFolder::create_dump(const std::string& stem) {
  make_folder();
  for (uint64_t number = 1;; ++number) {
    const std::string name = stem + (number == 1 ? "" : "-" + std::to_string(number)) + ".snap";
    if (auto file = ExclusiveFile::create(path_ / name)) return std::move(*file);
  }
}

void MatchFolder::make_folder() const {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) throw Error(ErrorCode::Io, detail::path_text(path_), "cannot be made a folder: " + error.message());
}

}  // namespace fixstep::net
