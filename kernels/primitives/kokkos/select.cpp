#include <serrate/kernels/primitives/select.hpp>

namespace serrate::detail {
namespace {

struct CountOfWord {
  SERRATE_FUNCTION Index operator()(Index /*word*/, std::uint64_t bits) const {
    return count_bits(bits);
  }
};

struct SlotOrMissing {
  SERRATE_FUNCTION Index operator()(Index /*i*/, Selected item) const {
    return slot_or_missing(item);
  }
};

template <class T>
struct StoreSlotInList {
  Out<T> slots;
  Lists<Index> only;

  SERRATE_FUNCTION void operator()(Index i, Selected item) const {
    const ListBounds list = only[0];
    slots.store_when((i >= list.start) & (i < list.stop), i, slot_or_missing(item));
  }
};

}  // namespace

Selection count_flags(KokkosEngine& engine, const SelectionScratch& scratch) {
  const Window<const std::uint64_t> words(scratch.bits, scratch.words() - 1);
  const Out<Index> counts(scratch.counts, scratch.words(), engine.fault());
  scan(engine, over(words), CountOfWord{}, Add{}, counts);
  return scratch.selection();
}

template <OffsetType T>
void run_slots(KokkosEngine& engine, const Selection& kept, Out<T> slots, Lists<Index> only) {
  if (only.size() == 0) return map(engine, over(kept), SlotOrMissing{}, slots);
  map(engine, over(kept), StoreSlotInList<T>{slots, only});
}

template void run_slots(KokkosEngine&, const Selection&, Out<std::int32_t>, Lists<Index>);
template void run_slots(KokkosEngine&, const Selection&, Out<std::uint32_t>, Lists<Index>);
template void run_slots(KokkosEngine&, const Selection&, Out<std::int64_t>, Lists<Index>);

}  // namespace serrate::detail
