#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "table.hpp"

namespace serrate::detail::benchmarks {
namespace {

using Rows = std::vector<const Measurement*>;

/// A ratio that a row may lack.
using Ratio = std::function<std::optional<double>(const Measurement&)>;

std::string percent(double share) { return fixed(100 * share, share < 0.1 ? 1 : 0) + "%"; }
std::string times(double ratio) { return fixed(ratio, ratio < 10 ? 2 : 1) + "x"; }
std::string microseconds(double seconds) { return fixed(1e6 * seconds, seconds < 1e-5 ? 2 : 1); }

Cells identity_head() { return {"kernel", "types", "shape", "variant"}; }
Cells identity(const Measurement& row) { return {row.kernel, row.types, row.shape, row.variant}; }

std::string group_of(const Measurement& row) {
  return row.space + ", " + row.form + ", size " + std::to_string(row.size);
}

void add_once(Cells& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

const Rival* find_rival(const Measurement& row, const std::string& name) {
  const auto rival = std::ranges::find(row.rivals, name, &Rival::name);
  return rival == row.rivals.end() ? nullptr : &*rival;
}

std::string rival_cell(const Measurement& row, const std::string& name) {
  const Rival* const rival = find_rival(row, name);
  if (rival == nullptr) return "";
  if (!rival->error.empty()) return "failed";
  return (rival->capped ? "> " : "") + times(rival->seconds / row.seconds);
}

std::string scratch_cell(const Measurement& row) {
  if (row.scratch_bytes == none) return "";
  const auto buffer_bytes = static_cast<double>(std::max<Index>(row.buffer_bytes, 1));
  return times(static_cast<double>(row.scratch_bytes) / buffer_bytes);
}

using KernelMeans = std::map<std::string, double>;

/// Each kernel's geometric mean, over one shape or all.
KernelMeans kernel_means(const Rows& rows, const Ratio& ratio,
                         const std::optional<std::string>& shape = {}) {
  std::map<std::string, std::pair<double, double>> logs_and_counts;
  for (const Measurement* row : rows) {
    const std::optional<double> value = ratio(*row);
    if (!value || (shape && row->shape != *shape)) continue;
    auto& [logs, count] = logs_and_counts[row->kernel];
    logs += std::log(*value);
    ++count;
  }
  KernelMeans means;
  for (const auto& [kernel, sums] : logs_and_counts) {
    means[kernel] = std::exp(sums.first / sums.second);
  }
  return means;
}

/// Of one kernel or more.
double geometric_mean(const KernelMeans& means) {
  double logs = 0;
  for (const auto& [kernel, mean] : means) logs += std::log(mean);
  return std::exp(logs / static_cast<double>(means.size()));
}

/// A line of the table that ends a comparison.
Cells summary(const std::string& group, const KernelMeans& means) {
  const auto worst = std::ranges::min_element(means, {}, &KernelMeans::value_type::second);
  return {group, worst->first, fixed(worst->second, 3) + "x", std::to_string(means.size()),
          fixed(geometric_mean(means), 3) + "x"};
}

struct Measure {
  std::string name;
  Ratio ratio;
  std::string (*format)(double);
};

void print_means(std::ostream& out, const Rows& rows, const std::vector<Measure>& measures) {
  std::vector<Cells> table = {{"geometric mean", "all"}};
  std::vector<std::optional<std::string>> shapes = {std::nullopt};
  for (const char* shape : {"short", "medium", "long", "skewed", "one", "flat"}) {
    if (std::ranges::find(rows, shape, &Measurement::shape) == rows.end()) continue;
    shapes.emplace_back(shape);
    table[0].emplace_back(shape);
  }
  for (const Measure& measure : measures) {
    Cells& cells = table.emplace_back(Cells{measure.name});
    for (const auto& shape : shapes) {
      const KernelMeans means = kernel_means(rows, measure.ratio, shape);
      cells.push_back(means.empty() ? "" : measure.format(geometric_mean(means)));
    }
  }
  out << '\n';
  print_table(out, table, 1);
}

std::vector<Measure> measures_of(const Cells& rivals) {
  const Ratio share = [](const Measurement& row) {
    return row.yardstick == Yardstick::copy ? std::optional(row.share_of_copy()) : std::nullopt;
  };
  std::vector<Measure> measures = {{"of copy", share, percent}};
  for (const std::string& name : rivals) {
    const Ratio speedup = [name](const Measurement& row) -> std::optional<double> {
      const Rival* const rival = find_rival(row, name);
      if (rival == nullptr || !rival->error.empty()) return std::nullopt;
      if (row.yardstick == Yardstick::nothing) return std::nullopt;
      return rival->seconds / row.seconds;
    };
    measures.push_back({"vs " + name, speedup, times});
  }
  return measures;
}

/// The rows on which a rival is faster, the greatest loss first.
void print_losses(std::ostream& out, const Rows& rows) {
  std::multimap<double, Cells> losses;
  for (const Measurement* row : rows) {
    for (const Rival& rival : row->rivals) {
      if (!rival.error.empty() || rival.capped || rival.seconds >= row->seconds) continue;
      Cells& cells = losses.emplace(rival.seconds / row->seconds, identity(*row))->second;
      cells.insert(cells.end(), {rival.name, microseconds(row->seconds),
                                 microseconds(rival.seconds), rival_cell(*row, rival.name)});
    }
  }
  if (losses.empty()) return;
  std::vector<Cells> table = {identity_head()};
  table[0].insert(table[0].end(), {"rival", "time (us)", "rival's (us)", "vs rival"});
  for (const auto& [ratio, cells] : losses) table.push_back(cells);
  out << "\n### Where a rival is faster\n\n";
  print_table(out, table, identity_head().size() + 1);
}

void print_group(std::ostream& out, const std::string& group, Rows rows) {
  const auto badness = [](const Measurement* row) {
    return std::pair(row->yardstick, row->share_of_copy());
  };
  std::ranges::stable_sort(rows, {}, badness);
  Cells rivals;
  for (const Measurement* row : rows) {
    for (const Rival& rival : row->rivals) add_once(rivals, rival.name);
  }

  std::vector<Cells> table = {identity_head()};
  table[0].insert(table[0].end(), {"time (us)", "GB/s", "of copy", "scratch"});
  for (const std::string& name : rivals) table[0].push_back("vs " + name);
  for (const Measurement* row : rows) {
    const std::string share = percent(row->share_of_copy());
    Cells& cells = table.emplace_back(identity(*row));
    cells.push_back(microseconds(row->seconds));
    cells.push_back(fixed(row->bytes_per_second() / 1e9, 1));
    cells.push_back(row->yardstick == Yardstick::copy ? share : "(" + share + ")");
    cells.push_back(scratch_cell(*row));
    for (const std::string& name : rivals) cells.push_back(rival_cell(*row, name));
  }
  out << "\n## " << group << "; copy " << fixed(rows[0]->copy_bytes_per_second / 1e9, 1)
      << " GB/s\n\n";
  print_table(out, table, identity_head().size());
  print_means(out, rows, measures_of(rivals));
  print_losses(out, rows);
}

void print_failures(std::ostream& out, const Results& results) {
  std::vector<Cells> table = {identity_head()};
  table[0].insert(table[0].end(), {"where", "error"});
  const auto add = [&](const Measurement& row, const std::string& where, const std::string& error) {
    if (error.empty()) return;
    Cells& cells = table.emplace_back(identity(row));
    cells.insert(cells.end(), {where, error});
  };
  for (const Measurement& row : results.measurements) {
    add(row, group_of(row), row.error);
    for (const Rival& rival : row.rivals) add(row, rival.name, rival.error);
  }
  if (table.size() == 1) return;
  out << "\n## Failures\n\n";
  print_table(out, table, table[0].size());
}

std::map<std::string, Rows> timed_groups(const Results& results) {
  std::map<std::string, Rows> groups;
  for (const Measurement& row : results.measurements) {
    if (row.error.empty()) groups[group_of(row)].push_back(&row);
  }
  return groups;
}

double seconds_per_item(const Measurement& row) {
  return row.seconds / static_cast<double>(row.size);
}

/// One benchmark's rows, by size.
using Series = std::map<Index, const Measurement*>;

double growth_of(const Series& series) {
  return seconds_per_item(*series.rbegin()->second) / seconds_per_item(*series.begin()->second);
}

void print_series(std::ostream& out, const std::map<Cells, Series>& all) {
  std::set<Index> sizes;
  for (const auto& [name, series] : all) {
    for (const auto& [size, row] : series) sizes.insert(size);
  }
  std::multimap<double, Cells, std::greater<>> lines;
  for (const auto& [name, series] : all) {
    Cells& cells = lines.emplace(growth_of(series), name)->second;
    cells.push_back(times(growth_of(series)));
    for (const Index size : sizes) {
      const Measurement* const row = series.contains(size) ? series.at(size) : nullptr;
      cells.push_back(row == nullptr ? "" : fixed(1e12 * seconds_per_item(*row), 1));
      cells.push_back(row == nullptr ? "" : scratch_cell(*row));
    }
  }
  std::vector<Cells> table = {identity_head()};
  table[0].emplace_back("growth");
  for (const Index size : sizes) {
    table[0].insert(table[0].end(), {"ps per item at " + std::to_string(size), "scratch"});
  }
  for (const auto& [growth, cells] : lines) table.push_back(cells);
  print_table(out, table, identity_head().size());
}

}  // namespace

void print_report(std::ostream& out, const Results& results) {
  for (const auto& [name, value] : results.setting) out << "- " << name << ": " << value << '\n';
  for (const auto& [group, rows] : timed_groups(results)) print_group(out, group, rows);
  print_failures(out, results);
}

void print_growth(std::ostream& out, const Results& results) {
  std::map<std::string, std::map<Cells, Series>> groups;
  for (const Measurement& row : results.measurements) {
    if (row.error.empty()) groups[row.space + ", " + row.form][identity(row)][row.size] = &row;
  }
  bool printed = false;
  for (auto& [group, all] : groups) {
    std::erase_if(all, [](const auto& entry) { return entry.second.size() < 2; });
    if (all.empty()) continue;
    out << (std::exchange(printed, true) ? "\n## " : "## ") << group << "\n\n";
    print_series(out, all);
  }
  if (!printed) throw std::runtime_error("no benchmark was measured at two sizes");
  print_failures(out, results);
}

void print_comparison(std::ostream& out, const Results& results, const Results& baseline) {
  const auto groups = timed_groups(results);
  const auto old_groups = timed_groups(baseline);
  const bool one_each = groups.size() == 1 && old_groups.size() == 1;
  std::size_t paired = 0;
  std::vector<Cells> summaries = {
      {"vs baseline", "worst kernel", "its mean", "kernels", "mean of all"}};
  for (const auto& [group, all_rows] : groups) {
    const auto old_group = one_each ? old_groups.begin() : old_groups.find(group);
    if (old_group == old_groups.end()) continue;
    std::map<Cells, double> old_seconds;
    for (const Measurement* row : old_group->second) {
      if (row->size == all_rows[0]->size) old_seconds[identity(*row)] = row->seconds;
    }
    Rows rows = all_rows;
    std::erase_if(rows, [&](const auto* row) { return !old_seconds.contains(identity(*row)); });
    if (rows.empty()) continue;
    paired += rows.size();

    const auto speedup = [&](const Measurement& row) {
      return old_seconds.at(identity(row)) / row.seconds;
    };
    std::ranges::stable_sort(rows, {}, [&](const Measurement* row) { return speedup(*row); });
    std::vector<Cells> table = {identity_head()};
    table[0].insert(table[0].end(), {"baseline (us)", "time (us)", "vs baseline"});
    for (const Measurement* row : rows) {
      Cells& cells = table.emplace_back(identity(*row));
      cells.insert(cells.end(), {microseconds(old_seconds.at(identity(*row))),
                                 microseconds(row->seconds), times(speedup(*row))});
    }
    out << "## " << group << "; baseline " << old_group->first << "\n\n";
    print_table(out, table, identity_head().size());
    summaries.push_back(summary(group, kernel_means(rows, speedup)));
    std::erase_if(rows, [](const auto* row) { return row->yardstick == Yardstick::nothing; });
    print_means(out, rows, {{"vs baseline", speedup, times}});
    out << '\n';
  }
  if (paired == 0) throw std::runtime_error("the two files have no measurement in common");
  out << paired << " of " << results.measurements.size() << " measurements are compared with the "
      << baseline.measurements.size() << " of the baseline.\n";
  print_failures(out, results);
  out << "\n## Summary\n\n";
  print_table(out, summaries, 2);
}

}  // namespace serrate::detail::benchmarks
