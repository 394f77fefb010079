#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <serrate/core/call.hpp>
#include <serrate/kernels/engine/host_engine.hpp>
#include <serrate/kernels/engine/instance_state.hpp>
#include <serrate/kernels/engine/kokkos_engine.hpp>
#include <serrate/kernels/forward.hpp>

namespace serrate {

/// When a kernel reports its error.
enum class Errors : std::uint8_t {
  immediate,  ///< A call waits for its work and returns its status.
  deferred,   ///< A call enqueues its work and returns ok; `Context::wait` has the first failure.
};

/// Which form of the primitives runs. The results are the same.
enum class Form : std::uint8_t {
  tuned,     ///< The fastest for the space, with warp intrinsics or vector instructions.
  portable,  ///< Plain Kokkos, the same source on every space.
};

namespace detail {

[[noreturn]] inline void refuse_after_finalize() {
  throw std::logic_error(
      "serrate::Context: Kokkos is finalised; use contexts only before Kokkos::finalize");
}

inline void require_kokkos() {
  if (Kokkos::is_finalized()) refuse_after_finalize();
  if (Kokkos::is_initialized()) return;
  throw std::logic_error("serrate::Context: call Kokkos::initialize before making a context");
}

}  // namespace detail

/// Where kernels run: an execution space instance, with scratch memory that calls reuse. One
/// thread uses a context at a time. Making or using one throws std::logic_error unless Kokkos is
/// initialised, and while its stream is being captured in a CUDA graph. `Kokkos::finalize` takes
/// its instance and its memory away, so it may be destroyed after that.
template <class Space = Kokkos::DefaultExecutionSpace>
class Context {
  static_assert(Kokkos::is_execution_space_v<Space>, "a Context takes a Kokkos execution space");
  static constexpr bool on_host = detail::is_host_space<Space>;

 public:
  /// Uses the default instance.
  explicit Context(Errors errors = Errors::immediate, Form form = Form::tuned)
      : Context(default_instance(), errors, form) {}

  explicit Context(const Space& instance, Errors errors = Errors::immediate,
                   Form form = Form::tuned) {
    detail::require_kokkos();
    state_ = std::make_unique<State>(instance);
    state_->engine = make_engine(form);
    set_errors(errors);
    set_form(form);
  }

  [[nodiscard]] const Space& instance() const { return *state().instance; }

  /// A failure that is still pending when errors become immediate is returned by the next call.
  void set_errors(Errors errors) { engine().set_deferred(errors == Errors::deferred); }

  void set_form(Form form) {
    if (on_host && engine().is_kokkos() != (form == Form::portable)) {
      std::unique_ptr<detail::EngineBase> next = make_engine(form);
      next->take_over(engine());
      state().engine = std::move(next);
    }
    engine().tuning().portable = form == Form::portable;
  }

  /// Waits for all calls, and returns the first failure since the last wait.
  Status wait() {
    engine().refuse_capture();
    return engine().wait();
  }

  /// Frees the scratch memory; later calls allocate it again. Blocks.
  void release_scratch() {
    if (!state_->instance) return;
    engine().refuse_capture();
    engine().arena().release();
  }

 private:
  friend struct detail::Forward<Space>;

  using State = detail::InstanceState<Space>;

  static Space default_instance() {
    detail::require_kokkos();
    return Space();
  }

  [[nodiscard]] State& state() const {
    if (!state_->instance) detail::refuse_after_finalize();
    return *state_;
  }

  [[nodiscard]] detail::EngineBase& engine() const { return *state().engine; }

  std::unique_ptr<detail::EngineBase> make_engine([[maybe_unused]] Form form) {
    if constexpr (on_host) {
      if (form == Form::tuned) return std::make_unique<detail::HostEngine>(state().threads.get());
      return std::make_unique<detail::KokkosEngine>(detail::on_host_like(instance()));
    } else {
      return std::make_unique<detail::KokkosEngine>(instance());
    }
  }

  std::unique_ptr<State> state_;
};

namespace detail {

template <class Space>
struct Forward {
  static EngineBase& engine(Context<Space>& context) { return context.engine(); }

  /// `kernel(engine, arguments...)` takes either kind of engine.
  template <class Kernel, class... Arguments>
  static void run(EngineBase& engine, const Kernel& kernel, const Arguments&... arguments) {
    const auto on_kokkos =
        [&](auto... all) -> std::invoke_result_t<Kernel, KokkosEngine&, decltype(all)...> {
      kernel(as_kokkos(engine), all...);
    };
    if (engine.footprint().has_overlapping_output<decltype(on_kokkos)>(arguments...)) {
      return engine.fail(Error::output_overlaps);
    }
    if constexpr (Context<Space>::on_host) {
      if (!engine.is_kokkos()) return kernel(static_cast<HostEngine&>(engine), arguments...);
    }
    on_kokkos(arguments...);
  }

  /// What a kernel takes for a scalar, a View or a container of Views.
  template <class Argument>
  static auto adapt([[maybe_unused]] EngineBase& engine, const Argument& argument) {
    if constexpr (std::is_arithmetic_v<Argument>) {
      return argument;
    } else if constexpr (Kokkos::is_view_v<Argument>) {
      return make_span(data_of(argument), argument.extent(0), engine.fault());
    } else {
      static_assert(
          requires { requires Kokkos::is_view_v<typename Argument::value_type>; },
          "a kernel takes numbers, Kokkos::Views and, for a table, a container of Views");
      std::vector<Extent>& rows = engine.footprint().table();
      rows.clear();
      for (const auto& view : argument) {
        const void* data = data_of(view);
        rows.push_back({const_cast<void*>(data), static_cast<Index>(view.extent(0))});
      }
      return AnyTable<typename Argument::value_type::value_type>(engine.upload<Extent>(rows), rows);
    }
  }

 private:
  template <class View>
  static auto* data_of(const View& view) {
    static_assert(View::rank() == 1, "a kernel takes Views of rank 1");
    static_assert(!std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>,
                  "a kernel takes contiguous Views, not LayoutStride");
    static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                  "the context's execution space cannot access this View's memory space");
    return view.data();
  }
};

}  // namespace detail
}  // namespace serrate
