// Tables as IPC files of one record batch.
#include <cstdio>
#include <nanoarrow/nanoarrow_ipc.hpp>

#include <serrate/arrays/arrow/common.hpp>
#include <serrate/files/output.hpp>

namespace serrate::detail::arrays {
namespace {

/// nanoarrow would leave out the one offset of no lists, which awkward's reader needs.
void keep_single_offsets(ArrowArrayView& view) {
  if (view.length == 0 && view.layout.buffer_type[1] == NANOARROW_BUFFER_TYPE_DATA_OFFSET) {
    static constexpr Index zero = 0;
    view.buffer_views[1] = {{&zero}, view.layout.element_size_bits[1] / 8};
  }
  for (Index k = 0; k < view.n_children; ++k) keep_single_offsets(*view.children[k]);
}

void write_batch(std::FILE* file, const Exported& batch, const Type& type, const Site& site) {
  nanoarrow::UniqueSchema schema;
  nanoarrow::UniqueArray array;
  describe(batch, type, schema.get(), array.get(), site);
  nanoarrow::UniqueArrayView view;
  site.call(ArrowArrayViewInitFromSchema, view.get(), schema.get());
  site.call(ArrowArrayViewSetArray, view.get(), array.get());
  keep_single_offsets(*view.get());

  nanoarrow::ipc::UniqueOutputStream stream;
  nanoarrow::ipc::UniqueWriter writer;
  site.check(ArrowIpcOutputStreamInitFile(stream.get(), file, 0));
  site.check(ArrowIpcWriterInit(writer.get(), stream.get()));
  site.call(ArrowIpcWriterStartFile, writer.get());
  site.call(ArrowIpcWriterWriteSchema, writer.get(), schema.get());
  site.call(ArrowIpcWriterWriteArrayView, writer.get(), view.get());
  site.call(ArrowIpcWriterWriteArrayView, writer.get(), nullptr);  // The end of the stream.
  site.call(ArrowIpcWriterFinalizeFile, writer.get());
}

}  // namespace

void write_table(const std::filesystem::path& path, const std::vector<NamedColumn>& columns) {
  const Site site{"write_arrow", path.string()};
  Exported batch{columns.empty() ? 0 : columns[0].array.size, 0, false, false, {}, {}};
  Type type{Kind::record};
  for (const NamedColumn& column : columns) {
    if (column.array.size != batch.size) {
      site.refuse("column \"" + column.name + "\" has " + std::to_string(column.array.size) +
                  " items, but the first has " + std::to_string(batch.size));
    }
    batch.children.push_back(column.array);
    type.children.push_back(column.type);
    type.names.push_back(column.name);
  }

  try {
    files::Target(path).write([&](std::FILE* file) { write_batch(file, batch, type, site); });
  } catch (const std::system_error& error) {
    site.refuse(error.code().message());
  }
}

}  // namespace serrate::detail::arrays
