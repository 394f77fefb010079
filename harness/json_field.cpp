#include <serrate/harness/json_field.hpp>

#include <algorithm>
#include <set>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/names.hpp>

namespace serrate::detail::harness {
namespace {

using Json = nlohmann::json;

std::optional<Literal> literal_of(const Json& value, bool nullable) {
  if (value.is_null() && nullable) return Literal{};
  if (value.is_boolean()) return Literal{Literal::Kind::boolean, 0, value.get<bool>() ? 1 : 0};
  if (value.is_number_unsigned()) return Literal::of_integer(value.get<std::uint64_t>());
  if (value.is_number_integer()) {
    // The parser makes an integer signed only if it has a minus sign.
    const auto integer = value.get<Index>();
    return integer == 0 ? Literal::of_real(-0.0) : Literal::of_integer(integer);
  }
  if (value.is_number_float()) return Literal::of_real(value.get<double>());
  if (value.is_string()) return Literal::of_word(value.get_ref<const std::string&>());
  return std::nullopt;
}

}  // namespace

Json parse_json(std::string_view text, const std::string& source) {
  constexpr int deepest = 8;
  constexpr int most_objects = 20'000;  // With a callback, the parser is quadratic in them.
  constexpr std::size_t longest_message = 300;
  int objects = 0;
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > deepest) throw CaseError(source + ": nested more than 8 levels deep");
    if (event == Json::parse_event_t::object_start) {
      if (++objects > most_objects) throw CaseError(source + ": more than 20,000 objects");
      keys.emplace_back();
    } else if (event == Json::parse_event_t::object_end) {
      keys.pop_back();
    } else if (event == Json::parse_event_t::key) {
      const auto& key = value.get_ref<const std::string&>();
      if (keys.back().insert(key).second) return true;
      throw CaseError(source + ": an object has the key " + in_quotes(key) + " twice");
    }
    return true;
  };
  try {
    return Json::parse(text, watch);
  } catch (const Json::exception& error) {
    const std::string message = error.what();  // "[json.exception.kind.id] cause"
    throw CaseError(source + ": not valid JSON in UTF-8: " +
                    message.substr(message.find(' ') + 1, longest_message));
  }
}

void Field::reject(const std::string& problem) const {
  throw CaseError(context_ + ": " + (path_.empty() ? "" : path_ + ": ") + problem);
}

void Field::expected(const std::string& what) const {
  std::string found = value_->is_array() ? "an array" : "an object";
  if (value_->is_primitive()) found = value_->is_string() ? in_quotes(string()) : value_->dump();
  reject("expected " + what + ", found " + found);
}

void Field::allow_keys(std::string_view what, const std::vector<std::string>& allowed) const {
  if (!value_->is_object()) expected("an object");
  for (auto entry = value_->begin(); entry != value_->end(); ++entry) {
    if (std::find(allowed.begin(), allowed.end(), entry.key()) != allowed.end()) continue;
    reject(unknown(what, entry.key(), allowed));
  }
}

bool Field::has(const std::string& key) const {
  if (!value_->is_object()) expected("an object");
  return value_->contains(key);
}

Field Field::member(const std::string& key) const {
  if (!has(key)) reject(in_quotes(key) + " is missing");
  return {value_->at(key), context_, path_.empty() ? key : path_ + "." + key};
}

Index Field::size() const {
  if (!value_->is_array()) expected("an array");
  return count_of(*value_);
}

Field Field::item(Index i) const {
  return {value_->at(static_cast<std::size_t>(i)), context_, path_ + "[" + std::to_string(i) + "]"};
}

std::string Field::string() const {
  if (!value_->is_string()) reject("expected a string, found " + std::string(value_->type_name()));
  return value_->get_ref<const std::string&>();
}

Index Field::integer() const {
  const std::optional<Literal> value = literal_of(*value_, false);
  if (!value || !value->fits(Type::int64)) expected("a 64-bit integer");
  Buffer item(Type::int64, 1);
  value->store(item, 0);
  return item.integer(0);
}

Literal Field::literal(bool nullable) const {
  const std::optional<Literal> value = literal_of(*value_, nullable);
  if (!value) {
    expected(
        R"(a number, a bool, "nan", "inf", "-inf", "-0", "none" or a 64-bit integer in quotes)");
  }
  return *value;
}

std::vector<Literal> Field::literals(bool nullable) const {
  std::vector<Literal> all;
  all.reserve(static_cast<std::size_t>(size()));
  for (const Json& element : *value_) {
    const std::optional<Literal> value = literal_of(element, nullable);
    all.push_back(value ? *value : item(count_of(all)).literal(nullable));
  }
  return all;
}

}  // namespace serrate::detail::harness
