#include "matlab/builtins/format.h"

#include <fmt/printf.h>

#include <algorithm>
#include <cmath>

#include "matlab/values/error.h"

namespace weft::matlab {
namespace {

std::string unescaped(const std::string& text) {
  constexpr std::string_view letters = "abfnrtv\\";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\";
  std::string result;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const std::size_t escape =
        text[k] == '\\' && k + 1 < text.size() ? letters.find(text[k + 1]) : std::string::npos;
    result += escape == std::string::npos ? text[k] : meanings[escape];
    k += escape == std::string::npos ? 0 : 1;
  }
  return result;
}

/// Formats a number. `flags` is the conversion without its last letter. As in Octave, a conversion that
/// cannot show the number is replaced by one that can.
std::string converted(const std::string& flags, char letter, double x) {
  if (!std::isfinite(x))
    return fmt::sprintf(flags.substr(0, flags.find('.')) + "s", std::isnan(x) ? "NaN"
                                                                : x > 0       ? "Inf"
                                                                              : "-Inf");
  if (std::string_view("feEgG").find(letter) != std::string::npos) return fmt::sprintf(flags + letter, x);
  if (x != std::floor(x) || std::abs(x) >= 0x1p63) return fmt::sprintf(flags + "g", x);
  if (letter == 's' || letter == 'c')
    return fmt::sprintf(flags + "c", static_cast<char>(static_cast<std::int64_t>(x)));
  return fmt::sprintf(flags + (letter == 'u' ? 'd' : letter), static_cast<std::int64_t>(x));
}

[[noreturn]] void refuse(const std::string& pattern) {
  unsupported(fmt::format("the format '{}'", pattern), "use plain conversions such as %d, %g and %s");
}

}  // namespace

std::string format_items(const std::string& pattern, const std::vector<Printed>& items) {
  const std::string text = unescaped(pattern);
  std::vector<Printed> rest(items.rbegin(), items.rend());
  std::string result;
  bool converts = false;
  for (std::size_t k = 0; k < text.size() || (converts && !rest.empty()); ++k) {
    k %= text.size();
    if (text[k] != '%' || text[k + 1] == '%') {
      result += text[k];
      k += text[k] == '%' ? 1 : 0;
      continue;
    }
    const std::size_t last = text.find_first_not_of("0123456789.+- #", k + 1);
    if (last == std::string::npos ||
        std::string_view("diuxXocsfeEgG").find(text[last]) == std::string::npos) {
      refuse(pattern);
    }
    const std::string flags = text.substr(k, last - k);
    k = last;
    converts = true;
    if (rest.empty() && !items.empty()) break;
    Printed item = rest.empty() ? Printed("") : rest.back();
    if (!rest.empty()) rest.pop_back();
    // A numeric conversion takes a string's characters one at a time.
    if (const auto* string = std::get_if<std::string>(&item);
        string != nullptr && text[last] != 's' && !string->empty()) {
      for (std::size_t c = string->size(); c-- > 1;)
        rest.emplace_back(static_cast<double>(static_cast<unsigned char>((*string)[c])));
      item = static_cast<double>(static_cast<unsigned char>(string->front()));
    }
    const auto* number = std::get_if<double>(&item);
    try {
      result += number != nullptr ? converted(flags, text[last], *number)
                                  : fmt::sprintf(flags + "s", std::get<std::string>(item));
    } catch (const fmt::format_error&) {
      refuse(pattern);
    }
  }
  return result;
}

}  // namespace weft::matlab
