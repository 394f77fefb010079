#include <serrate/plans/run/chain_compiler.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {
namespace {

using chains::Code;
using chains::Kind;
using chains::Location;
using chains::Operation;

Kind kind_of(Type type) {
  return catalog::visit_type(type, []<class T>(T /*zero*/) {
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Kind::float32 : Kind::float64;
    if (std::is_signed_v<T>) return sizeof(T) == 8 ? Kind::int64 : Kind::int32;
    return sizeof(T) == 8 ? Kind::uint64 : Kind::uint32;
  });
}

/// A constant, widened as in a slot.
std::uint64_t bits_of(const Action& constant) {
  return catalog::visit_type(constant.item.type, [&]<class T>(T value) {
    std::memcpy(&value, constant.numbers.data(), sizeof value);
    if constexpr (std::is_integral_v<T>) return static_cast<std::uint64_t>(value);
    return static_cast<std::uint64_t>(constant.numbers[0]);
  });
}

Code code_for(Operation operation, Item item) {
  const Kind kind = kind_of(item.type);
  const auto bytes = static_cast<std::uint8_t>(item.bytes());
  return {operation, kind, kind, bytes};
}

Location located(int slot, bool is_wide) {
  return {static_cast<std::uint8_t>(slot + (is_wide ? Location::wide : 0))};
}

bool commutes(Operation operation) {
  constexpr std::array all = {Operation::add,         Operation::multiply,    Operation::equal,
                              Operation::not_equal,   Operation::logical_and, Operation::logical_or,
                              Operation::bitwise_and, Operation::bitwise_or};
  return std::ranges::find(all, operation) != all.end();
}

bool is_gather(Op op) { return op == Op::gather || op == Op::spread || op == Op::gather_joined; }

/// A value stays in the accumulator, and gets a slot only if it is read after that has changed.
class Compiler {
 public:
  Compiler(const Plan& plan, std::span<const int> steps) : plan_(plan), values_(plan.steps.size()) {
    for (int step = 0; step < plan.size(); ++step) {
      const bool is_loaded = !std::ranges::binary_search(steps, step);
      values_[step].is_narrowed = is_loaded && plan[step].target != no_step;
    }
    for_each_read(plan, [&](int step, int reader, int place) {
      Value& value = values_[step];
      if (std::ranges::binary_search(steps, reader) && reads_by_row(plan[reader], place)) {
        ++value.reads_left;
        value.is_narrowed &= is_gather(plan[reader].action.op);
      } else {
        value.is_read_outside = true;
      }
    });
    for (const int step : steps) compile(step);
  }

  std::unique_ptr<CompiledChain> take() { return fits_ ? std::move(result_) : nullptr; }

 private:
  struct Value {
    int slot = Location::nowhere;
    int reads_left = 0;
    bool is_read_outside = false;
    bool is_narrowed = false;  ///< Whether it is positions that take 32 bits.
  };

  void compile(int number) {
    const Step& step = plan_[number];
    const std::vector<int>& inputs = step.inputs;
    const Item item = step.action.item;
    Code code = code_for(Operation::copy, item);
    switch (step.action.op) {
      case Op::gather:
      case Op::spread:
        code.operation = step.action.op == Op::gather ? Operation::gather : Operation::spread;
        emit(with_operands(code, {inputs[1]}), inputs[0]);
        break;
      case Op::gather_joined:
        gather_joined(inputs, item);
        break;
      case Op::sizes:
        subtract_offsets(inputs[0]);
        break;
      case Op::choose:
        code.operation = Operation::choose;
        emit(with_operands(code, {inputs[1], inputs[2], inputs[0]}));
        break;
      case Op::apply:
        code.operation = step.action.function->in_chain.value_or(Operation::copy);
        code.kind = kind_of(step.action.function->operands[0].type);
        emit(with_operands(code, inputs));
        if (item.bytes() < 4 && item.type != Type::boolean)
          emit(code_for(Operation::convert, item));
        break;
      default:
        emit(with_operands(code, inputs));
    }
    held_ = number;
    if (values_[number].is_read_outside) {
      emit(code_for(Operation::store, item), number);
      result_->stored.push_back(number);
    }
  }

  /// Gives a code its `a`, `b` and `c`, and counts them as read.
  Code with_operands(Code code, std::vector<int> operands) {
    std::for_each(operands.rbegin(), operands.rend(), [&](int step) { load_if_absent(step); });
    if (commutes(code.operation) && operands[1] == held_) std::swap(operands[0], operands[1]);
    const bool is_first_held = operands[0] == held_;
    if (is_first_held) --values_[held_].reads_left;
    save_held();
    const std::array locations = {&code.a, &code.b, &code.c};
    for (std::size_t place = 0; place < operands.size(); ++place) {
      const int step = operands[place];
      int slot = values_[step].slot;
      if (plan_[step].action.op == Op::constant) {
        slot = Location::immediate;
        code.bits = bits_of(plan_[step].action);
      } else if (place == 0 && is_first_held) {
        slot = Location::nowhere;
      } else {
        --values_[step].reads_left;
      }
      *locations.at(place) = located(slot, is_wide(step));
    }
    for (const int step : operands) {
      if (values_[step].reads_left == 0)
        free_slot(std::exchange(values_[step].slot, Location::nowhere), is_wide(step));
    }
    return code;
  }

  void gather_joined(const std::vector<int>& inputs, Item item) {
    ++values_[inputs[2]].reads_left;
    Code left = with_operands(code_for(Operation::spread, item), {inputs[2]});
    left.to = take_slot(item.bytes() == 8);
    emit(left, inputs[0]);
    Code right = with_operands(code_for(Operation::join, item), {inputs[2]});
    right.b = left.to;
    emit(right, inputs[1]);
    free_slot(left.to.slot(), left.to.is_wide());
  }

  void subtract_offsets(int offsets) {
    save_held();
    Code starts = code_for(Operation::load, {});
    starts.to = take_slot(/*is_wide=*/true);
    emit(starts, offsets);
    emit(code_for(Operation::load, {}), offsets, 1);
    Code difference = code_for(Operation::subtract, {});
    difference.b = starts.to;
    emit(difference);
    free_slot(starts.to.slot(), /*is_wide=*/true);
  }

  void load_if_absent(int step) {
    const Action& action = plan_[step].action;
    if (action.op == Op::constant || step == held_ || values_[step].slot != Location::nowhere)
      return;
    save_held();
    emit(values_[step].is_narrowed ? code_for(Operation::load_position, {Type::uint32})
                                   : code_for(Operation::load, action.item),
         step);
    held_ = step;
  }

  /// Before the accumulator changes, has the last code save it if it will be read again.
  void save_held() {
    const int step = std::exchange(held_, no_step);
    if (!fits_ || step == no_step || values_[step].reads_left == 0 ||
        values_[step].slot != Location::nowhere)
      return;
    const Location location = take_slot(is_wide(step));
    result_->chain.codes[result_->chain.length - 1].to = location;
    values_[step].slot = location.slot();
  }

  [[nodiscard]] bool is_wide(int step) const {
    return plan_[step].action.item.bytes() == 8 && !values_[step].is_narrowed;
  }

  void emit(const Code& code, int buffer = no_step, Index first = 0) {
    chains::Chain& chain = result_->chain;
    fits_ &= chain.length < chains::most_codes;
    if (!fits_) return;
    if (buffer != no_step) result_->bindings.push_back({chain.length, buffer, first});
    chain.codes[chain.length++] = code;
    chain.has_wide |= chains::is_wide(code.kind) || chains::is_wide(code.result);
  }

  static std::uint64_t bits_of_slot(int slot, bool is_wide) {
    return std::uint64_t{is_wide ? 3U : 1U} << static_cast<unsigned>(slot);
  }

  Location take_slot(bool is_wide) {
    const int width = is_wide ? 2 : 1;
    for (int slot = 0; slot + width <= chains::most_slots; ++slot) {
      if ((used_ & bits_of_slot(slot, is_wide)) != 0) continue;
      used_ |= bits_of_slot(slot, is_wide);
      result_->chain.slots = std::max(result_->chain.slots, slot + width);
      return located(slot, is_wide);
    }
    fits_ = false;
    return {};
  }

  void free_slot(int slot, bool is_wide) { used_ &= ~bits_of_slot(slot, is_wide); }

  const Plan& plan_;
  std::unique_ptr<CompiledChain> result_ = std::make_unique<CompiledChain>();
  std::vector<Value> values_;
  int held_ = no_step;
  std::uint64_t used_ = 0;
  bool fits_ = true;
};

}  // namespace

bool can_chain(const Step& step) {
  const Op op = step.action.op;
  if (op == Op::apply) return step.action.function->in_chain.has_value() && !step.action.may_fail();
  const bool only_moves = op == Op::fill || op == Op::gather || op == Op::spread ||
                          op == Op::gather_joined || op == Op::choose;
  return op == Op::sizes || (only_moves && step.action.item.lanes == 1);
}

bool reads_by_row(const Step& step, std::size_t place) {
  const Op op = step.action.op;
  if (op == Op::gather_joined) return place == 2;
  return place > 0 || (op != Op::gather && op != Op::spread && op != Op::sizes);
}

std::unique_ptr<CompiledChain> compile_chain(const Plan& plan, std::span<const int> steps) {
  return Compiler(plan, steps).take();
}

}  // namespace serrate::detail::plans
