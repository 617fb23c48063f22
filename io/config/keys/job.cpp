#include "io/config/config_type.hpp"
#include "io/config/keys/keys.hpp"
#include "solvers/core/text/strings.hpp"
#include "solvers/physics/all_physics.hpp"

namespace undula {
namespace {

constexpr std::array kPrecisionNames{"single", "double"};

Type<int> order() {
  const auto even = [](Index order) {
    if (order % 2 != 0) throw QuantityError("it must be 2, 4, 6 or 8");
    return static_cast<int>(order);
  };
  return converted<int>(integer(2, 8), even, [](int order) { return Index{order}; });
}

Type<RefinementEntry> refinement() {
  return Record<RefinementEntry>()
      .required("min", &Region::min, keys::corner(), "The lowest corner; its planes become planes of nodes.")
      .required("max", &Region::max, keys::corner(), "The highest corner; likewise.")
      .required("spacing", &RefinementEntry::spacing, per_axis(quantity(kLength, kPositive)),
                "The largest size of a cell there, on each axis.")
      .type();
}

Type<SymmetryEntry> symmetry() {
  const auto mirror = converted<Boundary>(
      choice({"pec", "pmc"}), [](int n) { return n == 0 ? Boundary::pec : Boundary::pmc; },
      [](Boundary wall) { return wall == Boundary::pec ? 0 : 1; });
  return Record<SymmetryEntry>()
      .optional("x", &SymmetryEntry::x, mirror,
                "The mirror across x: `pec` if E crosses it, and `pmc` if E lies in it.")
      .optional("y", &SymmetryEntry::y, mirror, "That across y.")
      .optional("z", &SymmetryEntry::z, mirror, "That across z.")
      .type();
}

Type<Vec3> spacing() {
  const Type<Vec3> lengths = per_axis(quantity(kLength, kNotNegative));
  return {either_of(choice({"auto"}), lengths).syntax,
          [lengths](const Reading& reading, Vec3& value) {
            if (lower_case(reading.node.text) != "auto") return lengths.read(reading, value);
            value = kAutomaticSpacing;
            return true;
          },
          [lengths](const Vec3& value) { return lengths.write(value); }};
}

Type<GridEntry> grid() {
  return Record<GridEntry>()
      .required("min", &GridEntry::min, keys::position(), "The lowest corner.")
      .required("max", &GridEntry::max, keys::position(),
                "The highest corner. An axis on which it equals `min` is collapsed, for a 2D or 1D run.")
      .required("spacing", &GridEntry::spacing, spacing(),
                "The size of a cell. It shrinks as needed to fit a whole number of cells. `auto` chooses it "
                "from the band, the materials and the shapes, for errors of about 1%.")
      .optional("finer", &GridEntry::finer, quantity(kPlainNumber, {0.1, 1000}),
                "Divides every spacing, and any `time.step`, by this. `time.steps` is multiplied by it.")
      .optional("order", &GridEntry::order, order(),
                "Of the differences in space; by default 8 for acoustic and 4 for elastic.")
      .only(kMechanical)
      .optional("refine", &GridEntry::refine, by_name(refinement()),
                "Regions, by name, that have smaller cells. Each refines whole slabs of the grid.")
      .only(kElectromagnetic)
      .optional("growth", &GridEntry::growth, quantity(kPlainNumber, {1.01, 2}),
                "About how much larger than its neighbour a cell may be, away from those; by default 1.25.")
      .only(kElectromagnetic)
      .type();
}

Type<TimeEntry> time() {
  return Record<TimeEntry>()
      .optional("duration", &TimeEntry::duration, quantity(kTime, kPositive),
                "The time to simulate, rounded up to whole steps. Without this or `steps`, a job runs until "
                "its spectra have converged.")
      .optional("steps", &TimeEntry::steps, integer(1), "The number of steps to take.")
      .optional(
          "step", &TimeEntry::step, quantity(kTime, kPositive),
          "The time step; by default 0.99 of the stability limit, or 0.7 to 0.82 of it if metal ends "
          "between the nodes. An acoustic or elastic snapshot, or map of a pulse, may shorten it further.")
      .optional("until_decayed", &TimeEntry::until_decayed, quantity(kPlainNumber, {0, 1, true}),
                "Ends the run early, once the sources are over, each spectrum is within this share of its "
                "final value, and each trace has fallen to this share of its own peak.")
      .optional("accept_unconverged", &TimeEntry::accept_unconverged, flag(),
                "Ends with a warning instead of an error if `duration` leaves the spectra more than 2% out.")
      .type();
}

Type<BoundariesEntry> boundaries() {
  using B = BoundariesEntry;
  const auto kind = choice_of<Boundary>({kBoundaryNames.begin(), kBoundaryNames.end()});
  return Record<B>()
      .optional("all", &B::all, kind,
                "Every face that no other key names. Walls lie exactly on the grid's faces: perfect electric "
                "and magnetic "
                "conductors (`pec`, `pmc`) for maxwell, and `free` or `rigid` ones for acoustic and elastic.")
      .optional("x", &B::x, kind, "Both faces across x.")
      .optional("y", &B::y, kind, "Both faces across y.")
      .optional("z", &B::z, kind, "Both faces across z.")
      .optional("x_min", &B::x_min, kind, "One face; it overrides `x`.")
      .optional("x_max", &B::x_max, kind, "One face; it overrides `x`.")
      .optional("y_min", &B::y_min, kind, "One face; it overrides `y`.")
      .optional("y_max", &B::y_max, kind, "One face; it overrides `y`.")
      .optional("z_min", &B::z_min, kind, "One face; it overrides `z`.")
      .optional("z_max", &B::z_max, kind, "One face; it overrides `z`.")
      .optional("absorbing_cells", &B::absorbing_cells, integer(1, 10'000),
                "The thickness of the absorbing layers, which lie outside the grid; by default 10 for "
                "maxwell, and otherwise 16. A face that needs another layer than the plain PML gets more.")
      .optional("bloch_phase", &B::bloch_phase, tuple_of<3>(degrees()),
                "How far the fields turn over one period of each periodic axis. An oblique plane wave sets "
                "it by itself.")
      .only(kElectromagnetic)
      .type();
}

Type<InitialEntry> initial() {
  return Record<InitialEntry>()
      .required("p", &InitialEntry::p, keys::model_file(),
                "The pressure; it is zero beyond the file's `min` and `max`.")
      .type();
}

Type<CheckpointEntry> checkpoint() {
  return Record<CheckpointEntry>()
      .optional("every", &CheckpointEntry::every, keys::interval(),
                "Between checkpoints. A time is wall time.")
      .type();
}

Type<OutputEntry> output() {
  return Record<OutputEntry>()
      .optional("compression", &OutputEntry::compression, integer(0, 9),
                "The level of lossless compression; 0 is none, and 1 the fastest.")
      .type();
}

Type<const PhysicsDescriptor*> kind_of_physics() {
  std::vector<std::string> names;
  for (const PhysicsDescriptor* physics : all_physics()) names.emplace_back(physics->name);
  return converted<const PhysicsDescriptor*>(
      choice(names), [](int n) { return all_physics().at(n); },
      [](const PhysicsDescriptor* physics) {
        const auto all = all_physics();
        return static_cast<int>(std::ranges::find(all, physics) - all.begin());
      });
}

}  // namespace

Type<Vec3> keys::position() { return tuple_of<3>(quantity(kLength)); }
Type<Vec3> keys::corner() { return tuple_of<3>(quantity(kLength, kUnbounded)); }

Type<Vec3> keys::direction() {
  const auto not_zero = [](const Vec3& vector) {
    if (vector == Vec3{}) throw QuantityError("it has no length; write one such as [0, 0, 1]");
    return vector;
  };
  return converted<Vec3>(tuple_of<3>(quantity(kPlainNumber)), not_zero,
                         [](const Vec3& vector) { return vector; });
}

Media media_in(const Node& root) {
  const Node* named = root.find("physics");
  for (const PhysicsDescriptor* physics : all_physics()) {
    if (named != nullptr && named->text == physics->name) return physics->media;
  }
  return kAnyMedia;
}

const char* name_of(Precision precision) { return kPrecisionNames[static_cast<int>(precision)]; }

const Type<Description>& config_type() {
  static const Type<Description> type =
      Record<Description>()
          .required("physics", &Description::physics, kind_of_physics(), "The kind of wave.")
          .optional("precision", &Description::precision,
                    choice_of<Precision>({kPrecisionNames.begin(), kPrecisionNames.end()}),
                    "Of the fields and the results. Double takes twice the memory and the time.")
          .required("grid", &Description::grid, grid(), "The space that is simulated.")
          .optional("time", &Description::time, time(), "How long to run.")
          .optional("boundaries", &Description::boundaries, boundaries(),
                    "What happens to waves at the grid's faces.")
          .optional("symmetry", &Description::symmetry, symmetry(),
                    "Mirrors through the middle of the grid. Only the part above them is stepped.")
          .only(kElectromagnetic)
          .optional("materials", &Description::materials, by_name(keys::material()),
                    "Materials by name; `vacuum` is built in, and for maxwell `pec`.")
          .optional("background", &Description::background, text("a material's name"),
                    "What fills the grid at first; by default `vacuum` for maxwell, and otherwise the only "
                    "material.")
          .optional(
              "geometry", &Description::geometry, list_of(keys::solid()),
              "Shapes, painted in order: the later one wins. They are cut off at the grid's faces, and what "
              "lies on a face goes on through its absorbing layer.")
          .optional("loads", &Description::loads, list_of(keys::load()),
                    "Lumped resistors, inductors and capacitors. Each cuts any metal where it lies.")
          .only(kElectromagnetic)
          .optional("ports", &Description::ports, by_name(keys::port()),
                    "Where a network is driven and measured, by name; they are numbered in this order.")
          .only(kElectromagnetic)
          .optional("initial", &Description::initial, initial(),
                    "Starts the run from a fluid at rest under some pressure, as light leaves it in tissue.")
          .only(kFluids)
          .optional("sources", &Description::sources, list_of(keys::source()), "What makes the waves.")
          .optional("monitors", &Description::monitors, by_name(keys::monitor()),
                    "What to record, by name; the name is the group in results.h5.")
          .optional("modes", &Description::modes, keys::modes(),
                    "What `undula modes` finds. A run takes no notice of it.")
          .only(kElectromagnetic)
          .optional("survey", &Description::survey, keys::survey(),
                    "Runs the job once for each shot, in the same medium. A shot's position is where the "
                    "first source goes; "
                    "the other sources keep their places beside it.")
          .optional("gradient", &Description::gradient, keys::gradient(),
                    "Also differentiates an objective by some keys of this config.")
          .optional(
              "checkpoint", &Description::checkpoint, checkpoint(),
              "Saves the run as it goes, for `--resume`; and at its end, so that it can be made longer.")
          .optional("output", &Description::output, output(), "How the results are stored.")
          .optional("insitu", &Description::insitu, keys::insitu(),
                    "Shows the run to ParaView Catalyst as it goes.")
          .type();
  return type;
}

}  // namespace undula
