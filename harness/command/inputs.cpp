#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "choices.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace serrate::detail::command {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const benchmarks::Configuration& configuration) {
  const benchmarks::Measurement row = configuration.unmeasured();
  Json json = {{"kernel", row.kernel}, {"types", row.types},
               {"shape", row.shape},   {"variant", row.variant},
               {"size", row.size},     {"judged_against", name_of(row.yardstick)}};
  json["parameters"] = Json::array();
  for (const auto [role, type] : configuration.specialisation->parameters) {
    json["parameters"].push_back({{"role", name_of(role)}, {"type", name_of(type)}});
  }
  return json;
}

void write_call(const harness::Call& call) {
  Json head = {{"bytes", bytes_moved(call)}, {"buffer_bytes", bytes_held(call)}};
  for (const harness::Value& value : call.values) {
    Json lengths = Json::array();
    for (const harness::Buffer& row : value.rows) lengths.push_back(row.size());
    head["arguments"].push_back({{"lengths", lengths}, {"unchecked", value.unchecked}});
  }
  std::cout << head << '\n';
  for (std::size_t k = 0; k < call.values.size(); ++k) {
    if (!harness::is_read(call.specialisation->parameters[k].role)) continue;
    for (const harness::Buffer& row : call.values[k].rows) {
      std::cout.write(reinterpret_cast<const char*>(row.data()),
                      static_cast<std::streamsize>(row.bytes()));
    }
  }
}

}  // namespace

int inputs(const Options& options) {
  std::vector<benchmarks::Configuration> configurations = choose_configurations(options);
  std::erase_if(configurations, [](const benchmarks::Configuration& configuration) {
    return configuration.kernel->origin != catalog::Origin::awkward;
  });
  if (options.row == none) {
    for (const auto& configuration : configurations) std::cout << describe(configuration) << '\n';
  } else if (options.row < harness::count_of(configurations)) {
    write_call(configurations[options.row].generate(options.seed));
  } else {
    throw std::invalid_argument("--row must be below " + std::to_string(configurations.size()));
  }
  if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
  return success;
}

}  // namespace serrate::detail::command
