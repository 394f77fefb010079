#include <serrate/harness/generators/reducers_extrema.hpp>

namespace serrate::detail::harness {
namespace {

const Generators entered = {
    {"reduce_max", generate_extrema<Wanted::greatest>, Work::items},
    {"reduce_min", generate_extrema<Wanted::least>, Work::items},
    {"reduce_argmax", generate_positions, Work::items},
    {"reduce_argmin", generate_positions, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
