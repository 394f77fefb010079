#include "recording.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/planning.hpp>
#include <serrate/plans/preselection.hpp>
#include <serrate/plans/recording.hpp>
#include <serrate/plans/run/chain_operations.hpp>

#include "arrays.hpp"
#include "casts.hpp"
#include "numpy_loops.hpp"

namespace serrate::detail::python {
namespace {

using plans::Column;
using plans::ColumnPtr;
using plans::Function;
using plans::Graph;
using plans::Item;

/// Python holds a function through this, so that no `shared_ptr` of it needs the GIL.
struct SharedFunction {
  std::shared_ptr<const Function> function;
};

SharedFunction shared(Function function, bool is_numpys) {
  if (function.operands.size() + function.results.size() > plans::most_loop_arguments) {
    throw nb::value_error("too many arguments");
  }
  if (is_numpys) function.in_chain = plans::operation_of(function);
  return {std::make_shared<const Function>(std::move(function))};
}

nb::object object_of(const std::shared_ptr<void>& owner) {
  return owner ? nb::borrow(static_cast<PyObject*>(owner.get())) : nb::none();
}

const std::byte* as_address(std::uintptr_t number) {
  return reinterpret_cast<const std::byte*>(number);  // NOLINT(performance-no-int-to-ptr)
}

std::vector<ColumnPtr> readers_of(const Graph& graph, std::uintptr_t begin, std::uintptr_t end) {
  return graph.readers(as_address(begin), as_address(end));
}

nb::object source_of(const Column& column) { return object_of(column.source); }

bool has_values(Column& column) { return column.holder().values.has_value(); }

nb::tuple values_of(Column& column) {
  const plans::Buffer& values = column.holder().values.value();
  return nb::make_tuple(object_of(values.owner), values.size);
}

void set_values(Column& column, nb::handle array, std::uintptr_t address, Index size) {
  column.holder().values = {kept_alive(array), const_cast<std::byte*>(as_address(address)), size};
}

/// An input that is a plain NumPy array has its values at once.
ColumnPtr loaded(ColumnPtr column) {
  if (column->values) return column;
  const std::optional<Array> array = numpy_array(static_cast<PyObject*>(column->source.get()));
  if (array && array->contiguous &&
      reinterpret_cast<std::uintptr_t>(array->data) % catalog::size_of(column->action.item.type) ==
          0) {
    column->values = {column->source, static_cast<std::byte*>(array->data), array->size};
  }
  return column;
}

void bind_items(Module& module) {
  nb::class_<Item>(module.object, "Item")
      .def("__init__", [](Item* item, const std::string& type, std::uint8_t lanes) {
        const auto* const found = std::ranges::find(catalog::type_names, type);
        if (found == catalog::type_names.end()) throw nb::value_error("no such type");
        new (item) Item{static_cast<catalog::Type>(found - catalog::type_names.begin()), lanes};
      });
  nb::class_<plans::Watch>(module.object, "Watch").def(nb::init<int, int>());

  nb::class_<SharedFunction>(module.object, "Function")
      .def_prop_ro("runs_on_device",
                   [](const SharedFunction& held) { return held.function->in_chain.has_value(); });
  module.def("ufunc", [](nb::handle ufunc, int loop, std::vector<Item> operands,
                         std::vector<Item> results, bool is_numpys, bool is_costly, bool may_fail) {
    return shared({nb::cast<std::string>(ufunc.attr("__name__")), std::move(operands),
                   std::move(results), ufunc_loop(ufunc, loop, may_fail), is_costly, may_fail},
                  is_numpys);
  });
  module.def("cast", [](char from, char to, Item operand, Item result, bool is_real) {
    return shared({"astype", {operand}, {result}, cast_loop(from, to)}, is_real);
  });
  module.def("reducer", [](std::string name, Item result) {
    return shared({std::move(name), {}, {result}, {}}, /*is_numpys=*/false);
  });
}

void bind_columns(Module& module) {
  nb::class_<Column>(module.object, "Column")
      .def_prop_ro("domain", [](const Column& column) { return column.domain; })
      .def_prop_ro("target",
                   [](Column& column) {
                     return column.target() ? column.target()->shared_from_this() : nullptr;
                   })
      .def_ro("degree", &Column::degree)
      .def_prop_ro("is_content",
                   [](const Column& column) {
                     return column.action.op == plans::Op::input && column.action.numbers[0] != 0;
                   })
      .def_prop_ro("is_input",
                   [](const Column& column) { return column.action.op == plans::Op::input; })
      .def_ro("length", &Column::length, in_turn)
      .def_ro("origin", &Column::origin, in_turn)
      .def_rw("mark", &Column::mark, in_turn)
      .def_prop_ro("is_placed", &Column::is_placed, in_turn)
      .def_prop_ro("source", source_of, in_turn)
      .def_prop_ro("has_values", has_values, in_turn)
      .def("values", values_of, in_turn)
      .def("set_values", set_values, in_turn);

  nb::class_<Graph>(module.object, "Graph")
      .def(nb::new_(
          [](bool shares_arithmetic) { return std::make_shared<Graph>(shares_arithmetic); }))
      .def("__len__", &Graph::size)
      .def("forget", &Graph::forget, in_turn)
      .def("unloaded", &Graph::unloaded, in_turn)
      .def("input_bytes", &Graph::input_bytes, in_turn)
      .def("readers", readers_of, in_turn);

  module.def("unloaded_inputs", [](std::vector<ColumnPtr> wanted, std::vector<ColumnPtr> placed,
                                   std::vector<ColumnPtr> checks) {
    return plans::unloaded_inputs({std::move(wanted), std::move(placed), std::move(checks)});
  });
  module.def("uncounted_cuts", [](std::vector<ColumnPtr> wanted, std::vector<ColumnPtr> placed,
                                  std::vector<ColumnPtr> checks) {
    return plans::uncounted_cuts({std::move(wanted), std::move(placed), std::move(checks)});
  });
  module.def("preselect", [](std::vector<ColumnPtr> wanted, std::vector<ColumnPtr> placed,
                             std::vector<ColumnPtr> checks, const SharedFunction& both,
                             const SharedFunction& at_least, double least_work) {
    return plans::preselect({std::move(wanted), std::move(placed), std::move(checks)},
                            {both.function, at_least.function}, least_work);
  });
  module.def("explain", [](std::vector<ColumnPtr> wanted) {
    std::string text;
    for (plans::Plan& plan : plans::make_plans({std::move(wanted), {}, {}}, {})) {
      plans::optimise(plan, {});
      text += to_string(plan);
    }
    return text;
  });
}

void bind_inputs(Module& module) {
  module.def("input", [](nb::handle source, Item item, Column& domain, bool is_content) {
    return loaded(plans::input(kept_alive(source), item, domain, is_content));
  });
  module.def("input_offsets", [](nb::handle source, Item item, Column& domain, bool is_content) {
    return loaded(plans::input_offsets(kept_alive(source), item, domain, is_content));
  });
  module.def("table", [](Graph& graph, nb::handle source, Item item) {
    return loaded(plans::table(graph, kept_alive(source), item));
  });
  module.def("constant", [](Graph& graph, Item item, const nb::bytes& bytes) {
    return plans::constant(graph, item,
                           {static_cast<const std::byte*>(bytes.data()), bytes.size()});
  });
}

void bind_steps(Module& module) {
  module.def("apply", [](const SharedFunction& held, std::vector<ColumnPtr> operands, int result,
                         plans::Watch watch) {
    return plans::apply(held.function, std::move(operands), result, watch);
  });
  module.def("reduce",
             [](const SharedFunction& held, Column& items, Column& offsets, Index identity) {
               return plans::reduce(held.function, items, offsets, identity);
             });
  module.def("reduce_to_rank", [](const SharedFunction& held, Column& items, Column& offsets) {
    return plans::reduce_to_rank(held.function, items, offsets);
  });
  module.def("relabel", plans::relabel, nb::arg("column"), nb::arg("domain"),
             nb::arg("check").none());
  // clang-format off
#define SERRATE_BIND(name) module.def(#name, plans::name)
  SERRATE_BIND(root); SERRATE_BIND(regular_rows); SERRATE_BIND(selection); SERRATE_BIND(fill);
  SERRATE_BIND(choose); SERRATE_BIND(gather); SERRATE_BIND(spread); SERRATE_BIND(same_lengths);
  SERRATE_BIND(kept); SERRATE_BIND(slots); SERRATE_BIND(kept_offsets);
  SERRATE_BIND(regular_offsets); SERRATE_BIND(counted_offsets); SERRATE_BIND(nested_offsets);
  SERRATE_BIND(sizes); SERRATE_BIND(ranks); SERRATE_BIND(parents); SERRATE_BIND(positions);
  SERRATE_BIND(picked_offsets); SERRATE_BIND(picked_items); SERRATE_BIND(located_items);
  SERRATE_BIND(joined_offsets); SERRATE_BIND(gather_joined); SERRATE_BIND(tuple_offsets);
  SERRATE_BIND(member); SERRATE_BIND(sort); SERRATE_BIND(argsort); SERRATE_BIND(copy_arithmetic);
#undef SERRATE_BIND
  // clang-format on
}

}  // namespace

void bind_recording(Module& module) {
  bind_items(module);
  bind_columns(module);
  bind_inputs(module);
  bind_steps(module);
}

}  // namespace serrate::detail::python
