#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "solvers/backends/tasks/reductions.hpp"
#include "solvers/backends/tasks/tasks.hpp"

namespace undula {

enum class BackendKind { cpu, cuda, hip };
inline constexpr std::array kBackendNames{"cpu", "cuda", "hip"};

/// `staging` is host memory that the device can copy to and from at full speed.
enum class Memory { device, staging };

/// Work in different queues may run at once, and that for the borders goes first.
enum class Queue { main, borders };

/// The time at which a queue gets to some point in its work.
class Moment {
 public:
  virtual ~Moment() = default;

  /// That point is the end of what the queue in use has been given so far.
  virtual void mark() = 0;
  /// Waits for both. They must come from one back end.
  virtual double seconds_after(const Moment& other) const = 0;
};

/// Memory and queues of work on one processor. Work goes to the queue in use, and runs in the order it was
/// given, possibly after the call has returned; download() and synchronize() wait for that queue.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual BackendKind kind() const = 0;
  /// "NVIDIA H100", or "avx2, 16 threads".
  virtual std::string description() const = 0;
  /// Whether the host, and so MPI and HDF5, can read device memory as it is.
  bool on_host() const { return kind() == BackendKind::cpu; }
  /// The points along a row that are read and written as one; absorbing layers are rounded up to it.
  virtual int granule() const = 0;

  /// Among the processors of its kind that this process sees.
  virtual int device_index() const { return 0; }
  /// Another on the same processor, with queues of its own. What it releases may still be in use by other
  /// libraries.
  virtual std::unique_ptr<Backend> sibling() const = 0;

  /// Lets the calling thread use it, if another has opened it.
  virtual void attach_thread() {}

  /// Throws std::bad_alloc.
  virtual void* allocate(std::size_t bytes, Memory memory) = 0;
  virtual void release(void* data, std::size_t bytes, Memory memory) noexcept = 0;
  /// It may have kept some of what was released for later. This lets other programs have that.
  virtual void release_spares() {}
  /// Device memory that is free now, in bytes.
  virtual double free_bytes() const = 0;
  /// Device memory that has been allocated and not released.
  virtual double held_bytes() const = 0;
  /// The most device memory that this process has held.
  virtual double peak_bytes() const = 0;

  virtual void zero(void* data, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void upload(void* device, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* device, std::size_t bytes) = 0;

  virtual void run(const Task& task) = 0;
  /// Leaves the result in device memory.
  virtual void reduce(const Reduction& reduction, double* result) = 0;
  virtual void synchronize() = 0;
  /// Waits for all that this process has asked of the processor, through other libraries too.
  virtual void wait_for_all_users() {}

  virtual void use(Queue queue) = 0;
  /// Holds up one queue until the other has done what it has been given so far.
  virtual void follow(Queue follower, Queue leader) = 0;
  virtual std::unique_ptr<Moment> make_moment() = 0;

  /// Shots that share no state may be stepped abreast, each on a track of its own. From here on work may be
  /// held back, so that one launch takes the same work of all tracks. That of one track keeps its order.
  virtual void use_track(int /*track*/) {}
  /// Starts all that was held back, and holds no more.
  virtual void leave_tracks() {}

  /// Names a stretch of the host's time for the vendor's profiler; see ProfilerRange.
  virtual void begin_range(const char* /*name*/) {}
  virtual void end_range() noexcept {}
};

class ProfilerRange {
 public:
  ProfilerRange(Backend& backend, const char* name) : backend_(backend) { backend.begin_range(name); }
  ~ProfilerRange() { backend_.end_range(); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;

 private:
  Backend& backend_;
};

/// One way to take a pass. All of them give the same bits.
struct Variant {
  int steps = 1;
  std::array<int, 3> tile{};       ///< Points, rows and planes, on a GPU.
  double step_time = 1.0 / steps;  ///< A guess, in any unit, for a job that is not timed.
};

/// One physics on one back end.
template <class Real>
class Kernels {
 public:
  virtual ~Kernels() = default;

  /// The ways to take `sweep.pass` that are worth timing, the likeliest first. There are none if the
  /// processor cannot hold so many steps.
  virtual std::vector<Variant> variants(const Sweep<Real>& sweep) const = 0;
  /// Takes one phase of a single step, or all of a longer pass, from `sweep.state` to `sweep.next`; see
  /// Share.
  virtual void advance(const Sweep<Real>& sweep, int phase, const Variant& variant) = 0;
  /// A scheme that has none is never chosen for a job that asks.
  virtual void sum_energy(const Sweep<Real>& sweep, const CellShares& shares, double* result) = 0;
};

inline constexpr int kLongestPass = 8;
inline constexpr int kMostTracks = 32;

/// The most steps that a back end's kernels take in a pass.
inline constexpr int longest_pass(bool curl_pair, bool on_host) {
  if (curl_pair) return on_host ? kLongestPass : 3;
  return on_host ? 2 : 1;
}

inline const char* name_of(BackendKind kind) { return kBackendNames[static_cast<int>(kind)]; }

}  // namespace undula
