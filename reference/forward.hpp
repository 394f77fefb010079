// The forwarding layer of the reference: makes spans of the caller's containers.
#pragma once

#include <ranges>
#include <type_traits>
#include <vector>

#include <serrate/core/call.hpp>
#include <serrate/core/footprint.hpp>
#include <serrate/core/status.hpp>

namespace serrate::detail::reference {

/// The outcome of a kernel whose greatest offset or index is `greatest`.
template <OffsetType Offset>
Check check_fit(Index greatest) {
  return greatest > highest_offset<Offset> ? fail(Error::offset_overflow) : pass;
}

/// One call of a reference kernel.
class ReferenceCall {
 public:
  explicit ReferenceCall(const char* kernel) : kernel_(kernel) {}

  Fault fault() { return Fault(&faulted_); }

  /// What a kernel takes for a scalar, a contiguous buffer or a container of buffers.
  template <class Argument>
  auto adapt(Argument& argument) {
    if constexpr (std::is_arithmetic_v<Argument>) {
      return argument;
    } else if constexpr (std::ranges::range<std::ranges::range_value_t<Argument>>) {
      std::vector<Extent>& rows = footprint_.table();
      for (auto& row : argument) {
        const void* data = std::ranges::data(row);
        rows.push_back({const_cast<void*>(data), std::ranges::ssize(row)});
      }
      using Item = std::remove_pointer_t<decltype(std::ranges::data(*std::begin(argument)))>;
      return AnyTable<Item>(make_span(rows.data(), rows.size(), fault()), rows);
    } else {
      static_assert(std::ranges::contiguous_range<Argument>,
                    "a reference kernel takes contiguous buffers such as std::vector or std::span");
      return make_span(std::ranges::data(argument), std::ranges::size(argument), fault());
    }
  }

  /// Runs a kernel, which returns a `Check`, or nothing if its contract has no errors.
  template <class Body>
  Status run(const Body& body) {
    Check check;
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
    } else {
      check = body();
    }
    return conclude(kernel_, check, faulted_ != 0);
  }

  /// As `run`, unless an output overlaps another of the arguments.
  template <class Kernel, class... Arguments>
  Status run_apart(const Kernel& kernel, const Arguments&... arguments) {
    if (footprint_.has_overlapping_output<Kernel>(arguments...)) {
      return {Error::output_overlaps, none, none, kernel_};
    }
    return run([&] { return kernel(arguments...); });
  }

 private:
  const char* kernel_;
  int faulted_ = 0;
  Footprint footprint_;
};

}  // namespace serrate::detail::reference

/// Defines the public `serrate::reference::group::name(arguments...)`.
#define SERRATE_PUBLISH_REFERENCE(group, name)                                           \
  namespace serrate::reference::group {                                                  \
  template <class... Arguments>                                                          \
  Status name(Arguments&&... arguments) {                                                \
    ::serrate::detail::reference::ReferenceCall call(#group "::" #name);                 \
    const auto kernel =                                                                  \
        [](auto... all) -> decltype(::serrate::detail::reference::group::name(all...)) { \
      return ::serrate::detail::reference::group::name(all...);                          \
    };                                                                                   \
    return call.run_apart(kernel, call.adapt(arguments)...);                             \
  }                                                                                      \
  }
