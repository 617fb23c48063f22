#include <gmock/gmock.h>

#include "io/formats/waveform_table.hpp"
#include "solvers/core/errors.hpp"
#include "tests/support/scratch_file.hpp"

namespace undula {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Tabulated read(const std::string& text) {
  const test::ScratchFile file("wave.csv", text);
  Tabulated table;
  table.path = file.path;
  read_samples(table);
  return table;
}

TEST(Table, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "0,1.5\n2e-9,-3\n",
           "value (mA),time_ns\n# a note, with a comma\n1500,0\n-3000,2\n",
           "time,value\nns,-\n0,1.5\n2,-3\n",
           "time/ns,value\n0,1.5\n2,-3\n",
           "  0   1.5\n\n  2e-9 -3",
           "\xEF\xBB\xBFtime,value\r\n0,1.5\r\n2e-9,-3\r\n,\r\n",
           "Pulse of 3 May, bench 2\n\nValue;Time (ns)\n1,5;0\n-3;2\n",
           "# time [ns] value\n0 1,5\n# a note\n2 -3\n",
           "\"n\"\t\"time\"\t\"amplitude\"\n1\t\"0\"\t1.5\n2\t2 ns\t-3\n",
       }) {
    const Tabulated table = read(text);
    EXPECT_THAT(table.times, ElementsAre(0, 2e-9)) << text;
    EXPECT_THAT(table.values, ElementsAre(1.5, -3)) << text;
  }
}

TEST(Table, MistakesAreLocated) {
  for (const auto& [text, message] :
       {std::pair{"0,1\n1,x\n", "wave.csv:2:3: 'x' is not a number"},
        {"0,x\n1,2\n2,3\n", "wave.csv:1:3: 'x' is not a number"},
        {"time,value\n0,\n1,2\n2,3\n", "wave.csv:2:1: this row has 1 values"},
        {"0,1\n0,2\n", "wave.csv:2:1: the time must be later"},
        {"0,1\n1,2,3\n", "wave.csv:2:1: this row has 3 values"},
        {"time (mm),value\n0,1\n1,2\n", "wave.csv:1:1: '1 mm' has the unit of a length"},
        {"0,1,2\n1,2,3\n", "more than two columns"},
        {"0,1\n", "at least two rows"},
        {"", "no row of numbers"}}) {
    const std::string saved = text;
    EXPECT_THAT([&] { read(saved); }, ThrowsMessage<InputError>(HasSubstr(message))) << text;
  }
}

}  // namespace
}  // namespace undula
