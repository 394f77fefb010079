#include <algorithm>
#include <set>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/json_field.hpp>
#include <serrate/harness/names.hpp>

namespace serrate::detail::harness {
namespace {

constexpr Index format_version = 1;

/// Of all the cases of a file in all their specialisations, counting each row as so many more.
constexpr Index most_items = Index{1} << 26;
constexpr Index items_per_row = 64;

#ifdef SERRATE_ONE_TYPE
constexpr bool has_all_types = false;
#else
constexpr bool has_all_types = true;
#endif

/// A scalar, a buffer or a row of a table. In an error case it may have an extent and no items.
struct Row {
  Field field;
  Index extent;
  std::vector<Literal> items;
};

/// All that a case says of one parameter.
struct Given {
  std::vector<Row> incoming;
  std::vector<Row> outgoing;
  std::vector<Type> types;  ///< Those that it may have and that hold its values.
  std::vector<double> tolerances;
  bool unchecked = false;
};

template <class Container, class Item>
bool contains(const Container& container, const Item& item) {
  return std::find(container.begin(), container.end(), item) != container.end();
}

class CaseReader {
 public:
  /// `budget` is the number of items that the file may still have.
  CaseReader(const Kernel& kernel, Field field, Index& budget)
      : kernel_(kernel), field_(std::move(field)), budget_(budget) {}

  std::vector<TypedCase> read() {
    field_.allow_keys("field",
                      {"name", "inputs", "outputs", "error", "types", "tolerances", "unchecked"});
    allow_parameters("inputs", "input", is_read);
    allow_parameters("outputs", "output", is_written);
    allow_parameters("tolerances", "output", is_written);
    allow_parameters("types", "parameter", [](Role /*role*/) { return true; });
    if (field_.has("error")) read_error(field_.member("error"));
    for (std::size_t k = 0; k < kernel_.parameter_names.size(); ++k) read_parameter(k);
    if (field_.has("unchecked")) read_unchecked(field_.member("unchecked"));

    std::vector<TypedCase> typed;
    for (const Specialisation& specialisation : kernel_.specialisations) {
      if (holds(specialisation)) typed.push_back(typed_as(specialisation));
    }
    if (typed.empty() && has_all_types) {
      field_.reject(
          "no one specialisation holds all its values and has the types that it asks for");
    }
    return typed;
  }

 private:
  [[nodiscard]] Role role_of(std::size_t k) const {
    return kernel_.specialisations.front().parameters[k].role;
  }

  [[nodiscard]] std::vector<std::string> names_of(bool (*wanted)(Role)) const {
    std::vector<std::string> names;
    for (std::size_t k = 0; k < kernel_.parameter_names.size(); ++k) {
      if (wanted(role_of(k))) names.push_back(kernel_.parameter_names[k]);
    }
    return names;
  }

  void allow_parameters(const std::string& key, const char* what, bool (*wanted)(Role)) const {
    if (field_.has(key)) field_.member(key).allow_keys(what, names_of(wanted));
  }

  [[nodiscard]] bool has(const std::string& key, std::size_t k) const {
    return field_.has(key) && field_.member(key).has(kernel_.parameter_names[k]);
  }

  [[nodiscard]] Field entry(const std::string& key, std::size_t k) const {
    return field_.member(key).member(kernel_.parameter_names[k]);
  }

  void spend(const Field& field, Index items) {
    if (items > budget_ - items_per_row) {
      field.reject("the file's cases have more than " + std::to_string(most_items) +
                   " items in all");
    }
    budget_ -= items + items_per_row;
  }

  void read_error(const Field& error) {
    error.allow_keys("field", {"message", "identity", "attempt"});
    const std::string text = error.member("message").string();
    std::vector<Error> errors = kernel_.errors;
    errors.insert(errors.end(), {Error::out_of_bounds, Error::offset_overflow});
    std::vector<std::string> messages;
    for (const Error listed : errors) {
      messages.emplace_back(message(listed));
      if (messages.back() == text) status_.error = listed;
    }
    if (status_.ok()) error.member("message").reject(unknown("error", text, messages));
    if (error.has("identity")) status_.identity = error.member("identity").integer();
    if (error.has("attempt")) status_.attempt = error.member("attempt").integer();
  }

  Row read_row(const Field& field, bool outgoing) {
    if (outgoing && !status_.ok() && field.json().is_number()) {
      if (field.integer() < 0) field.reject("an extent cannot be negative");
      spend(field, field.integer());
      return {field, field.integer(), {}};
    }
    spend(field, field.size());
    return {field, field.size(), field.literals(outgoing)};
  }

  std::vector<Row> read_rows(const Field& field, Role role, bool outgoing) {
    if (role == Role::scalar) return {{field, 1, {field.literal()}}};
    std::vector<Row> rows;
    if (!is_table(role)) rows.push_back(read_row(field, outgoing));
    for (Index row = 0; is_table(role) && row < field.size(); ++row) {
      rows.push_back(read_row(field.item(row), outgoing));
    }
    return rows;
  }

  /// The types of the parameter in the catalog, less those that "types" rules out.
  [[nodiscard]] std::vector<Type> allowed_types(std::size_t k) const {
    std::vector<Type> types;
    std::vector<std::string> names;
    for (const Specialisation& specialisation : kernel_.specialisations) {
      if (contains(types, specialisation.parameters[k].type)) continue;
      types.push_back(specialisation.parameters[k].type);
      names.emplace_back(catalog::name_of(types.back()));
    }
    if (!has("types", k)) return types;
    const Field listed = entry("types", k);
    if (listed.size() == 0) listed.reject("no type is listed");
    std::vector<Type> narrowed;
    for (Index i = 0; i < listed.size(); ++i) {
      const std::string name = listed.item(i).string();
      const auto place = std::find(names.begin(), names.end(), name);
      if (place != names.end()) {
        if (!contains(narrowed, types[place - names.begin()]))
          narrowed.push_back(types[place - names.begin()]);
      } else if (has_all_types) {
        listed.item(i).reject(unknown("type for this parameter:", name, names));
      }
    }
    return narrowed;
  }

  static void keep_types_that_hold(const Row& row, std::vector<Type>& types) {
    for (Index i = 0; i < count_of(row.items); ++i) {
      const auto fits = [&](Type type) { return row.items[i].fits(type); };
      if (has_all_types && std::none_of(types.begin(), types.end(), fits)) {
        const Field field = row.field.json().is_array() ? row.field.item(i) : row.field;
        std::string names;
        for (const Type type : types)
          (names += names.empty() ? "" : ", ") += catalog::name_of(type);
        field.reject(field.json().dump() + " is not exactly a value of " + names);
      }
      std::erase_if(types, [&](Type type) { return !fits(type); });
    }
  }

  void read_parameter(std::size_t k) {
    const Role role = role_of(k);
    Given& given = given_.emplace_back();
    if (is_read(role)) given.incoming = read_rows(entry("inputs", k), role, false);
    const bool optional = role == Role::in_out && !status_.ok();
    if (is_written(role) && (!optional || has("outputs", k))) {
      given.outgoing = read_rows(entry("outputs", k), role, true);
      if (role == Role::in_out && given.outgoing[0].extent != given.incoming[0].extent) {
        entry("outputs", k).reject("an in/out buffer must be as long as it is among the inputs");
      }
    }
    given.types = allowed_types(k);
    for (const Row& row : given.incoming) keep_types_that_hold(row, given.types);
    for (const Row& row : given.outgoing) keep_types_that_hold(row, given.types);
    if (has("tolerances", k)) read_tolerances(entry("tolerances", k), given);
  }

  void read_tolerances(const Field& field, Given& given) {
    spend(field, field.size());
    Buffer item(Type::float64, 1);
    for (const Literal& literal : field.literals()) {
      literal.store(item, 0);
      if (!literal.fits(Type::float64) || item.real(0) < 0) {
        field.item(count_of(given.tolerances)).reject("a tolerance is a number of 0 or more");
      }
      given.tolerances.push_back(item.real(0));
    }
  }

  void read_unchecked(const Field& field) {
    const std::vector<std::string> outputs = names_of(is_written);
    const std::vector<std::string>& names = kernel_.parameter_names;
    for (Index i = 0; i < field.size(); ++i) {
      const std::string name = field.item(i).string();
      if (!contains(outputs, name)) field.item(i).reject(unknown("output", name, outputs));
      given_[std::find(names.begin(), names.end(), name) - names.begin()].unchecked = true;
    }
  }

  [[nodiscard]] bool holds(const Specialisation& specialisation) const {
    for (std::size_t k = 0; k < given_.size(); ++k) {
      if (!contains(given_[k].types, specialisation.parameters[k].type)) return false;
    }
    return true;
  }

  Buffer buffer_of(const Row& row, Type type) {
    spend(row.field, row.extent);
    Buffer buffer(type, row.extent);
    for (Index i = 0; i < count_of(row.items); ++i) row.items[i].store(buffer, i);
    return buffer;
  }

  TypedCase typed_as(const Specialisation& specialisation) {
    TypedCase typed{{&kernel_, &specialisation, {}}, {status_, {}}, {}};
    for (std::size_t k = 0; k < given_.size(); ++k) {
      const auto [role, type] = specialisation.parameters[k];
      const Given& given = given_[k];
      Value& value = typed.call.values.emplace_back(Value{{}, given.tolerances, given.unchecked});
      std::vector<Buffer>& expected = typed.expected.outputs.emplace_back();
      auto& untouched = typed.untouched.emplace_back(given.outgoing.size());
      for (const Row& row : given.incoming) value.rows.push_back(buffer_of(row, type));
      for (const Row& row : given.outgoing) {
        if (!is_read(role)) value.rows.emplace_back(type, row.extent);
        expected.push_back(buffer_of(row, type));
        for (Index i = 0; i < count_of(row.items); ++i) {
          if (row.items[i].kind != Literal::Kind::untouched) continue;
          if (role == Role::in_out) {
            given.incoming[0].items[i].store(expected.back(), i);
          } else {
            untouched[expected.size() - 1].push_back(i);
          }
        }
      }
    }
    return typed;
  }

  const Kernel& kernel_;
  Field field_;
  Index& budget_;
  Status status_;
  std::vector<Given> given_;
};

}  // namespace

CaseFile parse_cases(std::string_view text, const std::string& source) {
  const nlohmann::json document = parse_json(text, source);
  const Field root(document, source);
  const Field version = root.member("version");
  if (version.integer() != format_version) {
    version.reject("this Serrate reads version " + std::to_string(format_version) + ", not " +
                   std::to_string(version.integer()));
  }
  root.allow_keys("field", {"version", "kernel", "cases"});

  CaseFile file;
  try {
    file.kernel = &kernel_named(root.member("kernel").string());
  } catch (const std::invalid_argument& error) {
    root.member("kernel").reject(error.what());
  }
  const Field cases = root.member("cases");
  if (cases.size() == 0) cases.reject("there is no case");
  std::set<std::string> names;
  Index budget = most_items;
  for (Index i = 0; i < cases.size(); ++i) {
    const std::string name = cases.item(i).member("name").string();
    const Field field(cases.item(i).json(), source + ": case " + in_quotes(name));
    if (!names.insert(name).second) field.reject("an earlier case has the same name");
    Case test{name, CaseReader(*file.kernel, field, budget).read()};
    if (!test.typed.empty()) file.cases.push_back(std::move(test));
  }
  return file;
}

CaseFile read_cases(const std::filesystem::path& path) {
  return parse_cases(read_file(path), path.string());
}

}  // namespace serrate::detail::harness
