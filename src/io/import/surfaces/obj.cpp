#include <algorithm>
#include <charconv>

#include "fixstep/decimal.hpp"
#include "io/files/text_encoding.hpp"
#include "io/import/surfaces/mesh_builder.hpp"
#include "io/json/json_document.hpp"

// Wavefront OBJ. The libraries for it give only floats, which they compute with `pow`, so the numbers are read here
// from their text.
namespace fixstep::detail {
namespace {

class ObjReader {
 public:
  ObjReader(const MeshOptions& options, MeshBuilder& mesh) : options_(options), mesh_(mesh) {}

  std::vector<std::string> read(const std::string& path, std::string_view text) && {
    rest_ = text;
    try {
      while (!rest_.empty()) read_statement();
    } catch (const Error& error) {
      throw Error(error.code(), path + ":" + std::to_string(line_), error.cause());
    }
    return std::move(names_);
  }

 private:
  [[noreturn]] static void refuse(const std::string& cause) { throw Error(ErrorCode::BadFile, "", cause); }

  /// Splits a line into `words_`. One that ends in a backslash goes on in the next.
  void take_words() {
    words_.clear();
    for (bool more = true; more && !rest_.empty(); ++line_) {
      std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(line.size());
      take_char(rest_, '\r');
      take_char(rest_, '\n');
      for (size_t at = 0; (at = line.find_first_not_of(" \t", at)) < line.size() && line[at] != '#';
           at += words_.back().size()) {
        words_.push_back(line.substr(at, line.find_first_of(" \t#", at) - at));
      }
      more = !words_.empty() && words_.back() == "\\";
      if (more) words_.pop_back();
    }
  }

  void read_statement() {
    take_words();
    if (words_.empty()) return;
    const std::string_view keyword = words_[0];
    const auto values = std::span{words_}.subspan(1);
    if (keyword == "v") read_point(values);
    if (keyword == "f") read_face(values);
    if (keyword == "o") in_object_ = names_wanted(values);
    if (keyword == "o") in_group_ = false;
    if (keyword == "g") in_group_ = names_wanted(values);
    if (keyword == "surf") refuse("curved surfaces are not read: export them as polygons");
  }

  /// Several words are one name with spaces, or several groups.
  bool names_wanted(std::span<const std::string_view> words) {
    std::string& name = names_.emplace_back();
    for (const std::string_view word : words) name.append(name.empty() ? "" : " ").append(word);
    if (std::find(words.begin(), words.end(), options_.object) != words.end()) name = options_.object;
    return name == options_.object;
  }

  /// A weight or a color may follow the coordinates.
  void read_point(std::span<const std::string_view> numbers) {
    if (numbers.size() < 3) refuse("a point needs three numbers, with spaces between them");
    points_.push_back(Vec3{number_of(numbers[0]), number_of(numbers[1]), number_of(numbers[2])} * options_.scale);
  }

  static Fixed number_of(std::string_view word) {
    if (const std::optional<Fixed> number = try_parse_fixed(word)) return *number;
    refuse(json::quote_short(word) + " is not a number in range" +
           (word.find(',') != std::string_view::npos ? "; a decimal point is a dot, never a comma" : ""));
  }

  void read_face(std::span<const std::string_view> corners) {
    if (corners.size() < 3) refuse("a face needs three corners");
    if (!options_.object.empty() && !in_object_ && !in_group_) return;
    mesh_.expect_triangles(corners.size() - 2);
    face_.clear();
    for (const std::string_view corner : corners) face_.push_back(point_of(corner.substr(0, corner.find('/'))));
    mesh_.add_face(face_);
  }

  /// Points count from 1, or back from the last.
  [[nodiscard]] const Vec3& point_of(std::string_view word) const {
    int64_t number = 0;
    const char* end = word.data() + word.size();
    const bool whole = std::from_chars(word.data(), end, number).ptr == end;
    const auto count = static_cast<int64_t>(points_.size());
    if (!whole || number == 0 || number > count || number < -count)
      refuse(json::quote_short(word) + " is none of the " + std::to_string(count) +
             " points so far, which count from 1");
    return points_[static_cast<size_t>(number > 0 ? number - 1 : count + number)];
  }

  const MeshOptions& options_;
  MeshBuilder& mesh_;
  std::string_view rest_;
  uint64_t line_ = 0;
  std::vector<std::string_view> words_;
  std::vector<Vec3> points_;
  std::vector<Vec3> face_;
  std::vector<std::string> names_;
  bool in_object_ = false;
  bool in_group_ = false;
};

}  // namespace

std::vector<std::string> read_obj(const std::string& path, std::string bytes, const MeshOptions& options,
                                  MeshBuilder& mesh) {
  return ObjReader{options, mesh}.read(path, to_utf8(std::move(bytes), path));
}

}  // namespace fixstep::detail
