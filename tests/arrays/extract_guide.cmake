# Writes the C++ blocks of GUIDE to OUTPUT as one program. The first block stands at the top of the
# file, and the others follow each other in a function. A line that is an expression, a semicolon
# and a comment `// prints TEXT` or `// throws TEXT` becomes a check.
file(READ "${GUIDE}" rest)
set(top "")
set(body "")
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
  set(block "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
  if(top)
    string(APPEND body "${block}")
  else()
    set(top "${block}")
  endif()
endwhile()
string(REGEX REPLACE "([^\n]*); +// (prints|throws) ([^\n]*)"
       "check_\\2([&] { return \\1; }, R\"text(\\3)text\");" body "${body}")
if(NOT body MATCHES "check_prints" OR body MATCHES "// (prints|throws)")
  message(FATAL_ERROR "${GUIDE} has no checks, or one that is not on a line of its own.")
endif()

file(WRITE "${OUTPUT}" "${top}" [[
#include <iostream>
#include <sstream>

int failures = 0;

void compare(const std::string& actual, const char* expected) {
  if (actual == expected) return;
  std::cerr << "The guide says " << expected << ", but it is " << actual << '\n';
  ++failures;
}

template <class Expression>
void check_prints(const Expression& expression, const char* expected) {
  std::ostringstream text;
  text << expression();
  compare(text.str(), expected);
}

template <class Expression>
void check_throws(const Expression& expression, const char* expected) {
  try {
    (void)expression();
    compare("no error", expected);
  } catch (const serrate::ArrayError& error) {
    compare(error.what(), expected);
  }
}

void guide() {
]] "${body}" [[
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  guide();
  return failures == 0 ? 0 : 1;
}
]])
