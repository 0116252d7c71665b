#include "net/report.hpp"

#include <array>
#include <iostream>
#include <nlohmann/json.hpp>

#include "io/json_write.hpp"

namespace fixstep::net {
namespace {

using Json = nlohmann::ordered_json;

/// Text from the other end is quoted, so it cannot pass for a line of ours or steer a terminal.
std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_of(const Reporter::Field& field) {
  return std::visit([](const auto& value) { return Json(value); }, field.value);
}

std::string as_text(const std::string& event, const Reporter::Fields& fields) {
  std::string line = event;
  for (const Reporter::Field& field : fields) line += " " + field.name + "=" + dump(json_of(field));
  return line;
}

std::string as_object(const std::string& event, const Reporter::Fields& fields) {
  Json object{{"event", event}};
  for (const Reporter::Field& field : fields) object[field.name] = json_of(field);
  return dump(object);
}

}  // namespace

void Reporter::result(const std::string& event, const Fields& fields) const {
  std::cout << (log_ == nullptr ? as_object(event, fields) : as_text(event, fields)) << '\n' << std::flush;
}

void Reporter::progress(const std::string& event, const Fields& fields) const {
  if (log_ == nullptr) return result(event, fields);
  log_(as_text(event, fields));
}

void Reporter::notice(const LockstepNotice& notice, Fields fields) const {
  constexpr std::array events{"joined",          "started", "dropped",   "refused",
                              "command_refused", "desync",  "recovered", "finished"};
  const char* event = events[static_cast<size_t>(notice.kind)];
  if (notice.player) fields.push_back({"player", uint64_t{*notice.player}});
  fields.push_back({"tick", notice.tick});
  if (notice.desync && notice.desync->difference) {
    const Difference& difference = *notice.desync->difference;
    if (!difference.name.empty()) fields.push_back({"body", difference.name});
    fields.push_back({"field", difference.field});
    fields.push_back({"expected", difference.value_a});
    fields.push_back({"actual", difference.value_b});
  }
  if (!notice.text.empty()) fields.push_back({"text", notice.text});
  const bool is_result = notice.kind == LockstepNotice::Kind::Desync || notice.kind == LockstepNotice::Kind::Finished;
  is_result ? result(event, fields) : progress(event, fields);
}

void Reporter::require_written() const {
  if (!std::cout) throw Error(ErrorCode::Io, "standard output", "cannot be written");
}

std::string hex(uint64_t value) { return detail::json::hash_text(value); }

}  // namespace fixstep::net
