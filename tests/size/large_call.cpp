#include "large_call.hpp"

#include <algorithm>
#include <stdexcept>

#include <serrate/harness/testing/each_kernel.hpp>
#include <serrate/harness/testing/setting.hpp>

#include "sweep.hpp"

namespace serrate::detail::size {
namespace {

using namespace harness;

std::size_t most_bytes() { return setting<std::size_t>("SERRATE_SIZE_GB", 1) * 1'000'000'000; }

std::size_t bytes_of(const Items& items, Type type) {
  return (items.count() * catalog::size_of(type) / Memory::alignment + 1) * Memory::alignment;
}

/// All tests share one block of host memory, since its first touch takes longer than a kernel.
std::byte* host_block() {
  static const Memory::Block block = Memory(nullptr, false).allocate(most_bytes());
  return block.data.get();
}

std::vector<Stretch> stretches_of(const Items& items, void* data, Type type) {
  std::vector<Stretch> stretches;
  Index begin = 0;
  for (const auto& [end, formula] : items.pieces) {
    Stretch& stretch = stretches.emplace_back(Stretch{data, type, begin, end, {}});
    for (Index i = begin; i < lesser(end, begin + period); ++i) {
      const Index turns = (end - 1 - i) / period;
      const Index step = turns == 0 ? 0 : formula(i + period) - formula(i);
      if (formula(i + turns * period) != formula(i) + turns * step) {
        throw std::logic_error("a formula does not keep the period");
      }
      stretch.terms.push_back({formula(i), step});
    }
    if (begin == end) stretches.pop_back();
    begin = end;
  }
  return stretches;
}

/// The arguments of one call, in a space's memory.
class Buffers {
 public:
  Buffers(Space& space, const Specialisation& specialisation, const std::vector<Given>& given)
      : space_(space), on_device_(space.is_device()), extents_(given.size()) {
    for (std::size_t k = 0; k < given.size(); ++k) {
      const auto [role, type] = specialisation.parameters.at(k);
      const std::vector<Items>& rows = given[k].rows;
      for (std::size_t row = 0; row < (role == Role::in_out ? 1 : rows.size()); ++row) {
        void* const data = allocate(bytes_of(rows[row], type));
        extents_[k].push_back({data, rows[row].count()});
        const Items poison(rows[row].count(), all(-91));
        for (const Stretch& stretch :
             stretches_of(is_read(role) ? rows[row] : poison, data, type)) {
          write(on_device_, stretch);
        }
        if (!is_written(role)) continue;
        for (Stretch& stretch : stretches_of(rows.at(role == Role::in_out ? 1 : row), data, type)) {
          expected_.emplace_back(k, std::move(stretch));
        }
      }
      if (role == Role::scalar) {
        arguments.push_back({.integer = given[k].scalar});
      } else if (is_table(role)) {
        arguments.push_back({extents_[k].data(), count_of(extents_[k])});
      } else {
        arguments.push_back({extents_[k].at(0).data, extents_[k].at(0).size});
      }
    }
  }

  void check_outputs(const Kernel& kernel) const {
    for (const auto& [k, stretch] : expected_) {
      const Index i = first_wrong(on_device_, stretch);
      EXPECT_EQ(i, none) << kernel.name << ": " << kernel.parameter_names[k] << " is wrong at "
                         << i;
    }
  }

  std::vector<catalog::Argument> arguments;

 private:
  void* allocate(std::size_t bytes) {
    if (space_.on_gpu()) return blocks_.emplace_back(space_.memory().allocate(bytes)).data.get();
    return host_block() + std::exchange(used_, used_ + bytes);
  }

  Space& space_;
  bool on_device_;
  std::vector<std::vector<Extent>> extents_;
  std::vector<Memory::Block> blocks_;
  std::size_t used_ = 0;
  std::vector<std::pair<std::size_t, Stretch>> expected_;
};

const Specialisation* find(const Kernel* kernel, const std::string& types) {
  if (kernel == nullptr) return nullptr;
  const auto found = std::ranges::find_if(kernel->specialisations, [&](const auto& candidate) {
    return describe_types(*kernel, candidate).find(types) != std::string::npos;
  });
  return found == kernel->specialisations.end() ? nullptr : &*found;
}

std::vector<std::string> large_spaces() {
  std::vector<std::string> names = parallel_spaces();
  if (std::ranges::count(names, "openmp") != 0) std::erase(names, "serial");
  return names;
}

}  // namespace

Items Items::then(Index end, Formula formula) const {
  Items longer = *this;
  longer.pieces.push_back({end, std::move(formula)});
  return longer;
}

Items just(const std::vector<Index>& values) {
  return {count_of(values), [values](Index i) { return values[i]; }};
}

Index Large::wanted_size() {
  const auto bits = setting("SERRATE_SIZE_BITS", 17);
  if (bits < 16 || bits > 40) throw std::invalid_argument("SERRATE_SIZE_BITS must be 16 to 40");
  // With room for the one item in 105 that some tests drop.
  return ((Index{65} << (bits - 6)) / period + 1) * period;
}

void Large::expect(const std::string& name, const std::string& types,
                   const std::vector<Given>& given, const Status& status) {
  const Kernel* const kernel = catalog::find(name);
  const Specialisation* const specialisation = find(kernel, types);
#if defined(SERRATE_ONE_TYPE) || defined(SERRATE_SOME_FAMILIES)
  if (specialisation == nullptr) GTEST_SKIP() << "this build lacks " << name << " " << types;
#endif
  ASSERT_NE(specialisation, nullptr) << name << " " << types;
  ASSERT_EQ(given.size(), specialisation->parameters.size()) << name;
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < given.size(); ++k) {
    const auto [role, type] = specialisation->parameters[k];
    for (const Items& row : given[k].rows) {
      bytes += bytes_of(row, type) / (role == Role::in_out ? 2 : 1);
    }
  }
  if (bytes > most_bytes()) {
    GTEST_SKIP() << name << " needs SERRATE_SIZE_GB=" << bytes / 1'000'000'000 + 1;
  }

  const Buffers buffers(space, *specialisation, given);
  std::shared_ptr<void> kept = around_call ? around_call() : nullptr;
  const Status actual = specialisation->run(space.engine(), buffers.arguments);
  kept.reset();
  ASSERT_STREQ(actual.message(), status.message()) << name;
  EXPECT_EQ(actual.identity, status.identity) << name;
  if (actual.ok()) buffers.check_outputs(*kernel);
  space.release_scratch();
}

INSTANTIATE_TEST_SUITE_P(, Large, testing::ValuesIn(large_spaces()),
                         [](const auto& space) { return space.param; });

}  // namespace serrate::detail::size
