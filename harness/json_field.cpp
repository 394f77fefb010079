#include <serrate/harness/json_field.hpp>

#include <algorithm>
#include <set>

#include <serrate/harness/input_file.hpp>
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

std::string item_path(const std::string& path, Index i) {
  return path + "[" + std::to_string(i) + "]";
}

std::string member_path(const std::string& path, const std::string& key) {
  const std::string quoted = in_quotes(key);
  const bool plain = !key.empty() && quoted.size() == key.size() + 2;
  return (path.empty() ? "" : path + ".") + (plain ? key : quoted);
}

/// Reads JSON without keeping it, to refuse what is malformed or beyond the limits and say where.
class Inspector final : public Json::json_sax_t {
 public:
  explicit Inspector(std::string source) : source_(std::move(source)) {}

  bool null() override { return next_item(); }
  bool boolean(bool /*value*/) override { return next_item(); }
  bool number_integer(number_integer_t /*value*/) override { return next_item(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return next_item(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return next_item();
  }
  bool string(string_t& /*value*/) override { return next_item(); }
  bool binary(binary_t& /*value*/) override { return next_item(); }
  bool start_object(std::size_t /*size*/) override { return enter(false); }
  bool start_array(std::size_t /*size*/) override { return enter(true); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    levels_.back().key = name;
    if (!levels_.back().keys.insert(name).second) reject("this key appears twice");
    return true;
  }

  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    constexpr std::size_t longest_message = 300;
    const std::string message = error.what();  // "[json.exception.kind.id] cause"
    const std::string cause = message.substr(message.find(' ') + 1, longest_message);
    // All but a number that is too great come with their line and column.
    if (dynamic_cast<const Json::parse_error*>(&error) == nullptr) reject(cause);
    throw FileError(source_ + ": not valid JSON in UTF-8: " + cause);
  }

 private:
  static constexpr std::size_t deepest = 8;
  static constexpr Index most_containers = 1'000'000;

  struct Level {
    bool is_array;
    Index item = 0;
    std::string key{};
    std::set<std::string> keys{};
  };

  bool next_item() {
    if (!levels_.empty()) ++levels_.back().item;
    return true;
  }

  bool enter(bool is_array) {
    if (levels_.size() == deepest) reject("nested more than 8 levels deep");
    if (++containers_ > most_containers) reject("more than a million arrays and objects");
    levels_.push_back({is_array});
    return true;
  }

  bool leave() {
    levels_.pop_back();
    return next_item();
  }

  [[noreturn]] void reject(const std::string& problem) const {
    std::string path;
    for (const Level& level : levels_) {
      path = level.is_array ? item_path(path, level.item) : member_path(path, level.key);
    }
    Field(Json(), source_, path).reject(problem);
  }

  std::string source_;
  std::vector<Level> levels_;
  Index containers_ = 0;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& source) {
  Inspector inspector(source);
  Json::sax_parse(text, &inspector);
  return Json::parse(text);
}

void Field::reject(const std::string& problem) const {
  throw FileError(context_ + ": " + (path_.empty() ? "" : path_ + ": ") + problem);
}

void Field::expected(const std::string& what) const {
  std::string found = value_->is_array() ? "an array" : "an object";
  if (value_->is_primitive()) found = value_->is_string() ? in_quotes(string()) : value_->dump();
  reject("expected " + what + ", found " + found);
}

void Field::allow_keys(std::string_view what, const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(allowed, key) == 0) reject(unknown(what, key, allowed));
  }
}

std::vector<std::string> Field::keys() const {
  if (!value_->is_object()) expected("an object");
  std::vector<std::string> all;
  for (const auto& entry : value_->items()) all.push_back(entry.key());
  return all;
}

bool Field::has(const std::string& key) const {
  if (!value_->is_object()) expected("an object");
  return value_->contains(key);
}

Field Field::member(const std::string& key) const {
  if (!has(key)) reject(in_quotes(key) + " is missing");
  return {value_->at(key), context_, member_path(path_, key)};
}

Index Field::size() const {
  if (!value_->is_array()) expected("an array");
  return count_of(*value_);
}

Field Field::item(Index i) const {
  return {value_->at(static_cast<std::size_t>(i)), context_, item_path(path_, i)};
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

double Field::real() const {
  if (!value_->is_number()) expected("a number");
  return value_->get<double>();
}

bool Field::boolean() const {
  if (!value_->is_boolean()) expected("true or false");
  return value_->get<bool>();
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
