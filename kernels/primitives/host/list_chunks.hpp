// Whole lists in chunks, for the primitives whose lists may not be cut at any item.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include <serrate/kernels/primitives/host/chunks.hpp>

namespace serrate::detail {

/// Lists dealt into chunks of about equal lists plus items, and a queue for the lists that are too
/// long for one chunk. It lives in scratch, so a copy is the same chunks.
class ListChunks {
  /// The starts of lists, and the stop of the last, as offsets.
  template <class Segments>
  struct Starts {
    Segments lists;

    [[nodiscard]] SERRATE_FUNCTION Index size() const { return lists.size() + 1; }
    SERRATE_FUNCTION Index operator[](Index list) const {
      return list < lists.size() ? lists[list].start : lists[list - 1].stop;
    }
  };

 public:
  /// There must be a list. No list of up to `indivisible` items is deferred.
  template <class Segments>
  ListChunks(HostEngine& engine, const Segments& lists, Index items, Index indivisible) {
    const MergePath path(Starts<Segments>{lists}, items);
    const Index work =
        lists.size() + lesser(distance(lists[0].start, lists[lists.size() - 1].stop), items);
    count_ = engine.chunks_for(work);
    longest_ = count_ == 1 ? none : greater(work / count_ / 2, indivisible);
    cuts_ = engine.scratch<Index>(count_ + 1).data();
    queue_ = engine.scratch<Index>(most_deferred() + 1).data();
    queue_[0] = cuts_[0] = 0;
    for (Index chunk = 1; chunk < count_; ++chunk) {
      const Index cut = path.heads_among(chunk_of(work, count_, chunk).begin);
      cuts_[chunk] = clamp(cut, cuts_[chunk - 1], lists.size());  // Lists may be out of order.
    }
    cuts_[count_] = lists.size();
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Range lists(Index chunk) const { return {cuts_[chunk], cuts_[chunk + 1]}; }

  /// Queues a list if it is too long for its chunk. Only lists that overlap can fill the queue.
  [[nodiscard]] bool defer(Index list, Index size) const {
    if (size <= longest_) return false;
    const Index place = std::atomic_ref<Index>(queue_[0])++;
    if (place < most_deferred()) queue_[1 + place] = list;
    return place < most_deferred();
  }

  [[nodiscard]] Window<const Index> deferred() const {
    return {queue_ + 1, lesser(queue_[0], most_deferred())};
  }

 private:
  [[nodiscard]] Index most_deferred() const { return 2 * count_ + 1; }

  Index count_ = 0;
  Index longest_ = 0;
  Index* cuts_ = nullptr;
  Index* queue_ = nullptr;  ///< Its length, and then the lists.
};

/// Visits a batch of at most `host_batch_lists` lists. If they are short, those of one length
/// follow each other, so that the processor predicts where their loops end; on lists of about three
/// items that miss costs more than all else.
template <class SizeOf, class Visit>
void visit_by_length(Range lists, bool are_short, const SizeOf& size_of, const Visit& visit) {
  std::array<std::array<std::uint16_t, host_batch_lists>, host_length_classes> members;
  std::array<std::uint32_t, host_length_classes> counts{};
  for (Index k = 0; k < lists.end - lists.begin; ++k) {
    const auto size = static_cast<std::uint64_t>(are_short ? size_of(lists.begin + k) : 0);
    const std::uint64_t group = lesser(size, host_length_classes - 1);
    members[group][counts[group]++] = static_cast<std::uint16_t>(k);
  }
  for (int group = 0; group < host_length_classes; ++group) {
    for (std::uint32_t k = 0; k < counts[group]; ++k) visit(lists.begin + members[group][k]);
  }
}

}  // namespace serrate::detail
