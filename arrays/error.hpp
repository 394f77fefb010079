#pragma once

#include <stdexcept>
#include <string>

#include <serrate/core/types.hpp>

namespace serrate {

/// Bad data or a bad argument: "serrate::at: index out of range (list 1, index 3)".
class ArrayError : public std::runtime_error {
 public:
  /// `operation` must outlive the error.
  ArrayError(const char* operation, const std::string& cause, Index list = none,
             Index index = none);

  [[nodiscard]] const char* operation() const { return operation_; }

  /// The first list that failed, or `none`.
  [[nodiscard]] Index list() const { return list_; }

  /// The index that it failed on, or `none`.
  [[nodiscard]] Index index() const { return index_; }

 private:
  const char* operation_;
  Index list_;
  Index index_;
};

}  // namespace serrate
