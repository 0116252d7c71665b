#include <gmock/gmock.h>

#include <clocale>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"

// Files as editors, shells and transfers leave them. Each must give the clean file's result, or say what is wrong.
namespace fixstep::saved_forms {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The compiler makes the UTF-8, the UTF-16 and the UTF-32 of this name, and so is the oracle for the conversion.
#define SAVED_NAME(prefix) prefix##"\u00e9\u7403\U0001F3B1"
const std::string name = reinterpret_cast<const char*>(SAVED_NAME(u8));

const std::string clean_scene = R"({"format": "fixstep-scene", "version": 1,
"world": {"tick_rate": 60},
"bodies": [{"name": "a", "type": "dynamic", "shape": {"type": "circle", "radius": 0.001}}],
"commands": [{"tick": 1, "do": "set_body", "body": "a", "value": {"name": ")" +
                                name + R"(", "velocity": [1.5, 0]}}],
"run": {"ticks": 4}}
)";

std::string with_all(std::string text, const std::string& old, const std::string& with) {
  EXPECT_THAT(text, HasSubstr(old));
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

template <class Unit>
std::string widened(const std::string& text, std::basic_string_view<Unit> wide_name, bool big_endian) {
  std::string bytes;
  const auto put = [&](uint32_t unit) {
    for (size_t at = 0; at < sizeof(Unit); ++at) {
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - at : at));
    }
  };
  for (const char letter : with_all(text, name, "\1")) {
    if (letter != '\1') put(static_cast<uint8_t>(letter));
    if (letter == '\1') std::for_each(wide_name.begin(), wide_name.end(), put);
  }
  return bytes;
}

std::string utf16(const std::string& text, bool big_endian) {
  return widened<char16_t>(text, SAVED_NAME(u), big_endian);
}

using Forms = std::vector<std::pair<std::string, std::string>>;

/// What may happen to any text.
Forms forms_of(const std::string& text) {
  const std::string crlf = with_all(text, "\n", "\r\n");
  return {{"clean", text},
          {"a mark", "\xEF\xBB\xBF" + text},
          {"UTF-16LE with a mark", "\xFF\xFE" + utf16(crlf, false)},
          {"UTF-16BE with a mark", "\xFE\xFF" + utf16(text, true)},
          {"UTF-16LE", utf16(text, false)},
          {"UTF-16BE", utf16("\n" + text, true)},
          {"CRLF", crlf},
          {"blank lines", "\n \t\n" + with_all(text, "\n", "\n\r\n") + "  "},
          {"no last newline", text.substr(0, text.size() - 1)},
          {"comments", "// \"first\"\n" + with_all(text, "\n", " /* a, b */\n  // c }\n")},
          {"trailing commas", with_all(with_all(text, "}]", "},]"), "0]}", "0,],}")},
          {"an exponent", with_all(text, "1.5", "15e-1")},
          {"a whole number with a point", with_all(text, "1,", "1.0,")},
          {"letter case", with_all(text, "set_body", "Set_Body")},
          {"escapes", with_all(text, name, R"(\u00E9\u7403\ud83c\udfb1)")}};
}

std::string recording_of(const Scene& scene) {
  World world = make_world(scene);
  std::string text;
  Recorder recorder{world, [&](std::string_view line) { text += line; }, {.keyframe_interval = 2}};
  for (ScenePlayer player{scene}; !player.finished(world); world.step()) player.apply_due(world);
  recorder.finish();
  return text;
}

template <class Read>
std::string refusal_of(Read read) {
  try {
    read();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

class SavedForms : public testing::Test {
 protected:
  SavedForms() { fs::create_directories(folder); }
  ~SavedForms() override { fs::remove_all(folder); }

  [[nodiscard]] fs::path saved(const std::string& bytes) const {
    fs::path file = folder / u8"my \u00e9t\u00e9 \u7403.txt";
    std::ofstream{file, std::ios::binary} << bytes;
    return file;
  }

  void expect_clean_scene(const std::string& text) const {
    EXPECT_EQ(recording_of(parse_scene(text)), replay);
    EXPECT_EQ(recording_of(load_scene(saved(text))), replay);
  }

  static void expect_clean_play(ReplayReader reader) {
    ReplayPlayer player{std::move(reader)};
    ASSERT_TRUE(player.seek(4) && player.seek(3));
    EXPECT_TRUE(player.in_sync());
    EXPECT_EQ(player.world().state(player.world().find_by_name(name)).velocity.x, Fixed::ratio(3, 2));
    ASSERT_TRUE(player.seek(1) && player.seek(2));
    EXPECT_TRUE(player.in_sync());
  }

  void expect_clean_replay(const std::string& text) const {
    std::istringstream stream{text};
    for (const Verdict& verdict : {verify_replay_text(text), verify_replay(stream), verify_replay(saved(text))}) {
      EXPECT_EQ(verdict.status, ReplayStatus::Ok) << verdict.message;
      EXPECT_EQ(verdict.ticks, 4U);
    }
    std::istringstream again{text};
    expect_clean_play(ReplayReader{again});
    expect_clean_play(ReplayReader{saved(text)});
    expect_clean_play(ReplayReader::from_text(text));
  }

  const fs::path folder = fs::temp_directory_path() / ("fixstep-" + std::to_string(std::random_device{}()));
  const std::string replay = recording_of(parse_scene(clean_scene));
};

TEST_F(SavedForms, OfASceneGiveTheCleanResult) {
  Forms forms = forms_of(clean_scene);
  forms.emplace_back("1e-3", with_all(clean_scene, "0.001", "1e-3"));
  forms.emplace_back("60.0", with_all(clean_scene, "60", "60.0"));
  forms.emplace_back("types", with_all(with_all(clean_scene, "circle", "Circle"), "dynamic", "DYNAMIC"));
  forms.emplace_back("CR", with_all(clean_scene, "\n", " // a\r"));
  for (const auto& [form, text] : forms) {
    SCOPED_TRACE(form);
    expect_clean_scene(text);
  }
}

TEST_F(SavedForms, OfAReplayGiveTheCleanResult) {
  for (const auto& [form, text] : forms_of(replay)) {
    SCOPED_TRACE(form);
    expect_clean_replay(text);
  }
}

TEST_F(SavedForms, ThatAreAmbiguousGetTheirCause) {
  const auto expect_cause = [&](const std::function<std::string(const std::string&)>& change, const char* cause) {
    EXPECT_THAT(refusal_of([&] { parse_scene(change(clean_scene)); }), HasSubstr(cause));
    EXPECT_THAT(verify_replay_text(change(replay)).message, HasSubstr(cause));
    EXPECT_THAT(verify_replay(saved(change(replay))).message, HasSubstr(cause));
  };
  expect_cause([](const auto& text) { return with_all(text, name, "caf\xE9"); }, "save the file as UTF-8");
  expect_cause([](const auto& text) { return with_all(text, "1.5", "1,5"); }, "never a comma");
  expect_cause([](const auto& text) { return widened<char32_t>(text, SAVED_NAME(U), false); }, "UTF-32");
  expect_cause([](const auto& text) { return widened<char32_t>(text, SAVED_NAME(U), true); }, "UTF-32");
  const std::u16string half_a_pair(1, char16_t{0xD83C});
  expect_cause([&](const auto& text) { return widened<char16_t>(text, half_a_pair, false); }, "UTF-16");
  EXPECT_THAT(refusal_of([] { parse_scene(with_all(clean_scene, "0.001", "0,001")); }), HasSubstr("never a comma"));
  EXPECT_THAT(verify_replay_text(with_all(replay, "\n", "\r")).message, HasSubstr("CR alone"));
  EXPECT_THAT(refusal_of([&] { parse_scene(replay); }), HasSubstr("is a replay, not a scene"));
}

TEST_F(SavedForms, OfASnapshotAsTextAreNamed) {
  World world;
  world.add({.name = "two\r\nlines"});
  const std::vector<uint8_t> snapshot = save_snapshot(world);
  const std::string bytes(snapshot.begin(), snapshot.end());
  std::string wide = "\xFF\xFE";
  for (const char byte : bytes) wide += {byte, '\0'};
  for (const std::string& sent : {with_all(bytes, "\n", "\r\n"), with_all(bytes, "\r\n", "\n"), wide,
                                  with_all(bytes, "\x89", "\xEF\xBF\xBD"), with_all(bytes, "\x89", "\x09")}) {
    EXPECT_THAT(refusal_of([&] { load_snapshot(std::vector<uint8_t>(sent.begin(), sent.end())); }),
                HasSubstr("as text"));
  }
  EXPECT_THAT(refusal_of([&] { parse_scene(bytes); }), HasSubstr("is a snapshot, not a scene"));
}

TEST_F(SavedForms, AStreamThatThrowsAtItsEndIsReadToo) {
  std::istringstream stream{replay};
  stream.exceptions(std::ios::failbit | std::ios::eofbit);
  expect_clean_play(ReplayReader{stream});
}

/// Gives C and C++ a locale in which 1234.5 is 1.234,5. Where the system has none, localedef makes one.
class DecimalComma {
 public:
  explicit DecimalComma([[maybe_unused]] const fs::path& folder) {
    std::locale::global(std::locale{std::locale::classic(), new Punctuation});
    if (std::setlocale(LC_NUMERIC, "de_DE.UTF-8") != nullptr) return;
#ifdef __GLIBC__
    std::ofstream{folder / "source"}
        << "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n";
    const std::string command = "cd '" + folder.string() + "' && localedef --quiet -c -i ./source ./comma";
    [[maybe_unused]] const int warned_of_other_categories = std::system(command.c_str());
    setenv("LOCPATH", folder.c_str(), 1);
    std::setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
#endif
  }
  DecimalComma(const DecimalComma&) = delete;
  DecimalComma& operator=(const DecimalComma&) = delete;
  ~DecimalComma() { std::locale::global(std::locale::classic()); }

 private:
  struct Punctuation : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
};

TEST_F(SavedForms, ADecimalCommaLocaleChangesNothing) {
  const DecimalComma locale{folder};
  ASSERT_EQ(std::to_string(1.5), "1,500000") << "install the package locales";
  expect_clean_scene(with_all(clean_scene, "0.001", "0.1e-2"));
  expect_clean_replay(replay);
}

}  // namespace
}  // namespace fixstep::saved_forms
