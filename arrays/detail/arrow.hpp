// Arrow for nodes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <serrate/arrays/detail/runtime.hpp>

// The library that you exchange arrays with defines these.
struct ArrowSchema;
struct ArrowArray;
struct ArrowDeviceArray;
struct ArrowArrayStream;

namespace serrate::detail::arrays {

/// What an import makes, and where. Host memory is checked and converted on `host`.
struct Destination {
  Type type;
  Runtime& host;
  Runtime& runtime;
};

Node import_array(const ArrowSchema* schema, ArrowArray* array, const Destination& to);
Node import_array(const ArrowSchema* schema, ArrowDeviceArray* array, const Destination& to);

class Batches;

std::shared_ptr<Batches> read_table(const std::filesystem::path& path);
std::shared_ptr<Batches> read_table(ArrowArrayStream* stream);
std::vector<std::string> column_names(const Batches& table);
std::size_t count_batches(const Batches& table);

/// From the batches from `first` up to `end`.
Node import_column(Batches& table, std::size_t first, std::size_t end, const std::string& name,
                   const Destination& to);

void export_array(const ArrayCall& call, const Node& array, const Type& type, ArrowSchema* schema,
                  ArrowArray* out);
void export_array(const ArrayCall& call, const Node& array, const Type& type, ArrowSchema* schema,
                  ArrowDeviceArray* out);

struct NamedColumn {
  std::string name;
  Type type;
  Node array;
};

enum class FileFormat : std::uint8_t { ipc, parquet };

/// The columns are in the memory of `host`.
void write_table(Runtime& host, const std::filesystem::path& path,
                 const std::vector<NamedColumn>& columns, FileFormat format);

}  // namespace serrate::detail::arrays
