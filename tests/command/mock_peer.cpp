// Kernels in awkward-cpp's calling convention, with the kinds of parameter that it has.
#include <cstdint>

struct Outcome {
  const char* message;
  const char* file;
  std::int64_t identity;
  std::int64_t attempt;
};

extern "C" {

Outcome store_float32(float* out, std::int64_t at, float value) {
  out[at] = value;
  return {};
}

Outcome store_float64(double* out, std::int64_t at, double value) {
  out[at] = value;
  return {};
}

Outcome widest(std::int64_t** table, std::int64_t a, std::int64_t b, std::int64_t c, std::int64_t d,
               std::int64_t e, std::int64_t f, std::int64_t g, std::int64_t h, std::int8_t narrow,
               bool fails, std::int64_t last) {
  table[0][0] = a + b + c + d + e + f + g + h;
  table[1][0] = narrow * last;
  return {fails ? "asked to fail" : nullptr, nullptr, 0, 0};
}
}
