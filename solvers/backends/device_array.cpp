#include "solvers/backends/device_array.hpp"

#include <mutex>

namespace undula {
namespace {

std::mutex keepers_in_use;

/// A back end serves one thread at a time.
std::unique_lock<std::mutex> turn_at(Backend& keeper) {
  std::unique_lock turn(keepers_in_use);
  keeper.attach_thread();
  return turn;
}

}  // namespace

DeviceArray::DeviceArray(std::shared_ptr<Backend> keeper, Index size, bool of_doubles)
    : keeper_(std::move(keeper)), numbers_{nullptr, size, of_doubles} {
  const auto turn = turn_at(*keeper_);
  bytes_ = {*keeper_, static_cast<Index>(numbers_.bytes())};
  numbers_.data = bytes_.data();
}

DeviceArray::~DeviceArray() {
  const std::lock_guard turn(keepers_in_use);
  bytes_ = {};
}

void DeviceArray::copy_from(const void* source) {
  if (numbers_.size == 0) return;
  const auto turn = turn_at(*keeper_);
  keeper_->wait_for_all_users();
  keeper_->upload(numbers_.data, source, numbers_.bytes());
}

void DeviceArray::copy_to(void* target) const {
  if (numbers_.size == 0) return;
  const auto turn = turn_at(*keeper_);
  keeper_->wait_for_all_users();
  keeper_->download(target, numbers_.data, numbers_.bytes());
}

void DeviceArray::convert_into(const Numbers& target) const {
  const auto turn = turn_at(*keeper_);
  keeper_->wait_for_all_users();
  keeper_->run(CopyNumbers{numbers_.size, {numbers_.size, 1, 1}, numbers_, {1, 0, 0}, target, {1, 0, 0}});
  keeper_->synchronize();
}

void DeviceArray::read(Index first, const Index3& extents, const Index3& strides,
                       std::span<double> values) const {
  if (values.empty()) return;
  const auto turn = turn_at(*keeper_);
  const Buffer<double> block(*keeper_, std::ssize(values));
  keeper_->run(CopyNumbers{block.size(), extents, numbers_.part(first, numbers_.size - first), strides,
                           block.numbers(), dense_strides(extents)});
  keeper_->download(values.data(), block.data(), block.bytes());
}

double DeviceArray::reduce(const Reduction& reduction) const {
  const auto turn = turn_at(*keeper_);
  return reduced(*keeper_, reduction);
}

double DeviceArray::least(double scale, double floor) const {
  return -reduce(Greatest{InRows(numbers_.size), numbers_, scale, -1, floor});
}

double DeviceArray::greatest(double scale) const {
  return reduce(Greatest{InRows(numbers_.size), numbers_, scale});
}

bool DeviceArray::equals(const DeviceArray& other) const {
  return other.numbers_.size == numbers_.size && other.numbers_.are_doubles == numbers_.are_doubles &&
         other.lies_with(*keeper_) &&
         reduce(SumOverPairs{InRows(numbers_.size), SumOverPairs::Of::mismatches, numbers_,
                             other.numbers_}) == 0;
}

double reduced(Backend& backend, const Reduction& reduction) {
  const Buffer<double> result(backend, 1);
  backend.reduce(reduction, result.data());
  return result.download().front();
}

}  // namespace undula
