// The command: its options and its output.
#include <getopt.h>

#include <array>
#include <charconv>
#include <cmath>
#include <csignal>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include <serrate/files/output.hpp>

#include "analysis.hpp"

namespace adl {
namespace {

namespace files = serrate::detail::files;

constexpr const char* usage = R"(Usage: adl [FILES] [OPTIONS]
Runs the eight ADL queries on Parquet or Arrow files with NanoAOD's column names, or on seeded
events, and draws their histograms. OMP_NUM_THREADS sets the host's threads.

  --events N    draw N events from FILES, with replacement; without any, make N (1000000)
  --muons FILE  give the events the muons of another file
  --seed N      for making and drawing events (0)
  --host        run on the host even if there is a GPU
  --repeat N    run each query N more times, and report the best time and the peak memory
  --json        print each query's count and sum, and no histograms
  --save FILE   save the histograms as CSV
  --write FILE  save the events, as Parquet if FILE ends in .parquet and else as an Arrow file
)";

struct Options {
  Request request;
  std::string save;
  bool json = false;
  bool help = false;
};

template <class Number>
Number number(const char* option, std::string_view text, Number most) {
  Number value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc() || end != text.end() || text.starts_with('-') || value > most) {
    throw std::invalid_argument(std::string(option) + " takes a whole number from 0 to " +
                                std::to_string(most) + ", not \"" + std::string(text) + "\"");
  }
  return value;
}

std::string file_name(const char* text) {
  if (*text == '\0') throw std::invalid_argument("a file's name is empty");
  return text;
}

Options parse(int argc, char** argv) {
  const std::array<option, 10> known{{{"events", required_argument, nullptr, 'e'},
                                      {"muons", required_argument, nullptr, 'm'},
                                      {"seed", required_argument, nullptr, 's'},
                                      {"host", no_argument, nullptr, 'H'},
                                      {"repeat", required_argument, nullptr, 'r'},
                                      {"json", no_argument, nullptr, 'j'},
                                      {"save", required_argument, nullptr, 'S'},
                                      {"write", required_argument, nullptr, 'w'},
                                      {"help", no_argument, nullptr, 'h'},
                                      {}}};
  Options options;
  Request& request = options.request;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1;) {
    if (letter == '?') throw std::invalid_argument("see adl --help");
    if (letter == 'e') request.events = number<std::int64_t>("--events", optarg, INT32_MAX);
    if (letter == 'm') request.muons = file_name(optarg);
    if (letter == 's') request.seed = number<std::uint64_t>("--seed", optarg, UINT64_MAX);
    if (letter == 'H') request.on_host = true;
    if (letter == 'r') request.repeat = number("--repeat", optarg, 1'000'000);
    if (letter == 'j') options.json = true;
    if (letter == 'S') options.save = file_name(optarg);
    if (letter == 'w') request.write = file_name(optarg);
    if (letter == 'h') options.help = true;
  }
  for (int k = optind; k < argc; ++k) request.files.push_back(file_name(argv[k]));
  return options;
}

void print_json(const Report& report, bool timed) {
  std::cout << std::setprecision(15) << '{';
  for (int query = 0; query < query_count; ++query) {
    const Answer& answer = report.answers[query];
    std::cout << (query == 0 ? "" : ", ") << "\"Q" << query + 1
              << "\": {\"count\": " << answer.count << ", \"sum\": ";
    std::isfinite(answer.sum) ? std::cout << answer.sum : std::cout << "null";
    if (timed) {
      std::cout << ", \"first_ms\": " << answer.first_ms << ", \"best_ms\": " << answer.best_ms;
    }
    std::cout << '}';
  }
  if (timed) {
    std::cout << ", \"run\": {\"space\": \"" << report.space
              << "\", \"threads\": " << report.threads << ", \"events\": " << report.events
              << ", \"input_bytes\": " << report.input_bytes
              << ", \"peak_bytes\": " << report.peak_bytes << '}';
  }
  std::cout << "}\n";
}

void print_table(const Report& report) {
  std::cout << std::fixed << std::setprecision(1) << report.events << " events on " << report.space;
  if (report.threads > 0) std::cout << ", threads: " << report.threads;
  std::cout << "; " << report.input_bytes / 1e6 << " MB, and at most " << report.peak_bytes / 1e6
            << " MB in use\n  " << std::setw(12) << "count" << std::setw(20) << "sum"
            << std::setw(12) << "ms" << std::setprecision(3) << '\n';
  for (int query = 0; query < query_count; ++query) {
    const Answer& answer = report.answers[query];
    std::cout << 'Q' << query + 1 << std::setw(12) << answer.count << std::setw(20) << answer.sum
              << std::setw(12) << answer.best_ms << '\n';
  }
}

void run(const Options& options) {
  const Request& request = options.request;
  std::vector<files::Path> inputs(request.files.begin(), request.files.end());
  inputs.emplace_back(request.muons);
  files::check_outputs({{options.save, "histograms of adl", holds_histograms},
                        {request.write, "events that adl has saved", holds_saved_events}},
                       inputs);
  const Report report = analyse(request);
  if (options.json) {
    print_json(report, request.repeat > 0);
  } else {
    for (const Histogram& histogram : report.histograms) draw(std::cout, histogram);
    print_table(report);
  }
  if (options.save.empty()) return;
  std::ostringstream text;
  save(text, report.histograms);
  files::Target(options.save).write(text.str());
}

}  // namespace
}  // namespace adl

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A write beyond the limit on a file's size fails like any other.
  try {
    const adl::Options options = adl::parse(argc, argv);
    options.help ? void(std::cout << adl::usage) : adl::run(options);
    return std::cout.flush() ? 0 : 1;
  } catch (const std::invalid_argument& error) {
    std::cerr << "adl: " << error.what() << '\n';
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "adl: there is not enough memory for so many events\n";
  } catch (const std::exception& error) {
    std::cerr << "adl: " << error.what() << '\n';
  }
  return 1;
}
