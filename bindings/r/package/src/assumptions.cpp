#include "assumptions.h"

#include <algorithm>
#include <bit>

#include "modes.h"
#include "vectors.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::r {
namespace {

/// Its payload is high enough to survive in a single.
constexpr std::uint64_t marked_nan = 0x7FFC'5000'0000'0000;
constexpr const char* nan_message = "NaNs produced";
bool may_have_marked = false;

/// `asked` is a function of the package, which gives the text of the check, or NULL if none is wanted.
bool check(const char* asked, const char* what, const std::function<Array()>& holds) {
  SEXP text = call_package(asked, what);
  if (text == R_NilValue) return false;
  std::string message = CHAR(STRING_ELT(text, 0));
  const std::optional<Array> taken = mode_is_taken();
  frontend::require(taken ? holds() || !*taken : holds(), {}, Code::invalid_argument,
                    [message](auto) { return message; });
  return true;
}

}  // namespace

bool assume(const Array& holds, const char* what) {
  return check("assumption_text", what, [&] { return holds; });
}

void warn_where(const Array& happens, const char* message) {
  if (UploadCache::is_open()) {
    check("warning_text", message, [&] { return !happens; });
  } else if (any_of(happens).item<bool>()) {
    call_package("warn", message);
  }
}

Array with_marked_nans(const Array& x, const Array& y) {
  if (UploadCache::is_open()) {
    check("handled_warning_text", nan_message, [&] { return isnan(x) || !isnan(y); });
    if (call_package("warning_text", nan_message) == R_NilValue) return select(isnan(x), x, y);
  }
  may_have_marked = true;
  return select(isnan(x), x,
                select(isnan(y), frontend::fixed(std::bit_cast<double>(marked_nan), y.dtype()), y));
}

void warn_of_marked_nans(std::span<const double> values) {
  const auto is_marked = [](double value) {
    return std::bit_cast<std::uint64_t>(value) << 1 == marked_nan << 1;
  };
  if (!may_have_marked || std::ranges::none_of(values, is_marked)) return;
  may_have_marked = false;
  call_package("warn", nan_message);
}

}  // namespace weft::r
