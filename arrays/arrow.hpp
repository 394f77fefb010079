// Arrays to and from Apache Arrow: its C interfaces, its IPC streams and files, and Parquet. Link
// `Serrate::arrow`. Everything here throws `ArrayError` for input that it cannot take.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <serrate/arrays/array.hpp>
#include <serrate/arrays/detail/arrow.hpp>

namespace serrate {
namespace detail::arrays {

using HostWorkspace = Workspace<Kokkos::DefaultHostExecutionSpace>;

template <class T, class Space, class Import>
Array<T, Space> imported(const Workspace<Space>& workspace, const Import& import_to) {
  const HostWorkspace host;
  const Destination to{type_of<T>(), Inside::runtime(host), Inside::runtime(workspace)};
  return Inside::make<T>(workspace, import_to(to));
}

}  // namespace detail::arrays

/// An array of the C Data interface, as items of type `T`. It shares the buffers that it can. It
/// takes `array` over, also if it throws; `schema` stays yours.
template <class T, class Space = Kokkos::DefaultExecutionSpace>
Array<T, Space> from_arrow(const ArrowSchema* schema, ArrowArray* array,
                           const Workspace<Space>& workspace = {}) {
  return detail::arrays::imported<T>(
      workspace, [&](const auto& to) { return import_array(schema, array, to); });
}

/// The same for the C Device interface. The array is on the host, or on the workspace's GPU.
template <class T, class Space = Kokkos::DefaultExecutionSpace>
Array<T, Space> from_arrow(const ArrowSchema* schema, ArrowDeviceArray* array,
                           const Workspace<Space>& workspace = {}) {
  return detail::arrays::imported<T>(
      workspace, [&](const auto& to) { return import_array(schema, array, to); });
}

/// Fills the structs of the C Data interface, with a copy if the array is on a GPU. Release them
/// before Kokkos is finalised. Strings are declared as binary unless all of them are UTF-8.
template <class T, class Space>
void to_arrow(const Array<T, Space>& array, ArrowSchema* schema, ArrowArray* out) {
  using namespace detail::arrays;
  const ArrayCall call(Inside::runtime(array.workspace()), "to_arrow");
  export_array(call, Inside::node(array), type_of<T>(), schema, out);
}

/// The same for the C Device interface: the array stays where it is.
template <class T, class Space>
void to_arrow(const Array<T, Space>& array, ArrowSchema* schema, ArrowDeviceArray* out) {
  using namespace detail::arrays;
  const ArrayCall call(Inside::runtime(array.workspace()), "to_arrow");
  export_array(call, Inside::node(array), type_of<T>(), schema, out);
}

/// Named columns, in any number of batches of rows. Copies share them.
class ArrowTable {
 public:
  /// Opens Parquet, an IPC file, which is Feather 2, or an IPC stream. The file stays open, and a
  /// column is read when it is asked for.
  explicit ArrowTable(const std::filesystem::path& path)
      : ArrowTable(detail::arrays::read_table(path)) {}

  /// Reads a stream of the C Stream interface to its end, and releases it.
  explicit ArrowTable(ArrowArrayStream* stream) : ArrowTable(detail::arrays::read_table(stream)) {}

  [[nodiscard]] std::vector<std::string> names() const { return column_names(*table_); }

  /// Checks a column and gives it as items of type `T`.
  template <class T, class Space = Kokkos::DefaultExecutionSpace>
  [[nodiscard]] Array<T, Space> column(const std::string& name,
                                       const Workspace<Space>& workspace = {}) const {
    return detail::arrays::imported<T>(
        workspace, [&](const auto& to) { return import_column(*table_, first_, end_, name, to); });
  }

  /// A table for each batch, for a file that is larger than memory. This reads no rows.
  [[nodiscard]] std::vector<ArrowTable> batches() const {
    std::vector<ArrowTable> all(end_ - first_, *this);
    for (std::size_t k = 0; k < all.size(); ++k) {
      all[k].first_ = first_ + k;
      all[k].end_ = first_ + k + 1;
    }
    return all;
  }

 private:
  explicit ArrowTable(std::shared_ptr<detail::arrays::Batches> table)
      : table_(std::move(table)), end_(count_batches(*table_)) {}

  std::shared_ptr<detail::arrays::Batches> table_;
  std::size_t first_ = 0;
  std::size_t end_;
};

/// An array with a name, for `write_arrow` and `write_parquet`.
class ArrowColumn : public detail::arrays::NamedColumn {
 public:
  template <class T, class Space>
  ArrowColumn(std::string title, const Array<T, Space>& values)
      : NamedColumn{std::move(title), detail::arrays::type_of<T>(),
                    detail::arrays::Inside::node(values.to(detail::arrays::HostWorkspace()))} {}
};

/// Writes columns of one size as an IPC file: `write_arrow("out.arrow", {{"pt", pt}, {"n", n}})`.
/// A file that is there is replaced only once the new one is whole.
inline void write_arrow(const std::filesystem::path& path,
                        const std::vector<ArrowColumn>& columns) {
  using namespace detail::arrays;
  write_table(Inside::runtime(HostWorkspace()), path, {columns.begin(), columns.end()},
              FileFormat::ipc);
}

/// The same as Parquet, with Snappy and with checksums.
inline void write_parquet(const std::filesystem::path& path,
                          const std::vector<ArrowColumn>& columns) {
  using namespace detail::arrays;
  write_table(Inside::runtime(HostWorkspace()), path, {columns.begin(), columns.end()},
              FileFormat::parquet);
}

}  // namespace serrate
