#include "output.hpp"

#include <array>
#include <iostream>
#include <nlohmann/json.hpp>
#include <utility>

#include <serrate/files/output.hpp>

namespace serrate::detail::command {
namespace {

using Json = nlohmann::ordered_json;

Json messages_of(const std::vector<Error>& errors) {
  Json messages = Json::array();
  for (const Error error : errors) messages.push_back(message(error));
  return messages;
}

Json describe(const catalog::Kernel& kernel) {
  const catalog::Specialisation& first = kernel.specialisations.front();
  Json parameters = Json::array();
  for (std::size_t k = 0; k < first.parameters.size(); ++k) {
    parameters.push_back(
        {{"name", kernel.parameter_names[k]}, {"role", name_of(first.parameters[k].role)}});
  }
  Json specialisations = Json::array();
  for (const catalog::Specialisation& specialisation : kernel.specialisations) {
    Json& types = specialisations.emplace_back(Json::array());
    for (const auto& parameter : specialisation.parameters) {
      types.push_back(name_of(parameter.type));
    }
  }
  return {{"name", kernel.name},
          {"cpp_name", std::string("serrate::") + first.cpp_name},
          {"family", kernel.family},
          {"parameters", parameters},
          {"specialisations", specialisations},
          {"errors", messages_of(kernel.errors)}};
}

std::string text_of(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string_view name_of(catalog::Role role) {
  constexpr std::array names = {"scalar", "in", "out", "in/out", "table in", "table out"};
  return names.at(static_cast<std::size_t>(role));
}

Output::Output(std::string json, const harness::JsonKind& kind,
               const std::vector<std::filesystem::path>& inputs)
    : json_(std::move(json)) {
  if (json_ != "-") check_json_output(json_, kind, inputs);
}

std::ostream& Output::text() { return json_ == "-" ? nowhere_ : std::cout; }

void Output::write(const Kernels& kernels) {
  Json all = Json::array();
  for (const catalog::Kernel* kernel : kernels) all.push_back(describe(*kernel));
  put(text_of({{"version", 1}, {"kernels", all}}));
}

void Output::write(const std::vector<CaseOutcome>& outcomes) {
  Json all = Json::array();
  for (const CaseOutcome& outcome : outcomes) {
    all.push_back({{"file", outcome.file},
                   {"kernel", outcome.kernel},
                   {"name", outcome.name},
                   {"space", outcome.space},
                   {"runs", outcome.report.runs},
                   {"failures", outcome.report.failures}});
  }
  put(text_of({{"version", 1}, {"cases", all}}));
}

void Output::write(const std::vector<FuzzOutcome>& outcomes, std::uint64_t seed) {
  Json all = Json::array();
  for (const auto& [kernel, space, report] : outcomes) {
    Json& entry = all.emplace_back(Json{{"kernel", kernel},
                                        {"space", space},
                                        {"cases", report.cases},
                                        {"unreached", messages_of(report.unreached)}});
    if (!report.failure.empty()) entry["failure"] = report.failure;
    if (!report.saved.empty()) entry["saved"] = report.saved.string();
  }
  put(text_of({{"version", 1}, {"seed", seed}, {"kernels", all}}));
}

void Output::put(const std::string& json) {
  if (json_ == "-") {
    std::cout << json << '\n';
  } else if (!json_.empty()) {
    files::Target(json_).write(json + '\n');
  }
}

}  // namespace serrate::detail::command
