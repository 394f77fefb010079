// The parallel kernels of reference/reducers_complex_extrema.hpp, which has their contracts.
#pragma once

#include <type_traits>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

template <class Engine, FloatType Real>
void argmax_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists);

template <class Engine, FloatType Real>
void argmin_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists);

template <class Engine, FloatType Real>
void max_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity);

template <class Engine, FloatType Real>
void min_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, argmax_complex)
SERRATE_PUBLISH(reducers, argmin_complex)
SERRATE_PUBLISH(reducers, max_complex)
SERRATE_PUBLISH(reducers, min_complex)
