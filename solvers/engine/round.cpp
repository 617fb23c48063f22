#include "solvers/engine/round.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace undula {

Round::Round(const Context& context, const Method& method)
    : backend_(context.backend), all_shots_(context.scenario.runs()), held_(method.tracks - 1) {
  shots_.push_back(make_simulation(context, method));
  context.communicator.agree([&] {
    while (std::ssize(shots_) < method.tracks) shots_.push_back(lead().twin());
  });
}

void Round::begin(Index first, Index gap, Sink& sink) {
  size_ = static_cast<int>(std::min<Index>(std::ssize(shots_), divide_up(all_shots_ - first, gap)));
  std::ranges::fill(held_, HeldRecords{});
  first_ = first;
  gap_ = gap;
  copiers_.clear();
  for (int n = 0; n < size_; ++n)
    shots_[n]->begin(number_of(n), copiers_.emplace_back(n == 0 ? sink : held_[n - 1], copied_));
}

std::optional<Index> Round::step() const {
  std::optional<Index> least;
  for (const auto& shot : std::span(shots_).first(size_)) {
    if (!shot->ended() && (!least || shot->step() < *least)) least = shot->step();
  }
  return least;
}

Index Round::steps_taken() const {
  Index sum = 0;
  for (int n = 0; n < size_; ++n) sum += shots_[n]->step();
  return sum;
}

Index Round::longest() const {
  Index most = 0;
  for (int n = 0; n < size_; ++n) most = std::max(most, shots_[n]->step());
  return most;
}

std::optional<double> Round::decay() const {
  std::optional<double> most;
  for (int n = 0; n < size_; ++n) most = std::max(most, shots_[n]->decay());
  return most;
}

std::optional<Shortfall> Round::shortfall() {
  std::optional<Shortfall> worst;
  for (int n = 0; n < size_; ++n) {
    const std::optional<Shortfall> one = shots_[n]->shortfall();
    if (!one) continue;
    const Shortfall before = worst.value_or(*one);
    worst = {std::max(before.error, one->error), std::max(before.steps_needed, one->steps_needed)};
  }
  return worst;
}

template <class Work>
void Round::abreast(const std::vector<int>& tracks, const Work& work) {
  if (tracks.size() == 1) return work(tracks.front());
  try {
    for (const int track : tracks) {
      backend_.use_track(track);
      work(track);
    }
  } catch (...) {
    backend_.leave_tracks();
    throw;
  }
  backend_.leave_tracks();
}

void Round::advance(Index steps, Index until) {
  std::vector<int> going(size_);
  std::iota(going.begin(), going.end(), 0);
  std::vector<Index> ends(size_);
  for (const int n : going) ends[n] = std::min(shots_[n]->step() + steps, until);
  for (;;) {
    std::erase_if(going, [&](int n) { return shots_[n]->step() >= ends[n] || shots_[n]->ended(); });
    if (going.empty()) return;
    abreast(going, [&](int n) { shots_[n]->take_pass(until); });
    for (const int n : going) shots_[n]->judge();
  }
}

bool Round::coast(std::span<const Index> until, const std::function<bool()>& should_stop) {
  constexpr Index kPassesBetweenQuestions = 256;
  std::vector<int> going(size_);
  std::iota(going.begin(), going.end(), 0);
  for (Index passes = 1;; ++passes) {
    std::erase_if(going, [&](int n) { return shots_[n]->step() >= until[n]; });
    if (going.empty()) return true;
    if (passes % kPassesBetweenQuestions == 0 && should_stop()) return false;
    abreast(going, [&](int n) { shots_[n]->coast(until[n]); });
  }
}

Index Round::finish() {
  std::vector<int> going(size_);
  std::iota(going.begin(), going.end(), 0);
  Index steps = 0;
  for (Index beyond = 0; !going.empty(); ++beyond) {
    std::vector<int> still_going;
    abreast(going, [&](int n) {
      if (shots_[n]->record_end(beyond)) still_going.push_back(n);
    });
    going = std::move(still_going);
    steps += std::ssize(going);
  }
  for (int n = 0; n < size_; ++n) shots_[n]->finish();
  return steps;
}

}  // namespace undula
