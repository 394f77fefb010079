// Transposes a sparse matrix.
#pragma once

#include <serrate/arrays.hpp>

namespace jobs {

struct Entry {
  int column;
  float value;

  bool operator==(const Entry&) const = default;
};

/// The entries of each row.
using Matrix = serrate::Array<serrate::List<Entry>>;

/// The entries of each new row are in the order of their columns.
inline Matrix transpose(const Matrix& matrix, int columns) {
  const auto rows = broadcast(serrate::iota<int>(matrix.size(), matrix.workspace()), matrix);
  const auto mirrored = serrate::zip<Entry>(rows, matrix[&Entry::value]);
  return group_by(flatten(mirrored), flatten(matrix[&Entry::column]), columns);
}

}  // namespace jobs
