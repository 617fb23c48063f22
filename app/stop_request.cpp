#include "app/stop_request.hpp"

#include <atomic>
#include <csignal>

namespace undula {
namespace {

std::atomic<bool> requested = false;

void handle_signals_with(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

}  // namespace

StopRequest::StopRequest() {
  requested = false;
  handle_signals_with([](int) { requested = true; });
}

StopRequest::~StopRequest() { handle_signals_with(SIG_DFL); }

bool StopRequest::raised() { return requested; }

}  // namespace undula
