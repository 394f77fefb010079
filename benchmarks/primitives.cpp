// serrate-primitives: the device primitives beside CUB and plain Kokkos, and three checked kernels
// beside twins that check nothing. A rival counts only if its output equals ours.
#include <thrust/iterator/counting_iterator.h>

#include <Kokkos_Core.hpp>
#include <charconv>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <iostream>

#include <serrate/harness/draws.hpp>
#include <serrate/harness/names.hpp>
#include <serrate/harness/space.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

#include "contest.hpp"
#include "report.hpp"
#include "suite.hpp"

namespace serrate::detail::benchmarks {
namespace {

/// Times a CUB algorithm, given as `run(temporary, bytes)`, with its temporary storage in hand.
template <class Run>
void race_cub(Contest& contest, const Run& run) {
  std::size_t bytes = 0;
  const auto call = [&](void* temporary) {
    const cudaError_t error = run(temporary, bytes);
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
  };
  call(nullptr);
  const Array<char> temporary("temporary", bytes + 1);
  contest.rival("CUB", [&] { call(temporary.data()); });
}

cudaStream_t stream() { return DeviceSpace().cuda_stream(); }

/// Seeded integers from `low` to `high`, as items of type `T`.
template <class T>
Array<T> random_items(Index count, Index low, Index high) {
  const Array<T> items("items", count);
  const auto draw = KOKKOS_LAMBDA(Index i) {
    auto bits = static_cast<std::uint64_t>(i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 32)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 29)) * 0x94d049bb133111eb;
    items(i) = static_cast<T>(low + static_cast<Index>(bits >> 16) % (high - low + 1));
  };
  Kokkos::parallel_for(over(count), draw);
  return items;
}

/// The offsets of lists that hold `size` items, or of `size` lists of at least one item.
Array<Index> draw_list_offsets(harness::Shape shape, Index size, bool size_counts_lists) {
  const catalog::Kernel& kernel = harness::kernel_named("ListArray_validity");
  harness::Draft draft(kernel, kernel.specialisations.front(),
                       {1, size, shape, 0, harness::Purpose::benchmark}, size_counts_lists);
  harness::Lengths lengths;
  lengths.least = size_counts_lists ? 1 : 0;
  const harness::Integers offsets = harness::running_sum(draw_lengths(draft, lengths));
  const Array<Index> copy("offsets", offsets.size());
  Kokkos::deep_copy(copy,
                    Kokkos::View<const Index*, Kokkos::HostSpace>(offsets.data(), offsets.size()));
  return copy;
}

void our_scan(DeviceEngine& engine, Out<Index> sums, In<Index> terms) {
  const auto term = SERRATE_LAMBDA(Index i) { return terms[i]; };
  scan(engine, terms.size() - 1, Add{}, term, StoreTo(sums));
}

void time_scan(Track& track) {
  const Index count = track.size;
  const auto terms = random_items<Index>(count, 0, 6);
  const Array<Index> sums("sums", count);
  Contest contest(track, {"scan", "int64", "flat", ""}, 16 * count, sums);
  contest.ours([&] { our_scan(track.engine, track.span(sums), track.span(terms)); });
  race_cub(contest, [&](void* temporary, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(temporary, bytes, terms.data(), sums.data(), count,
                                         stream());
  });
  const auto step = KOKKOS_LAMBDA(Index i, Index & sum, bool last_pass) {
    if (last_pass) sums(i) = sum;
    sum += terms(i);
  };
  contest.rival("parallel_scan", [&] { Kokkos::parallel_scan(over(count), step); });
}

void our_compact(DeviceEngine& engine, Out<Index> positions, In<std::int8_t> mask) {
  const auto keep = SERRATE_LAMBDA(Index i) { return mask[i] != 0; };
  const auto emit = SERRATE_LAMBDA(Index i, Index rank) { positions.store(rank, i); };
  compact(engine, mask.size(), keep, emit);
}

void time_compact(Track& track, Index percent_dropped) {
  const Index count = track.size;
  const auto mask = random_items<std::int8_t>(count, 0, 100 / percent_dropped - 1);
  const auto add_kept = KOKKOS_LAMBDA(Index i, Index & sum) { sum += mask(i) != 0 ? 1 : 0; };
  Index kept = 0;
  Kokkos::parallel_reduce(over(count), add_kept, kept);
  const Array<Index> positions("positions", kept);
  const Array<Index> total("total", 1);
  Contest contest(track, {"compact", "int8", "flat", std::to_string(percent_dropped) + "%"},
                  count + 8 * kept, positions);
  contest.ours([&] { our_compact(track.engine, track.span(positions), track.span(mask)); });
  race_cub(contest, [&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(temporary, bytes, thrust::counting_iterator<Index>(0),
                                      mask.data(), positions.data(), total.data(), count, stream());
  });
  const auto step = KOKKOS_LAMBDA(Index i, Index & rank, bool last_pass) {
    if (mask(i) == 0) return;
    if (last_pass) positions(rank) = i;
    ++rank;
  };
  contest.rival("parallel_scan", [&] { Kokkos::parallel_scan(over(count), step); });
}

void our_expand(DeviceEngine& engine, Out<Index> ranks, In<Index> offsets) {
  const auto visit = SERRATE_LAMBDA(Place item) { ranks.store(item.slot, item.rank); };
  expand(engine, offsets, offsets.size() - 1, ranks.size(), visit);
}

void time_expand(Track& track, const std::string& shape, const Array<Index>& offsets) {
  const Array<Index> ranks("ranks", track.size);
  Contest contest(track, {"expand", "int64", shape, ""}, bytes_of(offsets, ranks), ranks);
  contest.ours([&] { our_expand(track.engine, track.span(ranks), track.span(offsets)); });
}

template <class T>
struct Sum {
  using State = T;
  Out<T> sums;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 0; }
  SERRATE_FUNCTION State add(State sum, T item, Index /*position*/) const { return sum + item; }
  SERRATE_FUNCTION State combine(State a, State b) const { return a + b; }
  SERRATE_FUNCTION void finish(State sum, Index list, Range /*range*/) const {
    sums.store(list, sum);
  }
};

template <class T>
void time_reduce(Track& track, const std::string& shape, const Array<Index>& offsets) {
  const auto lists = static_cast<Index>(offsets.size()) - 1;
  const auto items = random_items<T>(track.size, -8, 8);  // Their sums are exact in any order.
  const Array<T> sums("sums", lists);
  Contest contest(track,
                  {"segmented_reduce", std::string(name_of(catalog::type_of<T>())), shape, ""},
                  bytes_of(offsets, items, sums), sums);
  contest.ours([&] {
    segmented_reduce(track.engine, In<T>(track.span(items)),
                     OffsetLists(track.span(offsets), lists), Sum<T>{track.span(sums)});
  });
  race_cub(contest, [&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(temporary, bytes, items.data(), sums.data(), lists,
                                           offsets.data(), offsets.data() + 1, stream());
  });
}

void time_sorts(Track& track, const std::string& shape, const Array<Index>& offsets) {
  const Index count = track.size;
  const auto lists = static_cast<Index>(offsets.size()) - 1;
  const auto items = random_items<float>(count, -(1 << 30), 1 << 30);
  const Array<float> sorted("sorted", count);
  const auto arguments = [&](const auto& output) {
    return std::vector{buffer(output),    buffer(items), scalar(count), buffer(offsets),
                       scalar(lists + 1), scalar(1),     scalar(1)};
  };
  Contest sort(track, {"sort", "float32", shape, "", Yardstick::rivals},
               bytes_of(offsets, items, sorted), sorted);
  sort.kernel(arguments(sorted));
  race_cub(sort, [&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::StableSortKeys(temporary, bytes, items.data(), sorted.data(),
                                                    count, lists, offsets.data(),
                                                    offsets.data() + 1, stream());
  });

  // CUB is given each item's place in its list, untimed, to carry along.
  const Array<Index> places("places", count);
  track.call([&] { our_expand(track.engine, track.span(places), track.span(offsets)); });
  const Array<Index> ranks("ranks", count);
  Contest argsort(track, {"argsort", "float32", shape, "", Yardstick::rivals},
                  bytes_of(offsets, items, ranks), ranks);
  argsort.kernel(arguments(ranks));
  race_cub(argsort, [&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::StableSortPairs(temporary, bytes, items.data(), sorted.data(),
                                                     places.data(), ranks.data(), count, lists,
                                                     offsets.data(), offsets.data() + 1, stream());
  });
}

void time_twins(Track& track) {
  const Index lists = track.size;
  const Array<Index> offsets = draw_list_offsets(harness::Shape::short_lists, lists, true);
  const Array<Index> starts("starts", lists);
  const Array<Index> stops("stops", lists);
  Kokkos::deep_copy(starts, Kokkos::subview(offsets, std::pair<Index, Index>(0, lists)));
  Kokkos::deep_copy(stops, Kokkos::subview(offsets, std::pair<Index, Index>(1, lists + 1)));
  const Array<Index> carry("carry", lists);

  // The twin must use what it loads, so it has a store that never happens.
  const Array<Index> unused("unused", 1);
  Contest validity(track, {"ListArray_validity", "int64", "short", ""}, 16 * lists, unused);
  validity.kernel({buffer(starts), buffer(stops), scalar(lists), scalar(none)});
  const auto read = KOKKOS_LAMBDA(Index i) {
    if ((starts(i) ^ stops(i)) == -1) unused(0) = i;
  };
  validity.rival("plain twin", [&] { Kokkos::parallel_for(over(lists), read); });

  Index at = -1;  // Not a constant, from which the compiler would see that no start is needed.
  Contest next_at(track, {"ListArray_getitem_next_at", "int64", "short", ""}, 24 * lists, carry);
  next_at.kernel({buffer(carry), buffer(starts), buffer(stops), scalar(lists), scalar(at)});
  const auto pick = KOKKOS_LAMBDA(Index i) {
    const Index start = starts(i);
    carry(i) = start + at + (stops(i) - start) * (at < 0 ? 1 : 0);
  };
  next_at.rival("plain twin", [&] { Kokkos::parallel_for(over(lists), pick); });

  constexpr Index width = 4;
  const Index rows = lists / width;
  const auto array = random_items<Index>(width, -1, 0);
  const Array<Index> advanced("advanced", lists);
  Contest next_array(track, {"ListArray_getitem_next_array", "int64", "short", ""},
                     16 * rows * (width + 1), carry);
  next_array.kernel({buffer(carry), buffer(advanced), buffer(starts), buffer(stops), buffer(array),
                     scalar(rows), scalar(width), scalar(none)});
  const auto columns = static_cast<Index>(array.size());
  const auto pick_each = KOKKOS_LAMBDA(Index cell) {
    const Index row = cell / columns;
    const Index column = cell - row * columns;
    const Index start = starts(row);
    const Index item = array(column);
    carry(cell) = start + item + (stops(row) - start) * (item < 0 ? 1 : 0);
    advanced(cell) = column;
  };
  next_array.rival("plain twin", [&] { Kokkos::parallel_for(over(rows * width), pick_each); });
}

Results time_all(Index size) {
  const harness::Runtime runtime;
  Track track(size);
  time_scan(track);
  time_compact(track, 10);
  time_compact(track, 50);
  for (const harness::Shape shape : harness::all_shapes) {
    const std::string name(name_of(shape));
    const Array<Index> offsets = draw_list_offsets(shape, size, false);
    time_expand(track, name, offsets);
    time_reduce<float>(track, name, offsets);
    time_reduce<double>(track, name, offsets);
    time_sorts(track, name, offsets);
  }
  time_twins(track);
  return {describe_setting(), track.rows};
}

}  // namespace
}  // namespace serrate::detail::benchmarks

int main(int count, char** arguments) {
  using namespace serrate::detail::benchmarks;
  const std::string_view text = count == 2 || count == 3 ? arguments[1] : "";
  int power = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, power).ptr != end || power < 2 || power > 30) {
    std::cerr << "usage: serrate-primitives POWER [RESULTS.json], for 2^POWER items, 2 to 30\n";
    return 2;
  }
  try {
    if (count == 3) serrate::detail::harness::check_json_output(arguments[2], results_file);
    const Results results = time_all(serrate::Index{1} << power);
    print_report(std::cout, results);
    if (count == 3) write_results(results, arguments[2]);
    for (const Measurement& row : results.measurements) {
      if (!row.error.empty()) return 1;
    }
  } catch (const std::exception& error) {
    std::cerr << "serrate-primitives: " << error.what() << '\n';
    return 1;
  }
}
