#include "solvers/backends/gpu/gpu_backend.hpp"

#include <algorithm>
#include <utility>

namespace undula::gpu {
namespace {

class DeviceMoment final : public Moment {
 public:
  explicit DeviceMoment(const GpuBackend& backend) : backend_(backend), event_(create_event(true)) {}
  ~DeviceMoment() override { destroy(event_); }
  DeviceMoment(const DeviceMoment&) = delete;
  DeviceMoment& operator=(const DeviceMoment&) = delete;

  void mark() override { record(event_, backend_.stream()); }
  double seconds_after(const Moment& other) const override {
    return seconds_between(dynamic_cast<const DeviceMoment&>(other).event_, event_);
  }

 private:
  const GpuBackend& backend_;
  Event event_;
};

}  // namespace

GpuBackend::GpuBackend(Device device, bool keeps_spares)
    : device_(std::move(device)),
      streams_{create_stream(false), create_stream(true)},
      handover_(create_event(false)),
      keeps_spares_(keeps_spares),
      partial_results_(*this, kReductionBlocks) {}

GpuBackend::~GpuBackend() {
  partial_results_ = {};
  room_to_warp_ = {};
  destroy(handover_);
  for (Stream stream : streams_) destroy(stream);
}

std::unique_ptr<Backend> GpuBackend::sibling() const {
  use_device(device_.index);
  return std::make_unique<GpuBackend>(device_, false);
}

void GpuBackend::follow(Queue follower, Queue leader) {
  record(handover_, stream_of(leader));
  hold_until(handover_, stream_of(follower));
}

std::unique_ptr<Moment> GpuBackend::make_moment() { return std::make_unique<DeviceMoment>(*this); }

void* GpuBackend::allocate(std::size_t bytes, Memory memory) {
  void* data = memory == Memory::device ? spares_.allocate(bytes) : gpu::allocate(bytes, memory);
  if (memory == Memory::device) held_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, held_bytes_);
  return data;
}

void GpuBackend::release(void* data, std::size_t bytes, Memory memory) noexcept {
  launch_held_work();
  if (memory == Memory::device) held_bytes_ -= bytes;
  // The driver itself waits for all who use the device.
  if (memory != Memory::device || !keeps_spares_) return gpu::release(data, memory);
  for (Stream stream : streams_) drain(stream);
  spares_.release(data, bytes);
}

void GpuBackend::upload(void* device, const void* host, std::size_t bytes) {
  gpu::copy(device, host, bytes, stream());
  synchronize();  // the caller may reuse its memory
}

void GpuBackend::download(void* host, const void* device, std::size_t bytes) {
  gpu::copy(host, device, bytes, stream());
  synchronize();
}

}  // namespace undula::gpu
