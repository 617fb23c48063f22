#include "solvers/engine/tuning.hpp"

#include <gmock/gmock.h>

namespace undula {
namespace {

std::vector<int> depths_left_on(int planes) {
  std::vector<Variant> variants{{3, {40, 26, 35}}, {3, {40, 26, 129}}, {3, {40, 26, 65}}};
  drop_deep_tiles(variants, planes);
  std::vector<int> depths(variants.size());
  std::ranges::transform(variants, depths.begin(), [](const Variant& variant) { return variant.tile[2]; });
  return depths;
}

TEST(Tuning, LeavesAnInteriorBetweenTheBordersWhereItCan) {
  EXPECT_THAT(depths_left_on(518), testing::ElementsAre(35, 65));
  EXPECT_THAT(depths_left_on(1030), testing::ElementsAre(35, 129, 65));
  EXPECT_THAT(depths_left_on(134), testing::ElementsAre(35, 129, 65));
}

}  // namespace
}  // namespace undula
