// Bins particles into the cells of a grid.
#pragma once

#include <serrate/arrays.hpp>

namespace jobs {

/// A particle in the unit cube.
struct Particle {
  float position[3];
  float mass;

  bool operator==(const Particle&) const = default;
};

KOKKOS_INLINE_FUNCTION int cell_of(const Particle& particle, int side) {
  int cell = 0;
  for (const float x : particle.position) {
    cell = cell * side + Kokkos::min(static_cast<int>(x * static_cast<float>(side)), side - 1);
  }
  return cell;
}

/// The particles of each cell, for a grid of `side` cells along each axis.
inline serrate::Array<serrate::List<Particle>> bin_particles(
    const serrate::Array<Particle>& particles, int side) {
  const auto cell = KOKKOS_LAMBDA(const Particle& particle) { return cell_of(particle, side); };
  return group_by(particles, transform(particles, cell), side * side * side);
}

}  // namespace jobs
