#pragma once

#include <functional>
#include <map>
#include <memory>

#include "solvers/geometry/cell_span.hpp"
#include "solvers/geometry/mixture.hpp"
#include "solvers/geometry/models/cell_samples.hpp"
#include "solvers/geometry/models/model_part.hpp"

namespace undula {

/// The places of the materials that come from models.
std::vector<int> varying_materials(const Scenario& scenario);

/// Whether the background is all that the medium has, with models that are no finer than the grid and hold no
/// surface. The cell of each node then has one substance.
bool is_one_model(const Scenario& scenario);

/// The materials of a scenario over some box of points, with the parts of their models that the box
/// needs read into memory.
class Medium {
 public:
  Medium(const Scenario& scenario, const Box& points)
      : Medium(scenario, points, varying_materials(scenario)) {}
  /// For whoever makes many, and need not search all the materials for each.
  Medium(const Scenario& scenario, const Box& points, const std::vector<int>& varying);

  const Scenario& scenario() const { return scenario_; }
  Substance substance_at(int material, const Vec3& position) const;

  /// It is shown each substance that is read from a model, and may change it.
  using Reader = std::function<void(int material, const Vec3& position, Substance& substance)>;
  /// The same medium, which borrows the models of this one. It does not count as their owner, since threads
  /// would wait for each other to do that.
  Medium read_through(Reader reader) const { return {*this, std::move(reader)}; }
  /// The one behind a material's gridded property, by its place among them.
  const ModelPart& part_of(int material, std::size_t gridded) const {
    return loaded_->at(material).parts[gridded];
  }

  /// Visits the substances in the cell around a point, each with its share.
  template <class Visit>
  void for_each_in_cell(const Scene& scene, const Index3& point, const Stagger3& stagger,
                        Visit&& visit) const {
    const auto visit_part = [&](int material, double share) {
      if (!visit_nodes(material, share, point, stagger, visit))
        sample(material, share, point, stagger, visit);
    };
    if (scene.uniform()) return visit_part(scene.backdrop(), 1);
    for (const Mixture::Part& part : mixture_at(scene, point, stagger).parts)
      visit_part(part.material, part.share);
  }

  /// The same for a cell whose mixture is known, and a visitor that returns a measure of each substance.
  /// Returns the mean squares of the normal to the interfaces, as in Mixture: of those between shapes, and of
  /// those that the measure has inside models.
  template <class Visit>
  Vec3 normal_in_cell(const Mixture& mixture, const Index3& point, const Stagger3& stagger,
                      Visit&& visit) const {
    CellContrast contrast;
    thread_local std::vector<double> measures;
    const auto measure = [&](const Substance& substance, double share) {
      measures.push_back(visit(substance, share));
    };
    for (const Mixture::Part& part : mixture.parts) {
      measures.clear();
      const CellSamples samples = sample(part.material, part.share, point, stagger, measure);
      contrast.add(part.share, samples, measures);
    }
    return contrast.normal_squared(mixture.normal_squared);
  }

 private:
  Medium(const Medium& lender, Reader reader)
      : scenario_(lender.scenario_),
        loaded_(std::shared_ptr<void>(), lender.loaded_.get()),
        reader_(std::move(reader)) {}

  struct Loaded {
    std::uint64_t serial = 0;      ///< No other has the same.
    std::vector<ModelPart> parts;  ///< One for each gridded property, or the labels.
    std::array<Pixels, 3> pixels{};
    /// The parts whose values tell one matter from another, and where.
    std::vector<std::pair<std::size_t, double>> thresholds;
  };

  /// Of a material that varies, whatever the reader would make of it.
  static Substance look_up(const Material& material, const Loaded& loaded, const Vec3& position);
  /// The same, as this thread has lately found it for the cells around. It lasts until the next call.
  static const Substance& recall(const Material& material, const Loaded& loaded, const Vec3& position);

  /// The same for a node, by its indices; see nodes_of_cell().
  const Substance& recall_node(int material, const Loaded& loaded, const Index3& node) const;

  /// A quicker way to do what sample() does, for a model that is read at the nodes. Returns false for any
  /// other.
  template <class Visit>
  bool visit_nodes(int material, double share, const Index3& point, const Stagger3& stagger,
                   Visit& visit) const {
    if (reader_ || !scenario_.materials[material].varies()) return false;
    const Loaded& loaded = loaded_->at(material);
    if (loaded.pixels != decltype(loaded.pixels){}) return false;
    std::array<NodesOfCell, 3> nodes;
    for (int a = 0; a < 3; ++a) {
      nodes[a] = nodes_of_cell(scenario_.grid[a], point[a], stagger[a]);
      if (nodes[a].count == 2) share /= 2;
    }
    for (int k = 0; k < nodes[2].count; ++k) {
      for (int j = 0; j < nodes[1].count; ++j) {
        for (int i = 0; i < nodes[0].count; ++i)
          visit(
              recall_node(material, loaded, {nodes[0].indices[i], nodes[1].indices[j], nodes[2].indices[k]}),
              share);
      }
    }
    return true;
  }

  template <class Visit>
  CellSamples sample(int material, double share, const Index3& point, const Stagger3& stagger,
                     Visit& visit) const {
    CellSamples at;
    if (!scenario_.materials[material].varies()) {
      visit(scenario_.materials[material], share);
      return at;
    }
    const Loaded& loaded = loaded_->at(material);
    for (int a = 0; a < 3; ++a) at[a].place(scenario_.grid[a], point[a], stagger[a], loaded.pixels[a], a);
    for (int k = 0; k < at[2].count; ++k) {
      for (int j = 0; j < at[1].count; ++j) {
        for (int i = 0; i < at[0].count; ++i) {
          const Vec3 position{at[0].coordinates[i], at[1].coordinates[j], at[2].coordinates[k]};
          const double part = share * at[0].shares[i] * at[1].shares[j] * at[2].shares[k];
          if (reader_) {
            visit(substance_at(material, position), part);
          } else {
            visit(recall(scenario_.materials[material], loaded, position), part);
          }
        }
      }
    }
    return at;
  }

  const Scenario& scenario_;
  std::shared_ptr<std::map<int, Loaded>> loaded_;  ///< By material.
  Reader reader_;
};

/// The memory that a Medium takes.
double bytes_of_models(const Scenario& scenario, const Box& points);

}  // namespace undula
