#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/harness/literal.hpp>

namespace serrate::detail::harness {

/// Parses JSON that is shallow and has no key twice. Throws `FileError`, naming `source`.
nlohmann::json parse_json(std::string_view text, const std::string& source);

/// A value in a JSON file that knows where it is. Accessors throw a `FileError` that names the
/// place if the value is not what they expect.
class Field {
 public:
  /// `context` names the file, or the file and the case.
  Field(const nlohmann::json& value, std::string context, std::string path = "")
      : value_(&value), context_(std::move(context)), path_(std::move(path)) {}

  [[nodiscard]] const nlohmann::json& json() const { return *value_; }
  [[noreturn]] void reject(const std::string& problem) const;

  /// Requires an object whose keys are among `allowed`; `what` says what they are, for the message.
  void allow_keys(std::string_view what, const std::vector<std::string>& allowed) const;
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] Field member(const std::string& key) const;

  /// The length of an array.
  [[nodiscard]] Index size() const;
  [[nodiscard]] Field item(Index i) const;

  [[nodiscard]] std::string string() const;
  [[nodiscard]] Index integer() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] bool boolean() const;

  /// A number, a bool or a word; or, if `nullable`, null for an untouched slot.
  [[nodiscard]] Literal literal(bool nullable = false) const;
  [[nodiscard]] std::vector<Literal> literals(bool nullable = false) const;

 private:
  [[noreturn]] void expected(const std::string& what) const;

  const nlohmann::json* value_;
  std::string context_;
  std::string path_;
};

}  // namespace serrate::detail::harness
