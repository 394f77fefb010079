// The buffers that kernels see. A load out of range gives 0, a store out of range is dropped, and
// either raises the call's fault flag, which becomes Error::out_of_bounds.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/core/arithmetic.hpp>

#ifdef __CUDA_ARCH__
#include <serrate/core/cuda_access.hpp>
#endif

namespace serrate::detail {

/// Points to the flag of one call, in memory that both the host and the kernel can write.
class Fault {
 public:
  Fault() = default;
  SERRATE_FUNCTION explicit Fault(int* flag) : flag_(flag) {}

  [[nodiscard]] SERRATE_FUNCTION int* flag() const { return flag_; }

  SERRATE_FUNCTION void raise() const {
#ifdef SERRATE_ON_DEVICE
    *flag_ = 1;
#else
    __atomic_store_n(flag_, 1, __ATOMIC_RELAXED);
#endif
  }

 private:
  int* flag_ = nullptr;
};

/// Loads one item. Any non-zero byte is a true bool. A const item is one that nothing writes
/// during the launch, which lets a GPU issue its load ahead of earlier stores.
template <class T>
SERRATE_FUNCTION std::remove_const_t<T> load(T* address) {
  if constexpr (std::is_same_v<std::remove_const_t<T>, bool>) {
    using Byte = std::conditional_t<std::is_const_v<T>, const unsigned char, unsigned char>;
    return load(reinterpret_cast<Byte*>(address)) != 0;
#ifdef __CUDA_ARCH__
  } else if constexpr (std::is_const_v<T> && std::is_arithmetic_v<T>) {
    return __ldg(address);
#endif
  } else {
    return *address;
  }
}

/// A part of a span whose range has been checked. Its accesses are not guarded, so a loop over it
/// can be vectorised; that loop must be bounded by `size()`.
template <class T>
class Window {
 public:
  Window() = default;
  SERRATE_FUNCTION Window(T* data, Index size) : data_(data), size_(size) {}

  [[nodiscard]] SERRATE_FUNCTION T* data() const { return data_; }
  [[nodiscard]] SERRATE_FUNCTION Index size() const { return size_; }
  SERRATE_FUNCTION std::remove_const_t<T> operator[](Index i) const { return load(data_ + i); }
  SERRATE_FUNCTION void store(Index i, std::remove_const_t<T> value) const { data_[i] = value; }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
};

/// A buffer that a kernel reads, with its true extent.
template <class T>
class In {
 public:
  using Item = T;

  In() = default;
  SERRATE_FUNCTION In(const T* data, Index size, Fault fault)
      : data_(data), size_(size), fault_(fault) {}

  [[nodiscard]] SERRATE_FUNCTION const T* data() const { return data_; }
  [[nodiscard]] SERRATE_FUNCTION Index size() const { return size_; }
  [[nodiscard]] SERRATE_FUNCTION Fault fault() const { return fault_; }

  SERRATE_FUNCTION T operator[](Index i) const {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_arithmetic_v<T>) {
      return guarded_load(data_, i, size_, fault_.flag());
    } else
#endif
      return admits(i) ? load(data_ + i) : T{};
  }

  /// Whether position `i` exists. Raises no fault.
  [[nodiscard]] SERRATE_FUNCTION bool has(Index i) const { return is_below(i, size_); }

  /// The `count` items from `begin` on. Empty if `count <= 0`; empty and a fault if any is missing.
  [[nodiscard]] SERRATE_FUNCTION Window<const T> subspan(Index begin, Index count) const {
    if (count <= 0) return {};
    if (has(begin) && count <= size_ - begin) return {data_ + begin, count};
    fault_.raise();
    return {};
  }

  /// The same memory as items of another type, such as unsigned integers or (re, im) pairs.
  template <class U>
  [[nodiscard]] SERRATE_FUNCTION In<U> as() const {
    return {reinterpret_cast<const U*>(data_), size_ * Index{sizeof(T)} / Index{sizeof(U)}, fault_};
  }

 protected:
  [[nodiscard]] SERRATE_FUNCTION bool admits(Index i) const {
    if (__builtin_expect(static_cast<long>(has(i)), 1) != 0) return true;
    fault_.raise();
    return false;
  }

 private:
  const T* data_ = nullptr;
  Index size_ = 0;
  Fault fault_;
};

/// A buffer that a kernel writes. It converts to `In` for the launches after the one that wrote it.
template <class T>
class Out : public In<T> {
 public:
  Out() = default;
  SERRATE_FUNCTION Out(T* data, Index size, Fault fault) : In<T>(data, size, fault) {}

  [[nodiscard]] SERRATE_FUNCTION T* data() const { return const_cast<T*>(In<T>::data()); }

  SERRATE_FUNCTION T operator[](Index i) const { return this->admits(i) ? load(data() + i) : T{}; }

  /// Converts as C++ does, so that an integer is truncated to `T`.
  template <class Value>
  SERRATE_FUNCTION void store(Index i, Value value) const {
    store_when(true, i, value);
  }

  /// For a condition that nearly always holds: the host branches on it.
  template <class Value>
  SERRATE_FUNCTION void store_when(bool wanted, Index i, Value value) const {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_arithmetic_v<T>) {
      return guarded_store(wanted, data(), i, this->size(), this->fault().flag(),
                           static_cast<T>(value));
    }
#endif
    if (wanted && this->admits(i)) data()[i] = static_cast<T>(value);
  }

  /// The address of item `i`; null and a fault if there is none.
  [[nodiscard]] SERRATE_FUNCTION T* address(Index i) const {
    return this->admits(i) ? data() + i : nullptr;
  }

  [[nodiscard]] SERRATE_FUNCTION Window<T> subspan(Index begin, Index count) const {
    const Window<const T> window = In<T>::subspan(begin, count);
    return {const_cast<T*>(window.data()), window.size()};
  }

  /// The items from `begin` on; none if there is no such position. Raises no fault.
  [[nodiscard]] SERRATE_FUNCTION Out from(Index begin) const {
    if (!this->has(begin)) return {data(), 0, this->fault()};
    return {data() + begin, this->size() - begin, this->fault()};
  }

  template <class U>
  [[nodiscard]] SERRATE_FUNCTION Out<U> as() const {
    return {reinterpret_cast<U*>(data()), In<T>::template as<U>().size(), this->fault()};
  }
};

/// An output whose incoming values are an input too.
template <class T>
class InOut : public Out<T> {
 public:
  using Out<T>::Out;
};

/// Where a buffer is and how many items it has: one row of a table.
struct Extent {
  void* data;
  Index size;
};

/// What the host knows of a table, wherever the table is.
struct TableSummary {
  static constexpr int leading_rows = 4;

  Index longest = 0;
  Extent leading[leading_rows] = {};
};

/// A table of buffers, `Table<In<T>>` or `Table<Out<T>>`. A row that does not exist is empty.
template <class Span>
class Table {
 public:
  SERRATE_FUNCTION Table(In<Extent> rows, const TableSummary& summary)
      : rows_(rows), summary_(summary) {}

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return rows_.size(); }
  [[nodiscard]] SERRATE_FUNCTION Fault fault() const { return rows_.fault(); }

  SERRATE_FUNCTION Span operator[](Index row) const {
    const Extent extent = rows_[row];
    return {static_cast<typename Span::Item*>(extent.data), extent.size, fault()};
  }

  /// The size of the longest row, which the host can read wherever the table is.
  [[nodiscard]] SERRATE_FUNCTION Index longest() const { return summary_.longest; }

  /// One of the first `TableSummary::leading_rows` rows, which the host can get wherever the table
  /// is. A launch that captures it saves a load for each access.
  [[nodiscard]] Span leading_row(int row) const {
    const Extent extent = summary_.leading[row];
    return {static_cast<typename Span::Item*>(extent.data), extent.size, fault()};
  }

 private:
  In<Extent> rows_;
  TableSummary summary_;
};

/// Bounds a loop: `count`, but no less than 0 and no more than any of the spans holds. Falling
/// short of `count` is a fault.
template <class... Spans>
SERRATE_FUNCTION Index within(Index count, const Spans&... spans) {
  [[maybe_unused]] const auto cut = [&count](const auto& span) {
    if (count <= span.size()) return;
    span.fault().raise();
    count = span.size();
  };
  (cut(spans), ...);
  return greater(count, 0);
}

/// As `within`, for `lists` lists that take `lists + 1` offsets, or none if there are no lists.
template <class Offset>
SERRATE_FUNCTION Index lists_within(Index lists, const In<Offset>& offsets) {
  if (lists <= 0) return 0;
  return greater(within(lesser(lists, none - 1) + 1, offsets) - 1, 0);
}

/// As `within`, for the cells of a table of `rows` by `columns`.
template <class... Spans>
SERRATE_FUNCTION Index cells_within(Index rows, Index columns, const Spans&... spans) {
  if (rows <= 0 || columns <= 0) return 0;
  return within(rows > none / columns ? none : rows * columns, spans...);
}

/// How many whole rows `cells_within` leaves; none if there are no columns.
template <class... Spans>
SERRATE_FUNCTION Index rows_within(Index rows, Index columns, const Spans&... spans) {
  return cells_within(rows, columns, spans...) / greater(columns, 1);
}

}  // namespace serrate::detail
