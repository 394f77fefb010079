// Looks for Z bosons. In each event, of the pairs of muons with opposite charges, it picks the one
// whose mass is nearest the Z's. It also sums each event's transverse momentum.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include <serrate/core/status.hpp>

namespace demo {

using serrate::Index;

// Energies, momenta and masses are in GeV.
inline constexpr double muon_mass = 0.10566;
inline constexpr double z_mass = 91.188;

struct Muon {
  float energy;
  float px;
  float py;
  float pz;
  int charge;
};

struct Events {
  std::vector<Index> offsets;  ///< The muons of event `i` are `[offsets[i], offsets[i + 1])`.
  std::vector<Muon> muons;
  std::vector<float> pt;  ///< Each muon's transverse momentum.

  [[nodiscard]] Index count() const { return std::ssize(offsets) - 1; }
};

struct Results {
  std::vector<Index> best;  ///< Each event's pair, counted over all events; -1 if it has none.
  std::vector<float> miss;  ///< Each pair's `distance_from_z`.
  std::vector<float> total_pt;
  double seconds;
};

/// Seeded events: a few soft muons each, and in one of four the decay of a Z.
Events make_events(Index count);

Results analyse_on_reference(const Events& events);
Results analyse_on_kokkos(const Events& events);

/// How far the mass of a pair is from the Z's; infinite for equal charges. A product of two floats
/// is exact as a double, so that every processor gives the same bits, with or without fused steps.
KOKKOS_INLINE_FUNCTION float distance_from_z(const Muon& a, const Muon& b) {
  const double dot =
      double{a.energy} * b.energy - double{a.px} * b.px - double{a.py} * b.py - double{a.pz} * b.pz;
  const double mass = Kokkos::sqrt(Kokkos::abs(2 * dot + 2 * (muon_mass * muon_mass)));
  return a.charge == b.charge ? INFINITY : static_cast<float>(Kokkos::abs(mass - z_mass));
}

inline void require(const serrate::Status& status) {
  if (!status.ok()) throw std::runtime_error(to_string(status));
}

/// The shortest of five runs, of which the first allocates the buffers.
template <class Analysis>
double best_seconds(Analysis& analysis) {
  double best = INFINITY;
  for (int round = 0; round < 5; ++round) {
    const Kokkos::Timer timer;
    analysis.run();
    best = std::min(best, timer.seconds());
  }
  return best;
}

}  // namespace demo
