#include <gtest/gtest.h>

#include "solvers/parallel/communicator.hpp"

int main(int count, char** arguments) {
  const undula::MpiSession session;
  testing::InitGoogleTest(&count, arguments);
  return RUN_ALL_TESTS();
}
