// Lists that an index picks, for a loop to run over without a copy of them.
#pragma once

#include <vector>

#include <serrate/arrays/array.hpp>

namespace serrate {

/// The lists of a loop. It keeps its arrays alive. Its members are not public: hold it as `auto`.
template <class T, class Space>
struct PickedLists {
  using Node = detail::arrays::Node;

  Workspace<Space> workspace;
  Node offsets;  ///< Lists of the same sizes, laid end to end, of items that are not there.
  Node starts;   ///< Where each begins in the content.
  Node content;

  template <class... More>
  [[nodiscard]] std::vector<Node> arrays(const More&... more) const {
    return {offsets, starts, content, more...};
  }
};

/// Each list of the loop is some picked lists, one after another.
template <class T, class Space>
struct JoinedLists {
  PickedLists<T, Space> picked;
  detail::arrays::Node picks;  ///< Lists, with an item for each of those.
};

namespace detail::arrays {

template <class T, class Space>
PickedLists<T, Space> loop_lists(const Array<List<T>, Space>& lists) {
  const Node& node = Inside::node(lists);
  return {lists.workspace(), node, node.own_leaf(), node.content()};
}

template <class T, class Space>
const PickedLists<T, Space>& loop_lists(const PickedLists<T, Space>& lists) {
  return lists;
}

template <class Lists>
concept LoopLists = requires(const Lists& lists) {
  loop_lists(lists);
};

}  // namespace detail::arrays

/// What `take(lists, index)` would give, for any loop: `pairs(pick(lists, index))`.
template <class T, class I, class Space, class Other>
auto pick(const Array<List<T>, Space>& lists, const Array<I, Other>& index) {
  using namespace detail::arrays;
  require_one_space<Space, Other>();
  static_assert(Integer<I>, "pick takes an array of integers, or of lists of them");
  const ArrayCall call(Inside::runtime(lists.workspace()), "pick");
  const Node& node = Inside::node(lists);
  const auto [offsets, starts] = pick_lists(call, node, Inside::node(index));
  return PickedLists<T, Space>{lists.workspace(), offsets, starts, node.content()};
}

/// For `each`: list `i` has the items of all the lists that `index[i]` picks. So with a graph's
/// neighbours, `each(pick(neighbours, neighbours))` visits the neighbours of neighbours.
template <class T, class I, class Space, class Other>
auto pick(const Array<List<T>, Space>& lists, const Array<List<I>, Other>& index) {
  using namespace detail::arrays;
  const Node& picks = Inside::node(index);
  return JoinedLists<T, Space>{pick(lists, Inside::make<I>(index.workspace(), picks.content())),
                               picks};
}

}  // namespace serrate
