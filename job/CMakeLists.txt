undula_library(job
  SOURCES config_file.cpp failure.cpp job.cpp observer.cpp summary.cpp time_sheet.cpp verdict.cpp
          folder/checkpointer.cpp folder/closing.cpp folder/earlier_files.cpp folder/folder_keeper.cpp
          folder/folder_run.cpp folder/resume.cpp
          placement/cores.cpp placement/crowding.cpp placement/gpu_choice.cpp placement/parts.cpp
          placement/placement.cpp placement/processor.cpp
          stepping/gradient_aids.cpp stepping/gradient_sum.cpp stepping/model_gradient.cpp stepping/placed_job.cpp stepping/sink_run.cpp stepping/stepper.cpp
  USES undula_gradient undula_checkpoint undula_insitu undula_touchstone)
target_compile_options(undula_job PRIVATE ${UNDULA_RUNS_ONCE})
