#pragma once

#include <initializer_list>
#include <memory>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <serrate/arrays/detail/nesting.hpp>
#include <serrate/arrays/detail/owning.hpp>
#include <serrate/arrays/detail/values.hpp>
#include <serrate/arrays/detail/whole.hpp>
#include <serrate/arrays/workspace.hpp>

namespace serrate {
namespace detail::arrays {

/// The rule that turns a record `R` into its field `F`.
template <class R, class F>
struct Projection {
  template <class T>
  struct Rule {};

  template <std::same_as<R> T>
  struct Rule<T> {
    using Type = F;
  };
};

/// The rule that turns a `Tuple` or a fixed-size array into one of its members.
template <std::size_t number, class T>
struct MemberOf {};

template <std::size_t number, class... Ts>
struct MemberOf<number, Tuple<Ts...>> {
  using Type = std::tuple_element_t<number, Tuple<Ts...>>;
};

template <std::size_t number, ArrayLike T>
requires(number < field_count<T>) struct MemberOf<number, T> {
  using Type = Field<T, number>;
};

template <std::size_t number>
struct NumberedMember {
  template <class T>
  using Rule = MemberOf<number, T>;
};

}  // namespace detail::arrays

/// Items of type `T`, stored as columns in the memory of `Space`. `T` is a number, a `String`, or a
/// `List`, `Maybe`, `Tuple`, fixed-size array or plain struct of such types. An array never
/// changes, and its copies share its memory.
template <class T, class Space = Kokkos::DefaultExecutionSpace>
class Array {
  static_assert(detail::arrays::is_item<T>(),
                "an array cannot hold this type or one of its fields. It holds numbers, Strings, "
                "Lists, Maybes, fixed-size arrays of up to 64 items, and Tuples and plain structs "
                "of 1 to 16 fields without a base class");

  using ArrayCall = detail::arrays::ArrayCall;
  using Node = detail::arrays::Node;

 public:
  using Item = T;

  /// An item on the host: a `List` is a `std::vector`, a `String` a `std::string`, and a `Maybe` a
  /// `std::optional`. A struct of numbers is itself, and any other record a `std::tuple`.
  using Value = detail::arrays::Value<T>;

  Array() : Array(std::vector<Value>()) {}

  /// Copies values: `Array<List<int>> lists{{1, 2}, {}, {3}}`.
  Array(std::initializer_list<Value> values, const Workspace<Space>& workspace = {})
      : workspace_(workspace), node_(detail::arrays::build<T>(call("Array"), values)) {}

  explicit Array(const std::vector<Value>& values, const Workspace<Space>& workspace = {})
      : workspace_(workspace), node_(detail::arrays::build<T>(call("Array"), values)) {}

  /// Borrows a View of numbers, and keeps it alive if it is managed.
  template <class Data, class... Properties>
  explicit Array(const Kokkos::View<Data, Properties...>& view,
                 const Workspace<Space>& workspace = {})
      : workspace_(workspace) {
    using View = Kokkos::View<Data, Properties...>;
    static_assert(detail::arrays::Leaf<T> && std::is_same_v<typename View::non_const_value_type, T>,
                  "an array borrows a View of its own type of number");
    static_assert(View::rank() == 1, "an array borrows a View of rank 1");
    static_assert(!std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>,
                  "an array borrows a contiguous View, not LayoutStride");
    static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                  "the array's execution space cannot access this View's memory space");
    node_ = {detail::arrays::leaf_kind<T>(), static_cast<Index>(view.extent(0)),
             std::shared_ptr<const void>(detail::arrays::held(view), view.data())};
  }

  [[nodiscard]] Index size() const { return node_.size; }
  [[nodiscard]] const Workspace<Space>& workspace() const { return workspace_; }

  /// The bytes of all its buffers.
  [[nodiscard]] std::size_t bytes() const { return detail::arrays::bytes_of(node_); }

  /// As awkward writes it: "3 * var * ?float32".
  [[nodiscard]] std::string type() const {
    return std::to_string(size()) + " * " + to_string(detail::arrays::type_of<T>());
  }

  /// One field of the structs in it, without a copy: `jets[&Jet::pt]`.
  template <class Record, class Field>
  auto operator[](Field Record::*field) const {
    using namespace detail::arrays;
    static_assert(std::is_same_v<Innermost<T>, Record>,
                  "this is not a field of the structs in this array");
    using Result = Rewritten<Projection<Record, AsItem<Field>>::template Rule, T>;
    return field_as<Result>(field_number(field));
  }

  /// One member of the tuples or fixed-size arrays in it, without a copy.
  template <std::size_t number>
  [[nodiscard]] auto member() const {
    return field_as<
        detail::arrays::Rewritten<detail::arrays::NumberedMember<number>::template Rule, T>>(
        number);
  }

  /// The items from `begin` up to `end`. Only offsets are copied.
  [[nodiscard]] Array part(Index begin, Index end) const {
    return {workspace_, detail::arrays::part(call("part"), node_, begin, end)};
  }

  /// All the items, to be captured by your own kernels on `Space`. The array must outlive them.
  [[nodiscard]] List<T> items() const& { return {detail::arrays::Reader<T>(node_), 0, size()}; }

  /// Those of a temporary are a `List` that keeps their memory alive. Hold it as `auto`.
  [[nodiscard]] detail::arrays::Owning<List<T>> items() const&& {
    return {items(), owner_->of(node_)};
  }

  /// The numbers as a View, which keeps their memory alive.
  [[nodiscard]] auto view() const {
    static_assert(detail::arrays::Leaf<T>, "only an array of numbers is a View");
    const Kokkos::View<const T*, typename Space::memory_space> numbers(node_.as<const T>(), size());
    return detail::arrays::sharing(owner_->of(node_), numbers);
  }

  /// The array on another space or in another workspace. It is copied if their memories differ.
  template <class Other>
  [[nodiscard]] Array<T, Other> to(const Workspace<Other>& other = {}) const;

  [[nodiscard]] std::vector<Value> to_vector() const {
    const Node copy = detail::arrays::copy_to_host(call("to_vector"), node_);
    const detail::arrays::Reader<T> reader(copy);
    std::vector<Value> values;
    values.reserve(size());
    for (Index i = 0; i < size(); ++i) values.push_back(detail::arrays::Host<T>::copy(reader[i]));
    return values;
  }

  /// Prints `[[1, 2], [], [None]]`, without the middle of a long list.
  friend std::ostream& operator<<(std::ostream& out, const Array& array) {
    detail::arrays::print(array.call("print"), out, array.node_, detail::arrays::type_of<T>());
    return out;
  }

 private:
  friend detail::arrays::Inside;
  template <class, class>
  friend class Array;

  Array(Workspace<Space> workspace, Node node)
      : workspace_(std::move(workspace)), node_(std::move(node)) {}

  [[nodiscard]] ArrayCall call(const char* operation) const;

  template <class Result>
  [[nodiscard]] Array<Result, Space> field_as(std::size_t number) const {
    return {workspace_, detail::arrays::field(call("field"), node_, number)};
  }

  Workspace<Space> workspace_;
  Node node_;
  std::shared_ptr<detail::arrays::LazyOwner> owner_ = std::make_shared<detail::arrays::LazyOwner>();
};

template <class Data, class... Properties, class... Rest>
Array(const Kokkos::View<Data, Properties...>&, const Rest&...)
    -> Array<typename Kokkos::View<Data, Properties...>::non_const_value_type,
             typename Kokkos::View<Data, Properties...>::execution_space>;

namespace detail::arrays {

template <class Space, class... Others>
constexpr void require_one_space() {
  static_assert((std::is_same_v<Space, Others> && ...),
                "these arrays are on different spaces: move one with .to<Space>()");
}

/// The way from the public types to their parts, and back.
struct Inside {
  template <class Space>
  static Runtime& runtime(const Workspace<Space>& workspace) {
    return *workspace.runtime_;
  }

  template <class T, class Space>
  static const Node& node(const Array<T, Space>& array) {
    return array.node_;
  }

  template <class T, class Space>
  static Array<T, Space> make(const Workspace<Space>& workspace, Node node) {
    return {workspace, std::move(node)};
  }

  /// Gives `function(call, first, rest...)` the type `Result`, with a node for each array.
  template <class Result, class Function, class T, class Space, class... Rest>
  static Array<Result, Space> apply(const char* operation, const Function& function,
                                    const Array<T, Space>& first, const Rest&... rest) {
    return {first.workspace_,
            function(first.call(operation), first.node_, untyped<Space>(rest)...)};
  }

 private:
  template <class Space, class Argument>
  static const Argument& untyped(const Argument& argument) {
    return argument;
  }

  template <class Space, class T, class Other>
  static const Node& untyped(const Array<T, Other>& array) {
    require_one_space<Space, Other>();
    return array.node_;
  }
};

}  // namespace detail::arrays

template <class T, class Space>
detail::arrays::ArrayCall Array<T, Space>::call(const char* operation) const {
  return {detail::arrays::Inside::runtime(workspace_), operation};
}

template <class T, class Space>
template <class Other>
Array<T, Other> Array<T, Space>::to(const Workspace<Other>& other) const {
  using detail::arrays::Inside;
  return {other,
          detail::arrays::transfer(Inside::runtime(workspace_), node_, Inside::runtime(other))};
}

}  // namespace serrate
