#include "peer.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <vector>

namespace serrate::detail::benchmarks {
namespace {

using catalog::Role;
using catalog::Type;

/// What the peer's kernels return. A null message is success.
struct PeerError {
  const char* message;
  const char* file;
  std::int64_t identity;
  std::int64_t attempt;
};

// On Linux for x86-64 and Arm, a pointer, integer or bool argument takes one 64-bit slot, floating
// arguments have registers of their own, and a callee ignores surplus arguments. No kernel has over
// twelve of the first kind or over one of the second, so two signatures call them all.
using Slots = std::array<std::intptr_t, 12>;

template <class Real>
PeerError call_with(void* function, const Slots& slots, Real real) {
  const auto call = [&](auto... slot) {
    return reinterpret_cast<PeerError (*)(decltype(slot)..., Real)>(function)(slot..., real);
  };
  return std::apply(call, slots);
}

struct BoundCall {
  Slots slots{};
  double real = 0;
  bool real_is_float = false;
  std::vector<std::vector<void*>> tables;
};

std::string value_of(std::istream& file, const std::string& name) {
  std::string line;
  if (!std::getline(file, line) || !line.starts_with(name + ' ')) return "";
  return line.substr(name.size() + 1);
}

}  // namespace

Peer::Peer(const std::filesystem::path& description) {
  const auto refuse = [&](const std::string& why) {
    return std::runtime_error(description.string() + ": " + why);
  };
  std::ifstream file(description);
  if (!file) throw refuse("cannot be read");
  version_ = value_of(file, "awkward-cpp");
  const std::string path = value_of(file, "library");
  if (version_.empty() || path.empty()) {
    throw refuse("not a file that python -m benchmarks peer wrote");
  }
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw refuse(dlerror());  // NOLINT(concurrency-mt-unsafe): one thread yet

  std::string symbol;
  std::string key;
  while (file >> symbol >> std::ws && std::getline(file, key)) {
    functions_[key] = dlsym(library, symbol.c_str());
    if (functions_[key] == nullptr) throw refuse("the library has no " + symbol);
  }
}

std::function<void()> Peer::bind(const catalog::Kernel& kernel,
                                 const catalog::Specialisation& specialisation,
                                 catalog::Arguments arguments) const {
  const auto bound = std::make_shared<BoundCall>();
  std::string key = kernel.name;
  std::size_t slot = 0;
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const auto [role, type] = specialisation.parameters[k];
    const catalog::Argument& argument = arguments[k];
    key += ' ';
    key += role == Role::scalar ? "scalar" : name_of(type);
    if (role == Role::scalar && is_floating(type)) {
      bound->real = argument.real;
      bound->real_is_float = type == Type::float32;
    } else if (role == Role::scalar) {
      const bool truth = argument.integer != 0;
      bound->slots.at(slot++) = type == Type::boolean ? Index{truth} : argument.integer;
    } else if (role == Role::table_in || role == Role::table_out) {
      std::vector<void*>& rows = bound->tables.emplace_back();
      for (Index row = 0; row < argument.size; ++row) {
        rows.push_back(static_cast<const Extent*>(argument.data)[row].data);
      }
      bound->slots.at(slot++) = reinterpret_cast<std::intptr_t>(rows.data());
    } else {
      bound->slots.at(slot++) = reinterpret_cast<std::intptr_t>(argument.data);
    }
  }
  const auto found = functions_.find(key);
  if (found == functions_.end()) return {};
  return [bound, function = found->second] {
    const PeerError error = bound->real_is_float
                                ? call_with(function, bound->slots, static_cast<float>(bound->real))
                                : call_with(function, bound->slots, bound->real);
    if (error.message != nullptr) throw std::runtime_error(error.message);
  };
}

}  // namespace serrate::detail::benchmarks
