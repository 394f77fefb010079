#pragma once

#include <atomic>

#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// Whole lists dealt into shares of about equal lists plus items, and a queue for the lists that
/// are too long for one share. It lives in scratch, so a copy is the same shares.
class ListShares {
 public:
  /// There must be a list. No list of up to `indivisible` items is deferred.
  template <class Lists>
  ListShares(HostEngine& engine, const Lists& lists, Index items, Index indivisible) {
    const Index origin = lists[0].begin;
    const Index work =
        lists.count() + lesser(distance(origin, lists[lists.count() - 1].end), items);
    count_ = engine.shares_for(work);
    longest_ = count_ == 1 ? none : greater(work / count_ / 2, indivisible);
    cuts_ = engine.scratch<Index>(count_ + 1).data();
    queue_ = engine.scratch<Index>(most_deferred() + 1).data();
    queue_[0] = cuts_[0] = 0;
    for (Index share = 1; share < count_; ++share) {
      const Index before = share_begin(work, count_, share);
      const Index cut = first_where(lists.count(), [&](Index list) {
        return distance(origin, lists[list].begin) >= before - list;
      });
      cuts_[share] = greater(cut, cuts_[share - 1]);  // Lists out of order still get a share.
    }
    cuts_[count_] = lists.count();
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Range lists(Index share) const { return {cuts_[share], cuts_[share + 1]}; }

  /// Queues a list if it is too long for its share. Only lists that overlap can fill the queue.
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

}  // namespace serrate::detail
