// Runs the caller's loops, and finds the floating-point exceptions that they raise.
#include <array>
#include <atomic>
#include <cfenv>
#include <stdexcept>

#include <serrate/kernels/primitives/host/chunks.hpp>
#include <serrate/plans/run/morsel.hpp>

namespace serrate::detail::plans {
namespace {

constexpr int all_exceptions = FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID;

/// Beside the bits of `Watch`.
constexpr int has_failed = 16;

/// To test is quick, and to clear is not.
int take_exceptions() {
  const int flags = std::fetestexcept(all_exceptions);
  if (flags == 0) return 0;
  std::feclearexcept(all_exceptions);
  const auto bit = [flags](int flag, int value) { return (flags & flag) != 0 ? value : 0; };
  return bit(FE_DIVBYZERO, Watch::divide) | bit(FE_OVERFLOW, Watch::overflow) |
         bit(FE_UNDERFLOW, Watch::underflow) | bit(FE_INVALID, Watch::invalid);
}

struct LoopCall {
  const Action& action;
  std::array<char*, most_loop_arguments> items{};
  std::array<Index, most_loop_arguments> strides{};
  std::size_t arguments = 0;

  void add(const Items& argument, bool is_constant) {
    items.at(arguments) = reinterpret_cast<char*>(argument.data);
    strides[arguments++] = is_constant ? 0 : static_cast<Index>(argument.item.bytes());
  }

  [[nodiscard]] int run(Range rows) const {
    std::array<char*, most_loop_arguments> own = items;
    for (std::size_t k = 0; k < arguments; ++k) own[k] += rows.begin * strides[k];
    const bool is_watched = (action.watch.noted | action.watch.fatal) != 0;
    if (is_watched) take_exceptions();
    if (!action.function->loop(own.data(), rows.end - rows.begin, strides.data()))
      return has_failed;
    return is_watched ? take_exceptions() : 0;
  }
};

}  // namespace

void run_loop(Morsel& morsel, const Plan& plan, int number) {
  const Step& step = plan[number];
  const Action& action = step.action;
  const Index rows = morsel.size_of(step.domain);
  LoopCall loop{action};
  for (const int input : step.inputs)
    loop.add(morsel.items_of(input), plan[input].action.op == Op::constant);
  for (std::size_t k = 0; k < action.function->results.size(); ++k) {
    const bool is_wanted = static_cast<Index>(k) == action.numbers[0];
    loop.add(is_wanted ? morsel.make(number) : morsel.temporary(rows, action.function->results[k]),
             false);
  }
  if (rows == 0) return;

  if (morsel.engine().is_kokkos())
    throw std::logic_error("a device cannot run " + action.function->name);
  auto& engine = static_cast<HostEngine&>(morsel.engine());
  const Index chunks = engine.chunks_for(rows);
  std::atomic<int> raised = 0;
  const auto run = [&](Index chunk) {
    if (const int own = loop.run(chunk_of(rows, chunks, chunk)); own != 0) raised |= own;
  };
  engine.run_chunks("loop", chunks, job_of(run));
  if ((raised & (action.watch.fatal | has_failed)) != 0) throw Failure{};
  morsel.note_raised(number, raised & action.watch.noted);
}

}  // namespace serrate::detail::plans
