// Nodes from Arrow's buffers. No length or offset is believed before it is checked, and no buffer
// is read here: kernels do that, wherever it is.
#pragma once

#include <serrate/arrays/arrow/schemas.hpp>
#include <serrate/arrays/source/dispatch.hpp>

namespace serrate::detail::arrays {

/// Some items of an Arrow array.
struct Input {
  const ArrowSchema& schema;
  const ArrowArrayView& view;
  Index begin;
  Index size;
  Site site;

  /// Its first item's place in the buffers.
  [[nodiscard]] Index first() const { return view.offset + begin; }

  [[nodiscard]] Input child(Index k, Index from, Index count, Site where) const {
    return {*schema.children[k], *view.children[k], from, count, std::move(where)};
  }

  [[nodiscard]] Input whole_child(Index k, const char* name) const {
    return child(k, 0, view.children[k]->length, site / name);
  }
};

/// `shown` says which items lie under no null, their own or that of an enclosing array. It is empty
/// if all do.
class Importer {
 public:
  Importer(const ArrayCall& call, Importing& importing, const std::shared_ptr<const void>& owner)
      : call_(call), importing_(importing), owner_(owner) {}

  [[nodiscard]] Node import(const Input& input, const Type& type, const Node& shown) const;

 private:
  /// Runs an operation of nodes, and gives its errors the site.
  template <class Operation>
  static auto at_site(const Site& site, const std::string& cause, const Operation& operation) {
    try {
      return operation();
    } catch (const ArrayError& error) {
      site.refuse(cause, error.list(), error.index());
    }
  }

  // importer.cpp has the layouts that are much as Serrate's.

  [[nodiscard]] Node constant(Index size, bool value) const;
  [[nodiscard]] Node both(const Node& a, const Node& b) const;

  /// Items `first` to `first + size` of buffer `number`.
  [[nodiscard]] Node buffer(const Input& input, int number, Kind kind, Index first,
                            Index size) const;
  [[nodiscard]] Node adopt(const void* items, Kind kind, Index size) const;
  [[nodiscard]] Node bits(const Input& input, int number) const;

  /// Empty if there are no nulls.
  [[nodiscard]] Node validity(const Input& input) const;
  void refuse_nulls(const Site& site, const Type& type, const Node& valid, const Node& shown) const;

  /// Zeros and empty lists, for an array of nulls.
  [[nodiscard]] Node blank(const Type& type, Index size) const;
  [[nodiscard]] Node values(const Input& input, const Type& type, const Node& shown) const;
  [[nodiscard]] Node numbers(const Input& input, Kind kind, const Node& shown) const;
  [[nodiscard]] Node records(const Input& input, const Type& type, const Node& shown) const;
  [[nodiscard]] Node fixed_arrays(const Input& input, const Type& type, const Node& shown) const;
  [[nodiscard]] Node raw_offsets(const Input& input, int number, Index first, Index size) const;
  [[nodiscard]] Index text_bytes(const Input& input) const;
  [[nodiscard]] Spanned offsets(const Input& input, Index content_size) const;
  [[nodiscard]] Node lists(const Input& input, const Type& item, const Node& shown) const;

  // decoding.cpp has those whose items are picked from somewhere else.

  [[nodiscard]] Node from_dictionary(const Input& input, const Type& type, const Node& valid,
                                     const Node& shown) const;
  [[nodiscard]] Node from_runs(const Input& input, const Type& type, const Node& shown) const;
  [[nodiscard]] Node list_views(const Input& input, const Type& item, const Node& shown) const;
  [[nodiscard]] Node string_views(const Input& input, const Node& shown) const;

  /// The items of `source` at `picks`, where -1 is a null.
  [[nodiscard]] Node picked(const Input& source, const Type& type, const Node& picks,
                            const Node& shown) const;

  const ArrayCall& call_;
  Importing& importing_;
  const std::shared_ptr<const void>& owner_;
};

}  // namespace serrate::detail::arrays
