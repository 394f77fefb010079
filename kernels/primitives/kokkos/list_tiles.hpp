// Equal tiles of lists plus items, found by one search each.
#pragma once

#include <serrate/kernels/primitives/common/merge_path.hpp>
#include <serrate/kernels/primitives/kokkos/block.hpp>

namespace serrate::detail {

template <class Offsets>
class ListTiles {
 public:
  /// As many tiles of `size` entries as the path's capacity needs. They last as scratch does.
  ListTiles(KokkosEngine& engine, const MergePath<Offsets>& path, Index size)
      : path_(path.offsets(), clamp(path.capacity(), 0, (INT32_MAX - 2) * size - path.lists() - 1)),
        size_(size),
        count_(divide_up(path_.lists() + 1 + path_.capacity(), size)) {
    if (count_ == 1) return;
    firsts_ = engine.scratch<Index>(count_ + 1).data();
    launch_workers(engine, "cut", count_ + 1, *this);
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] SERRATE_FUNCTION const MergePath<Offsets>& path() const { return path_; }
  [[nodiscard]] SERRATE_FUNCTION const Offsets& offsets() const { return path_.offsets(); }

  SERRATE_FUNCTION void operator()(Index tile) const {
    firsts_[tile] = path_.heads_among(tile * size_);
  }

  /// Whether this tile and all later ones are empty, since there are fewer items than may be.
  [[nodiscard]] SERRATE_FUNCTION bool is_beyond(Index tile) const {
    return tile * size_ >= greater(path_.size(), 1);
  }

  SERRATE_FUNCTION ListPart operator[](Index tile) const {
    const Index* const firsts = firsts_;
    const Range heads = firsts == nullptr ? Range{0, offsets().size()}
                                          : Range{load(firsts + tile), load(firsts + tile + 1)};
    return path_.part({tile * size_, (tile + 1) * size_}, heads);
  }

 private:
  MergePath<Offsets> path_;
  Index size_;
  Index count_;
  Index* firsts_ = nullptr;  ///< The first offset of each tile and of one more.
};

}  // namespace serrate::detail
