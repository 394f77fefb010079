// Which kernels each step calls.
#include <bit>
#include <stdexcept>
#include <string>
#include <vector>

#include <serrate/plans/run/morsel.hpp>

namespace serrate::detail::plans {
namespace {

struct Kernels {
  const catalog::Kernel& progression = kernel_named("progression");
  const catalog::Kernel& check_equal = kernel_named("check_equal");
  const catalog::Kernel& offsets_of_counts = kernel_named("offsets_of_counts");
  const catalog::Kernel& repeat = kernel_named("repeat");
  const catalog::Kernel& gather = kernel_named("gather");
  const catalog::Kernel& gather_joined = kernel_named("gather_joined");
  const catalog::Kernel& choose = kernel_named("choose");
  const catalog::Kernel& keep_items = kernel_named("keep_items");
  const catalog::Kernel& offsets_of_kept = kernel_named("offsets_of_kept");
  const catalog::Kernel& ranks_of_set = kernel_named("ranks_of_set");
  const catalog::Kernel& offsets_of_picks = kernel_named("offsets_of_picks");
  const catalog::Kernel& carry_of_picks = kernel_named("carry_of_picks");
  const catalog::Kernel& carry_of_items = kernel_named("carry_of_items");
  const catalog::Kernel& join_lists = kernel_named("join_lists");
  const catalog::Kernel& count_missing = kernel_named("ByteMaskedArray_numnull");
  const catalog::Kernel& find_present = kernel_named("ByteMaskedArray_getitem_nextcarry");
  const catalog::Kernel& regular_carry = kernel_named("RegularArray_getitem_carry");
  const catalog::Kernel& local_index = kernel_named("ListArray_localindex");
  const catalog::Kernel& count_tuples = kernel_named("ListArray_combinations_length");
  const catalog::Kernel& tuples = kernel_named("ListArray_combinations");
  const catalog::Kernel& count_items = kernel_named("reduce_count_64");
  const catalog::Kernel& to_ranks = kernel_named("NumpyArray_reduce_adjust_starts_64");
  const catalog::Kernel& sort = kernel_named("sort");
  const catalog::Kernel& argsort = kernel_named("argsort");
};

const Kernels& kernels() {
  static const Kernels all;
  return all;
}

constexpr Index zero = 0;

class StepRunner {
 public:
  StepRunner(Morsel& morsel, const Step& step, int number)
      : morsel_(morsel), step_(step), number_(number), rows_(morsel.size_of(step.domain)) {}

  void run() {
    const auto [first, second] = step_.action.numbers;
    switch (step_.action.op) {
      case Op::selection:
        return count_kept();
      case Op::same_lengths:
        return call(all_.check_equal, {input(0), input(1), rows_ + 1});
      case Op::fill:
        return fill();
      case Op::choose:
        return choose();
      case Op::gather:
      case Op::nested_offsets:
        return gather(make(), input(0), input(1), /*zero_outside=*/false);
      case Op::spread:
        return gather(make(), input(0), input(1), /*zero_outside=*/true);
      case Op::gather_joined:
        return gather_joined(make(), input(0), input(1), input(2));
      case Op::compact:
        return call(all_.keep_items,
                    {make().bits(), input(0).bits(), input(1).mask(), input(1).size});
      case Op::relabel:
        return morsel_.share(number_, step_.inputs[0], 0,
                             rows_ + (step_.action.form == Form::offsets ? 1 : 0));
      case Op::kept:
        return call(all_.find_present, {make(), input(0).mask(), input(0).size, 1});
      case Op::slots:
        return call(all_.ranks_of_set, {make(), input(0).mask(), rows_});
      case Op::kept_offsets:
        return call(all_.offsets_of_kept,
                    {make(), input(0).mask(), input(0).size, input(1), rows_ + 1});
      case Op::regular_offsets:
        return call(all_.progression, {make(), rows_ + 1, zero, first});
      case Op::counted_offsets:
        call(all_.offsets_of_counts, {morsel_.temporary(1), make(), input(0), rows_});
        return measure_lists();
      case Op::picked_offsets:
        call(all_.offsets_of_picks, {make(), input(0), input(1), rows_});
        return measure_lists();
      case Op::joined_offsets:
        morsel_.set_size(number_, items_under(0) + items_under(1));
        return morsel_.share(number_, step_.inputs[2], 0, rows_ + 1);
      case Op::join:
        return join();
      case Op::tuple_offsets:
        call(all_.count_tuples,
             {morsel_.temporary(1), make(), first, second, input(0), stops(0), rows_});
        return measure_lists();
      case Op::sizes:
        return call(all_.count_items, {make(), input(0), rows_});
      case Op::ranks:
        return call(all_.local_index, {make(), input(0), lists(0)});
      case Op::positions:
        return call(all_.progression, {make(), rows_, zero, 1});
      case Op::parents:
        return call(all_.repeat, {make(), input(0), input(0), lists(0), 1});
      case Op::picked_items:
        return pick_items();
      case Op::located_items:
        return call(all_.carry_of_items, {make(), input(0), input(1), input(2), rows_});
      case Op::joined_items:
        return morsel_.share(number_, step_.inputs[0], input(0).size - rows_, rows_);
      case Op::tuples:
        return tuples(first, second);
      case Op::member:
        return morsel_.share(number_, step_.inputs[0], first * rows_, rows_);
      case Op::reduce:
        return reduce(make());
      case Op::reduce_to_rank:
        reduce(make());
        return call(all_.to_ranks, {morsel_.items_of(number_), rows_, input(1), input(1)});
      case Op::sort:
      case Op::argsort:
        return call(step_.action.op == Op::sort ? all_.sort : all_.argsort,
                    {make(), input(0), rows_, input(1), input(1).size, first, 1});
      default:
        throw std::logic_error(std::string(name_of(step_.action.op)) + " calls no kernel");
    }
  }

 private:
  void call(const catalog::Kernel& kernel, std::initializer_list<Operand> operands) {
    plans::call(morsel_.engine(), kernel, operands);
  }

  Items make() { return morsel_.make(number_); }
  [[nodiscard]] Items input(std::size_t place) const {
    return morsel_.items_of(step_.inputs[place]);
  }

  // For an input of offsets.
  [[nodiscard]] Index lists(std::size_t place) const { return input(place).size - 1; }
  [[nodiscard]] Items stops(std::size_t place) const { return input(place).part(1, lists(place)); }
  [[nodiscard]] Index items_under(std::size_t place) const {
    return morsel_.size_of_target(step_.inputs[place]);
  }

  void measure_lists() {
    morsel_.set_size(number_, read_index(morsel_.engine(), morsel_.items_of(number_), rows_));
  }

  void count_kept() {
    const Items count = morsel_.temporary(1);
    call(all_.count_missing, {count, input(0).mask(), rows_, zero});
    morsel_.set_size(number_, read_index(morsel_.engine(), count, 0));
  }

  void pick_items() {
    const Items out = make();
    const Index excess = morsel_.excess_of(step_.inputs[1]);
    const Items positions = excess == 0 ? out : morsel_.temporary(rows_);
    call(all_.carry_of_picks, {positions, input(0), input(1), input(2), lists(0)});
    if (excess != 0) copy_shifted(morsel_.engine(), out, positions, -excess);
  }

  /// The positions of the 8-byte parts of wider items.
  Items parts_at(const Items& positions, Item item) {
    const auto parts = static_cast<Index>(item.bytes() / sizeof(Index));
    if (parts <= 1) return positions;
    const Items all = morsel_.temporary(positions.size * parts);
    call(all_.regular_carry, {all, positions, positions.size, parts});
    return all;
  }

  void gather(const Items& out, const Items& items, const Items& positions, bool zero_outside) {
    const Items parts = parts_at(positions, items.item);
    call(all_.gather, {out.bits(), items.bits(), parts, parts.size, zero, Index{zero_outside}});
  }

  void gather_joined(const Items& out, const Items& left, const Items& right,
                     const Items& positions) {
    const Items parts = parts_at(positions, out.item);
    call(all_.gather_joined, {out.bits(), left.bits(), left.bits().size, right.bits(),
                              right.bits().size, parts, parts.size});
  }

  Items progression(Index first, Index step) {
    const Items numbers = morsel_.temporary(rows_);
    call(all_.progression, {numbers, rows_, first, step});
    return numbers;
  }

  void fill() {
    const Items out = make();
    const Index bits = *reinterpret_cast<const Index*>(input(0).data);
    if (out.item.bytes() == sizeof(Index) || out.item.bytes() == 1) {
      const Item item{out.item.bytes() == 1 ? Type::int8 : Type::int64};
      return call(all_.progression, {Items{out.data, rows_, item}, rows_, bits, zero});
    }
    gather(out, input(0), progression(0, 0), /*zero_outside=*/false);
  }

  void choose() {
    const Items out = make();
    if (out.item.bytes() <= sizeof(Index)) {
      return call(all_.choose,
                  {out.bits(), input(0).mask(), input(1).bits(), input(2).bits(), rows_});
    }
    const Items positions = morsel_.temporary(rows_);
    call(all_.choose, {positions.bits(), input(0).mask(), progression(0, 1).bits(),
                       progression(rows_, 1).bits(), rows_});
    gather_joined(out, input(1), input(2), positions);
  }

  /// The offsets of the joined lists, and after them the positions of their items.
  void join() {
    const Index items = items_under(0) + items_under(1);
    const Items both = morsel_.make(number_, rows_ + 1 + items);
    call(all_.join_lists, {both.part(0, rows_ + 1), both.part(rows_ + 1, items), input(0), input(1),
                           rows_, items_under(0)});
  }

  /// The members lie one after another.
  void tuples(Index width, Index replacement) {
    const Items all = morsel_.make(number_, width * rows_);
    std::vector<Extent> members;
    members.reserve(width);
    for (Index k = 0; k < width; ++k) members.push_back({all.part(k * rows_, 0).data, rows_});
    const Items totals = morsel_.temporary(width);
    call(all_.tuples, {catalog::Argument{members.data(), width}, totals, input(0), width,
                       replacement, input(0), stops(0), lists(0)});
  }

  /// The reducers differ in which of these they take.
  void reduce(const Items& out) {
    const catalog::Kernel& kernel = kernel_named(step_.action.function->name);
    const Index identity = step_.action.numbers[0];
    std::vector<Operand> operands = {out, input(0), input(1)};
    if (kernel.parameter_names[3] == "starts") operands.emplace_back(input(1));
    operands.emplace_back(rows_);
    if (kernel.parameter_names.back() == "identity") {
      operands.emplace_back(
          catalog::Argument{.integer = identity, .real = std::bit_cast<double>(identity)});
    }
    plans::call(morsel_.engine(), kernel, operands);
  }

  const Kernels& all_ = kernels();
  Morsel& morsel_;
  const Step& step_;
  int number_;
  Index rows_;
};

}  // namespace

void run_kernels(Morsel& morsel, const Step& step, int number) {
  StepRunner(morsel, step, number).run();
}

}  // namespace serrate::detail::plans
