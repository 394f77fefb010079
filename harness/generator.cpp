#include <serrate/harness/generator.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include <serrate/harness/names.hpp>
#include <serrate/harness/parallel.hpp>

namespace serrate::detail::harness {
namespace {

std::vector<Generator>& table() {
  static std::vector<Generator> all;
  return all;
}

/// `values` as items of `type`, followed by `slack` uninitialised ones.
template <class Given>
Buffer converted(Type type, const std::vector<Given>& values, Index slack) {
  Buffer buffer(type, count_of(values) + slack);
  catalog::visit_type(type, [&](auto zero) {
    using Item = decltype(zero);
    Item* const items = reinterpret_cast<Item*>(buffer.data());
    const Given* const given = values.data();
    in_pieces(count_of(values), [items, given](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) items[i] = static_cast<Item>(given[i]);
    });
  });
  return buffer;
}

/// Fills the items from `begin` on with values that would show in a result if they were read.
Buffer& spoil_tail(Buffer& buffer, Index begin, Random& random) {
  for (Index i = begin; i < buffer.size(); ++i) {
    buffer.set_integer(i, random.pick<Index>({-77, -1, 0, 1, 99, highest_of(buffer.type())}));
  }
  return buffer;
}

}  // namespace

std::string_view name_of(Shape shape) {
  constexpr std::array<std::string_view, 5> names = {"short", "medium", "long", "skewed", "one"};
  return names.at(static_cast<std::size_t>(shape));
}

Draft::Draft(const Kernel& kernel, const Specialisation& specialisation, Recipe recipe,
             bool size_counts_lists)
    : call_{&kernel, &specialisation, std::vector<Value>(kernel.parameter_names.size())},
      recipe_(std::move(recipe)),
      size_counts_lists_(size_counts_lists),
      random_(recipe_.seed),
      is_set_(kernel.parameter_names.size()) {}

bool Draft::variant_has(std::string_view word) const {
  return recipe_.variant.find(word) != std::string::npos;
}

bool Draft::has(std::string_view name) const {
  const std::vector<std::string>& names = call_.kernel->parameter_names;
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::size_t Draft::place_of(std::string_view name) const {
  const std::vector<std::string>& names = call_.kernel->parameter_names;
  if (!has(name)) throw std::logic_error(kernel_name() + ": " + unknown("parameter", name, names));
  return std::find(names.begin(), names.end(), name) - names.begin();
}

Type Draft::type(std::string_view name) const {
  return call_.specialisation->parameters[place_of(name)].type;
}

std::vector<Buffer>& Draft::rows_to_set(std::string_view name, std::initializer_list<Role> roles) {
  const std::size_t place = place_of(name);
  const Role role = call_.specialisation->parameters[place].role;
  if (std::find(roles.begin(), roles.end(), role) == roles.end()) {
    constexpr std::array<const char*, 6> setters = {"scalar", "input",       "output",
                                                    "input",  "input_table", "output_table"};
    throw std::logic_error(kernel_name() + ": set " + in_quotes(name) +
                           " with Draft::" + setters.at(static_cast<std::size_t>(role)));
  }
  is_set_[place] = true;
  call_.values[place].rows.clear();
  return call_.values[place].rows;
}

Index Draft::slack(Fit fit) {
  return fit == Fit::loose && sometimes() ? random_.between(1, 20) : 0;
}

void Draft::scalar(std::string_view name, Index value) {
  rows_to_set(name, {Role::scalar}).emplace_back(type(name), 1).set_integer(0, value);
}

void Draft::real_scalar(std::string_view name, double value) {
  if (!catalog::is_floating(type(name))) {
    throw std::logic_error(kernel_name() + ": " + in_quotes(name) + " is not floating");
  }
  rows_to_set(name, {Role::scalar}).emplace_back(type(name), 1).set_real(0, value);
}

Buffer& Draft::input(std::string_view name, const Integers& values, Fit fit) {
  std::vector<Buffer>& rows = rows_to_set(name, {Role::in, Role::in_out});
  rows.push_back(converted(type(name), values, slack(fit)));
  return spoil_tail(rows.back(), count_of(values), random_);
}

Buffer& Draft::input(std::string_view name, const Flags& values, Fit fit) {
  std::vector<Buffer>& rows = rows_to_set(name, {Role::in, Role::in_out});
  rows.push_back(converted(type(name), values, slack(fit)));
  return spoil_tail(rows.back(), count_of(values), random_);
}

Buffer& Draft::input(std::string_view name, Buffer values, Fit fit) {
  if (values.type() != type(name)) {
    throw std::logic_error(kernel_name() + ": " + in_quotes(name) + " has items of another type");
  }
  std::vector<Buffer>& rows = rows_to_set(name, {Role::in, Role::in_out, Role::scalar});
  const Index extra = is_scalar(name) ? 0 : slack(fit);
  if (extra == 0) return rows.emplace_back(std::move(values));
  Buffer& longer = rows.emplace_back(values.type(), values.size() + extra);
  copy_bytes(longer.data(), values.data(), values.bytes());
  return spoil_tail(longer, values.size(), random_);
}

bool Draft::is_scalar(std::string_view name) const {
  return call_.specialisation->parameters[place_of(name)].role == Role::scalar;
}

void Draft::input_table(std::string_view name, const std::vector<Integers>& rows) {
  std::vector<Buffer>& buffers = rows_to_set(name, {Role::table_in});
  for (const Integers& row : rows) {
    buffers.push_back(converted(type(name), row, slack(Fit::loose)));
    spoil_tail(buffers.back(), count_of(row), random_);
  }
}

void Draft::output(std::string_view name, Index extent, Fit fit) {
  rows_to_set(name, {Role::out}).emplace_back(type(name), extent + slack(fit));
}

void Draft::output_table(std::string_view name, Index rows, Index extent) {
  std::vector<Buffer>& buffers = rows_to_set(name, {Role::table_out});
  for (Index row = 0; row < rows; ++row) {
    buffers.emplace_back(type(name), extent + slack(Fit::loose));
  }
}

void Draft::tolerate(std::string_view name, Index count,
                     const std::function<double(Index)>& bound) {
  if (!fuzzing() || !catalog::is_floating(type(name))) return;
  std::vector<double>& tolerances = value(name).tolerances;
  tolerances.resize(static_cast<std::size_t>(count));
  for (Index i = 0; i < count; ++i) tolerances[i] = bound(i);
}

Call Draft::finish() && {
  for (std::size_t k = 0; k < is_set_.size(); ++k) {
    if (is_set_[k]) continue;
    throw std::logic_error(kernel_name() + ": the generator did not set " +
                           in_quotes(call_.kernel->parameter_names[k]));
  }
  return std::move(call_);
}

Generators::Generators(std::initializer_list<Generator> generators) {
  table().insert(table().end(), generators);
}

const std::vector<Generator>& generators() { return table(); }

const Generator& generator_of(const Kernel& kernel) {
  for (const Generator& generator : table()) {
    if (generator.kernel == kernel.name) return generator;
  }
  throw std::logic_error(kernel.name + " has no generator");
}

Call generate(const Kernel& kernel, const Specialisation& specialisation, const Recipe& recipe) {
  const Generator& generator = generator_of(kernel);
  Draft draft(kernel, specialisation, recipe, generator.work == Work::lists);
  generator.write(draft);
  return std::move(draft).finish();
}

namespace {

std::vector<std::optional<Shape>> shapes_of(const Generator& generator) {
  std::vector<std::optional<Shape>> shapes(generator.shapes.begin(), generator.shapes.end());
  if (shapes.empty() && generator.work == Work::items) {
    shapes.assign(all_shapes.begin(), all_shapes.end());
  }
  if (shapes.empty() && generator.work == Work::lists) shapes = {Shape::short_lists, Shape::skewed};
  if (shapes.empty()) shapes.emplace_back();
  return shapes;
}

}  // namespace

std::vector<Scenario> scenarios(const Kernel& kernel) {
  const Generator& generator = generator_of(kernel);
  std::vector<std::string> variants = generator.variants;
  if (variants.empty()) variants.emplace_back();

  std::vector<Scenario> all;
  for (const std::optional<Shape> shape : shapes_of(generator)) {
    for (const std::string& variant : variants) {
      Judge judge = variant.find("shuffled") == std::string::npos ? generator.judge : Judge::peers;
      if (generator.work == Work::constant) judge = Judge::nothing;
      all.push_back({shape, variant, judge});
    }
  }
  return all;
}

std::vector<Scenario> best_scenarios(const Kernel& kernel) {
  const Generator& generator = generator_of(kernel);
  std::vector<BestCase> cases = generator.best_cases;
  if (std::ranges::count(generator.variants, missing_rates.front()) != 0) {
    cases.push_back(none_missing);
  }
  const Judge judge = generator.judge == Judge::nothing ? Judge::nothing : Judge::peers;

  std::vector<Scenario> all;
  for (const std::optional<Shape> shape : shapes_of(generator)) {
    for (const auto& [variant, shapes] : cases) {
      if (shapes.empty() || std::ranges::count(shapes, shape) != 0) {
        all.push_back({shape, variant, judge});
      }
    }
  }
  return all;
}

}  // namespace serrate::detail::harness
