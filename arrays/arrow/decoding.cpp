// Dictionaries, runs and views become their plain values.
#include <serrate/arrays/arrow/importer.hpp>
#include <serrate/arrays/launches/layouts.hpp>

namespace serrate::detail::arrays {
namespace {

/// Appends what tells one array from another, for as long as both exist.
void add_identity(const ArrowArrayView& view, std::vector<std::intptr_t>& identity) {
  identity.insert(identity.end(), {view.length, view.offset, view.null_count});
  for (const ArrowBufferView& buffer : view.buffer_views) {
    identity.push_back(reinterpret_cast<std::intptr_t>(buffer.data.data));
  }
  for (int k = 0; k < view.n_variadic_buffers; ++k) {
    identity.push_back(reinterpret_cast<std::intptr_t>(view.variadic_buffers[k]));
  }
  for (Index k = 0; k < view.n_children; ++k) add_identity(*view.children[k], identity);
  if (view.dictionary != nullptr) add_identity(*view.dictionary, identity);
}

}  // namespace

Node Importer::picked(const Input& source, const Type& type, const Node& picks,
                      const Node& shown) const {
  const Type optional = type.kind == Kind::maybe ? type : Type{Kind::maybe, {type}};
  std::vector<std::intptr_t> identity;
  add_identity(source.view, identity);
  Importing::Source& latest = importing_.sources[source.schema.format + to_string(optional)];
  if (latest.identity != identity) latest = {identity, owner_, import(source, optional, {})};

  Node items = gather(call_, latest.items, picks);
  if (type.kind == Kind::maybe) return items;
  refuse_nulls(source.site, type, items.own_leaf(), shown);
  return items.content();
}

Node Importer::from_dictionary(const Input& input, const Type& type, const Node& valid,
                               const Node& shown) const {
  const ArrowArrayView& values = *input.view.dictionary;
  const Node used = both(valid, shown);
  const Node given = numbers(input, Kind::int64, used);
  const Node picks = indices(call_, input.size);
  at_site(input.site, "an index lies outside its dictionary", [&] {
    SERRATE_RUN(call_, launches::dictionary_picks, call_.span(picks), call_.span(given),
                mask_of(call_, used), values.length);
  });
  const Input source{*input.schema.dictionary, values, 0, values.length, input.site};
  return picked(source, type, picks, shown);
}

Node Importer::from_runs(const Input& input, const Type& type, const Node& shown) const {
  const Node ends = import(input.whole_child(0, "run ends"), {Kind::int64}, {});
  const Input source = input.whole_child(1, "values");
  if (source.size < ends.size) input.site.refuse("it has more runs than values");
  const Node picks = indices(call_, input.size);
  at_site(input.site, "its runs are out of order or end too soon", [&] {
    if (ends.size > 0) check_offsets(call_, ends, none);
    SERRATE_RUN(call_, launches::run_picks, call_.span(picks), call_.span(ends), input.first());
  });
  return picked(source, type, picks, shown);
}

Node Importer::list_views(const Input& input, const Type& item, const Node& shown) const {
  const Node starts = convert(call_, raw_offsets(input, 1, input.first(), input.size), Kind::int64);
  const Node sizes = convert(call_, raw_offsets(input, 2, input.first(), input.size), Kind::int64);
  const Input source = input.whole_child(0, "items");
  const Node edges = indices(call_, input.size + 1);
  at_site(input.site, "a view leaves its content", [&] {
    SERRATE_RUN(call_, launches::offsets_of_list_views, call_.span(edges), call_.span(starts),
                call_.span(sizes), mask_of(call_, shown), source.size);
  });
  const Node picks = indices(call_, total_of(call_, edges));
  SERRATE_RUN(call_, launches::items_of_list_views, call_.span(picks), call_.span(starts),
              call_.span(edges));
  return list_node(edges, picked(source, item, picks, {}));
}

Node Importer::string_views(const Input& input, const Node& shown) const {
  const ArrowArrayView& view = input.view;
  std::vector<Extent> extents;
  for (int k = 0; k < view.n_variadic_buffers; ++k) {
    auto* const data = const_cast<void*>(view.variadic_buffers[k]);
    const Index size = call_.read(adopt(view.variadic_buffer_sizes + k, Kind::int64, 1), 0);
    extents.push_back({data, data != nullptr ? size : 0});
  }
  const Node words = buffer(input, 1, Kind::int32, 4 * input.first(), 4 * input.size);
  const auto views = [&] {
    return launches::StringViews{call_.span<std::int32_t>(words),
                                 call_.engine().upload<Extent>(extents)};
  };
  const Node edges = indices(call_, input.size + 1);
  at_site(input.site, "a view leaves its buffer", [&] {
    SERRATE_RUN(call_, launches::offsets_of_string_views, call_.span(edges), views(),
                mask_of(call_, shown));
  });
  const Node text = call_.allocate(Kind::character, total_of(call_, edges));
  SERRATE_RUN(call_, launches::text_of_string_views, call_.span<std::uint8_t>(text), views(),
              call_.span(edges));
  return list_node(edges, text);
}

}  // namespace serrate::detail::arrays
