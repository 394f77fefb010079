#include <numbers>
#include <random>

#include "analysis.hpp"

namespace demo {
namespace {

void add_muon(Events& events, double pt, double eta, double phi, int charge) {
  const double pz = pt * std::sinh(eta);
  events.muons.push_back({static_cast<float>(std::hypot(pt, pz, muon_mass)),
                          static_cast<float>(pt * std::cos(phi)),
                          static_cast<float>(pt * std::sin(phi)), static_cast<float>(pz), charge});
  events.pt.push_back(static_cast<float>(pt));
}

}  // namespace

Events make_events(Index count) {
  std::mt19937_64 random(2012);
  std::poisson_distribution<int> soft_muons(2);
  std::exponential_distribution<double> soft_pt(1 / 8.0);
  std::uniform_real_distribution<double> any_eta(-2.4, 2.4);
  std::uniform_real_distribution<double> any_phi(-std::numbers::pi, std::numbers::pi);
  std::cauchy_distribution<double> resonance(z_mass, 1.25);

  Events events;
  events.offsets.push_back(0);
  for (Index event = 0; event < count; ++event) {
    for (int left = soft_muons(random); left > 0; --left) {
      const double pt = 3 + soft_pt(random);
      const double eta = any_eta(random);
      const double phi = any_phi(random);
      add_muon(events, pt, eta, phi, random() % 2 == 0 ? 1 : -1);
    }
    if (random() % 4 == 0) {
      // Two light particles back to back have the mass 2 pt cosh(half their gap in eta).
      const double eta = any_eta(random);
      const double other_eta = any_eta(random);
      const double phi = any_phi(random);
      const double pt = std::abs(resonance(random)) / (2 * std::cosh((eta - other_eta) / 2));
      add_muon(events, pt, eta, phi, 1);
      add_muon(events, pt, other_eta, phi + std::numbers::pi, -1);
    }
    events.offsets.push_back(std::ssize(events.muons));
  }
  return events;
}

}  // namespace demo
