// Calls on buffers too large to copy or to give to the reference, whose items are formulas.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include <serrate/harness/memory.hpp>
#include <serrate/harness/space.hpp>

namespace serrate::detail::size {

/// A formula is sampled over two periods and extended from there, so `f(i + period) - f(i)` must
/// repeat with this period. It is a multiple of 104 and of 105, and no power of 2 is one of it.
inline constexpr Index period = 10'920;

/// The value at each position.
using Formula = std::function<Index(Index)>;

inline Formula all(Index value) {
  return [value](Index /*i*/) { return value; };
}

inline Formula ramp(Index step, Index first = 0) {
  return [=](Index i) { return first + step * i; };
}

/// A buffer's items: each piece's formula holds from the end of the piece before to its own.
struct Items {
  struct Piece {
    Index end;
    Formula formula;
  };

  Items() = default;
  Items(Index count, Formula formula) : pieces{{count, std::move(formula)}} {}

  [[nodiscard]] Items then(Index end, Formula formula) const;
  [[nodiscard]] Index count() const { return pieces.empty() ? 0 : pieces.back().end; }

  std::vector<Piece> pieces;
};

/// Just these values.
Items just(const std::vector<Index>& values);

/// A scalar; the items of an input; those expected of an output; or the rows of a table. An in/out
/// buffer has two rows: before and after.
struct Given {
  Given(Index value) : scalar(value) {}
  Given(Items items) : rows{std::move(items)} {}
  Given(Items first, Items second) : rows{std::move(first), std::move(second)} {}

  Index scalar = 0;
  std::vector<Items> rows;
};

/// Runs on each space that has threads or is a device.
class Large : public testing::TestWithParam<std::string> {
 protected:
  /// Calls the first specialisation whose `describe_types` contains `types`. Expects the status,
  /// less its attempt, and after a success the outputs. Skips what the build or the memory lacks.
  void expect(const std::string& name, const std::string& types, const std::vector<Given>& given,
              const Status& status = {});

  /// A multiple of the period, a little past 2 to the power SERRATE_SIZE_BITS.
  const Index n = wanted_size();

  harness::Space space{GetParam()};

  /// Runs between the making of the buffers and the call; what it returns is kept during the call.
  std::function<std::shared_ptr<void>()> around_call;

 private:
  static Index wanted_size();
};

}  // namespace serrate::detail::size
