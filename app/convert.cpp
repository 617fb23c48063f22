#include "io/segy/convert.hpp"

#include "app/commands.hpp"

namespace undula {

int convert_command(const ConvertOptions& options, const Communicator& world) {
  world.agree([&] {
    if (world.is_root())
      convert_segy(options.in, options.out, {options.inline_byte, options.crossline_byte}, options.overwrite);
  });
  return kFinished;
}

}  // namespace undula
