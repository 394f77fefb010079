// An exiting Python unwinds a daemon thread that asks for the GIL, which would abort the process in
// a destructor. Here the thread sleeps until the exit, as it does by itself from Python 3.14.
#pragma once

#include <Python.h>

#include <chrono>
#include <exception>
#include <thread>

namespace serrate::detail::python {

[[noreturn]] inline void sleep_until_exit() {
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

/// Releases the GIL while it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      sleep_until_exit();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Calls a function with the GIL, from any thread.
template <class Function>
void with_gil(const Function& function) {
  PyGILState_STATE state{};
  try {
    state = PyGILState_Ensure();
    function();
  } catch (const std::exception&) {
    PyGILState_Release(state);
    throw;
  } catch (...) {
    sleep_until_exit();
  }
  PyGILState_Release(state);
}

}  // namespace serrate::detail::python
