#include <serrate/plans/run/morsel.hpp>

#include <algorithm>
#include <new>
#include <utility>

namespace serrate::detail::plans {
namespace {

/// More than any memory holds, and few enough that their bytes do not overflow.
constexpr Index most_items = Index{1} << 48;

}  // namespace

Morsel::Morsel(const Program& program, const Worker& worker)
    : program_(program),
      plan_(program.plan),
      worker_(worker),
      values_(plan_.steps.size()),
      stretches_(plan_.steps.size()),
      excesses_(plan_.steps.size()),
      held_(plan_.steps.size()),
      raised_(plan_.steps.size()) {}

Piece Morsel::run(Range rows, std::size_t most_bytes) {
  rows_ = rows;
  most_bytes_ = most_bytes;
  bytes_ = peak_bytes_ = 0;
  std::ranges::fill(held_, 0);
  std::ranges::fill(excesses_, 0);
  try {
    for (const Stage& stage : program_.stages) {
      stage.chain ? run_chain(stage) : run_step(stage.steps.front());
      temporaries_.clear();
      for (const int step : stage.freed) {
        values_[step] = {};
        bytes_ -= held_[step];
      }
    }
  } catch (...) {
    temporaries_.clear();
    std::ranges::fill(values_, Buffer{});
    throw;
  }

  Piece piece{rows, {}, {}, 0, peak_bytes_, worker_.gives_results && has_all_rows()};
  for (const Output& output : plan_.outputs) {
    piece.values.push_back(output.need == Need::run ? Buffer{} : values_[output.step]);
    piece.bytes += piece.values.back().size * item_of(plan_[output.step]).bytes();
  }
  for (const Output& output : plan_.outputs) values_[output.step] = {};
  piece.sizes.reserve(stretches_.size());
  for (const Stretch& stretch : stretches_) piece.sizes.push_back(stretch.size);
  return piece;
}

void Morsel::set_size(int domain, Index size) {
  if (!is_below(size, most_items)) throw std::bad_alloc();
  stretches_[domain] = {0, size};
}

Items Morsel::items_of(int step) const {
  return {values_[step].data, values_[step].size, item_of(plan_[step])};
}

Items Morsel::make(int step) {
  return make(step,
              size_of(plan_[step].domain) + (plan_[step].action.form == Form::offsets ? 1 : 0));
}

Items Morsel::make(int step, Index count) {
  const Item item = item_of(plan_[step]);
  if (!is_below(count, most_items)) throw std::bad_alloc();
  hold(step, count * item.bytes());
  values_[step] = allocate(count, item);
  return items_of(step);
}

void Morsel::share(int step, int other, Index first, Index count) {
  if (first + count > values_[other].size)
    throw Failure{{Error::out_of_bounds, none, none, "plans::share"}};
  values_[step] = {values_[other].owner, items_of(other).part(first, count).data, count};
  // The memory now lasts as long as this step, so this step counts it.
  const std::size_t bytes = std::min(held_[other], count * item_of(plan_[step]).bytes());
  held_[other] -= bytes;
  held_[step] += bytes;
}

Items Morsel::temporary(Index count, Item item) {
  if (!is_below(count, most_items)) throw std::bad_alloc();
  return {temporaries_.emplace_back(allocate(count, item)).data, count, item};
}

void Morsel::run_step(int number) {
  const Step& step = plan_[number];
  switch (step.action.op) {
    case Op::root:
      stretches_[number] = {rows_.begin, rows_.end - rows_.begin};
      return;
    case Op::stored_lists:
    case Op::stored_selection:
      if (has_all_rows()) {
        stretches_[number] = program_.whole[number];
        return;
      }
      [[fallthrough]];
    case Op::regular_rows:
      stretches_[number] =
          stretch_of(engine(), plan_, step, stretches_[step.domain], &program_.whole[number]);
      return;
    case Op::input:
      return read_input(number);
    case Op::constant:
      values_[number] = {
          {}, reinterpret_cast<std::byte*>(const_cast<Index*>(step.action.numbers.data())), 1};
      return;
    case Op::apply:
      return run_loop(*this, plan_, number);
    default:
      return run_kernels(*this, step, number);
  }
}

void Morsel::read_input(int number) {
  const Step& step = plan_[number];
  Items items = stored_items(plan_, step);
  if (step.domain != no_step) {
    const Stretch& stretch = stretches_[step.domain];
    const bool is_offsets = step.action.form == Form::offsets;
    if (stretch.size == 0) {
      static const catalog::Kernel& progression = kernel_named("progression");
      const Items made = make(number);
      if (is_offsets) call(engine(), progression, {made, 1, Index{0}, Index{0}});
      return;
    }
    const Index first = first_item(plan_.stored[static_cast<std::size_t>(step.stored)], stretch);
    const Index count = stretch.size + (is_offsets ? 1 : 0);
    if (first < 0 || count > items.size - first)
      throw Failure{{Error::out_of_bounds, none, none, "plans::input"}};
    items = items.part(first, count);
    const Stretch target = step.target == no_step ? Stretch{} : stretches_[step.target];
    const Index shift =
        target.begin +
        (plan_.stored[static_cast<std::size_t>(step.stored)].has_origin ? target.origin : 0);
    if ((shift != 0 && !program_.is_only_picked[number]) || items.item != item_of(step))
      return copy_shifted(engine(), make(number), items, -shift);
    excesses_[number] = shift;
    if (!program_.place.is_device() && !has_all_rows()) hold(number, count * items.item.bytes());
  }
  values_[number] = {{}, items.data, items.size};
}

void Morsel::run_chain(const Stage& stage) {
  for (const int step : stage.chain->stored) make(step);
  chains::Chain chain = stage.chain->chain;
  const Index rows = size_of(plan_[stage.steps.front()].domain);
  for (const auto& [code, step, first] : stage.chain->bindings) {
    const Items items = items_of(step);
    const bool has_narrow_positions =
        !chain.codes[code].a.is_wide() && chains::is_gather(chain.codes[code].operation);
    if (has_narrow_positions && items.size >= UINT32_MAX)
      throw std::bad_alloc();  // So rows are split.
    if (chain.codes[code].operation <= chains::Operation::load_position &&
        items.size < first + rows) {
      throw Failure{{Error::out_of_bounds, none, none, "plans::chain"}};
    }
    chain.codes[code].bits = reinterpret_cast<std::uintptr_t>(items.part(first, 0).data);
    chain.codes[code].size = items.size;
  }
  const Status status =
      engine().call("plans::chain", [&] { program_.place.run_chain(engine(), chain, rows); });
  if (!status.ok()) throw Failure{status};
}

Buffer Morsel::allocate(Index count, Item item) {
  Buffer buffer = worker_.allocate(count * item.bytes());
  buffer.size = count;
  return buffer;
}

void Morsel::hold(int step, std::size_t bytes) {
  if (bytes_ + bytes > most_bytes_) throw TooLarge{bytes_ + bytes};
  held_[step] += bytes;
  bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, bytes_);
}

}  // namespace serrate::detail::plans
