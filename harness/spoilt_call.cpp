#include <serrate/harness/spoilt_call.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

#include <serrate/harness/comparison.hpp>
#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {

SpoiltCall::SpoiltCall(Call call, Damage damage, std::uint64_t seed)
    : call_(std::move(call)), damage_(damage), random_(seed) {
  any_result_ = damage == Damage::wild_values || damage == Damage::huge_product;
  if (damage == Damage::huge_product) {
    plant_huge_product();
  } else if (damage == Damage::shared_inputs || damage == Damage::shared_output) {
    share_memory();
  } else {
    for (Index k = random_.pick<Index>({1, 1, 2, 4}); k > 0; --k) {
      if (damage == Damage::wild_values && random_.chance(0.85)) {
        plant_wild_values();
      } else {
        shorten();
      }
    }
  }
}

std::optional<std::string> SpoiltCall::judge(const Result& whole, const Result& result) const {
  if (result.status.error == Error::out_of_memory) return "it asks for too much scratch";
  if (damage_ == Damage::shared_output) {
    if (result.status.error == Error::output_overlaps) return std::nullopt;
    return "it is not refused: " + to_string(result.status);
  }
  if (any_result_) return std::nullopt;
  if (overlap_) return difference(call_, whole, result);
  if (!whole.status.ok()) {
    if (damage_ == Damage::short_outputs) return difference(call_, whole, result);
    if (!result.status.ok()) return std::nullopt;
    return "short inputs turn an error into a success";
  }
  if (!result.status.ok()) return std::nullopt;

  Result kept = whole;
  for (std::size_t k = 0; k < kept.outputs.size(); ++k) {
    for (std::size_t row = 0; row < kept.outputs[k].size(); ++row) {
      const std::vector<Buffer>& rows = call_.values[k].rows;
      const Index size = row < rows.size() ? rows[row].size() : 0;
      Buffer& output = kept.outputs[k][row];
      const bool checked = !call_.values[k].unchecked && !is_read(role_of(k));
      for (Index i = size; checked && i < output.size(); ++i) {
        if (!output.holds_poison(i, whole.poison)) return "it succeeds with its result cut short";
      }
      output.truncate(size);
    }
  }
  const std::optional<std::string> problem = difference(call_, kept, result);
  return problem ? "it succeeds with another result: " + *problem : problem;
}

Role SpoiltCall::role_of(std::size_t k) const { return call_.specialisation->parameters[k].role; }

const Buffer& SpoiltCall::buffer_of(const Row& row) const {
  return call_.values[row.parameter].rows[row.row];
}

std::string SpoiltCall::name_of(const Row& row) const {
  const std::string& name = call_.kernel->parameter_names[row.parameter];
  return is_table(role_of(row.parameter)) ? name + "[" + std::to_string(row.row) + "]" : name;
}

bool SpoiltCall::changes_no_item(const Overlap& overlap) const {
  if (is_written(role_of(overlap.first.parameter))) return false;
  if (is_written(role_of(overlap.second.parameter))) return false;
  const Buffer& first = buffer_of(overlap.first);
  const Buffer& second = buffer_of(overlap.second);
  const std::size_t common = std::min(first.bytes() - overlap.shift, second.bytes());
  return std::memcmp(first.data() + overlap.shift, second.data(), common) == 0;
}

template <class Predicate>
std::optional<std::size_t> SpoiltCall::pick_parameter(const Predicate& eligible) {
  std::vector<std::size_t> choices;
  for (std::size_t k = 0; k < call_.values.size(); ++k) {
    if (!call_.values[k].rows.empty() && eligible(k)) choices.push_back(k);
  }
  if (choices.empty()) return std::nullopt;
  return choices[random_.below(count_of(choices))];
}

void SpoiltCall::note(std::size_t k, const std::string& change) {
  changes_ += (changes_.empty() ? "" : ", ") + call_.kernel->parameter_names[k] + change;
}

void SpoiltCall::shorten() {
  const auto k = pick_parameter([this](std::size_t other) {
    const Role role = role_of(other);
    if (role == Role::scalar) return false;
    return damage_ == Damage::wild_values || is_read(role) == (damage_ == Damage::short_inputs);
  });
  if (!k) return;
  Value& value = call_.values[*k];
  any_result_ = any_result_ || value.may_be_short;
  const Index row = random_.below(count_of(value.rows));
  if (is_table(role_of(*k)) && random_.chance(0.3)) {
    value.rows.resize(row);
    return note(*k, " cut to " + std::to_string(row) + " rows");
  }
  Buffer& buffer = value.rows[row];
  const Index size = buffer.size();
  buffer.truncate(random_.pick<Index>({0, size - 1, size - 1, random_.below(size)}));
  note(*k, " cut from " + std::to_string(size) + " to " + std::to_string(buffer.size()));
}

void SpoiltCall::plant_wild_values() {
  const auto k = pick_parameter([this](std::size_t other) {
    return is_read(role_of(other)) && !catalog::is_floating(buffer_of({other, 0}).type());
  });
  if (!k) return;
  std::vector<Buffer>& rows = call_.values[*k].rows;
  Buffer& buffer = rows[random_.below(count_of(rows))];
  const Index size = buffer.size();
  const bool is_scalar = role_of(*k) == Role::scalar;
  const Index count = lesser(size, random_.pick<Index>({1, 1, 1, 3, size}));
  const bool alternate = random_.chance(0.5);
  for (Index n = 0; n < count; ++n) {
    const Index i = count == size ? n : random_.pick<Index>({0, size - 1, random_.below(size)});
    if (buffer.type() == Type::boolean && !is_scalar) {
      buffer.data()[i] = static_cast<std::byte>(random_.bits());
    } else if (count > 3 && alternate) {
      // Every other list is reversed, and the others overlap.
      buffer.set_integer(i, n % 2 == 0 ? 0 : buffer.integer(size - 1));
    } else {
      const Index near = wrapping_add(buffer.integer(i), random_.between(-3, 3));
      const Index extreme = draw_extreme(random_, buffer.type());
      buffer.set_integer(i, random_.pick({extreme, extreme, near, random_.between(-3, 2 * size)}));
    }
    if (count <= 3)
      note(*k, (is_scalar ? "" : "[" + std::to_string(i) + "]") + " = " + buffer.text(i));
  }
  if (count > 3) note(*k, " wild throughout");
}

void SpoiltCall::plant_huge_product() {
  // In 64 bits or in 32, the products are 0, the sign bit, small, or just too great.
  const Index bits = random_.pick<Index>({64, 64, 63, 32, 31});
  const Index power = random_.pick({bits / 2, random_.between(2, bits - 2), Index{2}});
  const Index factors[] = {(Index{1} << power) + random_.pick<Index>({0, 0, 0, 1}),
                           (Index{1} << (bits - power)) + random_.pick<Index>({0, 0, 1, 3})};
  std::optional<std::size_t> k;
  for (const Index factor : factors) {
    const auto pick_factor = [&](bool scalar) {
      return pick_parameter([&](std::size_t other) {
        const Buffer& buffer = buffer_of({other, 0});
        return other != k && is_read(role_of(other)) && buffer.size() > 0 &&
               scalar == (role_of(other) == Role::scalar) && !catalog::is_floating(buffer.type()) &&
               highest_of(buffer.type()) >= INT32_MAX;
      });
    };
    const bool scalar = random_.chance(0.8);
    const auto preferred = pick_factor(scalar);
    k = preferred ? preferred : pick_factor(!scalar);
    if (!k) return;
    Buffer& buffer = call_.values[*k].rows.front();
    const Index i = random_.pick({buffer.size() - 1, random_.below(buffer.size())});
    buffer.set_integer(i, lesser(factor, highest_of(buffer.type())));
    note(*k, (role_of(*k) == Role::scalar ? "" : "[" + std::to_string(i) + "]") + " = " +
                 buffer.text(i));
  }
}

void SpoiltCall::share_memory() {
  std::vector<Row> rows;
  for (std::size_t k = 0; k < call_.values.size(); ++k) {
    const std::size_t count = role_of(k) == Role::scalar ? 0 : call_.values[k].rows.size();
    for (std::size_t row = 0; row < std::min<std::size_t>(count, 3); ++row) {
      if (buffer_of({k, row}).size() > 0) rows.push_back({k, row});
    }
  }
  std::vector<Overlap> all;
  std::vector<Overlap> harmless;
  for (const Row& first : rows) {
    for (const Row& second : rows) {
      const std::size_t width = catalog::size_of(buffer_of(second).type());
      const bool written =
          is_written(role_of(first.parameter)) || is_written(role_of(second.parameter));
      if (&first == &second || written != (damage_ == Damage::shared_output)) continue;
      if (width > catalog::size_of(buffer_of(first).type())) continue;
      const auto room = static_cast<Index>(buffer_of(first).bytes() / width);
      for (const Index items : {Index{0}, lesser(Index{1}, room - 1), random_.below(room)}) {
        all.push_back({first, second, width * items});
        if (items <= 1 && changes_no_item(all.back())) harmless.push_back(all.back());
      }
    }
  }
  if (all.empty()) return;
  const std::vector<Overlap>& choices = !harmless.empty() && random_.chance(0.7) ? harmless : all;
  const Overlap chosen = choices[random_.below(count_of(choices))];
  overlap_ = chosen;
  any_result_ = !changes_no_item(chosen);
  changes_ = name_of(chosen.second) + " from byte " + std::to_string(chosen.shift) + " of " +
             name_of(chosen.first);
}

}  // namespace serrate::detail::harness
