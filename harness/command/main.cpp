#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <csignal>
#include <iostream>
#include <map>
#include <optional>

#include <serrate/harness/names.hpp>

#include "commands.hpp"

namespace serrate::detail::command {
namespace {

/// The value of "1000" or "2^26".
std::optional<Index> parse_count(std::string_view text) {
  const bool is_power = text.starts_with("2^");
  if (is_power) text.remove_prefix(2);
  Index value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (!is_power) return value;
  return value >= 0 && value < 63 ? std::optional(Index{1} << value) : std::nullopt;
}

template <class Number>
CLI::Option* add_count(CLI::App& app, const std::string& name, Number& variable, Index low,
                       Index high, const std::string& help) {
  const auto normalise = [low, high](std::string& text) -> std::string {
    const std::optional<Index> value = parse_count(text);
    if (!value || *value < low || *value > high) {
      return harness::in_quotes(text) + " is not a whole number from " + std::to_string(low) +
             " to " + std::to_string(high);
    }
    text = std::to_string(*value);
    return "";
  };
  return app.add_option(name, variable, help)
      ->type_name("N")
      ->transform(CLI::Validator(normalise, ""));
}

void add_names(CLI::App& app, const std::string& name, std::vector<std::string>& variable,
               const std::string& help) {
  app.add_option(name, variable, help)->type_name("NAME")->allow_extra_args(false);
}

void add_kernels(CLI::App& command, Options& options) {
  add_names(command, "--kernel", options.kernels, "A name or a glob such as 'reduce_*' (all)");
}

CLI::App& add_over_kernels(CLI::App& app, Options& options, const std::string& name,
                           const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  add_kernels(command, options);
  command.add_option("--json", options.json, "Write JSON to this file too; '-' prints JSON alone")
      ->type_name("FILE");
  return command;
}

void add_spaces(CLI::App& command, Options& options, const std::string& by_default) {
  add_names(command, "--space", options.spaces,
            "reference, serial, openmp or cuda, as built (" + by_default + ")");
  add_count(command, "--threads", options.threads, 1, 1024,
            "Threads of openmp (as OpenMP decides)");
}

void add_seed(CLI::App& command, Options& options) {
  add_count(command, "--seed", options.seed, 0, none, "Determines the inputs (1)");
}

void add_list(CLI::App& app, Options& options) {
  add_over_kernels(app, options, "list", "List the kernels")
      .add_flag("--markdown", options.markdown, "Print the kernel reference");
}

void add_run(CLI::App& app, Options& options) {
  CLI::App& command = add_over_kernels(app, options, "run", "Run cases with known results");
  command.add_option("cases", options.files, "Case files, or folders of them")
      ->type_name("PATH")
      ->required();
  add_spaces(command, options, "all");
}

void add_fuzz(CLI::App& app, Options& options) {
  CLI::App& command =
      add_over_kernels(app, options, "fuzz", "Compare spaces with the reference on random inputs");
  add_spaces(command, options, "all but reference");
  add_seed(command, options);
  add_count(command, "--cases", options.cases, 1, 1'000'000'000, "For each kernel and space (300)");
  command.add_flag("--no-edges", options.no_edges, "Leave out the fixed lengths, up to 1,000,001");
  command.add_flag("--hostile", options.hostile, "Use short buffers and wild offsets");
  command.add_option("--save", options.save, "Where failing cases go (fuzz-failures)")
      ->type_name("FOLDER");
}

void add_plan(CLI::App& command, Options& options) {
  add_seed(command, options);
  add_names(command, "--without", options.without, "Leave out this kernel, or glob");
  add_names(command, "--shape", options.shapes, "short, medium, long, skewed, one or flat (all)");
  add_names(command, "--inputs", options.inputs, "usual, or best for a sequential loop (both)");
  add_count(command, "--size", options.sizes, 1, Index{1} << 40, "Items or lists (2^24)")
      ->allow_extra_args(false);
  command.add_flag("--all-types", options.all_types, "Every specialisation, not only the usual");
}

void add_bench(CLI::App& app, Options& options) {
  CLI::App& command = add_over_kernels(app, options, "bench", "Time kernels against a copy");
  add_spaces(command, options, "the last");
  add_names(command, "--form", options.forms, "tuned or portable (tuned)");
  add_plan(command, options);
  add_count(command, "--shares", options.shares, 1, 1024, "Deal the rows into so many shares (1)");
  add_count(command, "--share", options.share, 1, 1024, "Time this one of them (1)");
  add_count(command, "--repetitions", options.repetitions, 1, 10'000, "The median counts (5)");
  command.add_flag("--reference", options.reference, "Time the reference too");
  command.add_flag("--cub", options.cub, "On cuda, time CUB too where it has the algorithm");
  command
      .add_option("--peer", options.peer, "Time awkward-cpp too: python -m benchmarks peer FILE")
      ->type_name("FILE");
  add_count(command, "--cap", options.cap, 1, 86'400, "Seconds for a call of a host rival (10)");
}

void add_inputs(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("inputs", "Give the inputs of bench to another program");
  add_kernels(command, options);
  add_plan(command, options);
  add_count(command, "--row", options.row, 0, none - 1, "Write this row's arguments, not the list");
}

void add_report(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("report", "Print or compare results of bench");
  CLI::Option* const files =
      command.add_option("results", options.files, "Files of bench --json, which are merged");
  files->type_name("FILE")->required();
  CLI::Option* const json =
      command.add_option("--json", options.json, "Write the merged JSON too; '-' prints it alone");
  json->type_name("FILE");
  command.callback([&command, &options, files, json] {
    const std::vector<CLI::Option*>& given = command.parse_order();
    options.json_before_files =
        std::find(std::ranges::find(given, json), given.end(), files) != given.end();
  });
  CLI::Option* const growth =
      command.add_flag("--growth", options.growth, "Compare each benchmark's sizes");
  command.add_option("--baseline", options.baseline, "Compare with this earlier file")
      ->type_name("FILE")
      ->excludes(growth);
}

int dispatch(int count, char** arguments) {
  const std::map<std::string, int (*)(const Options&)> commands = {
      {"list", list},   {"run", run},       {"fuzz", fuzz},
      {"bench", bench}, {"inputs", inputs}, {"report", report}};
  Options options;
  CLI::App app("Lists, checks and times Serrate's kernels.", "serrate");
  app.footer("Options that take a NAME, and --size, can be repeated. Defaults are in brackets.");
  app.set_version_flag("--version", SERRATE_VERSION_TEXT);
  app.require_subcommand(0, 1);
  for (const auto add : {add_list, add_run, add_fuzz, add_bench, add_inputs, add_report}) {
    add(app, options);
  }
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ExtrasError&) {
    if (!app.get_subcommands().empty() || arguments[1][0] == '-') throw;
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const auto& [name, function] : commands) names.push_back(name);
    throw std::invalid_argument(harness::unknown("command", arguments[1], names));
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return bad_input;
  }
  return commands.at(app.get_subcommands().front()->get_name())(options);
}

}  // namespace
}  // namespace serrate::detail::command

int main(int count, char** arguments) {
  std::signal(SIGXFSZ, SIG_IGN);  // A write beyond the limit on a file's size fails like any other.
  try {
    const int status = serrate::detail::command::dispatch(count, arguments);
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "serrate: " << error.what() << '\n';
    return serrate::detail::command::bad_input;
  }
}
