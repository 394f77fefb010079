// How a file of catalog/families/ enters its kernels. All but the names and errors is deduced.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include <serrate/catalog/catalog.hpp>
#include <serrate/core/call.hpp>
#include <serrate/core/type_lists.hpp>
#include <serrate/kernels/engine/host_engine.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::catalog {

/// Describes a kernel's parameter of type `T`, and makes it from an `Argument`. Without an engine,
/// the reference is being called.
template <class T>
struct Unpack {
  static constexpr Parameter parameter{Role::scalar, type_of<T>()};
  static T from(const Argument& argument, Fault /*fault*/, EngineBase* /*engine*/) {
    if constexpr (std::is_floating_point_v<T>) return static_cast<T>(argument.real);
    return static_cast<T>(argument.integer);
  }
};

template <class Span, Role role>
struct UnpackSpan {
  static constexpr Parameter parameter{role, type_of<typename Span::Item>()};
  static Span from(const Argument& argument, Fault fault, EngineBase* /*engine*/) {
    return {static_cast<typename Span::Item*>(argument.data), argument.size, fault};
  }
};

template <class Span, Role role>
struct UnpackTable {
  static constexpr Parameter parameter{role, type_of<typename Span::Item>()};
  static Table<Span> from(const Argument& argument, Fault fault, EngineBase* engine) {
    const std::span rows(static_cast<const Extent*>(argument.data),
                         static_cast<std::size_t>(argument.size));
    return AnyTable<typename Span::Item>(
        engine == nullptr ? make_span(rows.data(), rows.size(), fault) : engine->upload(rows),
        rows);
  }
};

template <class T>
struct Unpack<In<T>> : UnpackSpan<In<T>, Role::in> {};
template <class T>
struct Unpack<Out<T>> : UnpackSpan<Out<T>, Role::out> {};
template <class T>
struct Unpack<InOut<T>> : UnpackSpan<InOut<T>, Role::in_out> {};
template <class T>
struct Unpack<Table<In<T>>> : UnpackTable<In<T>, Role::table_in> {};
template <class T>
struct Unpack<Table<Out<T>>> : UnpackTable<Out<T>, Role::table_out> {};

template <class... Parameters, class Function>
auto call_unpacked(const Function& function, Arguments arguments, Fault fault, EngineBase* engine) {
  return [&]<std::size_t... k>(std::index_sequence<k...>) {
    return function(Unpack<Parameters>::from(arguments[k], fault, engine)...);
  }
  (std::index_sequence_for<Parameters...>());
}

/// `Reference` and `Parallel` are stateless lambdas that pass their arguments on to the kernel.
template <class Reference, class Parallel, class... Parameters>
Specialisation specialise(const char* cpp_name, Reference /*reference*/, Parallel /*parallel*/,
                          void (* /*signature*/)(HostEngine&, Parameters...)) {
  Specialisation result{cpp_name, {Unpack<Parameters>::parameter...}, nullptr, nullptr, nullptr};
  result.reference = [](const char* name, Arguments arguments) {
    reference::ReferenceCall call(name);
    return call.run([&] {
      return call_unpacked<Parameters...>(Reference(), arguments, call.fault(), nullptr);
    });
  };
  result.on_host = [](EngineBase& engine, Arguments arguments) {
    const auto run = [&](auto... all) { Parallel()(static_cast<HostEngine&>(engine), all...); };
    call_unpacked<Parameters...>(run, arguments, engine.fault(), &engine);
  };
#ifdef SERRATE_HAS_KOKKOS
  result.on_kokkos = [](EngineBase& engine, Arguments arguments) {
    const auto run = [&](auto... all) { Parallel()(as_kokkos(engine), all...); };
    call_unpacked<Parameters...>(run, arguments, engine.fault(), &engine);
  };
#endif
  return result;
}

struct Entry {
  std::string_view name;
  std::vector<Specialisation> specialisations;
  std::string_view parameter_names;  ///< Separated by spaces.
  std::vector<Error> errors;
};

/// A static one of these adds a family's kernels to the catalog.
struct Family {
  Family(std::string_view family, std::initializer_list<Entry> entries,
         Origin origin = Origin::awkward);
};

}  // namespace serrate::detail::catalog

// NOLINTBEGIN(bugprone-macro-parentheses): `kernel` names a template
#define SERRATE_SPECIALISE(kernel, ...)                                       \
  specialise(                                                                 \
      #kernel, [](auto... all) { return detail::reference::kernel(all...); }, \
      [](auto& engine, auto... all) { detail::kernel(engine, all...); },      \
      &detail::kernel<HostEngine __VA_OPT__(, ) __VA_ARGS__>),
// NOLINTEND(bugprone-macro-parentheses)

/// A catalog line: upstream's name, ours, a list of core/type_lists.hpp, the parameters' names,
/// and then the errors of the contract.
#define SERRATE_ENTRY(name, kernel, TYPES, parameter_names, ...) \
  (Entry{name, {TYPES(SERRATE_SPECIALISE, kernel)}, parameter_names, {__VA_ARGS__}})
