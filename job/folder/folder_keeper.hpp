#pragma once

#include "job/folder/checkpointer.hpp"
#include "job/stepping/keeper.hpp"

namespace undula {

/// Keeps a run in a folder: its records, its checkpoints and any frames that it shows in situ.
class FolderKeeper final : public Keeper {
 public:
  /// Touches no file, but loads the script of `insitu`.
  FolderKeeper(PlacedJob& job, const ResultsFolder& results);

  Sink& begin_shot(Index shot) override;
  void before_stepping(Index shot, Index step) override;
  bool commits() const override { return true; }
  void take_gradient(const Gradient& gradient) override { writer.set_gradient(gradient); }
  void commit(Index finished_shots, const Endings& endings) override;
  void write_checkpoint(Index finished_shots, const Endings& endings) override;
  StopCause stop_asked_for() const override;
  double seconds_to_stop() const override { return checkpointer.seconds_to_allow(); }

  const ResultsFolder& folder;
  ResultsWriter writer;
  Checkpointer checkpointer;
  std::unique_ptr<insitu::Viewer> viewer;  ///< Null unless the config has `insitu`.

 private:
  FolderKeeper(PlacedJob& job, const ResultsFolder& results, const JobIdentity& identity);

  bool watches_stop_file_;
};

}  // namespace undula
