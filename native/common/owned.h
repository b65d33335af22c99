#pragma once

#include <memory>
#include <type_traits>

namespace lanewise {

// Calls a driver's release function and ignores its status, because clean-up must not throw.
template <typename Handle, typename Status>
struct Release {
  Status (*release)(Handle) = nullptr;
  void operator()(Handle handle) const noexcept { release(handle); }
};

template <typename Handle, typename Status = int>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<Handle, Status>>;

template <typename Handle, typename Status>
Owned<Handle, Status> own(Handle handle, Status (*release)(Handle)) {
  return Owned<Handle, Status>(handle, Release<Handle, Status>{release});
}

}  // namespace lanewise
