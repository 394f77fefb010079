// The eight IRIS-HEP ADL benchmark queries. Each gives the values of its histogram.
#include <numbers>

#include <serrate/arrays.hpp>

#include "answer.hpp"

// nvcc calls a KOKKOS_LAMBDA indirectly on the host, so the host's copy of this file has plain
// ones.
#ifdef ADL_ON_GPU
#define LAMBDA KOKKOS_LAMBDA
using Space = Kokkos::DefaultExecutionSpace;
#else
#define LAMBDA [=]
using Space = adl::Host;
#endif

namespace adl {
namespace {

using serrate::Maybe;
using serrate::Tuple;
using Data = Events<Space>;
using Values = Array<float, Space>;

constexpr float top_mass = 172.5F;
constexpr float z_mass = 91.2F;
constexpr float pi = std::numbers::pi_v<float>;

struct Momentum {
  float x, y, z, t;
};

/// A momentum with one more property: a b-tag or a lepton's kind.
template <class Tag>
struct Tagged {
  Momentum p;
  Tag tag;
};

template <class Particle>
KOKKOS_INLINE_FUNCTION Momentum momentum(const Particle& p) {
  const float e = Kokkos::exp(p.eta);  // The host's sinh takes several times as long.
  const float z = p.pt * (e - 1 / e) / 2;
  const float t = Kokkos::sqrt(p.pt * p.pt + z * z + p.mass * p.mass);
  return {p.pt * Kokkos::cos(p.phi), p.pt * Kokkos::sin(p.phi), z, t};
}

KOKKOS_INLINE_FUNCTION Momentum operator+(Momentum a, Momentum b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.t + b.t};
}

KOKKOS_INLINE_FUNCTION float mass(Momentum p) {
  return Kokkos::sqrt(Kokkos::max(p.t * p.t - p.x * p.x - p.y * p.y - p.z * p.z, 0.0F));
}

/// Whether a jet is at least 0.4 from every lepton with pT > 10.
KOKKOS_INLINE_FUNCTION bool isolated(Jet jet, List<Lepton> leptons) {
  bool clear = true;
  for (const Lepton lepton : leptons) {
    const float eta = jet.eta - lepton.eta;
    const float turn = jet.phi - lepton.phi;
    const float phi = turn - 2 * pi * Kokkos::floor(turn / (2 * pi) + 0.5F);
    clear &= (lepton.pt <= 10) | (eta * eta + phi * phi >= 0.4F * 0.4F);
  }
  return clear;
}

Values q1(const Data& events) { return events.met[&Met::pt]; }

Values q2(const Data& events) { return flatten(events.jets[&Jet::pt]); }

Values q3(const Data& events) {
  return each(events.jets)
      .filter(LAMBDA(Jet jet) { return Kokkos::abs(jet.eta) < 1; })
      .transform(LAMBDA(Jet jet) { return jet.pt; })
      .flatten();
}

Values q4(const Data& events) {
  const auto hard = each(events.jets).transform(LAMBDA(Jet jet) { return jet.pt > 40; }).sum();
  return select(events.met[&Met::pt], transform(
                                          hard, LAMBDA(Index jets) { return jets >= 2; }));
}

Values q5(const Data& events) {
  using Muon = Tagged<int>;
  const auto muon = LAMBDA(Lepton mu) { return Muon{momentum(mu), mu.charge}; };
  const auto is_z = LAMBDA(Muon a, Muon b) {
    const float m = mass(a.p + b.p);
    return (a.tag != b.tag) & (m > 60) & (m < 120);
  };
  return select(events.met[&Met::pt], pairs(events.muons, muon).any(is_z));
}

/// Both histograms in one array: every trijet pT, then every b-tag value.
Values q6(const Data& events) {
  using J = Tagged<float>;
  const auto jet = LAMBDA(Jet j) { return J{momentum(j), j.btag}; };
  const auto distance = LAMBDA(J a, J b, J c) {
    return Kokkos::abs(mass(a.p + b.p + c.p) - top_mass);
  };
  const auto pt_and_btag = LAMBDA(J a, J b, J c) {
    const Momentum p = a.p + b.p + c.p;
    return Tuple(Kokkos::sqrt(p.x * p.x + p.y * p.y), Kokkos::max({a.tag, b.tag, c.tag}));
  };
  const auto best = drop_none(triples(events.jets, jet).min(distance, pt_and_btag));
  return concatenate(best.member<0>(), best.member<1>());
}

Values q7(const Data& events) {
  const auto counted = LAMBDA(Jet jet, List<Lepton> electrons, List<Lepton> muons) {
    return isolated(jet, electrons) && isolated(jet, muons) ? jet.pt : 0;
  };
  const auto hard = each(events.jets).filter(LAMBDA(Jet jet) { return jet.pt > 30; });
  return hard.with(events.electrons).with(events.muons).transform(counted).sum();
}

/// A lepton with a number that is the negative of its antiparticle's.
struct Flavoured {
  Lepton lepton;
  std::int8_t id;
};

Array<List<Flavoured>, Space> with_id(const Array<List<Lepton>, Space>& leptons, int flavour) {
  const auto id = LAMBDA(Lepton lepton) {
    return static_cast<std::int8_t>(flavour * lepton.charge);
  };
  return serrate::zip<Flavoured>(leptons, each(leptons).transform(id).lists());
}

Values q8(const Data& events) {
  using L = Tagged<int>;
  using Z = Maybe<Tuple<Index, Index>>;
  const auto three = LAMBDA(List<Lepton> e, List<Lepton> mu) { return e.size() + mu.size() >= 3; };
  const auto busy = transform(events.electrons, events.muons, three);
  const auto both = concatenate(with_id(select(events.electrons, busy), 11),
                                with_id(select(events.muons, busy), 13), serrate::Axis::inner);
  const auto z = pairs(
                     both,
                     LAMBDA(Flavoured f) {
                       return L{momentum(f.lepton), f.id};
                     })
                     .filter(LAMBDA(L a, L b) { return a.tag == -b.tag; })
                     .argmin(LAMBDA(L a, L b) { return Kokkos::abs(mass(a.p + b.p) - z_mass); });
  const auto leptons = both[&Flavoured::lepton];
  const auto is_other = LAMBDA(Index i, List<Lepton>, Z pair) {
    return pair && i != pair->get<0>() && i != pair->get<1>();
  };
  const auto pt = LAMBDA(Index i, List<Lepton> all, Z) { return all[i].pt; };
  const auto lead = each(local_index(leptons)).with(leptons).with(z).filter(is_other).argmax(pt);
  const auto transverse_mass = LAMBDA(Maybe<Lepton> l, Met met)->Maybe<float> {
    if (!l) return {};
    return Kokkos::sqrt(2 * l->pt * met.pt * (1 - Kokkos::cos(l->phi - met.phi)));
  };
  return drop_none(transform(at(leptons, lead), select(events.met, busy), transverse_mass));
}

}  // namespace

template <class On>
Report answer(const Events<Host>& events, int repeat) {
  return time_queries<On>({q1, q2, q3, q4, q5, q6, q7, q8}, events, repeat);
}
template Report answer<Space>(const Events<Host>& events, int repeat);

}  // namespace adl
