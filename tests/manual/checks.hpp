// What the file that write_cpp.py makes needs to check the manual's examples.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <sstream>
#include <string>

#include <serrate/arrays/error.hpp>

inline int failures = 0;

inline void compare(const std::string& actual, const char* expected) {
  if (actual == expected) return;
  std::cerr << "The manual says " << expected << ", but it is " << actual << '\n';
  ++failures;
}

template <class Expression>
void expect_prints(const Expression& expression, const char* expected) {
  std::ostringstream text;
  text << expression();
  compare(text.str(), expected);
}

template <class Expression>
void expect_throws(const Expression& expression, const char* expected) {
  try {
    (void)expression();
    compare("no error", expected);
  } catch (const serrate::ArrayError& error) {
    compare(error.what(), expected);
  }
}

inline void expect_output(void (*program)(), const char* expected) {
  const std::ostringstream text;
  std::streambuf* const before = std::cout.rdbuf(text.rdbuf());
  program();
  std::cout.rdbuf(before);
  compare(text.str(), expected);
}

template <void (*program)(int, char**)>
void without_arguments() {
  char* none[] = {nullptr};
  program(0, none);
}

struct Example {
  const char* page;
  void (*run)();
};

/// Each in a process of its own, since Kokkos starts only once in a process.
inline int run_all(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    const pid_t child = fork();
    if (child == 0) {
      failures = 0;
      example.run();
      std::exit(failures == 0 ? 0 : 1);
    }
    int status = 0;
    if (waitpid(child, &status, 0) == child && status == 0) continue;
    std::cerr << "An example of " << example.page << " has failed.\n";
    ++failures;
  }
  return failures == 0 ? 0 : 1;
}
