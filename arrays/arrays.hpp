// Jagged arrays, whole operations on them, and fused loops. docs/arrays.md is the guide.
#pragma once

#include <serrate/arrays/array.hpp>
#include <serrate/arrays/grouping.hpp>
#include <serrate/arrays/histogram.hpp>
#include <serrate/arrays/loops.hpp>
#include <serrate/arrays/operations.hpp>
#include <serrate/arrays/reducers.hpp>
#include <serrate/arrays/sorting.hpp>
