#pragma once

#include <optional>

#include "solvers/backends/buffer.hpp"
#include "solvers/backends/gpu/runtime.hpp"
#include "solvers/backends/gpu/spare_blocks.hpp"
#include "solvers/backends/gpu/tracks.hpp"

namespace undula::gpu {

/// Queues everything on two streams of one device.
class GpuBackend final : public Backend {
 public:
  static constexpr int kReductionBlocks = 1024;

  explicit GpuBackend(Device device, bool keeps_spares = true);
  ~GpuBackend() override;
  GpuBackend(const GpuBackend&) = delete;
  GpuBackend& operator=(const GpuBackend&) = delete;

  const Device& device() const { return device_; }
  Stream stream() const { return stream_of(in_use_); }
  /// Room for one result from each block of a reduction.
  void* partial_results() const { return partial_results_.data(); }

  BackendKind kind() const override { return kKind; }
  std::string description() const override { return device_.name; }
  int granule() const override { return 4; }
  int device_index() const override { return device_.index; }
  std::unique_ptr<Backend> sibling() const override;
  void attach_thread() override { use_device(device_.index); }

  void* allocate(std::size_t bytes, Memory memory) override;
  void release(void* data, std::size_t bytes, Memory memory) noexcept override;
  void release_spares() override { spares_.release_all(); }
  double free_bytes() const override { return free_device_bytes() + static_cast<double>(spares_.bytes()); }
  double held_bytes() const override { return static_cast<double>(held_bytes_); }
  double peak_bytes() const override { return static_cast<double>(peak_bytes_); }

  void zero(void* data, std::size_t bytes) override { gpu::zero(data, bytes, stream()); }
  void copy(void* to, const void* from, std::size_t bytes) override { gpu::copy(to, from, bytes, stream()); }
  void upload(void* device, const void* host, std::size_t bytes) override;
  void download(void* host, const void* device, std::size_t bytes) override;

  // In launch_tasks.cu.
  void run(const Task& task) override;
  void reduce(const Reduction& reduction, double* result) override;

  void synchronize() override { wait_for(stream()); }
  void wait_for_all_users() override {
    launch_held_work();
    wait_for_device();
  }

  void use(Queue queue) override {
    launch_held_work();
    in_use_ = queue;
  }
  void follow(Queue follower, Queue leader) override;
  std::unique_ptr<Moment> make_moment() override;
  void use_track(int track) override {
    if (!tracks_.in_use()) launch_held_work();
    tracks_.use(track);
  }
  void leave_tracks() override {
    tracks_.leave();
    launch_held_work();
    check_launch();
  }

  /// Launches a kernel that can take several tracks at once, now or with the others.
  template <class Argument, void (*kLaunch)(std::span<const Argument* const>, Stream)>
  void launch_abreast(const Argument& argument) const {
    if (tracks_.in_use()) return tracks_.hold<Argument, kLaunch>(argument);
    const Argument* const alone = &argument;
    kLaunch({&alone, 1}, stream());
    check_launch();
  }

  // In profiler_ranges.cpp.
  void begin_range(const char* name) override;
  void end_range() noexcept override;

 private:
  /// Whoever asks for a stream finds all earlier work in it.
  Stream stream_of(Queue queue) const {
    launch_held_work();
    return streams_[static_cast<int>(queue)];
  }
  void launch_held_work() const;
  template <class Real>
  void warp(const WarpTraces<Real>& task);

  Device device_;
  std::array<Stream, 2> streams_;
  Event handover_;
  Queue in_use_ = Queue::main;
  /// A small step is bound by its launches, so a few sources wait to share one with the probes that follow.
  mutable std::optional<Task> held_task_;
  mutable Tracks tracks_;
  bool keeps_spares_;
  SpareBlocks spares_;
  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  Buffer<double> partial_results_;
  Buffer<FftLine<double>> room_to_warp_;
};

}  // namespace undula::gpu
