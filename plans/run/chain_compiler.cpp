#include <serrate/plans/run/chain_compiler.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {
namespace {

using chains::Code;
using chains::immediate;
using chains::Kind;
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
  return {operation, kind, kind, bytes, 0, immediate, immediate, immediate, 0, 0};
}

class Compiler {
 public:
  Compiler(const Plan& plan, std::span<const int> steps)
      : plan_(plan), slots_(plan.steps.size(), immediate), reads_left_(plan.steps.size()),
        is_read_outside_(plan.steps.size()) {
    for_each_read(plan, [&](int step, int reader, int place) {
      if (std::ranges::binary_search(steps, reader) && reads_by_row(plan[reader], place)) {
        ++reads_left_[step];
      } else {
        is_read_outside_[step] = true;
      }
    });
    for (const int step : steps) compile(step);
  }

  std::unique_ptr<CompiledChain> take() { return fits_ ? std::move(result_) : nullptr; }

 private:
  void compile(int number) {
    const Step& step = plan_[number];
    Code code = step.action.op == Op::sizes ? subtract_offsets(step.inputs[0]) : with_operands(step);
    for (std::size_t place = 0; place < step.inputs.size(); ++place) {
      const int input = step.inputs[place];
      if (reads_by_row(step, place) && --reads_left_[input] == 0) free_slot_of(input);
    }
    const Item item = step.action.item;
    code.to = slots_[number] = take_slot(item);
    const bool is_gather = step.action.op != Op::sizes && !reads_by_row(step, 0);
    emit(code, is_gather ? step.inputs[step.inputs.size() - 2] : no_step);

    const bool may_leave_its_width = item.bytes() < 4 && item.type != Type::boolean;
    if (step.action.op == Op::apply && may_leave_its_width) {
      emit(on_slot(Operation::convert, number));
    }
    if (is_read_outside_[number]) {
      emit(on_slot(Operation::store, number), number);
      result_->stored.push_back(number);
    }
    if (reads_left_[number] == 0) free_slot_of(number);
  }

  Code with_operands(const Step& step) {
    Code code = code_for(Operation::copy, step.action.item);
    switch (step.action.op) {
      case Op::gather:
      case Op::spread:
        code.operation = step.action.op == Op::gather ? Operation::gather : Operation::spread;
        code.a = operand(step.inputs[1], code);
        return code;
      case Op::gather_joined:
        code.operation = Operation::spread;
        code.a = operand(step.inputs[2], code);
        code.b = code.to = take_slot(step.action.item);
        emit(code, step.inputs[0]);
        free_slot(code.b, step.action.item);
        code.operation = Operation::join;
        return code;
      case Op::choose:
        code.operation = Operation::choose;
        code.c = operand(step.inputs[0], code);
        code.a = operand(step.inputs[1], code);
        code.b = operand(step.inputs[2], code);
        return code;
      case Op::apply:
        code.operation = step.action.function->in_chain.value_or(Operation::copy);
        code.kind = kind_of(step.action.function->operands[0].type);
        break;
      default:
        break;
    }
    code.a = operand(step.inputs[0], code);
    if (step.inputs.size() > 1) code.b = operand(step.inputs[1], code);
    return code;
  }

  Code subtract_offsets(int offsets) {
    Code code = code_for(Operation::subtract, {});
    code.a = load(offsets, {}, 1);
    code.b = load(offsets, {}, 0);
    free_slot(code.a, {});
    free_slot(code.b, {});
    return code;
  }

  std::uint8_t operand(int step, Code& reader) {
    const Action& action = plan_[step].action;
    if (action.op == Op::constant) {
      reader.bits = bits_of(action);
    } else if (slots_[step] == immediate) {
      slots_[step] = load(step, action.item, 0);
    }
    return slots_[step];
  }

  std::uint8_t load(int step, Item item, Index first) {
    Code code = code_for(Operation::load, item);
    code.to = take_slot(item);
    emit(code, step, first);
    return code.to;
  }

  [[nodiscard]] Code on_slot(Operation operation, int step) const {
    Code code = code_for(operation, plan_[step].action.item);
    code.a = code.to = slots_[step];
    return code;
  }

  void emit(const Code& code, int buffer = no_step, Index first = 0) {
    chains::Chain& chain = result_->chain;
    fits_ &= chain.length < chains::most_codes;
    if (!fits_) return;
    if (buffer != no_step) result_->bindings.push_back({chain.length, buffer, first});
    chain.codes[chain.length++] = code;
  }

  static std::uint32_t slot_bits(int slot, Item item) { return (item.bytes() == 8 ? 3U : 1U) << static_cast<unsigned>(slot); }

  std::uint8_t take_slot(Item item) {
    const int width = item.bytes() == 8 ? 2 : 1;
    for (int slot = 0; slot + width <= chains::most_slots; ++slot) {
      if ((used_ & slot_bits(slot, item)) != 0) continue;
      used_ |= slot_bits(slot, item);
      result_->chain.slots = std::max(result_->chain.slots, slot + width);
      return static_cast<std::uint8_t>(slot);
    }
    fits_ = false;
    return 0;
  }

  void free_slot(int slot, Item item) { used_ &= ~slot_bits(slot, item); }

  void free_slot_of(int step) {
    if (slots_[step] != immediate) free_slot(slots_[step], plan_[step].action.item);
  }

  const Plan& plan_;
  std::unique_ptr<CompiledChain> result_ = std::make_unique<CompiledChain>();
  std::vector<std::uint8_t> slots_;
  std::vector<int> reads_left_;
  std::vector<bool> is_read_outside_;
  std::uint32_t used_ = 0;
  bool fits_ = true;
};

}  // namespace

bool can_chain(const Step& step) {
  const Op op = step.action.op;
  if (op == Op::apply) return step.action.function->in_chain.has_value() && !step.action.may_fail();
  const bool only_moves = op == Op::fill || op == Op::gather || op == Op::spread || op == Op::gather_joined || op == Op::choose;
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
