#include <map>

#include <fmt/core.h>

#include "io/config/resolve/resolve.hpp"
#include "solvers/core/overloaded.hpp"

namespace undula {
namespace {

/// The materials that may be named, of which only those in use enter the scenario.
class Palette {
 public:
  explicit Palette(std::vector<Material>& in_use) : in_use_(in_use) {
    defined_["vacuum"] = {"vacuum"};
    defined_["pec"] = {"pec", 1, 1, 0, true};
  }

  void define(const Cursor& at, const std::string& name, MaterialConfig& given) {
    if (given.index && given.permittivity) at["index"].error("give 'permittivity' or 'index', not both");
    if (!given.index && !given.permittivity) given.permittivity = 1;
    const double permittivity =
        given.index ? square(*given.index) / given.permeability : given.permittivity.value_or(1);
    if (!defined_.emplace(name, Material{name, permittivity, given.permeability, given.conductivity})
             .second) {
      at.error(fmt::format("'{}' is built in; give this material another name", name));
    }
    all_known = all_known && at.given() && at["index"].usable();
  }

  int use(const Cursor& at, const std::string& name) {
    const auto material = defined_.find(name);
    if (material == defined_.end()) {
      std::vector<std::string> names;
      names.reserve(defined_.size());
      for (const auto& entry : defined_) names.push_back(entry.first);
      if (at.given())
        at.error(fmt::format("material '{}' is not under 'materials'; {}", name, suggestion(name, names)));
      all_known = false;
      return 0;
    }
    const auto [known, fresh] = index_of_.emplace(name, static_cast<int>(in_use_.size()));
    if (fresh) in_use_.push_back(material->second);
    return known->second;
  }

  bool all_known = true;

 private:
  std::vector<Material>& in_use_;
  std::map<std::string, Material> defined_;
  std::map<std::string, int> index_of_;
};

Shape shape_of(const Cursor& at, const SolidConfig& solid) {
  return std::visit(Overloaded{[&](const Cuboid& cuboid) -> Shape {
                                 is_ordered(at, cuboid);
                                 return cuboid;
                               },
                               [](const Sphere& sphere) -> Shape { return sphere; },
                               [](Cylinder cylinder) -> Shape {
                                 cylinder.axis = normalized(cylinder.axis);
                                 return cylinder;
                               },
                               [&](const Prism& prism) -> Shape {
                                 if (at["span"].given() && prism.span[0] > prism.span[1]) {
                                   at["span"].error("span: it ends before it starts; swap the two");
                                 }
                                 return prism;
                               }},
                    solid);
}

}  // namespace

void Resolution::resolve_medium() {
  Palette palette(scenario.materials);
  for (std::size_t n = 0; n < config.materials.size(); ++n) {
    palette.define(root["materials"][n], config.materials[n].first, config.materials[n].second);
  }
  palette.use(root["background"], config.background);
  for (std::size_t n = 0; n < config.geometry.size(); ++n) {
    const Cursor at = root["geometry"][n];
    const auto& name = std::visit([](const auto& solid) -> const std::string& { return solid.material; },
                                  config.geometry[n]);
    if (at["shape"].given())
      scenario.geometry.push_back({shape_of(at, config.geometry[n]), palette.use(at["material"], name)});
  }
  materials_known = palette.all_known;
}

}  // namespace undula
