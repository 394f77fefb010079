// A program may keep a context or an array past `Kokkos::finalize`, in a static or at the end of
// `main`. Kokkos aborts if an instance or its memory is destroyed then, so those go beforehand.
#pragma once

#include <Kokkos_Core.hpp>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

namespace serrate::detail {

/// Calls `drop` as `Kokkos::finalize` begins, if it still lives then.
class AtFinalize {
 public:
  explicit AtFinalize(std::function<void()> drop) {
    const std::lock_guard lock(all().mutex);
    entry_ = all().drops.insert(all().drops.end(), std::move(drop));
  }

  AtFinalize(const AtFinalize&) = delete;
  AtFinalize& operator=(const AtFinalize&) = delete;

  ~AtFinalize() {
    const std::lock_guard lock(all().mutex);
    all().drops.erase(entry_);
  }

 private:
  using Drops = std::list<std::function<void()>>;

  /// Kokkos' own hooks cannot be removed, so one of them serves all.
  struct All {
    All() {
      Kokkos::push_finalize_hook([this] {
        const std::lock_guard lock(mutex);
        for (const auto& drop : drops) drop();
      });
    }

    std::mutex mutex;
    Drops drops;
  };

  /// Never destroyed, since Kokkos may be finalised among the statics.
  static All& all() {
    static auto* const all = new All;
    return *all;
  }

  Drops::iterator entry_;
};

}  // namespace serrate::detail
