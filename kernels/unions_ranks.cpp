#include <serrate/kernels/unions_ranks.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/aligned_blocks.hpp>
#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/quads.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

#if defined(SERRATE_CUDA_FORMS)
#include <serrate/kernels/primitives/device/class_ranks.hpp>
#elif !defined(SERRATE_FOR_DEVICE)
#include <serrate/kernels/primitives/host/class_ranks.hpp>
#endif

namespace serrate::detail::union_array {
namespace {

#ifdef SERRATE_FOR_DEVICE

/// The greatest tag, or 0. Words compare as their highest bytes do, so those need no extracting.
template <class Tag>
struct GreatestTag {
  using State = std::conditional_t<sizeof(Tag) == 1, int, Tag>;
  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) { return greater(a, b); }

  SERRATE_FUNCTION static State of(const Tag* block) {
    const Quad quad = load_quad(block);
    if constexpr (sizeof(Tag) == 1) {
      State most = 0;
      SERRATE_UNROLL
      for (int k = 0; k < quad_bytes; ++k) {
        most = greater(most, static_cast<int>(quad.words[k / 4] << (8 * (k % 4))));
      }
      return most >> 24;
    } else {
      return greater(item_of<Tag>(quad, 0), item_of<Tag>(quad, 1));
    }
  }

  SERRATE_FUNCTION static Tag result(State most) { return static_cast<Tag>(most); }
};

#else

/// The greatest tag, or 0, at each place of a block.
template <class Tag>
struct GreatestTag {
  using State = std::array<Tag, quad_bytes / sizeof(Tag)>;
  static State neutral() { return {}; }
  static State combine(State a, State b) {
    for (unsigned k = 0; k < a.size(); ++k) a[k] = greater(a[k], b[k]);
    return a;
  }
  static State of(const Tag* block) { return load_as<State>(block); }
  static Tag result(State most) { return *std::max_element(most.begin(), most.end()); }
};

#endif

/// A rank within a tile fits a byte. With more contents than this, histograms outgrow their tiles.
constexpr Index tile_tags = 256;

// In each way to rank, `counts` has one slot for each content, and `index` one for each tag.

#ifdef SERRATE_FOR_DEVICE

/// Up to this many contents, a pass over the tags for each costs less than counting in tiles.
constexpr Index few_contents = 8;

template <class Engine, class Tag, class Bits>
void rank_each_content(Engine& engine, Out<Bits> index, Out<Bits> counts, Window<const Tag> tags) {
  const Out<Ranks> table = engine.template scratch<Ranks>(counts.size());
  for (Index content = 0; content < counts.size(); ++content) {
    const auto tag = static_cast<Tag>(content);
    const Ranks ranks = rank(
        engine, tags.size(), SERRATE_LAMBDA(Index i) { return tags[i] == tag; });
    const auto note = SERRATE_LAMBDA() {
      table.store(content, ranks);
      counts.store(content, ranks.total());
    };
    once(engine, note);
  }
  const Ranks* const ranks_of = table.data();
  const auto value = SERRATE_LAMBDA(Index i) {
    const Index tag = tags[i];
    if (!table.has(tag)) table.fault().raise();
    return ranks_of[table.has(tag) ? tag : 0].before(i);
  };
  tabulate(engine, index, tags.size(), value);
}

/// One scan over the tiles' histograms, laid out content by content, serves all contents.
template <class Engine, class Tag, class Bits>
void rank_in_tiles(Engine& engine, Out<Bits> index, Out<Bits> counts, Window<const Tag> tags) {
  const Index contents = counts.size();
  const Index tiles = divide_up(tags.size(), tile_tags);
  const Out<std::uint8_t> ranks = engine.template scratch<std::uint8_t>(tags.size());
  const Out<std::uint16_t> histograms = engine.template scratch<std::uint16_t>(contents * tiles);
  const auto count_tile = SERRATE_LAMBDA(Index tile) {
    std::uint16_t seen[tile_tags];
    for (Index content = 0; content < contents; ++content) seen[content] = 0;
    const Index end = lesser((tile + 1) * tile_tags, tags.size());
    for (Index i = tile * tile_tags; i < end; ++i) {
      const Index tag = tags[i];
      if (!is_below(tag, contents)) counts.fault().raise();
      ranks.store(i, is_below(tag, contents) ? seen[tag]++ : 0);
    }
    for (Index content = 0; content < contents; ++content) {
      histograms.store(content * tiles + tile, seen[content]);
    }
  };
  map(engine, tiles, count_tile);

  const In<std::uint16_t> sizes = histograms;
  const In<Index> before = running_offsets(
      engine, sizes.size(), SERRATE_LAMBDA(Index k) { return Index{sizes[k]}; });
  const In<std::uint8_t> rank_in_tile = ranks;
  const auto value = SERRATE_LAMBDA(Index i) {
    const Index row = clamp(tags[i], 0, contents - 1) * tiles;
    return before[row + i / tile_tags] - before[row] + rank_in_tile[i];
  };
  const auto total = SERRATE_LAMBDA(Index content) {
    return before[(content + 1) * tiles] - before[content * tiles];
  };
  tabulate(engine, index, tags.size(), value);
  tabulate(engine, counts, contents, total);
}

template <class Tag, class Bits>
void rank_in_classes(DeviceEngine& engine, Out<Bits> index, Out<Bits> counts,
                     Window<const Tag> tags) {
#ifdef SERRATE_CUDA_FORMS
  static_assert(tile_tags <= most_warp_classes);
  if (!engine.tuning().portable && tags.size() > 0) {
    return rank_in_warps(engine, index.subspan(0, tags.size()), counts, tags);
  }
#endif
  if (counts.size() <= few_contents) return rank_each_content(engine, index, counts, tags);
  rank_in_tiles(engine, index, counts, tags);
}

#else
static_assert(tile_tags <= most_host_classes);
#endif

template <class Engine, class Tag, class Bits>
void rank_by_sorting(Engine& engine, Out<Bits> index, Out<Bits> counts, In<Tag> tags,
                     Index length) {
  const Out<Index> whole = engine.template scratch<Index>(2);
  const Out<Index> order = engine.template scratch<Index>(length);
  tabulate(
      engine, whole, 2, SERRATE_LAMBDA(Index k) { return k * length; });
  segmented_argsort(engine, order, tags, whole, 1, /*ascending=*/true);

  const Out<Index> starts = engine.template scratch<Index>(counts.size() + 1);
  const auto start = SERRATE_LAMBDA(Index content) {
    return first_where(length, [&](Index k) { return tags[order[k]] >= content; });
  };
  const auto visit = SERRATE_LAMBDA(Index k) {
    const Index tag = tags[order[k]];
    if (!counts.has(tag)) counts.fault().raise();
    index.store(order[k], k - starts[tag]);
  };
  const auto total = SERRATE_LAMBDA(Index content) {
    return starts[content + 1] - starts[content];
  };
  tabulate(engine, starts, starts.size(), start);
  map(engine, length, visit);
  tabulate(engine, counts, counts.size(), total);
}

}  // namespace

template <class Engine, TagType Tag>
void regular_index_getsize(Engine& engine, Out<Index> contents, In<Tag> tags, Index length) {
  using Operator = GreatestTag<Tag>;
  const Window<const Tag> all = tags.subspan(0, length);
  const AlignedBlocks<Tag, quad_bytes> blocks(all.data(), all.size());
  const auto value = SERRATE_LAMBDA(Index block) {
    return Operator::of(all.data() + blocks.begin(block));
  };
  const auto finish = SERRATE_LAMBDA(typename Operator::State most) {
    Tag greatest = Operator::result(most);
    for (Index k = 0; k < blocks.loose_count(); ++k) {
      greatest = greater(greatest, all[blocks.loose(k)]);
    }
    contents.store(0, wrapping_add(greatest, 1));
  };
  reduce(engine, blocks.count(), Operator{}, value, finish);
}
SERRATE_COMPILE(regular_index_getsize, SERRATE_TAG_TYPES)

template <class Engine, TagType Tag, OffsetType Offset>
void regular_index(Engine& engine, Out<Offset> index, Out<Offset> counts, Index contents,
                   In<Tag> tags, Index length) {
  using Bits = BitsOf<Offset>;
  contents = within(contents, counts);
  length = within(length, tags, index);
  const Out<Bits> ranks = index.template as<Bits>();
  const Out<Bits> totals(counts.template as<Bits>().data(), contents, counts.fault());
  if (contents == 0) {
    if (length > 0) counts.fault().raise();
  } else if (contents <= tile_tags) {
    rank_in_classes(engine, ranks, totals, tags.subspan(0, length));
  } else {
    rank_by_sorting(engine, ranks, totals, tags, length);
  }
  if (length > highest_offset<Offset>) {
    // The counts add up to `length` unless one has wrapped, whether or not it has a sign.
    const auto count = SERRATE_LAMBDA(Index content) { return greater(Index{counts[content]}, 0); };
    const Out<Index> sum = engine.template scratch<Index>(1);
    reduce(engine, contents, Add{}, count, StoreTo(sum));
    require_fit<Offset>(
        engine, 1, SERRATE_LAMBDA(Index /*i*/) { return sum[0] == length ? 0 : none; });
  }
}
SERRATE_COMPILE(regular_index, SERRATE_ANY_TAG_AND_INDEX)

}  // namespace serrate::detail::union_array
