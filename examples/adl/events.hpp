#pragma once

#include <serrate/arrays/operations.hpp>

#include "analysis.hpp"

namespace adl {

using serrate::Array;
using serrate::Index;
using serrate::List;
using Host = Kokkos::DefaultHostExecutionSpace;

struct Jet {
  float pt, eta, phi, mass, btag;
};

struct Lepton {
  float pt, eta, phi, mass;
  int charge;
};

/// The missing transverse momentum.
struct Met {
  float pt, phi;
};

template <class Space>
struct Events {
  Array<List<Jet>, Space> jets;
  Array<List<Lepton>, Space> electrons;
  Array<List<Lepton>, Space> muons;
  Array<Met, Space> met;
};

/// Runs the queries. queries.cpp is compiled once for the host and once for a GPU.
template <class Space>
Report answer(const Events<Host>& events, int repeat);

}  // namespace adl
