#include <serrate/harness/generators/reducers_extrema.hpp>

namespace serrate::detail::harness {
namespace {

const Generators entered = {
    {"reduce_max_complex", generate_extrema<Wanted::greatest>, Work::items},
    {"reduce_min_complex", generate_extrema<Wanted::least>, Work::items},
    {"reduce_argmax_complex", generate_positions, Work::items},
    {"reduce_argmin_complex", generate_positions, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
