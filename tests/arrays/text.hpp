// Arrays and errors as text, to be compared with what is written out.
#pragma once

#include <sstream>
#include <string>

#include <serrate/arrays/error.hpp>

template <class Printable>
std::string text(const Printable& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

template <class Action>
std::string error_of(const Action& action) {
  try {
    (void)action();
  } catch (const serrate::ArrayError& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_REFUSED(expression, words) EXPECT_EQ(error_of([&] { return expression; }), words)
