#include <algorithm>
#include <functional>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/literal.hpp>

namespace serrate::detail::harness {
namespace {

std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += static_cast<unsigned char>(letter) < 0x20 ? ' ' : letter;
  }
  return result + '"';
}

std::string json_array(Index count, const std::function<std::string(Index)>& item) {
  std::string text = "[";
  for (Index i = 0; i < count; ++i) (text += i == 0 ? "" : ", ") += item(i);
  return text + "]";
}

std::string json_items(const Buffer& buffer) {
  return json_array(buffer.size(), [&](Index i) { return to_json(buffer, i); });
}

/// A table as an array of its rows, and a buffer as its one row.
std::string json_rows(Role role, const Value& value, const std::function<std::string(Index)>& row) {
  return is_table(role) ? json_array(count_of(value.rows), row) : row(0);
}

void add(std::string& members, const std::string& key, const std::string& value) {
  members += (members.empty() ? "" : ", ") + json_string(key) + ": " + value;
}

std::string json_tolerances(const std::vector<double>& tolerances) {
  Buffer buffer(Type::float64, count_of(tolerances));
  for (Index i = 0; i < buffer.size(); ++i) buffer.set_real(i, tolerances[i]);
  return json_items(buffer);
}

std::string json_error(const Status& status) {
  Buffer details(Type::int64, 2);
  details.set_integer(0, status.identity);
  details.set_integer(1, status.attempt);
  std::string members;
  add(members, "message", json_string(status.message()));
  if (status.identity != none) add(members, "identity", to_json(details, 0));
  if (status.attempt != none) add(members, "attempt", to_json(details, 1));
  return members;
}

}  // namespace

std::string format_case(const Call& call, const std::string& name) {
  // A slot is untouched if it holds the poison both times.
  Space reference("reference");
  const Result first = reference.run(call, {.poison = 0xa5});
  const Result second = reference.run(call, {.poison = 0x5a});

  std::string types;
  std::string inputs;
  std::string outputs;
  std::string tolerances;
  std::string unchecked;
  for (std::size_t k = 0; k < call.values.size(); ++k) {
    const Role role = call.specialisation->parameters[k].role;
    const Value& value = call.values[k];
    const std::string& key = call.kernel->parameter_names[k];
    const auto incoming = [&](Index row) {
      return role == Role::scalar ? to_json(value.rows[row], 0) : json_items(value.rows[row]);
    };
    const auto outgoing = [&](Index row) {
      const Buffer& buffer = first.outputs[k][row];
      if (!first.status.ok()) return std::to_string(buffer.size());
      return json_array(buffer.size(), [&](Index i) {
        const bool untouched = buffer.holds_poison(i, first.poison) &&
                               second.outputs[k][row].holds_poison(i, second.poison);
        return untouched ? "null" : to_json(buffer, i);
      });
    };
    if (type_varies(*call.kernel, k)) {
      const Type type = call.specialisation->parameters[k].type;
      add(types, key, "[" + json_string(catalog::name_of(type)) + "]");
    }
    if (is_read(role)) add(inputs, key, json_rows(role, value, incoming));
    if (is_written(role)) add(outputs, key, json_rows(role, value, outgoing));
    const auto is_inexact = [](double tolerance) { return tolerance != 0; };
    if (std::any_of(value.tolerances.begin(), value.tolerances.end(), is_inexact)) {
      add(tolerances, key, json_tolerances(value.tolerances));
    }
    if (value.unchecked) unchecked += (unchecked.empty() ? "" : ", ") + json_string(key);
  }

  std::string text = "{\n  \"version\": 1,\n  \"kernel\": " + json_string(call.kernel->name) +
                     ",\n  \"cases\": [\n    {\"name\": " + json_string(name);
  const auto add_object = [&text](const char* key, const std::string& members) {
    if (!members.empty()) text += ",\n     " + json_string(key) + ": {" + members + "}";
  };
  add_object("types", types);
  add_object("inputs", inputs);
  add_object("outputs", outputs);
  add_object("tolerances", tolerances);
  if (!first.status.ok()) add_object("error", json_error(first.status));
  if (!unchecked.empty()) text += ",\n     \"unchecked\": [" + unchecked + "]";
  return text + "}\n  ]\n}\n";
}

}  // namespace serrate::detail::harness
