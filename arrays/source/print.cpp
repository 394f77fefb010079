// Arrays and their types as text.
#include <array>
#include <charconv>
#include <iomanip>
#include <ostream>

#include <serrate/arrays/detail/whole.hpp>
#include <serrate/arrays/source/any_number.hpp>

namespace serrate::detail::arrays {
namespace {

/// A longer list shows half as many items from each end.
constexpr Index most_shown = 20;
constexpr Index most_shown_bytes = 200;

class Printer {
 public:
  Printer(const ArrayCall& call, std::ostream& out) : call_(call), out_(out) {}

  void list(const Node& items, const Type& type, Index begin, Index end) {
    out_ << '[';
    for (Index i = begin; i < end; ++i) {
      if (i > begin) out_ << ", ";
      if (end - begin > most_shown && i == begin + most_shown / 2) {
        out_ << "..., ";
        i = end - most_shown / 2;
      }
      item(items, type, i);
    }
    out_ << ']';
  }

 private:
  template <class T>
  T read(const Node& node, Index i) {
    T value{};
    call_.engine().copy_to_host(&value, node.as<T>() + i, sizeof value);
    return value;
  }

  void item(const Node& node, const Type& type, Index i) {
    if (type.kind == Kind::list) {
      const Index begin = call_.read(node.own_leaf(), i);
      const Index end = call_.read(node.own_leaf(), i + 1);
      if (type.is_string()) return text(node.content(), begin, end);
      list(node.content(), type.children[0], begin, end);
    } else if (type.kind == Kind::maybe) {
      if (read<char>(node, i) != 0) return item(node.content(), type.children[0], i);
      out_ << "None";
    } else if (type.kind == Kind::record) {
      record(node, type, i);
    } else if (type.kind == Kind::character) {
      text(node, i, i + 1);
    } else if (type.kind == Kind::boolean) {
      out_ << (read<char>(node, i) != 0 ? "true" : "false");
    } else {
      std::array<char, 32> digits{};
      with_number(type.kind, [&](auto zero) {
        std::to_chars(digits.data(), &digits.back(), read<decltype(zero)>(node, i));
      });
      out_ << digits.data();
    }
  }

  void record(const Node& node, const Type& type, Index i) {
    const char* const brackets = type.is_array ? "[]" : (type.names.empty() ? "()" : "{}");
    out_ << brackets[0];
    for (std::size_t k = 0; k < type.children.size(); ++k) {
      if (k > 0) out_ << ", ";
      if (!type.names.empty()) out_ << type.names[k] << ": ";
      item(node.children[k], type.children[k], i);
    }
    out_ << brackets[1];
  }

  void text(const Node& bytes, Index begin, Index end) {
    std::string shown(lesser(end - begin, most_shown_bytes), ' ');
    if (!shown.empty()) {
      call_.engine().copy_to_host(shown.data(), bytes.as<char>() + begin, shown.size());
    }
    out_ << std::quoted(shown) << (end - begin > most_shown_bytes ? "..." : "");
  }

  const ArrayCall& call_;
  std::ostream& out_;
};

}  // namespace

void print(const ArrayCall& call, std::ostream& out, const Node& array, const Type& type) {
  Printer(call, out).list(array, type, 0, array.size);
}

std::string to_string(const Type& type) {
  constexpr std::array leaves{"int8",   "int16",  "int32",   "int64",   "uint8", "uint16",
                              "uint32", "uint64", "float32", "float64", "bool",  "char"};
  if (is_leaf(type.kind)) return leaves[static_cast<std::size_t>(type.kind)];
  if (type.is_string()) return "string";
  const Type& content = type.children[0];
  if (type.kind == Kind::list) return "var * " + to_string(content);
  if (type.is_array) return std::to_string(type.children.size()) + " * " + to_string(content);
  if (type.kind == Kind::maybe) {
    const bool bracketed = content.is_array || (content.kind == Kind::list && !content.is_string());
    return bracketed ? "option[" + to_string(content) + "]" : '?' + to_string(content);
  }
  std::string fields;
  for (std::size_t k = 0; k < type.children.size(); ++k) {
    if (k > 0) fields += ", ";
    if (!type.names.empty()) fields += type.names[k] + ": ";
    fields += to_string(type.children[k]);
  }
  return type.names.empty() ? "(" + fields + ")" : "{" + fields + "}";
}

}  // namespace serrate::detail::arrays
