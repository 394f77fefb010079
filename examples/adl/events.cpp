// Where the events come from: Parquet or Arrow files with NanoAOD's column names, or a seed.
#include "events.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <stdexcept>

#include <serrate/arrow.hpp>

namespace adl {
namespace {

using serrate::ArrowTable;
using serrate::zip;

constexpr Index default_events = 1'000'000;

/// More seeded events than this are drawn from so many.
constexpr Index most_made_events = 100'000;

constexpr std::array momentum_fields{"_pt", "_eta", "_phi", "_mass"};

template <class Particle, class Last>
Array<List<Particle>, Host> read_particles(const ArrowTable& table, const std::string& name,
                                           const std::string& last) {
  std::vector<Array<List<float>, Host>> columns;
  columns.reserve(momentum_fields.size());
  for (const char* field : momentum_fields) {
    columns.push_back(table.column<List<float>, Host>(name + field));
  }
  const auto rest = table.column<List<Last>, Host>(name + last);
  try {
    return zip<Particle>(columns[0], columns[1], columns[2], columns[3], rest);
  } catch (const serrate::ArrayError& error) {
    throw std::runtime_error("the columns of " + name + " differ in length in event " +
                             std::to_string(error.list()));
  }
}

Array<List<Lepton>, Host> read_leptons(const ArrowTable& table, const std::string& name) {
  return read_particles<Lepton, int>(table, name, "_charge");
}

/// Returns `read(table)`, and adds to its errors what the file should hold.
template <class Read>
auto read_file(const std::string& path, const char* advice, const Read& read) {
  const ArrowTable table(path);
  try {
    return read(table);
  } catch (const serrate::ArrayError& error) {
    throw std::runtime_error(std::string(error.what()) + "\n" + advice);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

Events<Host> read_events(const std::string& path) {
  const char* const advice =
      "Write the file with NanoAOD's columns, without nulls: the numbers MET_pt and MET_phi, and "
      "the lists Jet_{pt,eta,phi,mass,btagCSVV2}, Electron_{pt,eta,phi,mass,charge} and "
      "Muon_{pt,eta,phi,mass,charge}. Give a file that has only muons with --muons.";
  return read_file(path, advice, [](const ArrowTable& table) {
    return Events<Host>{
        read_particles<Jet, float>(table, "Jet", "_btagCSVV2"), read_leptons(table, "Electron"),
        read_leptons(table, "Muon"),
        zip<Met>(table.column<float, Host>("MET_pt"), table.column<float, Host>("MET_phi"))};
  });
}

Events<Host> read_events(const std::vector<std::string>& paths) {
  std::vector<Events<Host>> parts;
  parts.reserve(paths.size());
  for (const std::string& path : paths) parts.push_back(read_events(path));
  const auto joined = [&]<class Column>(Column Events<Host>::*column) {
    std::vector<Column> all;
    all.reserve(parts.size());
    for (Events<Host>& part : parts) all.push_back(std::exchange(part.*column, {}));
    return concatenate(all);
  };
  return {joined(&Events<Host>::jets), joined(&Events<Host>::electrons),
          joined(&Events<Host>::muons), joined(&Events<Host>::met)};
}

Array<List<Lepton>, Host> read_muons(const std::string& path) {
  return read_file(path, "A file of muons needs the lists Muon_{pt,eta,phi,mass,charge}.",
                   [](const ArrowTable& table) { return read_leptons(table, "Muon"); });
}

/// The columns of saved events.
std::vector<std::string> saved_names() {
  std::vector<std::string> names{"MET_pt", "MET_phi", "Jet_btagCSVV2", "Electron_charge",
                                 "Muon_charge"};
  for (const std::string particle : {"Jet", "Electron", "Muon"}) {
    for (const char* field : momentum_fields) names.push_back(particle + field);
  }
  return names;
}

void write_events(const std::string& path, const Events<Host>& events) {
  const std::vector<std::string> names = saved_names();
  std::vector<serrate::ArrowColumn> columns;
  const auto add = [&](const auto&... arrays) {
    (columns.emplace_back(names.at(columns.size()), arrays), ...);
  };
  const auto add_momenta = [&]<class P>(const Array<List<P>, Host>& particles) {
    add(particles[&P::pt], particles[&P::eta], particles[&P::phi], particles[&P::mass]);
  };
  add(events.met[&Met::pt], events.met[&Met::phi], events.jets[&Jet::btag],
      events.electrons[&Lepton::charge], events.muons[&Lepton::charge]);
  add_momenta(events.jets);
  add_momenta(events.electrons);
  add_momenta(events.muons);
  (path.ends_with(".parquet") ? serrate::write_parquet : serrate::write_arrow)(path, columns);
}

/// Events with the multiplicities of top pairs, of which one in four also has a Z boson.
Events<Host> make_events(Index count, std::mt19937_64& random) {
  constexpr float pi = std::numbers::pi_v<float>;
  const auto some = [&](double mean) { return std::poisson_distribution(mean)(random); };
  const auto falling = [&](float mean) { return std::exponential_distribution(1 / mean)(random); };
  const auto within = [&](float most) {
    return std::uniform_real_distribution(-most, most)(random);
  };
  const auto leptons = [&](double mean, float mass) {
    std::vector<Lepton> own(some(mean));
    for (Lepton& one : own) {
      one = {3 + falling(15), within(2.4F), within(pi), mass, within(1) < 0 ? -1 : 1};
    }
    return own;
  };
  std::vector<std::vector<Jet>> jets(count);
  std::vector<std::vector<Lepton>> electrons(count);
  std::vector<std::vector<Lepton>> muons(count);
  std::vector<Met> met(count);
  for (Index event = 0; event < count; ++event) {
    jets[event].resize(some(2.7));
    for (Jet& jet : jets[event]) {
      jet = {15 + falling(17), within(3), within(pi), 3 + falling(4), 1 / (1 + falling(6))};
    }
    electrons[event] = leptons(0.35, 0.000511F);
    muons[event] = leptons(1.5, 0.1057F);
    met[event] = {falling(19) + falling(19), within(pi)};
    if (random() % 4 != 0) continue;
    // Two light particles back to back have the mass 2 pt cosh(half their gap in eta).
    const float mass = std::clamp(std::cauchy_distribution(91.2F, 1.25F)(random), 1.0F, 500.0F);
    const float eta = within(2.4F);
    const float other_eta = within(2.4F);
    const float phi = within(pi);
    const float pt = mass / (2 * std::cosh((eta - other_eta) / 2));
    muons[event].push_back({pt, eta, phi, 0.1057F, 1});
    muons[event].push_back({pt, other_eta, phi - std::copysign(pi, phi), 0.1057F, -1});
  }
  return {Array<List<Jet>, Host>(jets), Array<List<Lepton>, Host>(electrons),
          Array<List<Lepton>, Host>(muons), Array<Met, Host>(met)};
}

/// `count` rows of `rows`, with replacement.
Array<Index, Host> draw_rows(Index rows, Index count, std::mt19937_64& random) {
  if (rows == 0 && count > 0) throw std::runtime_error("there are no events to draw from");
  const Kokkos::View<Index*, Host> drawn("rows", count);
  for (Index i = 0; i < count; ++i) drawn(i) = static_cast<Index>(random() % rows);
  return Array(drawn);
}

Events<Host> get_events(const Request& request) {
  std::mt19937_64 random(request.seed);
  const bool seeded = request.files.empty();
  const Index wanted = request.events.value_or(default_events);
  Events<Host> events =
      seeded ? make_events(std::min(wanted, most_made_events), random) : read_events(request.files);
  const bool drawn = seeded ? wanted > most_made_events : request.events.has_value();
  if (drawn) {
    const auto rows = draw_rows(events.met.size(), wanted, random);
    events = {take(events.jets, rows), take(events.electrons, rows), take(events.muons, rows),
              take(events.met, rows)};
  }
  if (!request.muons.empty()) {
    const auto muons = read_muons(request.muons);
    const Index count = events.met.size();
    events.muons = drawn || muons.size() < count
                       ? take(muons, draw_rows(muons.size(), count, random))
                       : muons.part(0, count);
  }
  events.met.workspace().release_memory();
  return events;
}

}  // namespace

bool holds_saved_events(const std::string& path) {
  try {
    return ArrowTable(path).names() == saved_names();
  } catch (const serrate::ArrayError&) {
    return false;
  }
}

Report analyse(const Request& request) {
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  const Events<Host> events = get_events(request);
  if (!request.write.empty()) write_events(request.write, events);
  if (request.on_host) return answer<Host>(events, request.repeat);
  return answer<Kokkos::DefaultExecutionSpace>(events, request.repeat);
}

}  // namespace adl
