#pragma once

namespace undula {

/// For its lifetime, the first SIGINT or SIGTERM asks the run to stop in good order; a second one
/// ends the process as usual.
class StopRequest {
 public:
  StopRequest();
  ~StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;

  static bool raised();
};

}  // namespace undula
