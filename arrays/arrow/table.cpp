// The columns of a table, and tables from the C Stream interface.
#include <serrate/arrays/arrow/schemas.hpp>
#include <serrate/arrays/detail/values.hpp>
#include <serrate/arrays/detail/whole.hpp>

namespace serrate::detail::arrays {
namespace {

/// A negative count means that the nulls have not been counted.
bool has_null_rows(const ArrowArray& batch, const Site& site) {
  if (batch.null_count >= 0) return batch.null_count > 0;
  if (batch.n_buffers < 1 || batch.buffers == nullptr || batch.buffers[0] == nullptr) return false;
  if (!is_below(batch.offset, longest_array) || !is_below(batch.length, longest_array)) {
    site.refuse("it has a wrong length or offset");
  }
  const auto* const validity = static_cast<const std::uint8_t*>(batch.buffers[0]);
  return ArrowBitCountSet(validity, batch.offset, batch.length) < batch.length;
}

class StreamBatches final : public Batches {
 public:
  explicit StreamBatches(ArrowArrayStream* given) : Batches({"ArrowTable", ""}) {
    if (given == nullptr || given->release == nullptr) site.refuse("the stream is released");
    nanoarrow::UniqueArrayStream stream(given);
    site.call(ArrowArrayStreamGetSchema, stream.get(), schema.get());
    check_schema(schema.get(), site);
    if (view_of(*schema.get(), site).type != NANOARROW_TYPE_STRUCT) {
      site.refuse("the stream does not hold record batches");
    }
    while (true) {
      const Site where = site / ("batch " + std::to_string(batches_.size()));
      auto batch = std::make_shared<nanoarrow::UniqueArray>();
      where.call(ArrowArrayStreamGetNext, stream.get(), batch->get());
      const ArrowArray& array = *batch->get();
      if (array.release == nullptr) break;
      check_children(*schema.get(), array, where);
      if (has_null_rows(array, where)) where.refuse("it has null rows");
      batches_.push_back(std::move(batch));
    }
  }

  [[nodiscard]] std::size_t count() const override { return batches_.size(); }

  Node import(Importing& importing, std::size_t batch, Index column, const Site& where) override {
    const ArrowArray& array = *batches_[batch]->get();
    const ArrowSchema& field = *schema->children[column];
    const nanoarrow::UniqueArrayView view = view_of(field, *array.children[column], where);
    return import_view(importing, field, *view.get(), array.offset,
                       wrapping_add(array.offset, array.length), batches_[batch], where);
  }

 private:
  std::vector<std::shared_ptr<nanoarrow::UniqueArray>> batches_;
};

}  // namespace

std::shared_ptr<Batches> read_table(ArrowArrayStream* stream) {
  return std::make_shared<StreamBatches>(stream);
}

std::vector<std::string> column_names(const Batches& table) {
  std::vector<std::string> names(table.schema->n_children);
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = name_of(*table.schema->children[k]);
  return names;
}

std::size_t count_batches(const Batches& table) { return table.count(); }

Node import_column(Batches& table, std::size_t first, std::size_t end, const std::string& name,
                   const Destination& to) {
  const Index column = child_named(*table.schema.get(), name, "column", table.site);
  const Site site = table.site / ("column \"" + name + "\"");
  check_schema(table.schema->children[column], site);
  check_type(*table.schema->children[column], to.type, site);
  Node whole;
  {
    // Its lock also keeps two threads from decoding at once.
    const ArrayCall call(to.host, site.operation);
    Importing importing{to.host, to.type};
    std::vector<Node> parts;
    for (std::size_t batch = first; batch < end; ++batch) {
      const Site where = table.count() == 1 ? site : site / ("batch " + std::to_string(batch));
      parts.push_back(table.import(importing, batch, column, where));
    }
    whole = parts.empty() ? Builder(to.type).upload(call) : append(call, parts);
  }
  return transfer(to.host, whole, to.runtime);
}

}  // namespace serrate::detail::arrays
