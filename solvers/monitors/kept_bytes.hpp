#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "solvers/backends/buffer.hpp"

namespace undula {

/// The records of one variable in one shot. They lie on the host, or else in pieces in a back end's memory.
struct KeptBytes {
  /// A value of such bytes is NaN, and a bitwise AND with another leaves that.
  static constexpr std::byte kMissing{0xff};

  std::vector<std::byte> on_host;
  std::vector<std::shared_ptr<const Buffer<std::byte>>> on_device;

  Index size() const {
    Index bytes = std::ssize(on_host);
    for (const auto& piece : on_device) bytes += piece->size();
    return bytes;
  }

  std::vector<std::byte>& brought_to_host() {
    for (const auto& piece : std::exchange(on_device, {})) {
      on_host.resize(on_host.size() + piece->bytes());
      piece->backend().download(&on_host.end()[-piece->size()], piece->data(), piece->bytes());
    }
    return on_host;
  }

  /// Fills so many bytes of the back end's memory. What it lacks is missing.
  void copy_to(Backend& backend, void* target, Index bytes) const {
    auto* next = static_cast<std::byte*>(target);
    const std::byte* end = next + bytes;
    const auto add = [&](const auto& piece, auto copy) {
      const Index count = std::min<Index>(piece.size(), end - next);
      if (count > 0) (backend.*copy)(std::exchange(next, next + count), piece.data(), count);
    };
    add(on_host, &Backend::upload);
    for (const auto& piece : on_device) add(*piece, &Backend::copy);
    add(std::vector(end - next, kMissing), &Backend::upload);
  }
};

}  // namespace undula
