#include <serrate/kernels/unions_ranks.hpp>

#include <serrate/kernels/common/fitting.hpp>

namespace serrate::detail::union_array {

template <class Engine, TagType Tag>
void regular_index_getsize(Engine& engine, Out<Index> contents, In<Tag> tags, Index length) {
  const auto finish = SERRATE_LAMBDA(Tag greatest) {
    contents.store(0, wrapping_add(greater(greatest, 0), 1));
  };
  reduce(engine, over(tags.subspan(0, length)), Itself{}, Greatest<Tag>{}, finish);
}
SERRATE_COMPILE(regular_index_getsize, SERRATE_TAG_TYPES)

template <class Engine, TagType Tag, OffsetType Offset>
void regular_index(Engine& engine, Out<Offset> index, Out<Offset> counts, Index contents,
                   In<Tag> tags, Index length) {
  using Bits = BitsOf<Offset>;
  contents = within(contents, counts);
  length = within(length, tags, index);
  const Out<Bits> totals(counts.template as<Bits>().data(), contents, counts.fault());
  partition(engine, over(length, tags), Itself{}, totals, index.template as<Bits>());
  if (length <= highest_offset<Offset>) return;

  // The counts add up to `length` unless one has wrapped, whether or not it has a sign.
  const Out<Index> sum = engine.template scratch<Index>(1);
  const auto count = SERRATE_LAMBDA(Index /*content*/, Index own) { return greater(own, 0); };
  reduce(engine, over(contents, counts), count, Add{}, sum);
  const auto excess = SERRATE_LAMBDA() { return sum[0] == length ? 0 : none; };
  require_fit<Offset>(engine, excess);
}
SERRATE_COMPILE(regular_index, SERRATE_ANY_TAG_AND_INDEX)

}  // namespace serrate::detail::union_array
