#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <numeric>
#include <string>
#include <string_view>

#include "analysis.hpp"

namespace demo {
namespace {

constexpr Index default_events = 5'000'000;
constexpr Index most_events = 100'000'000;
constexpr float z_window = 10;

Index parse_count(std::string_view text) {
  Index count = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1 || count > most_events) {
    throw std::invalid_argument('"' + std::string(text) +
                                "\" is not a number of events from 1 to " +
                                std::to_string(most_events));
  }
  return count;
}

void print_findings(const Events& events, const Results& results) {
  const Index candidates = std::count_if(results.best.begin(), results.best.end(), [&](Index pair) {
    return pair >= 0 && results.miss[pair] < z_window;
  });
  const double pt = std::accumulate(results.total_pt.begin(), results.total_pt.end(), 0.0);
  std::printf("%" PRId64 " events, %zu muons, %zu pairs\n", events.count(), events.muons.size(),
              results.miss.size());
  std::printf("%" PRId64 " events have a pair within %g GeV of the Z; mean total pt %.2f GeV\n\n",
              candidates, z_window, pt / static_cast<double>(events.count()));
}

bool run(Index count) {
  const Events events = make_events(count);
  const Results expected = analyse_on_reference(events);
  const Results actual = analyse_on_kokkos(events);
  print_findings(events, expected);

  std::printf("%-10s %9.2f ms\n", "Reference", 1e3 * expected.seconds);
  std::printf("%-10s %9.2f ms  (%.1f times as fast, with the events in its memory)\n\n",
              Kokkos::DefaultExecutionSpace::name(), 1e3 * actual.seconds,
              expected.seconds / actual.seconds);
  const bool equal = actual.best == expected.best && actual.miss == expected.miss &&
                     actual.total_pt == expected.total_pt;
  std::puts(equal ? "The results are equal." : "THE RESULTS DIFFER.");
  return equal;
}

}  // namespace
}  // namespace demo

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    if (argc > 2) throw std::invalid_argument("the only argument is the number of events");
    return demo::run(argc > 1 ? demo::parse_count(argv[1]) : demo::default_events) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "serrate-demo: %s\n", error.what());
    return 2;
  }
}
