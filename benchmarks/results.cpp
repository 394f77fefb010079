#include "results.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string_view>

namespace serrate::detail::benchmarks {
namespace {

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

template <class T>
void read_field(const Json& json, const std::string& name, T& value) {
  if (!json.contains(name)) throw std::runtime_error('"' + name + "\" is missing");
  try {
    json[name].get_to(value);
  } catch (const Json::type_error&) {
    throw std::runtime_error('"' + name + "\" has the wrong type");
  }
}

Rival decode_rival(const Json& json) {
  Rival rival;
  read_field(json, "name", rival.name);
  if (json.contains("error")) {
    read_field(json, "error", rival.error);
  } else {
    read_field(json, "seconds", rival.seconds);
    read_field(json, "capped", rival.capped);
  }
  return rival;
}

Measurement decode_measurement(const Json& json) {
  Measurement row;
  read_field(json, "kernel", row.kernel);
  read_field(json, "types", row.types);
  read_field(json, "shape", row.shape);
  read_field(json, "variant", row.variant);
  read_field(json, "space", row.space);
  read_field(json, "form", row.form);
  read_field(json, "size", row.size);
  std::string yardstick;
  read_field(json, "judged_against", yardstick);
  const auto* const known = std::ranges::find(yardstick_names, yardstick);
  if (known == yardstick_names.end()) {
    throw std::runtime_error("\"judged_against\" must be copy, rivals or nothing");
  }
  row.yardstick = static_cast<Yardstick>(known - yardstick_names.begin());
  if (json.contains("error")) {
    read_field(json, "error", row.error);
    return row;
  }
  read_field(json, "seconds", row.seconds);
  read_field(json, "bytes", row.bytes);
  read_field(json, "copy_bytes_per_second", row.copy_bytes_per_second);
  read_field(json, "buffer_bytes", row.buffer_bytes);
  row.scratch_bytes = none;
  if (json.contains("scratch_bytes")) read_field(json, "scratch_bytes", row.scratch_bytes);
  if (row.seconds <= 0 || row.copy_bytes_per_second <= 0) {
    throw std::runtime_error(R"("seconds" and "copy_bytes_per_second" must be positive)");
  }
  std::vector<Json> rivals;
  read_field(json, "rivals", rivals);
  for (const Json& rival : rivals) row.rivals.push_back(decode_rival(rival));
  return row;
}

}  // namespace

std::string_view name_of(Yardstick yardstick) {
  return yardstick_names.at(static_cast<std::size_t>(yardstick));
}

void write_results(const Results& results, std::ostream& out) {
  out << "{\"version\": " << version << ",\n \"setting\": " << Json(results.setting)
      << ",\n \"measurements\": [";
  const char* separator = "\n  ";
  for (const Measurement& row : results.measurements) {
    out << separator << encode(row);
    separator = ",\n  ";
  }
  out << "\n]}\n";
}

void write_results(const Results& results, const std::filesystem::path& path) {
  // Renaming over a device or a link, such as /dev/stdout, would replace it.
  const auto status = std::filesystem::symlink_status(path);
  const bool replace = !exists(status) || is_regular_file(status);
  const std::filesystem::path draft = path.string() + (replace ? ".part" : "");
  std::ofstream file(draft);
  write_results(results, file);
  file.close();
  if (!file) throw std::runtime_error(path.string() + ": cannot be written");
  if (replace) std::filesystem::rename(draft, path);
}

Results read_results(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path.string() + ": cannot be read");
  std::string place;
  try {
    const Json json = Json::parse(file);
    int found = 0;
    read_field(json, "version", found);
    if (found != version) throw std::runtime_error("\"version\" must be 1");
    Results results;
    read_field(json, "setting", results.setting);
    std::vector<Json> rows;
    read_field(json, "measurements", rows);
    for (const Json& row : rows) {
      place = "measurements[" + std::to_string(results.measurements.size()) + "]: ";
      results.measurements.push_back(decode_measurement(row));
    }
    return results;
  } catch (const std::exception& error) {
    throw std::runtime_error(path.string() + ": " + place + error.what());
  }
}

}  // namespace serrate::detail::benchmarks
