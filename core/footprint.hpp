// Finds an output that overlaps another buffer. Kernels check an input once and then rely on it, so
// every way to call one refuses such a call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include <serrate/core/call.hpp>

namespace serrate::detail {

/// The memory that the arguments of one call take.
class Footprint {
 public:
  void clear() { regions_.clear(); }

  void add(const void* data, Index items, std::size_t item_bytes, bool written) {
    if (items <= 0) return;
    const auto begin = reinterpret_cast<std::uintptr_t>(data);
    regions_.push_back({begin, begin + static_cast<std::size_t>(items) * item_bytes, written});
  }

  [[nodiscard]] bool has_overlapping_output() {
    std::sort(regions_.begin(), regions_.end(),
              [](const Region& a, const Region& b) { return a.begin < b.begin; });
    std::uintptr_t end_of_all = 0;
    std::uintptr_t end_of_written = 0;
    for (const Region& region : regions_) {
      if (region.begin < (region.written ? end_of_all : end_of_written)) return true;
      end_of_all = std::max(end_of_all, region.end);
      if (region.written) end_of_written = region.end;
    }
    return false;
  }

  /// The same for what a forwarding layer is about to give to `Kernel`. A caller's buffer need not
  /// be const to be an input, so the outputs are those that the kernel would not take as const.
  template <class Kernel, class... Arguments>
  [[nodiscard]] bool has_overlapping_output(const Arguments&... arguments) {
    clear();
    add_each<Kernel>(std::index_sequence_for<Arguments...>(), arguments...);
    return has_overlapping_output();
  }

  /// Where a forwarding layer keeps the rows of a call's table. No kernel takes more than one.
  std::vector<Extent>& table() { return table_; }

 private:
  struct Region {
    std::uintptr_t begin;
    std::uintptr_t end;
    bool written;
  };

  template <class Argument>
  struct ReadOnly : std::type_identity<Argument> {};
  template <class T>
  struct ReadOnly<InOut<T>> : std::type_identity<In<T>> {};
  template <class T>
  struct ReadOnly<AnyTable<T>> : std::type_identity<Table<In<std::remove_const_t<T>>>> {};

  template <class Kernel, std::size_t place, class... Arguments, std::size_t... k>
  static constexpr bool writes(std::index_sequence<k...> /*places*/) {
    return !std::is_invocable_v<
        Kernel, std::conditional_t<k == place, typename ReadOnly<Arguments>::type, Arguments>...>;
  }

  template <class Kernel, std::size_t... k, class... Arguments>
  void add_each(std::index_sequence<k...> places, const Arguments&... arguments) {
    (add_argument(arguments, writes<Kernel, k, Arguments...>(places)), ...);
  }

  template <class Argument>
  void add_argument(const Argument& argument, bool written) {
    if constexpr (!std::is_arithmetic_v<Argument>) {
      add(argument.data(), argument.size(), sizeof(*argument.data()), written);
    }
  }

  template <class T>
  void add_argument(const AnyTable<T>& /*table*/, bool written) {
    for (const Extent& row : table_) add(row.data, row.size, sizeof(T), written);
  }

  std::vector<Region> regions_;
  std::vector<Extent> table_;
};

}  // namespace serrate::detail
