// The command: its options and its output.
#include <getopt.h>

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string_view>

#include "histogram.hpp"

namespace adl {
namespace {

constexpr const char* usage = R"(Usage: adl [FILE] [OPTIONS]
Runs the eight ADL queries on an Arrow IPC stream or file with NanoAOD's column names, or on seeded
events, and draws their histograms. OMP_NUM_THREADS sets the host's threads.

  --events N    draw N events from FILE, with replacement; without one, make N (1000000)
  --muons FILE  give the events the muons of another file
  --seed N      for making and drawing events (0)
  --host        run on the host even if there is a GPU
  --repeat N    run each query N more times, and report the best time and the peak memory
  --json        print each query's count and sum, and no histograms
  --save FILE   save the histograms as CSV
  --write FILE  save the events as an Arrow file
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
    if (letter == 'm') request.muons = optarg;
    if (letter == 's') request.seed = number<std::uint64_t>("--seed", optarg, UINT64_MAX);
    if (letter == 'H') request.on_host = true;
    if (letter == 'r') request.repeat = number("--repeat", optarg, 1'000'000);
    if (letter == 'j') options.json = true;
    if (letter == 'S') options.save = optarg;
    if (letter == 'w') request.write = optarg;
    if (letter == 'h') options.help = true;
  }
  if (argc - optind > 1) throw std::invalid_argument("give one file of events; see adl --help");
  if (optind < argc) request.file = argv[optind];
  if (optind < argc && request.file.empty())
    throw std::invalid_argument("the file's name is empty");
  for (const std::string& output : {options.save, request.write}) {
    for (const std::string& input : {request.file, request.muons}) {
      if (std::error_code absent; std::filesystem::equivalent(output, input, absent)) {
        throw std::invalid_argument(output + " is an input, and would be overwritten");
      }
    }
  }
  return options;
}

double sum_of(const Answer& answer) {
  return std::accumulate(answer.values.begin(), answer.values.end(), 0.0);
}

void print_json(const Report& report, bool timed) {
  std::cout << std::setprecision(15) << '{';
  for (int query = 0; query < query_count; ++query) {
    const Answer& answer = report.answers[query];
    const double sum = sum_of(answer);
    std::cout << (query == 0 ? "" : ", ") << "\"Q" << query + 1
              << "\": {\"count\": " << answer.values.size() << ", \"sum\": ";
    std::isfinite(sum) ? std::cout << sum : std::cout << "null";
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
    std::cout << 'Q' << query + 1 << std::setw(12) << answer.values.size() << std::setw(20)
              << sum_of(answer) << std::setw(12) << answer.best_ms << '\n';
  }
}

void run(const Options& options) {
  const Report report = analyse(options.request);
  const std::vector<Histogram> histograms = fill_histograms(report);
  if (options.json) {
    print_json(report, options.request.repeat > 0);
  } else {
    for (const Histogram& histogram : histograms) draw(std::cout, histogram);
    print_table(report);
  }
  if (options.save.empty()) return;
  std::ofstream file(options.save);
  save(file, histograms);
  file.close();
  if (!file) throw std::runtime_error("cannot write " + options.save + ": " + std::strerror(errno));
}

}  // namespace
}  // namespace adl

int main(int argc, char** argv) {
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
