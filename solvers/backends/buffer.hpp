#pragma once

#include <memory>
#include <vector>

#include "solvers/backends/backend.hpp"

namespace undula {

/// An array in a back end's memory. Its values are undefined until they are written.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  Buffer(Backend& backend, Index size, Memory memory = Memory::device) : size_(size) {
    if (size == 0) return;
    data_ = {static_cast<T*>(backend.allocate(bytes(), memory)), Release{&backend, bytes(), memory}};
  }

  template <class Allocator>
  Buffer(Backend& backend, const std::vector<T, Allocator>& values) : Buffer(backend, std::ssize(values)) {
    upload(values);
  }

  static Buffer zeros(Backend& backend, Index size) {
    Buffer buffer(backend, size);
    buffer.fill_with_zeros();
    return buffer;
  }

  void fill_with_zeros() {
    if (size_ > 0) data_.get_deleter().backend->zero(data(), bytes());
  }

  /// There is none if it is empty.
  Backend& backend() const { return *data_.get_deleter().backend; }
  T* data() const { return data_.get(); }
  Index size() const { return size_; }
  std::size_t bytes() const { return static_cast<std::size_t>(size_) * sizeof(T); }

  Numbers numbers() const { return Numbers::at(data(), size_); }

  /// Writes the first values.
  template <class Allocator = std::allocator<T>>
  void upload(const std::vector<T, Allocator>& values) {
    if (!values.empty())
      data_.get_deleter().backend->upload(data(), values.data(), values.size() * sizeof(T));
  }

  std::vector<T> download() const { return download(0, size_); }
  std::vector<T> download(Index first, Index count) const {
    std::vector<T> values(count);
    if (count > 0) data_.get_deleter().backend->download(values.data(), data() + first, count * sizeof(T));
    return values;
  }

 private:
  struct Release {
    Backend* backend;
    std::size_t bytes;
    Memory memory;
    void operator()(T* data) const { backend->release(data, bytes, memory); }
  };

  Index size_ = 0;
  std::unique_ptr<T, Release> data_{nullptr, Release{}};
};

}  // namespace undula
