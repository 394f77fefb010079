// Every reduction comes down to a kernel on lists of numbers that are all present.
#include <limits>

#include <serrate/arrays/source/any_number.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/masks.hpp>
#include <serrate/kernels/plumbing_positions.hpp>
#include <serrate/kernels/plumbing_transpose.hpp>
#include <serrate/kernels/reducers_counts.hpp>
#include <serrate/kernels/reducers_extrema.hpp>
#include <serrate/kernels/reducers_products.hpp>
#include <serrate/kernels/reducers_sums.hpp>

namespace serrate::detail::arrays {
namespace {

bool gives_index(Reduction reduction) {
  return reduction == Reduction::argmin || reduction == Reduction::argmax;
}

Kind result_kind(Kind item, Reduction reduction) {
  if (reduction == Reduction::any || reduction == Reduction::all) return Kind::boolean;
  if (reduction == Reduction::min || reduction == Reduction::max) return item;
  return reduction == Reduction::sum || reduction == Reduction::prod ? total_kind(item)
                                                                     : Kind::int64;
}

template <class Item, class Engine>
void run_reducer(Engine& engine, const ArrayCall& call, Reduction reduction, const Node& out,
                 In<Item> items, In<Index> offsets) {
  using Limits = std::numeric_limits<Item>;
  using Wide = std::conditional_t<std::is_signed_v<Item>, Index, std::uint64_t>;
  using Total = std::conditional_t<Limits::is_integer, Wide, Item>;
  const Item greatest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const Item least = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  const Index lists = out.size;
  switch (reduction) {
    case Reduction::sum:
      return reducers::sum(engine, call.span<Total>(out), items, offsets, lists);
    case Reduction::prod:
      return reducers::prod(engine, call.span<Total>(out), items, offsets, lists);
    case Reduction::min:
      return reducers::min(engine, call.span<Item>(out), items, offsets, lists, greatest);
    case Reduction::max:
      return reducers::max(engine, call.span<Item>(out), items, offsets, lists, least);
    case Reduction::argmin:
      return reducers::argmin(engine, call.span(out), items, offsets, offsets, lists);
    case Reduction::argmax:
      return reducers::argmax(engine, call.span(out), items, offsets, offsets, lists);
    case Reduction::count:
      return reducers::count(engine, call.span(out), offsets, lists);
    case Reduction::count_nonzero:
      return reducers::countnonzero(engine, call.span(out), items, offsets, lists);
    case Reduction::any:
      return reducers::sum_bool(engine, call.span<bool>(out), items, offsets, lists);
    case Reduction::all:
      return reducers::prod_bool(engine, call.span<bool>(out), items, offsets, lists);
  }
}

/// Reduces lists of numbers, some of which may be missing. `labels` has what `argmin` and `argmax`
/// give for each item, if that is not its local index.
Node reduce_lists(const ArrayCall& call, const Node& lists, Reduction reduction,
                  const Node* labels) {
  const Node& items = lists.content();
  if (items.kind == Kind::maybe) {
    const Kept kept = keep(call, items.own_leaf(), &lists);
    Node own;
    if (gives_index(reduction)) {
      own = gather(call, labels != nullptr ? *labels : local_index(call, lists).content(),
                   kept.positions);
    }
    const Node present = list_node(kept.offsets, gather(call, items.content(), kept.positions));
    return reduce_lists(call, present, reduction, &own);
  }

  const Node offsets = wide_offsets(call, lists);
  Node out = call.allocate(result_kind(items.kind, reduction), lists.size);
  with_number(items.kind, [&]<class Item>(Item) {
    SERRATE_RUN(call, run_reducer<Item>, call, reduction, out, call.span<Item>(items),
                call.span(offsets));
  });
  if (gives_index(reduction)) {
    if (labels != nullptr) return gather_or_missing(call, *labels, out);
    SERRATE_RUN(call, numpy_array::reduce_adjust_starts,
                InOut<Index>(out.as<Index>(), out.size, call.engine().fault()), lists.size,
                call.span(offsets), call.span(offsets));
  } else if (reduction != Reduction::min && reduction != Reduction::max) {
    return out;
  }
  const Node present = call.allocate(Kind::boolean, lists.size);
  SERRATE_RUN(call, masks::mask_of_non_empty, mask_of(call, present), call.span(offsets),
              lists.size);
  return maybe_node(present, out);
}

/// A list for each local index, of the positions of the items that have it.
Node transposed_positions(const ArrayCall& call, const Node& lists) {
  const Node offsets = wide_offsets(call, lists);
  const Node one = indices(call, 1);
  const Node copy = indices(call, offsets.size);
  SERRATE_RUN(call, list_offset_array::reduce_nonlocal_maxcount_offsetscopy, call.span(one),
              call.span(copy), call.span(offsets), lists.size);
  const Index columns = call.read(one, 0);
  if (columns == 0) return list_node(regular_offsets(call, 0, 0), indices(call, 0));
  const Node group = regular_offsets(call, 1, lists.size);
  const Node positions = indices(call, lists.content().size);
  const Node column_offsets = indices(call, columns + 1);
  const Node filled = indices(call, columns);
  SERRATE_RUN(call, list_offset_array::reduce_nonlocal_preparenext, call.span(positions),
              call.span(column_offsets), positions.size, call.span(one), call.span(filled), columns,
              call.span(copy), call.span(offsets), lists.size, call.span(group), 1, columns);
  return list_node(column_offsets, positions);
}

}  // namespace

Node reduce_inner(const ArrayCall& call, const Node& array, Reduction reduction) {
  const Node& content = array.content();
  if (array.kind == Kind::maybe) {
    return mask(call, reduce_inner(call, content, reduction), array.own_leaf());
  }
  const Node& items = content.kind == Kind::maybe ? content.content() : content;
  if (is_leaf(items.kind)) return reduce_lists(call, array, reduction, nullptr);
  return array.around(reduce_inner(call, content, reduction));
}

Node reduce_outer(const ArrayCall& call, const Node& lists, Reduction reduction) {
  const Node transposed = transposed_positions(call, lists);
  const Node& positions = transposed.content();
  const Node rows = gives_index(reduction) ? gather(call, parents(call, lists), positions) : Node{};
  return reduce_lists(call, transposed.around(gather(call, lists.content(), positions)), reduction,
                      &rows);
}

Node reduce_all(const ArrayCall& call, const Node& numbers, Reduction reduction) {
  return reduce_inner(call, one_list(call, numbers), reduction);
}

}  // namespace serrate::detail::arrays
