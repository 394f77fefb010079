// Views and items that keep their array's memory alive.
#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <mutex>
#include <type_traits>

#include <serrate/arrays/detail/types.hpp>

namespace serrate::detail::arrays {

/// A share in the buffers of an array. As a View, it may be captured by a kernel on any space.
using Owner = Kokkos::View<Node, Kokkos::HostSpace>;

/// A copy of a View for an array to hold. Kokkos aborts if a View goes after `finalize`, so that of
/// an array which lasts so long is left to the system.
template <class View>
std::shared_ptr<View> held(const View& view) {
  return {new View(view), [](View* own) {
            if (!Kokkos::is_finalized()) delete own;
          }};
}

/// An array's `Owner`, made when it is first needed. The array keeps it, since Kokkos fences when
/// the last copy of a View goes.
class LazyOwner {
 public:
  const Owner& of(const Node& array) {
    const std::lock_guard lock(mutex_);
    if (!owner_) {
      const Owner owner(Kokkos::view_alloc("serrate::array", Kokkos::SequentialHostInit));
      owner() = array;
      owner_ = held(owner);
    }
    return *owner_;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<Owner> owner_;
};

/// `borrowed`, counted as a reference to `owner`. Kokkos has no public constructor for this, and
/// its View of version 5 has another than that of version 4.
template <class View>
View sharing(const Owner& owner, const View& borrowed) {
  if constexpr (requires { borrowed.data_handle(); }) {
    using Handle = std::decay_t<decltype(borrowed.data_handle())>;
    return View(Handle(owner.impl_track(), borrowed.data()), borrowed.mapping());
  } else {
    return View(owner.impl_track(), borrowed.impl_map());
  }
}

template <class T>
inline constexpr bool can_own = !has_no_lists<T>() && !std::is_final_v<T>;

/// An item as it may outlive its array: `Owning` if it points into that.
template <class T>
SERRATE_FUNCTION auto owning(const T& item, const Owner& owner) {
  if constexpr (!can_own<T>) {
    return item;
  } else {
    return Owning<T>(item, owner);
  }
}

/// An item with lists, from a temporary array. While it is a temporary itself, what is taken out of
/// it owns the memory too.
template <class T>
class Owning : public T {
 public:
  SERRATE_FUNCTION Owning(const T& item, Owner owner) : T(item), owner_(std::move(owner)) {}

  SERRATE_FUNCTION auto operator[](Index i) const& requires IsList<T> { return T::operator[](i); }
  SERRATE_FUNCTION auto operator[](Index i) const&& requires IsList<T> {
    return owning(T::operator[](i), owner_);
  }

  SERRATE_FUNCTION const auto& operator*() const& requires IsMaybe<T> { return T::operator*(); }
  SERRATE_FUNCTION auto operator*() const&& requires IsMaybe<T> {
    return owning(T::operator*(), owner_);
  }

 private:
  Owner owner_;
};

}  // namespace serrate::detail::arrays
