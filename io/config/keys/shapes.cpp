#include "io/config/keys/keys.hpp"

namespace undula::keys {
namespace {

template <class Form>
Record<Painted<Form>> made_of_material(Record<Painted<Form>> record) {
  return record
      .required("material", &Painted<Form>::material, text("a material's name"), "What it is made of.")
      .optional(
          "fill", &Painted<Form>::fill, choice_of<Fill>({"exact", "cells", "edges"}),
          "By default `exact`. `cells` takes each cell whose centre it holds; `edges` also takes all their "
          "edges, with no averaging.")
      .only(kElectromagnetic);
}

Type<Vec3> axis_or_direction() {
  return either(converted<Vec3>(choice({"x", "y", "z"}), unit_vector, [](const Vec3&) { return 2; }),
                direction());
}

}  // namespace

Type<SolidEntry> solid() {
  const auto radius = quantity(kLength, kPositive);
  return Tagged<SolidEntry>("shape")
      .when("box",
            "A box along the axes. One of `pec` may be flat, for a sheet of metal on the nearest plane of "
            "nodes.",
            made_of_material(Record<Painted<Cuboid>>()
                                 .required("min", &Cuboid::min, corner(), "The lowest corner.")
                                 .required("max", &Cuboid::max, corner(), "The highest corner.")))
      .when("sphere", "A ball.",
            made_of_material(Record<Painted<Sphere>>()
                                 .required("center", &Sphere::center, position(), "Its centre.")
                                 .required("radius", &Sphere::radius, radius, "Its radius.")))
      .when("cylinder", "A round bar in any direction.",
            made_of_material(
                Record<Painted<Cylinder>>()
                    .required("center", &Cylinder::center, position(), "The middle of its axis.")
                    .required("radius", &Cylinder::radius, radius, "Its radius.")
                    .optional("height", &Cylinder::height, quantity(kLength, {0, kInfinity, false, true}),
                              "Its whole length.")
                    .optional("axis", &Cylinder::axis, axis_or_direction(), "The direction of its length.")))
      .when("polygon", "A polygon, convex or not, extruded along an axis.",
            made_of_material(
                Record<Painted<PolygonEntry>>()
                    .required("vertices", &PolygonEntry::vertices, list_of(tuple_of<2>(quantity(kLength)), 3),
                              "Its corners in the two other axes: (x, y), (x, z) or (y, z).")
                    .optional("axis", &PolygonEntry::axis, choice({"x", "y", "z"}), "The axis of extrusion.")
                    .optional("span", &PolygonEntry::span, tuple_of<2>(quantity(kLength, kUnbounded)),
                              "Where it starts and ends on that axis.")))
      .when("wire", "A thin conductor: the staircase of the cells' edges that keeps nearest to a line.",
            Record<Painted<WireEntry>>()
                .required("from", &WireEntry::from, position(), "One end.")
                .required("to", &WireEntry::to, position(), "The other end.")
                .optional("radius", &WireEntry::radius, quantity(kLength, kPositive),
                          "With one, it acts as a round wire of just this length and direction. Without, it "
                          "is a bare staircase, of about 0.2 cells.")
                .required("material", &Painted<WireEntry>::material, text("a material's name"),
                          "It must be `pec`, or have a conductivity."),
            kElectromagnetic)
      .when(
          "mesh", "What a closed surface of triangles encloses.",
          made_of_material(
              Record<Painted<MeshEntry>>()
                  .required("file", &MeshEntry::path, text("a path"), "An STL file, ASCII or binary.")
                  .required(
                      "unit", &MeshEntry::unit, text("a unit"),
                      "Of the file's numbers, which STL does not record: `mm`, or a length such as `0.1 in`.")
                  .optional("shift", &MeshEntry::shift, position(), "Where the file's origin goes.")))
      .when("terrain", "All that lies on one side of a surface z(x, y), such as the ground or a horizon.",
            made_of_material(
                Record<Painted<TerrainEntry>>()
                    .required("height", &TerrainEntry::height, property(quantity(kLength)),
                              "The z of the surface; an array has the axes `yx`, less any that is collapsed.")
                    .optional("side", &TerrainEntry::side, choice_of<TerrainEntry::Side>({"below", "above"}),
                              "`below` fills where z is less than that, whichever way z points.")
                    .optional("ground", &TerrainEntry::ground, flag(),
                              "Marks the one that `under_terrain` means, if there are several.")))
      .type();
}

}  // namespace undula::keys
