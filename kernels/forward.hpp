// What a header of kernels includes. It does not include Kokkos.
#pragma once

#include <utility>

#include <serrate/core/span.hpp>
#include <serrate/core/status.hpp>

namespace serrate {

template <class Space>
class Context;

namespace detail {

/// The forwarding layer, defined with `Context`.
template <class Space>
struct Forward;

}  // namespace detail
}  // namespace serrate

/// Defines the public `serrate::group::name(context, arguments...)`, which takes Views where
/// `serrate::detail::group::name` takes spans.
#define SERRATE_PUBLISH(group, name)                                                               \
  namespace serrate::group {                                                                       \
  template <class Space, class... Arguments>                                                       \
  Status name(Context<Space>& context, const Arguments&... arguments) {                            \
    using Forward = ::serrate::detail::Forward<Space>;                                             \
    auto& engine = Forward::engine(context);                                                       \
    const auto kernel = [](auto& own,                                                              \
                           auto... all) -> decltype(::serrate::detail::group::name(own, all...)) { \
      ::serrate::detail::group::name(own, all...);                                                 \
    };                                                                                             \
    return engine.call(#group "::" #name, [&] {                                                    \
      Forward::run(engine, kernel, Forward::adapt(engine, arguments)...);                          \
    });                                                                                            \
  }                                                                                                \
  }
