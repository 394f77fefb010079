#include "merge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>

namespace serrate::detail::benchmarks {
namespace {

/// All that tells rows apart, but the space.
using Work = std::tuple<std::string, std::string, std::string, std::string, std::string, Index>;

Work work_of(const Measurement& row) {
  return {row.kernel, row.types, row.shape, row.variant, row.form, row.size};
}

/// Each entry lists the values that the parts give it, but the date is the first part's.
std::map<std::string, std::string> merge_settings(const std::vector<Results>& parts) {
  std::map<std::string, std::string> setting;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Results& part : parts) {
    for (const auto& [name, value] : part.setting) {
      if (!seen.emplace(name, value).second || setting.emplace(name, value).second) continue;
      if (name == "seed") throw std::runtime_error("the files have different seeds");
      if (name != "date") setting[name] += "; " + value;
    }
  }
  return setting;
}

void lend_rival(std::vector<Measurement>& rows, const std::string& name) {
  std::map<Work, Rival> known;
  for (const Measurement& row : rows) {
    const auto rival = std::ranges::find(row.rivals, name, &Rival::name);
    if (rival != row.rivals.end()) known[work_of(row)] = *rival;
  }
  for (Measurement& row : rows) {
    const auto rival = known.find(work_of(row));
    if (rival == known.end() || std::ranges::count(row.rivals, name, &Rival::name) != 0) continue;
    row.rivals.push_back(rival->second);
  }
}

}  // namespace

Results merge(const std::vector<Results>& parts) {
  if (parts.size() == 1) return parts.front();
  Results all{merge_settings(parts), {}};
  std::map<std::pair<Work, std::string>, std::size_t> places;
  for (const Results& part : parts) {
    for (const Measurement& row : part.measurements) {
      const auto [place, is_new] = places.try_emplace({work_of(row), row.space}, places.size());
      if (is_new) all.measurements.emplace_back();
      all.measurements[place->second] = row;
    }
  }
  lend_rival(all.measurements, reference_rival);
  lend_rival(all.measurements, peer_rival);
  return all;
}

}  // namespace serrate::detail::benchmarks
