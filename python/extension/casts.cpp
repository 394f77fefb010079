#include "casts.hpp"

#include <complex>
#include <cstdint>
#include <stdexcept>

#include <serrate/core/span.hpp>

namespace serrate::detail::python {
namespace {

using Loop = plans::Function::Loop;

template <class Visit>
Loop visit_letter(char letter, const Visit& visit) {
  switch (letter) {
    // clang-format off
    case '?': return visit(bool{});
    case 'b': return visit(std::int8_t{});
    case 'B': return visit(std::uint8_t{});
    case 'h': return visit(std::int16_t{});
    case 'H': return visit(std::uint16_t{});
    case 'i': return visit(std::int32_t{});
    case 'I': return visit(std::uint32_t{});
    case 'l': case 'q': return visit(std::int64_t{});
    case 'L': case 'Q': return visit(std::uint64_t{});
#ifdef __FLT16_MAX__
    case 'e': return visit(_Float16{});
#endif
    case 'f': return visit(float{});
    case 'd': return visit(double{});
    case 'F': return visit(std::complex<float>{});
    case 'D': return visit(std::complex<double>{});
    default: throw std::invalid_argument("no cast takes this type");
      // clang-format on
  }
}

template <class T>
constexpr bool is_complex = requires(T number) {
  number.imag();
};

template <class To, class From>
To converted(From number) {
  if constexpr (is_complex<To> && !is_complex<From>) {
    return {static_cast<typename To::value_type>(number), 0};
  } else {
    return static_cast<To>(number);
  }
}

template <class To, class From>
bool cast(char** items, Index count, const Index* /*strides*/) {
  const auto* const from = reinterpret_cast<const From*>(items[0]);
  auto* const to = reinterpret_cast<To*>(items[1]);
  for (Index i = 0; i < count; ++i) to[i] = converted<To>(load(from + i));
  return true;
}

}  // namespace

Loop cast_loop(char from, char to) {
  return visit_letter(from, [to]<class From>(From /*zero*/) {
    return visit_letter(to, []<class To>(To /*zero*/) -> Loop {
      if constexpr (is_complex<From> && !is_complex<To>) {
        throw std::invalid_argument("a cast would drop imaginary parts");
      } else {
        return cast<To, From>;
      }
    });
  });
}

}  // namespace serrate::detail::python
