// Source lines for a front end that can only learn them at some cost, and so does not name them unasked.
#pragma once
#include "array/operation.h"

namespace weft::detail {

/// While it lives, an operation on this thread that has no line gets the one that `find` returns.
class LineFinder {
 public:
  explicit LineFinder(Site (*find)());
  LineFinder(const LineFinder&) = delete;
  LineFinder& operator=(const LineFinder&) = delete;
  ~LineFinder();

 private:
  Site (*previous_)();
};

}  // namespace weft::detail
