#include <serrate/plans/run/chain_operations.hpp>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <string_view>

namespace serrate::detail::plans {
namespace {

using chains::Operation;
using Operations = std::map<std::string_view, Operation>;

// clang-format off
#define SERRATE_NAMED(name) {#name, Operation::name}

const Operations for_all = {
    SERRATE_NAMED(less), SERRATE_NAMED(less_equal), SERRATE_NAMED(greater),
    SERRATE_NAMED(greater_equal), SERRATE_NAMED(equal), SERRATE_NAMED(not_equal),
    SERRATE_NAMED(logical_and), SERRATE_NAMED(logical_or), SERRATE_NAMED(logical_xor),
    SERRATE_NAMED(logical_not)};

const Operations for_bools = {
    {"add", Operation::logical_or}, {"maximum", Operation::logical_or},
    {"bitwise_or", Operation::logical_or}, {"multiply", Operation::logical_and},
    {"minimum", Operation::logical_and}, {"bitwise_and", Operation::logical_and},
    {"bitwise_xor", Operation::logical_xor}, {"invert", Operation::logical_not},
    {"absolute", Operation::is_nonzero}};

const Operations for_numbers = {
    SERRATE_NAMED(add), SERRATE_NAMED(subtract), SERRATE_NAMED(multiply), SERRATE_NAMED(negative),
    SERRATE_NAMED(absolute), SERRATE_NAMED(square), SERRATE_NAMED(sign), SERRATE_NAMED(maximum),
    SERRATE_NAMED(minimum), SERRATE_NAMED(floor_divide), SERRATE_NAMED(remainder),
    SERRATE_NAMED(power), {"positive", Operation::copy},
    {"conjugate", Operation::copy}};

const Operations for_integers = {
    SERRATE_NAMED(bitwise_and), SERRATE_NAMED(bitwise_or), SERRATE_NAMED(bitwise_xor),
    SERRATE_NAMED(invert), SERRATE_NAMED(left_shift), SERRATE_NAMED(right_shift),
    {"fmax", Operation::maximum}, {"fmin", Operation::minimum}};

const Operations for_floats = {
    SERRATE_NAMED(divide), SERRATE_NAMED(sqrt), SERRATE_NAMED(isnan), SERRATE_NAMED(isinf),
    SERRATE_NAMED(isfinite), SERRATE_NAMED(signbit), SERRATE_NAMED(reciprocal),
    SERRATE_NAMED(floor), SERRATE_NAMED(ceil), SERRATE_NAMED(trunc), SERRATE_NAMED(rint),
    SERRATE_NAMED(copysign), SERRATE_NAMED(fmax), SERRATE_NAMED(fmin), SERRATE_NAMED(hypot),
    SERRATE_NAMED(cbrt), SERRATE_NAMED(exp), SERRATE_NAMED(exp2), SERRATE_NAMED(expm1),
    SERRATE_NAMED(log), SERRATE_NAMED(log2), SERRATE_NAMED(log10), SERRATE_NAMED(log1p),
    SERRATE_NAMED(deg2rad), SERRATE_NAMED(rad2deg), SERRATE_NAMED(sin), SERRATE_NAMED(cos),
    SERRATE_NAMED(tan), SERRATE_NAMED(arcsin), SERRATE_NAMED(arccos), SERRATE_NAMED(arctan),
    SERRATE_NAMED(arctan2), SERRATE_NAMED(sinh), SERRATE_NAMED(cosh), SERRATE_NAMED(tanh),
    SERRATE_NAMED(arcsinh), SERRATE_NAMED(arccosh), SERRATE_NAMED(arctanh),
    SERRATE_NAMED(fmod), {"radians", Operation::deg2rad}, {"degrees", Operation::rad2deg},
    {"fabs", Operation::absolute}, {"float_power", Operation::power}};

#undef SERRATE_NAMED
// clang-format on

std::optional<Operation> find_in(std::initializer_list<const Operations*> tables,
                                 std::string_view name) {
  for (const Operations* const table : tables) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operation> operation_of(const Function& function) {
  const Item operand = function.operands.at(0);
  const auto differs = [&](const Item& other) { return other != operand; };
  if (std::ranges::any_of(function.operands, differs)) return std::nullopt;
  if (function.name == "astype") {
    return function.results.at(0).type == Type::boolean ? Operation::is_nonzero
                                                        : Operation::convert;
  }
  if (operand.type == Type::boolean) return find_in({&for_all, &for_bools}, function.name);
  const Operations* const own = catalog::is_floating(operand.type) ? &for_floats : &for_integers;
  return find_in({&for_all, &for_numbers, own}, function.name);
}

}  // namespace serrate::detail::plans
