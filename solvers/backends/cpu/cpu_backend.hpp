#pragma once

#include "solvers/backends/backend.hpp"
#include "solvers/backends/cpu/instruction_set.hpp"

namespace undula {

/// Runs everything at once, on OpenMP's threads.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(InstructionSet set) : set_(set) {}

  InstructionSet instruction_set() const { return set_; }

  BackendKind kind() const override { return BackendKind::cpu; }
  std::string description() const override;
  int granule() const override { return kPackWidth; }
  std::unique_ptr<Backend> sibling() const override { return std::make_unique<CpuBackend>(set_); }

  void* allocate(std::size_t bytes, Memory memory) override;
  void release(void* data, std::size_t bytes, Memory memory) noexcept override;
  double free_bytes() const override;
  double held_bytes() const override { return static_cast<double>(held_bytes_); }
  double peak_bytes() const override;

  void zero(void* data, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void upload(void* device, const void* host, std::size_t bytes) override { copy(device, host, bytes); }
  void download(void* host, const void* device, std::size_t bytes) override { copy(host, device, bytes); }

  void run(const Task& task) override;
  void reduce(const Reduction& reduction, double* result) override;
  void synchronize() override {}

  void use(Queue /*queue*/) override {}
  void follow(Queue /*follower*/, Queue /*leader*/) override {}
  std::unique_ptr<Moment> make_moment() override;

 private:
  InstructionSet set_;
  std::size_t held_bytes_ = 0;
};

}  // namespace undula
