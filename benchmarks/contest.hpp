// How primitives.cpp times our code and its rivals on device arrays.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include <serrate/harness/names.hpp>
#include <serrate/kernels/primitives/device/engine.hpp>

#include "results.hpp"
#include "timer.hpp"

namespace serrate::detail::benchmarks {

template <class T>
using Array = Kokkos::View<T*, DeviceSpace>;

inline auto over(Index count) {
  return Kokkos::RangePolicy<DeviceSpace, Kokkos::IndexType<Index>>(0, count);
}

template <class... Items>
Index bytes_of(const Array<Items>&... arrays) {
  return static_cast<Index>(((arrays.size() * sizeof(Items)) + ...));
}

template <class T>
catalog::Argument buffer(const Array<T>& array) {
  return {array.data(), static_cast<Index>(array.size())};
}
inline catalog::Argument scalar(Index value) { return {nullptr, 0, value}; }

inline double fenced_seconds(const std::function<void()>& launch) {
  const auto call = [&, space = DeviceSpace()] {
    launch();
    space.fence();
  };
  return median_seconds({call}, 5);
}

/// What all contests share.
struct Track {
  explicit Track(Index items) : size(items) {
    const Array<char> from("from", std::size_t{1} << 30);
    const Array<char> to("to", from.size());
    const auto copy = [&] { Kokkos::deep_copy(engine.space(), to, from); };
    copy_bytes_per_second = static_cast<double>(bytes_of(from, to)) / fenced_seconds(copy);
  }

  /// The span of an array, within `call`.
  template <class T>
  Out<T> span(const Array<T>& array) {
    return {array.data(), static_cast<Index>(array.size()), engine.fault()};
  }

  void call(const std::function<void()>& body) { require(engine.call("benchmark", body)); }

  static void require(const Status& status) {
    if (!status.ok()) throw std::runtime_error(to_string(status));
  }

  Index size;
  DeviceEngine engine{DeviceSpace()};
  double copy_bytes_per_second = 0;
  std::vector<Measurement> rows;
};

/// One measurement: first `ours` or `kernel`, and then each `rival`. All write the same output.
class Contest {
 public:
  struct Title {
    std::string name;
    std::string types;
    std::string shape;
    std::string variant;
    Yardstick yardstick = Yardstick::copy;
  };

  template <class T>
  Contest(Track& track, const Title& title, Index bytes, const Array<T>& output)
      : track_(track),
        row_(track.rows.size()),
        output_(reinterpret_cast<unsigned*>(output.data()), bytes_of(output) / sizeof(unsigned)),
        expected_("expected", output_.size()) {
    track.rows.push_back({title.name,
                          title.types,
                          title.shape,
                          title.variant,
                          "cuda",
                          "tuned",
                          title.yardstick,
                          track.size,
                          bytes,
                          bytes,
                          0,
                          0,
                          track.copy_bytes_per_second,
                          "",
                          {}});
  }

  /// Times primitives, which `body` launches on the track's engine.
  void ours(const std::function<void()>& body) {
    time_ours([&] { track_.call(body); });
  }

  /// Times the catalog's kernel that has the contest's name, for int64 and float32.
  void kernel(const std::vector<catalog::Argument>& arguments) {
    const auto& all = harness::kernel_named(row().kernel).specialisations;
    const auto wide = std::ranges::find_if(all, [](const catalog::Specialisation& each) {
      return std::ranges::all_of(each.parameters, [](catalog::Parameter parameter) {
        using enum catalog::Type;
        return parameter.type == int64 || parameter.type == float32 ||
               parameter.role == catalog::Role::scalar;
      });
    });
    time_ours([&] { Track::require(wide->run(track_.engine, arguments)); });
  }

  void rival(const std::string& name, const std::function<void()>& launch) {
    Kokkos::deep_copy(output_, 0);
    const double seconds = fenced_seconds(launch);
    Index differences = 0;
    Kokkos::parallel_reduce(over(static_cast<Index>(output_.size())),
                            Differences{output_, expected_}, differences);
    if (differences != 0 && row().error.empty()) row().error = "the output differs from " + name;
    row().rivals.push_back({name, seconds, false, ""});
  }

  struct Differences {
    Array<unsigned> a;
    Array<unsigned> b;
    KOKKOS_FUNCTION void operator()(Index i, Index& count) const { count += a(i) != b(i) ? 1 : 0; }
  };

 private:
  Measurement& row() { return track_.rows[row_]; }

  void time_ours(const std::function<void()>& call) {
    Kokkos::deep_copy(output_, 0);
    track_.engine.arena().release();
    try {
      row().seconds = median_seconds({call}, 5);
    } catch (const std::runtime_error& error) {
      row().error = error.what();
    }
    row().scratch_bytes = static_cast<Index>(track_.engine.arena().peak());
    Kokkos::deep_copy(expected_, output_);
  }

  Track& track_;
  std::size_t row_;
  Array<unsigned> output_;
  Array<unsigned> expected_;
};

}  // namespace serrate::detail::benchmarks
