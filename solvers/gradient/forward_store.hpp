#pragma once

#include "solvers/engine/adjoinable.hpp"
#include "solvers/gradient/history.hpp"

namespace undula {

/// The forward fields of one track, a stage at a time; see StorePlan.
template <class Real>
class ForwardStore final : public StepWatcher {
 public:
  /// All but the shape must outlive it.
  ForwardStore(const Context& context, const Sensitivity& sensitivity, const HistoryShape& shape, int stages,
               Adjoinable<Real>& simulation)
      : history(context, sensitivity, shape, simulation, false),
        simulation_(simulation),
        rows_(shape.rows),
        steps_in_stage_(shape.rows * shape.stride),
        stages_(stages) {
    for (int stage = 1; stage < stages; ++stage)
      bookmarks_.push_back({{context.backend, simulation.state_layout().size}});
  }

  /// Watches a forward run from its beginning, for its last stage and for the bookmarks of the others.
  void watch_whole_run() {
    keep(stages_ - 1);
    simulation_.attach(*this);
  }

  /// Puts the adjoint run aside, and takes the shot's forward run to the beginning of a stage.
  void go_back_to(int stage, Index shot) {
    adjoint().step = simulation_.step();
    simulation_.save(adjoint());
    simulation_.begin_again(shot);
    if (stage > 0) simulation_.restore(bookmarks_[stage - 1]);
    keep(stage);
  }

  /// Once the adjoint has begun again.
  void take_up_the_adjoint() { simulation_.restore(adjoint()); }

  Index first_step_of(int stage) const { return stage * steps_in_stage_; }

  bool needs_fields_at(Index step) const override { return is_marked(step) || is_marked(step + 1); }
  void look(Index step, Moment moment) override {
    if (moment != Moment::end || !is_marked(step + 1)) return;
    Bookmark<Real>& bookmark = bookmarks_[(step + 1) / steps_in_stage_ - 1];
    bookmark.step = step + 1;
    simulation_.save(bookmark);
  }

  History<Real> history;

 private:
  void keep(int stage) {
    history.begin(stage * rows_);
    simulation_.attach(history);
  }

  bool is_marked(Index step) const {
    return step % steps_in_stage_ == 0 && step > 0 && step < first_step_of(stages_ - 1);
  }
  /// The last stage needs no bookmark, so the adjoint has that one.
  Bookmark<Real>& adjoint() { return bookmarks_.back(); }

  Adjoinable<Real>& simulation_;
  Index rows_;
  Index steps_in_stage_;
  int stages_;
  std::vector<Bookmark<Real>> bookmarks_;  ///< By stage, from 1.
};

}  // namespace undula
