#include "net/server/match_folder.hpp"

#include <algorithm>

#include "io/files/input_file.hpp"

namespace fixstep::detail::net {

namespace fs = std::filesystem;

std::string stem_of(const fs::path& replay) { return path_text(replay.stem().stem()); }

LockedFile MatchFolder::create_numbered(bool compressed) {
  make_folder();
  while (true) {
    const std::string plain = "match-" + std::to_string(++last_number_) + ".replay";
    const std::string packed = plain + ".zst";
    if (std::error_code ignored; fs::exists(path_ / (compressed ? plain : packed), ignored)) continue;
    if (auto file = LockedFile::create(path_ / (compressed ? packed : plain))) return std::move(*file);
  }
}

LockedFile MatchFolder::recreate_replay(const fs::path& replay) {
  make_folder();
  if (auto file = LockedFile::create(replay)) return std::move(*file);
  return create_numbered(replay.extension() == ".zst");
}

LockedFile MatchFolder::create_dump(const std::string& stem, const std::string& extension) {
  make_folder();
  for (uint64_t number = 1;; ++number) {
    const std::string name = (number == 1 ? stem : stem + "-" + std::to_string(number)) + "." + extension;
    if (auto file = LockedFile::create(path_ / name)) return std::move(*file);
  }
}

fs::path MatchFolder::key_file() {
  make_folder();
  return secrets() / "server.key";
}

void MatchFolder::make_folder() {
  std::error_code error;
  fs::create_directories(path_, error);
  const bool made = !error && fs::create_directory(secrets(), error);
  if (error) throw file_error(path_, "cannot be made a folder: " + error.message());
  if (!made) return;
  fs::permissions(secrets(), fs::perms::owner_all, error);  // Each file in it has such permissions too.
  if (key_) keep_key(secrets() / "server.key", *key_);
}

fs::path MatchFolder::seats_file(const fs::path& replay) const { return secrets() / replay.filename() += ".seats"; }

void MatchFolder::save(const fs::path& replay, const SavedMatch& match) {
  make_folder();
  const fs::path draft = seats_file(replay) += ".new";
  std::error_code error;
  fs::remove(draft, error);
  std::optional<LockedFile> file = LockedFile::create(draft, LockedFile::Readers::OwnerOnly);
  if (!file) throw file_error(draft, "is in the way");
  const Bytes bytes = encode_saved_match(match);
  file->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  file->close();
  fs::rename(draft, seats_file(replay), error);
  if (error) throw file_error(seats_file(replay), "cannot be written: " + error.message());
}

SavedMatch MatchFolder::load(const fs::path& replay) const {
  const std::string bytes = read_file(seats_file(replay));
  try {
    return decode_saved_match(as_bytes(bytes));
  } catch (const Error& error) {
    throw file_error(seats_file(replay), error.what());
  }
}

bool MatchFolder::has_saved(const fs::path& replay) const {
  std::error_code ignored;
  return fs::exists(seats_file(replay), ignored);
}

void MatchFolder::forget(const fs::path& replay) const {
  std::error_code ignored;
  fs::remove(seats_file(replay), ignored);
}

std::vector<fs::path> MatchFolder::saved_replays() const {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry{secrets(), error}, end; !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".seats") found.push_back(path_ / entry->path().stem());
  }
  std::ranges::sort(found, {}, [](const fs::path& replay) { return std::pair{stem_of(replay).size(), replay}; });
  return found;
}

}  // namespace fixstep::detail::net
