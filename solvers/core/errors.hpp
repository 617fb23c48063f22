#pragma once

#include <stdexcept>

namespace undula {

/// The user asked for something that cannot be done. The message is complete, one line per mistake.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A failure that every rank throws at the same point, so the job can end in good order. Any other
/// exception may be one rank's alone, and aborts the job.
class AgreedError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace undula
