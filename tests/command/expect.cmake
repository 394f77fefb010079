# cmake -DSTATUS=<status> [-DPATTERN=<expression>] [-DSAME_AS=<file>] -P expect.cmake -- <command>
#
# Runs the command and checks its exit status, and its output against an expression or a file.
set(command "")
set(in_command OFF)
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(k RANGE ${last})
  if(in_command)
    list(APPEND command "${CMAKE_ARGV${k}}")
  elseif(CMAKE_ARGV${k} STREQUAL "--")
    set(in_command ON)
  endif()
endforeach()

execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_VARIABLE out ERROR_VARIABLE err)
message("${out}${err}")
if(NOT status STREQUAL STATUS)
  message(FATAL_ERROR "The exit status is ${status}, not ${STATUS}.")
endif()

# Bad input is explained on standard error, and all else on standard output.
if(STATUS EQUAL 2)
  set(out "${err}")
endif()
if(DEFINED PATTERN AND NOT out MATCHES "${PATTERN}")
  message(FATAL_ERROR "The output does not match: ${PATTERN}")
endif()
if(DEFINED SAME_AS)
  file(READ "${SAME_AS}" expected)
  if(NOT out STREQUAL expected)
    list(JOIN command " " line)
    message(FATAL_ERROR "${SAME_AS} is out of date. Replace it with the output of:\n  ${line}")
  endif()
endif()
