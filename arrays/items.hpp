// What an array may hold beside numbers, structs and tuples. Both work on the host and the device.
#pragma once

#include <iterator>

#include <serrate/arrays/detail/narrowing.hpp>
#include <serrate/core/macros.hpp>
#include <serrate/core/types.hpp>

namespace serrate {
namespace detail::arrays {

/// Loads the items of an array of `T`.
template <class T>
struct Reader;

/// An item that keeps the memory of its lists alive.
template <class T>
class Owning;

}  // namespace detail::arrays

/// A range of items that an array owns, and that must not outlive it. Nothing is checked.
template <class T>
class List {
 public:
  class Iterator {
   public:
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;
    using value_type = T;
    using difference_type = Index;
    using reference = T;
    using pointer = void;

    Iterator() = default;
    SERRATE_FUNCTION T operator*() const { return items_[at_]; }
    SERRATE_FUNCTION bool operator==(const Iterator& other) const { return at_ == other.at_; }
    SERRATE_FUNCTION Iterator& operator++() {
      ++at_;
      return *this;
    }
    SERRATE_FUNCTION Iterator operator++(int) { return {items_, at_++}; }

   private:
    friend List;
    SERRATE_FUNCTION Iterator(const detail::arrays::Reader<T>& items, Index at)
        : items_(items), at_(at) {}

    detail::arrays::Reader<T> items_;
    Index at_ = 0;
  };

  List() = default;
  SERRATE_FUNCTION List(const detail::arrays::Reader<T>& items, Index begin, Index end)
      : items_(items), begin_(begin), end_(end) {}

  template <class Item>
  List(const detail::arrays::Owning<Item>&&) = delete;  // Would dangle: hold it as `auto`.
  template <class Item>
  List& operator=(const detail::arrays::Owning<Item>&&) = delete;  // Would dangle too.

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return end_ - begin_; }
  [[nodiscard]] SERRATE_FUNCTION bool empty() const { return end_ == begin_; }
  SERRATE_FUNCTION T operator[](Index index) const { return items_[begin_ + index]; }
  [[nodiscard]] SERRATE_FUNCTION Iterator begin() const { return {items_, begin_}; }
  [[nodiscard]] SERRATE_FUNCTION Iterator end() const { return {items_, end_}; }

 private:
  detail::arrays::Reader<T> items_;
  Index begin_ = 0;
  Index end_ = 0;
};

/// The bytes of a text.
using String = List<char>;

/// A value that may be missing, which the default is.
template <class T>
class Maybe {
 public:
  Maybe() = default;
  SERRATE_FUNCTION Maybe(const T& value) : value_(value), present_(true) {}

  template <class Item>
  Maybe(const detail::arrays::Owning<Item>&&) = delete;  // Would dangle: hold it as `auto`.
  template <class Item>
  Maybe& operator=(const detail::arrays::Owning<Item>&&) = delete;  // Would dangle too.

  [[nodiscard]] SERRATE_FUNCTION bool has_value() const { return present_; }
  SERRATE_FUNCTION explicit operator bool() const { return present_; }

  /// `T{}` if the value is missing.
  SERRATE_FUNCTION const T& operator*() const { return value_; }
  SERRATE_FUNCTION const T* operator->() const { return &value_; }

  [[nodiscard]] SERRATE_FUNCTION T value_or(const T& other) const
      requires(!detail::arrays::Arithmetic<T>) {
    return present_ ? value_ : other;
  }

  /// A number that would be truncated does not compile.
  [[nodiscard]] SERRATE_FUNCTION T
  value_or(detail::arrays::Fitting<T> other) const requires detail::arrays::Arithmetic<T> {
    return present_ ? value_ : other.value;
  }

 private:
  T value_{};
  bool present_ = false;
};

}  // namespace serrate
