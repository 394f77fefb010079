// What the Arrow sources share.
#pragma once

#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <nanoarrow/nanoarrow.hpp>
#include <string>
#include <vector>

#include <serrate/arrays/detail/arrow.hpp>

namespace serrate::detail::arrays {

/// Arrow's types for the kinds from `int8` to `character`.
inline constexpr std::array leaf_types{
    NANOARROW_TYPE_INT8,  NANOARROW_TYPE_INT16,  NANOARROW_TYPE_INT32,  NANOARROW_TYPE_INT64,
    NANOARROW_TYPE_UINT8, NANOARROW_TYPE_UINT16, NANOARROW_TYPE_UINT32, NANOARROW_TYPE_UINT64,
    NANOARROW_TYPE_FLOAT, NANOARROW_TYPE_DOUBLE, NANOARROW_TYPE_BOOL,   NANOARROW_TYPE_UINT8};

/// No sum or byte count of such lengths overflows.
inline constexpr Index longest_array = Index{1} << 48U;

/// A place in the input, to be named in errors.
struct Site {
  const char* operation;
  std::string name;

  [[nodiscard]] Site operator/(const std::string& more) const {
    return {operation, name.empty() ? more : name + ", " + more};
  }

  [[noreturn]] void refuse(const std::string& cause, Index list = none, Index index = none) const {
    throw ArrayError(operation, name.empty() ? cause : name + ": " + cause, list, index);
  }

  /// Refuses if `function(arguments..., error)` of nanoarrow fails.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    ArrowError error{};
    check(function(arguments..., &error), error.message);
  }

  void check(ArrowErrorCode code, const char* message = "") const {
    if (code != NANOARROW_OK) refuse(*message != '\0' ? message : std::strerror(code));
  }
};

inline std::string name_of(const ArrowSchema& schema) {
  return schema.name != nullptr ? schema.name : "";
}

/// Refuses a schema that lacks parts, or is too deep for nanoarrow to recurse over.
void check_schema(const ArrowSchema* schema, const Site& site, int depth = 0);

/// Refuses a schema whose arrays cannot become items of this type.
void check_type(const ArrowSchema& schema, const Type& type, const Site& site);

/// The import of one array, or of all batches of a column.
struct Importing {
  /// An array that items are picked from, such as a dictionary, which many batches may share.
  struct Source {
    std::vector<std::intptr_t> identity;
    std::shared_ptr<const void> owner;
    Node items;
  };

  Runtime& runtime;
  const Type& type;
  bool copies = false;  ///< Whether buffers are copied from the host, and not shared.
  Index unbacked = 0;   ///< The items so far that no buffer backs.
  std::map<std::string, Source> sources = {};  ///< The latest of each type.
};

/// Checks items `begin` to `end` of an array, whose schema has passed `check_type`, and makes a
/// node of them. `owner` keeps its buffers alive.
Node import_view(Importing& importing, const ArrowSchema& schema, const ArrowArrayView& view,
                 Index begin, Index end, const std::shared_ptr<const void>& owner,
                 const Site& site);

/// Refuses an array of the C Data interface that does not have the children of its schema.
void check_children(const ArrowSchema& schema, const ArrowArray& array, const Site& site);

/// An array of the C Data interface. Its buffers have the size -1, for unknown, or 0 if absent.
nanoarrow::UniqueArrayView view_of(const ArrowSchema& schema, const ArrowArray& array,
                                   const Site& site);

/// The record batches of a table.
class Batches {
 public:
  explicit Batches(Site where) : site(std::move(where)) {}
  virtual ~Batches() = default;

  [[nodiscard]] virtual std::size_t count() const = 0;
  virtual Node import(Importing& importing, std::size_t batch, Index column, const Site& where) = 0;

  Site site;
  nanoarrow::UniqueSchema schema;
};

/// An array in Arrow's layout.
struct Exported {
  Index size = 0;
  Index nulls = 0;
  bool narrow = false;
  bool utf8 = false;          ///< Whether it has strings, and all are UTF-8.
  std::vector<Node> buffers;  ///< Leaves, the validity first.
  std::vector<Exported> children;
};

Exported export_node(const ArrayCall& call, const Node& array, const Type& type, bool to_host);

/// Fills the structs of the C Data interface.
void describe(const Exported& array, const Type& type, ArrowSchema* schema, ArrowArray* out,
              const Site& site);

}  // namespace serrate::detail::arrays
