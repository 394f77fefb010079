#include <serrate/harness/generators/reducers_extrema.hpp>

namespace serrate::detail::harness {
namespace {

// Collision data holds particles by falling momentum.
const std::vector<BestCase> best = {descending_items, equal_lengths};

const Generators entered = {
    with_best({"reduce_max", generate_extrema<Wanted::greatest>, Work::items}, best),
    with_best({"reduce_min", generate_extrema<Wanted::least>, Work::items}, best),
    with_best({"reduce_argmax", generate_positions, Work::items}, best),
    with_best({"reduce_argmin", generate_positions, Work::items}, best),
};

}  // namespace
}  // namespace serrate::detail::harness
