#pragma once

#include <span>
#include <vector>

#include "solvers/geometry/medium.hpp"

namespace undula {

/// Reads the models of a medium at some nodes, many times faster than asking what each cell holds. The medium
/// must be one that is_one_model(), and must outlive it.
class NodeModels {
 public:
  NodeModels(const Medium& medium, const Box& nodes);

  const Material& material() const { return medium_.scenario().materials.front(); }

  /// Sets the gridded properties of a copy of that material.
  void read(const Index3& node, Substance& substance) const {
    for (std::size_t n = 0; n < models_.size(); ++n) {
      const auto& [part, places] = models_[n];
      substance.*material().gridded[n].first =
          part->at({places[0][node[0] - nodes_.low[0]], places[1][node[1] - nodes_.low[1]],
                    places[2][node[2] - nodes_.low[2]]});
    }
  }

  /// The transpose of that for one of the properties: from values at the nodes to all the samples of its
  /// model. Both have x fastest, and the sums are the same on any number of threads.
  std::vector<double> spread(std::size_t gridded, std::span<const double> values) const;

 private:
  struct PlacedModel {
    const ModelPart* part = nullptr;
    std::array<std::vector<SamplePlace>, 3> places{};  ///< Of the nodes along each axis.
  };

  const Medium& medium_;
  Box nodes_;
  std::vector<PlacedModel> models_;
};

}  // namespace undula
