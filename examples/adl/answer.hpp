// Puts the events in place, and then runs and times each query.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <type_traits>

#include <serrate/arrays/histogram.hpp>

#include "events.hpp"

namespace adl {

template <class Space>
using Query = Array<float, Space> (*)(const Events<Space>&);

/// Gives the report's last answer its count, its sum and its histograms.
template <class Space>
void summarise(const Array<float, Space>& values, Report& report) {
  const std::vector<float> own = values.to_vector();
  report.answers.back().count = values.size();
  report.answers.back().sum = std::accumulate(own.begin(), own.end(), 0.0);

  const auto query = static_cast<int>(report.answers.size());
  const Index share =
      values.size() / std::ranges::count(report.histograms, query, &Histogram::query);
  Index begin = 0;
  for (Histogram& one : report.histograms) {
    if (one.query != query) continue;
    const serrate::Bins bins(Histogram::bins, one.low, one.high);
    one.counts = histogram(values.part(begin, begin + share), bins.with_flow()).to_vector();
    begin += share;
  }
}

template <class Space>
Report time_queries(const std::array<Query<Space>, query_count>& queries, const Events<Host>& given,
                    int repeat) {
  constexpr bool on_host = std::is_same_v<Space, Host>;
  const serrate::Workspace<Space> workspace{Space()};
  const Events<Space> events{given.jets.to(workspace), given.electrons.to(workspace),
                             given.muons.to(workspace), given.met.to(workspace)};
  Report report;
  report.space = Space::name();
  report.threads = on_host ? Space().concurrency() : 0;
  report.events = events.met.size();
  report.input_bytes =
      events.jets.bytes() + events.electrons.bytes() + events.muons.bytes() + events.met.bytes();
  for (const Query<Space> query : queries) {
    workspace.release_memory();  // No query starts with the memory of another.
    Answer& answer = report.answers.emplace_back();
    for (int run = 0; run <= repeat; ++run) {
      const Kokkos::Timer timer;
      const Array<float, Space> values = query(events);  // Operations wait for their work.
      const double ms = 1e3 * timer.seconds();
      if (run == 0) answer.first_ms = ms;
      answer.best_ms = run <= 1 ? ms : std::min(answer.best_ms, ms);
      if (run == repeat) summarise(values, report);
    }
  }
  // On the host the workspace shares the events, and so has not allocated them.
  report.peak_bytes = workspace.peak_bytes() + (on_host ? report.input_bytes : 0);
  return report;
}

}  // namespace adl
