// What the Python tests call through ctypes. Arrays come and go as Arrow. Each function returns
// null or the text of an exception.
#include <cstdlib>
#include <string>
#include <string_view>
#include <type_traits>

#include <serrate/arrays.hpp>
#include <serrate/arrow.hpp>

namespace {

using namespace serrate;
using Host = Kokkos::DefaultHostExecutionSpace;

struct Particle {
  float pt;
  Maybe<std::int32_t> charge;
  static constexpr const char* field_names[] = {"pt", "charge"};
};

/// Columns of different sizes travel as one list each.
template <class Space>
struct Case {
  ArrowTable table;
  std::vector<ArrowColumn> results;

  template <class T>
  [[nodiscard]] Array<T, Space> given(const char* name) const {
    return flatten(table.column<List<T>, Space>(name));
  }

  template <class T>
  void put(const std::string& name, const Array<T, Space>& result) {
    results.emplace_back(name, from_counts(Array<Index, Space>{result.size()}, result));
  }
};

#define PUT(...) c.put(#__VA_ARGS__, __VA_ARGS__)

template <class T, class Space>
void any_lists(Case<Space>& c, const Array<List<T>, Space>& x) {
  const auto y = c.template given<List<T>>("y");
  const auto flags = c.template given<bool>("flags");
  const auto rows = c.template given<Index>("rows");
  const auto keep = c.template given<List<bool>>("keep");
  const auto picks = c.template given<List<Index>>("picks");
  const auto pick = c.template given<Maybe<Index>>("pick");
  const auto filled = c.template given<List<T>>("filled");
  const auto few = slice(x, 0, 5);
  PUT(num(x));
  PUT(flatten(x));
  PUT(local_index(x));
  PUT(from_offsets(offsets(x), flatten(x)));
  PUT(x.part(x.size() / 3, x.size() / 2));
  PUT(at(filled, 0));
  PUT(at(filled, -1));
  PUT(at(x, pick));
  PUT(slice(x, 1));
  PUT(slice(x, -3, -1));
  PUT(slice(x, none, none, -2));
  PUT(select(x, flags));
  PUT(select(x, keep));
  PUT(take(x, rows));
  PUT(take(x, picks));
  PUT(mask(x, flags));
  PUT(is_none(mask(x, flags)));
  PUT(pad_none(x, 2));
  PUT(pad_none(x, 2, Clip::yes));
  PUT(drop_none(mask(x, flags)));
  PUT(inside(mask(x, flags), [](const auto& z) { return num(z); }));
  PUT(concatenate(x, y));
  PUT(concatenate(x, y, Axis::inner));
  PUT(combinations<2>(few));
  PUT(combinations<3>(few, Replacement::yes));
  PUT(cartesian(few, slice(picks, 0, 4)));
  PUT(broadcast(flags, x));
}

template <class T, class Space>
void sorts(Case<Space>& c, const Array<T, Space>& x) {
  PUT(sort(x));
  PUT(sort(x, Order::descending));
  PUT(argsort(x));
  PUT(argsort(x, Order::descending));
}

template <class T, class Space, class... Along>
void reducers(Case<Space>& c, const std::string& suffix, const Array<T, Space>& x, Along... axis) {
  c.put("sum" + suffix, sum(x, axis...));
  c.put("prod" + suffix, prod(x, axis...));
  c.put("min" + suffix, min(x, axis...));
  c.put("max" + suffix, max(x, axis...));
  c.put("argmin" + suffix, argmin(x, axis...));
  c.put("argmax" + suffix, argmax(x, axis...));
  c.put("count" + suffix, count(x, axis...));
  c.put("count_nonzero" + suffix, count_nonzero(x, axis...));
  c.put("any" + suffix, any(x, axis...));
  c.put("all" + suffix, all(x, axis...));
}

template <class T, class Space>
void numbers(Case<Space>& c) {
  const auto x = c.template given<List<T>>("x");
  sorts(c, x);
  reducers(c, "(x)", x);
  reducers(c, "(x, outer)", x, Axis::outer);
}

template <class Space>
void operate_on(std::string_view type, Case<Space>& c) {
  if (type == "float64") numbers<double>(c);
  if (type == "uint16") numbers<std::uint16_t>(c);
  if (type == "bool") numbers<bool>(c);
  if (type == "float32") {
    numbers<float>(c);
    any_lists(c, c.template given<List<float>>("x"));
  } else if (type == "?int16") {
    const auto x = c.template given<List<Maybe<std::int16_t>>>("x");
    numbers<Maybe<std::int16_t>>(c);
    any_lists(c, x);
    PUT(fill_none(x, 7));
    PUT(drop_none(x));
  } else if (type == "?string") {
    const auto x = c.template given<List<Maybe<String>>>("x");
    any_lists(c, x);
    sorts(c, x);
    PUT(fill_none(x, "none"));
  } else if (type == "record") {
    const auto x = c.template given<List<Particle>>("x");
    any_lists(c, x);
    PUT(x[&Particle::charge]);
    PUT(zip<Particle>(x[&Particle::pt], x[&Particle::charge]));
  } else if (type == "nested") {
    const auto x = c.template given<List<List<Index>>>("x");
    any_lists(c, x);
    sorts(c, x);
    reducers(c, "(x)", x);
    PUT(flatten_inside(x));
    PUT(inside(x, [](const auto& z) { return slice(z, 1); }));
  } else if (type == "?nested") {
    const auto x = c.template given<List<Maybe<List<Index>>>>("x");
    reducers(c, "(x)", x);
    PUT(sort(x));
    PUT(drop_none(x));
  }
}

template <class T, class Space>
void by_keys(Case<Space>& c) {
  const auto flat = c.template given<T>("flat");
  const auto counts = c.template given<std::uint32_t>("counts");
  const auto x = from_counts(counts, flat);
  const auto keep = from_counts(counts, c.template given<bool>("keep"));
  const auto keys = c.template given<std::uint16_t>("keys");
  const auto places = iota<int>(flat.size(), flat.workspace());
  constexpr Index groups = 1000;
  PUT(sort(flat));
  PUT(argsort(flat, Order::descending));
  PUT(unique(flat));
  PUT(unique(x));
  PUT(run_lengths(flat));
  PUT(run_lengths(x));
  PUT(group_by(places, flat));
  PUT(group_by(flat, keys, groups));
  PUT(bincount(keys));
  PUT(where(keep, x, slice(x, none, none, -1)));
  if constexpr (std::is_arithmetic_v<T>) {
    const auto weights = c.template given<double>("weights");
    const Bins equal(7, -2, 3);
    const Bins unequal = Bins::between({-1, 0.5, 1, 1e20});
    PUT(where(keep, T{1}, x));
    PUT(cumsum(flat));
    PUT(cumsum(x));
    PUT(top_k(flat, 5));
    PUT(top_k(x, 2, Order::ascending));
    PUT(top_k(local_index(x), x, 3));
    PUT(histogram(flat, equal.with_flow()));
    PUT(histogram(flat, unequal));
    PUT(histogram(flat, equal, weights));
  }
}

template <class Space>
void operate_by_keys_on(std::string_view type, Case<Space>& c) {
  if (type == "float32") by_keys<float>(c);
  if (type == "float64") by_keys<double>(c);
  if (type == "int16") by_keys<std::int16_t>(c);
  if (type == "uint64") by_keys<std::uint64_t>(c);
  if (type == "bool") by_keys<bool>(c);
  if (type == "string") by_keys<String>(c);
}

/// Calls `visit(T{})` with the type of item that has this name.
template <class Visit>
void with_type(std::string_view type, const Visit& visit) {
  if (type == "int8") return visit(std::int8_t{});
  if (type == "float32") return visit(float{});
  if (type == "?bool") return visit(Maybe<bool>{});
  if (type == "?int64") return visit(Maybe<Index>{});
  if (type == "option[3 * float32]") return visit(Maybe<FixedArray<float, 3>>{});
  if (type == "var * (string, ?int32)") return visit(List<Tuple<String, Maybe<int>>>{});
  if (type == "?string") return visit(Maybe<String>{});
  if (type == "var * float32") return visit(List<float>{});
  if (type == "option[var * ?float64]") return visit(Maybe<List<Maybe<double>>>{});
  if (type == "var * var * int64") return visit(List<List<Index>>{});
  if (type == "var * ?record") return visit(List<Maybe<Particle>>{});
  throw std::invalid_argument("the bridge has no such type");
}

template <class Body>
const char* guarded(bool on_host, const Body& body) {
  static std::string message;
  try {
    if (on_host) body(Workspace<Host>());
    if (!on_host) body(Workspace<>());
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace

extern "C" {

/// Python may hold exported arrays to its end, so Kokkos is finalised only after that.
void start() {
  Kokkos::initialize();
  std::atexit(Kokkos::finalize);
}

int has_gpu() { return std::is_same_v<Host, Kokkos::DefaultExecutionSpace> ? 0 : 1; }

int default_is_host() {
  return detail::arrays::uses_device_engine<Kokkos::DefaultExecutionSpace> ? 0 : 1;
}

/// Writes a column for every operation on the case in a file.
const char* operate(bool on_host, const char* type, const char* input, const char* output) {
  return guarded(on_host, [&]<class Space>(const Workspace<Space>& /*workspace*/) {
    Case<Space> c{ArrowTable(input), {}};
    operate_on(type, c);
    write_arrow(output, c.results);
  });
}

const char* operate_by_keys(bool on_host, const char* type, const char* input, const char* output) {
  return guarded(on_host, [&]<class Space>(const Workspace<Space>& /*workspace*/) {
    Case<Space> c{ArrowTable(input), {}};
    operate_by_keys_on(type, c);
    write_arrow(output, c.results);
  });
}

/// Imports an array of the C Data interface, and exports it again.
const char* copy_array(bool on_host, const char* type, const ArrowSchema* schema, ArrowArray* array,
                       ArrowSchema* out_schema, ArrowArray* out) {
  return guarded(on_host, [&](const auto& workspace) {
    with_type(type, [&]<class T>(T) {
      to_arrow(from_arrow<T>(schema, array, workspace), out_schema, out);
    });
  });
}

/// The same for the C Device interface, from the host and back to it.
const char* copy_device_array(bool on_host, const char* type, const ArrowSchema* schema,
                              ArrowDeviceArray* array, ArrowSchema* out_schema,
                              ArrowDeviceArray* out) {
  return guarded(on_host, [&](const auto& workspace) {
    with_type(type, [&]<class T>(T) {
      to_arrow(from_arrow<T>(schema, array, workspace).template to<Host>(), out_schema, out);
    });
  });
}

/// Writes column "x" of a file, or without one of a C stream, to another file.
const char* copy_column(bool on_host, const char* type, const char* input, ArrowArrayStream* stream,
                        const char* output) {
  return guarded(on_host, [&](const auto& workspace) {
    const ArrowTable table = input != nullptr ? ArrowTable(input) : ArrowTable(stream);
    const auto write = std::string_view(output).ends_with(".parquet") ? write_parquet : write_arrow;
    with_type(type, [&]<class T>(T) { write(output, {{"x", table.column<T>("x", workspace)}}); });
  });
}

/// The same for a file, whose batches it reads one by one, from the last.
const char* copy_batches_backwards(bool on_host, const char* type, const char* input,
                                   ArrowArrayStream* /*stream*/, const char* output) {
  return guarded(on_host, [&]<class Space>(const Workspace<Space>& workspace) {
    const std::vector<ArrowTable> batches = ArrowTable(input).batches();
    with_type(type, [&]<class T>(T) {
      std::vector<Array<T, Space>> parts(batches.size());
      for (std::size_t k = parts.size(); k-- > 0;) parts[k] = batches[k].column<T>("x", workspace);
      write_arrow(output, {{"x", concatenate(parts)}});
    });
  });
}

int count_batches(const char* input) {
  return static_cast<int>(ArrowTable(input).batches().size());
}

}  // extern "C"
