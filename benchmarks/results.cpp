#include "results.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>

#include <serrate/files/output.hpp>
#include <serrate/harness/input_file.hpp>
#include <serrate/harness/json_field.hpp>

namespace serrate::detail::benchmarks {
namespace {

using harness::Field;
using Json = nlohmann::ordered_json;

constexpr int version = 1;
constexpr std::array<std::string_view, 3> yardstick_names = {"copy", "rivals", "nothing"};

Json encode(const Rival& rival) {
  if (!rival.error.empty()) return {{"name", rival.name}, {"error", rival.error}};
  return {{"name", rival.name}, {"seconds", rival.seconds}, {"capped", rival.capped}};
}

Json encode(const Measurement& row) {
  Json json = {{"kernel", row.kernel}, {"types", row.types},
               {"shape", row.shape},   {"variant", row.variant},
               {"space", row.space},   {"form", row.form},
               {"size", row.size},     {"judged_against", name_of(row.yardstick)}};
  if (!row.error.empty()) {
    json["error"] = row.error;
    return json;
  }
  json["seconds"] = row.seconds;
  json["bytes"] = row.bytes;
  json["bytes_per_second"] = row.bytes_per_second();
  json["copy_bytes_per_second"] = row.copy_bytes_per_second;
  json["share_of_copy"] = row.share_of_copy();
  json["buffer_bytes"] = row.buffer_bytes;
  if (row.scratch_bytes != none) json["scratch_bytes"] = row.scratch_bytes;
  json["rivals"] = Json::array();
  for (const Rival& rival : row.rivals) json["rivals"].push_back(encode(rival));
  return json;
}

Index count_in(const Field& field) {
  if (field.integer() < 0) field.reject("cannot be negative");
  return field.integer();
}

double positive_in(const Field& field) {
  if (field.real() <= 0) field.reject("must be positive");
  return field.real();
}

/// Empty if there is none.
std::string error_of(const Field& field) {
  if (!field.has("error")) return "";
  if (field.member("error").string().empty()) field.member("error").reject("cannot be empty");
  return field.member("error").string();
}

Rival decode_rival(const Field& field) {
  Rival rival{.name = field.member("name").string(), .error = error_of(field)};
  if (!rival.error.empty()) return rival;
  rival.seconds = field.member("seconds").real();
  if (rival.seconds < 0) field.member("seconds").reject("cannot be negative");
  rival.capped = field.member("capped").boolean();
  return rival;
}

Measurement decode_measurement(const Field& field) {
  Measurement row;
  row.kernel = field.member("kernel").string();
  row.types = field.member("types").string();
  row.shape = field.member("shape").string();
  row.variant = field.member("variant").string();
  row.space = field.member("space").string();
  row.form = field.member("form").string();
  row.size = count_in(field.member("size"));
  const Field yardstick = field.member("judged_against");
  const auto* const known = std::ranges::find(yardstick_names, yardstick.string());
  if (known == yardstick_names.end()) yardstick.reject("must be copy, rivals or nothing");
  row.yardstick = static_cast<Yardstick>(known - yardstick_names.begin());
  row.error = error_of(field);
  if (!row.error.empty()) return row;
  row.seconds = positive_in(field.member("seconds"));
  row.bytes = count_in(field.member("bytes"));
  row.copy_bytes_per_second = positive_in(field.member("copy_bytes_per_second"));
  row.buffer_bytes = count_in(field.member("buffer_bytes"));
  row.scratch_bytes = field.has("scratch_bytes") ? count_in(field.member("scratch_bytes")) : none;
  const Field rivals = field.member("rivals");
  for (Index i = 0; i < rivals.size(); ++i) row.rivals.push_back(decode_rival(rivals.item(i)));
  return row;
}

}  // namespace

std::string_view name_of(Yardstick yardstick) {
  return yardstick_names.at(static_cast<std::size_t>(yardstick));
}

void write_results(const Results& results, std::ostream& out) {
  out << "{\"version\": " << version << (results.merged ? ", \"merged\": true" : "")
      << ",\n \"setting\": " << Json(results.setting) << ",\n \"measurements\": [";
  const char* separator = "\n  ";
  for (const Measurement& row : results.measurements) {
    out << separator << encode(row);
    separator = ",\n  ";
  }
  out << "\n]}\n";
}

void write_results(const Results& results, const std::filesystem::path& path) {
  std::ostringstream text;
  write_results(results, text);
  files::Target(path).write(text.str());
}

Results parse_results(std::string_view text, const std::string& source) {
  const nlohmann::json document = harness::parse_json(text, source);
  const Field root(document, source);
  if (root.member("version").integer() != version) root.member("version").reject("must be 1");
  Results results;
  const Field setting = root.member("setting");
  for (const std::string& key : setting.keys()) results.setting[key] = setting.member(key).string();
  const Field rows = root.member("measurements");
  for (Index i = 0; i < rows.size(); ++i) {
    results.measurements.push_back(decode_measurement(rows.item(i)));
  }
  return results;
}

Results read_results(const std::filesystem::path& path) {
  return parse_results(harness::read_file(path), path.string());
}

}  // namespace serrate::detail::benchmarks
