#include <optional>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "io/hdf5/mode_file.hpp"
#include "job/job.hpp"
#include "python/engine/arrays.hpp"
#include "python/engine/records.hpp"
#include "solvers/core/errors.hpp"

namespace undula::python {
namespace {

namespace nb = nanobind;

/// Hands warnings to Python, and stops a run once Python has an exception, as after Ctrl-C.
class PythonObserver final : public Observer {
 public:
  StopCause stop_asked_for() override {
    with_python([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
    return raised ? StopCause::sigint : StopCause::none;
  }

  nb::handle warn_in_python;
  std::exception_ptr raised;

 private:
  void show_warning(const std::string& line) override {
    with_python([&] { warn_in_python(nb::bytes(line.data(), line.size())); });
  }

  template <class Work>
  void with_python(const Work& work) {
    const nb::gil_scoped_acquire locked;
    try {
      if (!raised) work();
    } catch (const nb::python_error&) {
      raised = std::current_exception();
    }
  }
};

Communicator ranks_of(const std::optional<MPI_Fint>& handle) {
  if (!handle) return Communicator::alone();
  if (!mpi_has_started())
    throw InputError("comm: mpi4py uses another MPI than Undula's " + mpi_library_version() +
                     "; build both with one");
  return Communicator::joining(MPI_Comm_f2c(*handle));
}

/// What python/undula/job.py is written on.
class PythonJob {
 public:
  PythonJob(const std::filesystem::path& path, const std::optional<std::string>& text,
            const std::string& backend, const std::optional<MPI_Fint>& ranks)
      : world_(ranks_of(ranks)),
        job_(text ? ConfigText{path, *text, {}} : read_config(path, {}, world_),
             {.processor = {backend}, .may_load_paraview = false}, &observer_, world_) {}

  void give(const std::optional<std::string>& text, const HeldArrays& arrays) {
    if (text) job_.config().text = *text;
    job_.config().arrays = arrays;
  }

  void check(const nb::callable& warn) {
    without_python(warn, [&] {
      job_.check();
      job_.processor();
    });
  }

  std::pair<int, int> device(const nb::callable& warn) {
    without_python(warn, [&] {
      if (!keeper_) keeper_ = job_.processor().backend->sibling();
    });
    return device_of(*keeper_);
  }

  /// After device(). It may be called while the job runs.
  std::optional<HeldArray> copy_onto_device(nb::handle array) { return copy_onto(keeper_, array); }

  std::string run_into_folder(const Changes& changes, const std::filesystem::path& folder, bool overwrite,
                              bool resume, const nb::callable& warn) {
    std::string status;
    without_python(warn, [&] { status = job_.run({folder, overwrite, resume}, changes).status; });
    return status;
  }

  void write_modes(const Changes& changes, const std::filesystem::path& path, const nb::callable& warn) {
    without_python(warn, [&] { write_mode_file(path, job_.modes(changes)); });
  }

  nb::tuple run_in_memory(const Changes& changes, const std::vector<std::string>& varied_keys,
                          const nb::callable& warn) {
    const bool has_tensors = std::ranges::any_of(
        job_.config().arrays, [](const auto& entry) { return entry.second.on_device() != nullptr; });
    MemorySink sink(has_tensors ? MemorySink::Place::device : MemorySink::Place::host);
    Summary summary;
    without_python(warn, [&] {
      summary = job_.run_and_pause(sink, changes, varied_keys);
      if (summary.status == "finished") sink.share(world_);
    });
    if (summary.status != "finished") throw AgreedError("the run was stopped on another rank");
    const nb::dict groups = take_monitors(sink, keeper_);
    if (summary.gradient) groups["gradient"] = take_gradient(*summary.gradient);
    return nb::make_tuple(groups, to_json(summary), summary.physics, summary.config);
  }

  bool is_paused() const { return job_.is_paused(); }

  nb::tuple differentiate(const Changes& changes, const nb::callable& warn) {
    std::optional<Gradient> gradient;
    without_python(warn, [&] { gradient = job_.differentiate(changes); });
    if (!gradient) throw AgreedError("the run was stopped on another rank");
    return take_gradient(*gradient);
  }

 private:
  template <class Work>
  void without_python(const nb::callable& warn, const Work& work) {
    observer_.warn_in_python = warn;
    observer_.raised = nullptr;
    {
      const nb::gil_scoped_release unlocked;
      work();
    }
    if (observer_.raised) std::rethrow_exception(std::exchange(observer_.raised, nullptr));
  }

  PythonObserver observer_;
  Communicator world_;
  Job job_;
  std::shared_ptr<Backend> keeper_;  ///< Of the arrays on its processor.
};

}  // namespace

NB_MODULE(_engine, module) {
  // A job that lives until Python exits is no mistake.
  nb::set_leak_warnings(false);
  const nb::exception<InputError> bad_input(module, "BadInput");
  define_arrays(module);
  nb::class_<PythonJob>(module, "Job")
      .def(nb::init<const std::filesystem::path&, const std::optional<std::string>&, const std::string&,
                    const std::optional<MPI_Fint>&>(),
           nb::arg("path"), nb::arg("text").none(), nb::arg("backend"), nb::arg("ranks").none())
      .def("give", &PythonJob::give, nb::arg("text").none(), nb::arg("arrays"))
      .def("check", &PythonJob::check)
      .def("device", &PythonJob::device)
      .def("copy_onto_device", &PythonJob::copy_onto_device)
      .def("run_into_folder", &PythonJob::run_into_folder)
      .def("write_modes", &PythonJob::write_modes)
      .def("run_in_memory", &PythonJob::run_in_memory)
      .def("is_paused", &PythonJob::is_paused)
      .def("differentiate", &PythonJob::differentiate);
}

}  // namespace undula::python
