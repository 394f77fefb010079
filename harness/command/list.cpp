#include <algorithm>
#include <map>

#include "benchmarks/type_variables.hpp"
#include "choices.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace serrate::detail::command {
namespace {

using benchmarks::TypeVariable;
using catalog::Kernel;

constexpr const char* preface = R"(# Kernels

<!-- Printed by `serrate list --markdown`; a test compares this file with that. -->

A kernel's name is Awkward Array's, less `awkward_`, and its parameters are in the same order,
unless its family is marked as Serrate's own. The C++ function takes a `Context` before them; the
header of the same name in `reference/` says what it computes.

| Role | Argument |
|---|---|
| scalar | A number or a bool |
| in, out | A buffer that the kernel reads, or writes |
| in/out | A buffer that it reads and then writes |
| table in, table out | A sequence of buffers |

A capital letter is a type that varies. Beside the errors listed, a kernel fails if a length, offset
or index reaches outside its buffer, and for [three other causes](cpp.md#status).
)";

std::string join(const Names& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return text;
}

std::string as_tuple(const Names& words) {
  return words.size() == 1 ? words.front() : "(" + join(words) + ")";
}

std::string letter(std::size_t variable) { return {static_cast<char>('A' + variable)}; }

std::string cpp_name_of(const Kernel& kernel) {
  return std::string("serrate::") + kernel.specialisations.front().cpp_name;
}

void print_parameters(std::ostream& out, const Kernel& kernel,
                      const std::vector<TypeVariable>& variables) {
  out << "| Parameter | Role | Type |\n|---|---|---|\n";
  for (std::size_t k = 0; k < kernel.parameter_names.size(); ++k) {
    const TypeVariable types = benchmarks::types_of(kernel, k);
    const auto variable = std::ranges::find(variables, types);
    out << "| `" << kernel.parameter_names[k] << "` | "
        << name_of(kernel.specialisations.front().parameters[k].role) << " | "
        << (variable == variables.end() ? std::string(name_of(types.front()))
                                        : letter(variable - variables.begin()))
        << " |\n";
  }
}

void print_types(std::ostream& out, const std::vector<TypeVariable>& variables) {
  Names letters;
  std::vector<Names> tuples(variables.front().size());
  for (const TypeVariable& variable : variables) {
    letters.push_back(letter(letters.size()));
    for (std::size_t k = 0; k < tuples.size(); ++k) tuples[k].emplace_back(name_of(variable[k]));
  }
  Names choices(tuples.size());
  std::ranges::transform(tuples, choices.begin(), as_tuple);
  out << '\n' << as_tuple(letters) << " is one of " << join(choices) << ".\n";
}

void print_kernel(std::ostream& out, const Kernel& kernel) {
  const std::vector<TypeVariable> variables = benchmarks::type_variables(kernel);
  out << "\n### `" << kernel.name << "`\n\n`" << cpp_name_of(kernel) << "`\n\n";
  print_parameters(out, kernel, variables);
  if (!variables.empty()) print_types(out, variables);
  Names errors;
  for (const Error error : kernel.errors) errors.push_back(std::string("`") + message(error) + '`');
  if (!errors.empty()) out << "\nErrors: " << join(errors) << ".\n";
}

void print_reference(std::ostream& out, const Kernels& kernels) {
  std::map<std::string, Kernels> families;
  for (const Kernel* kernel : kernels) families[kernel->family].push_back(kernel);
  out << preface;
  for (const auto& [family, members] : families) {
    out << "\n## `<serrate/kernels/" << family << ".hpp>`\n";
    if (members.front()->origin == catalog::Origin::serrate) {
      out << "\nSerrate's own: awkward has none of these.\n";
    }
    for (const Kernel* kernel : members) print_kernel(out, *kernel);
  }
}

void print_names(std::ostream& out, const Kernels& kernels) {
  std::size_t width = 0;
  for (const Kernel* kernel : kernels) width = std::max(width, kernel->name.size());
  for (const Kernel* kernel : kernels) {
    out << kernel->name << std::string(width + 2 - kernel->name.size(), ' ') << cpp_name_of(*kernel)
        << '\n';
  }
}

}  // namespace

int list(const Options& options) {
  const Kernels kernels = choose_kernels(options.kernels);
  Output output(options.json, list_file);
  (options.markdown ? print_reference : print_names)(output.text(), kernels);
  output.write(kernels);
  return success;
}

}  // namespace serrate::detail::command
