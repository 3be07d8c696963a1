// A tour of the C++ interface that uses nothing but an installed Weft, and checks each answer.
#include <weft/weft.h>

#include <iostream>
#include <numeric>

using namespace weft;

namespace {

int failures = 0;

void check(bool holds, const char* what) {
  if (holds) return;
  std::cerr << "wrong: " << what << '\n';
  ++failures;
}

void check_values(const Array& a, const std::vector<double>& expected, const char* what) {
  check(a.to_vector<double>() == expected, what);
}

template <class Action>
void check_throws(const Action& action, std::string_view text, const char* what) {
  try {
    action();
    Device::current().wait();
    check(false, what);
  } catch (const Error& error) {
    check(std::string_view(error.what()).find(text) != std::string_view::npos, error.what());
  }
}

Array distance(const Array& p, const Array& q) { return sum(square(p - q)) / numel(p); }

void all_pairs() {
  const int n = 5;
  std::vector<double> pixels(49 * n);
  std::iota(pixels.begin(), pixels.end(), 0);
  Array patches = from_host(pixels, {49, n});
  Array d = arrayfun([&](const Array& k) { return distance(patches(all, k / n), patches(all, k % n)); },
                     iota(n * n));

  std::vector<double> expected(n * n);
  for (int k = 0; k < n * n; ++k) {
    const int gap = 49 * (k / n - k % n);
    expected[k] = gap * gap;
  }
  check_values(d, expected, "distances between patches");
  check_values(distance(patches(all, 0), patches(all, 1)), {49 * 49}, "the same function on whole arrays");
}

void elements() {
  Array a = from_host(std::vector{0.1, 0.5, 0.9});
  a(a > 0.75) = 1.0;
  check(a(2).item<double>() == 1.0, "item");
  check(static_cast<double>(a(1)) == 0.5, "static_cast");
  a(a > 2) = 0.0;
  check_values(a, {0.1, 0.5, 1.0}, "assignment through masks");
  static_assert(!std::is_constructible_v<bool, Array>, "if (array) must not compile");
}

void windows() {
  Array image = reshape(iota(100), {10, 10});
  const auto window_sum = [&](const Array& r, const Array& c) {
    Array window = image(range(r - 3, r + 4), range(c - 3, c + 4));
    check(window.numel() == 49, "a window's size is known");
    return sum(window);
  };
  check_values(window_sum(3, 4), {49 * 43}, "a window");
  check_values(arrayfun(window_sum, 3 + iota(2), 4 + transpose(iota(2))),
               {49 * 43, 49 * 44, 49 * 53, 49 * 54}, "windows at broadcast positions");
  check_throws([&] { eval(arrayfun(window_sum, iota(2), 4)); }, "consumer.cpp", "a window out of bounds");
}

void control_flow() {
  const Array w = from_host(std::vector{0.5f, 0.25f, 0.5f, 4.0f});
  const auto walk = [&](const Array& first, const Array& x) {
    Var total = 0.0f;
    loop(first, 4, [&](const Array& j) {
      total += w(j);
      break_if(total > 1);
    });
    when(x < 0, [&] { total = -total; }, [&] { total += 1; });
    when(total < 0, [&] { total = -total; });
    loop_while([&] { return total < 10; }, [&] { total *= 2; });
    return total;
  };
  check_values(arrayfun(walk, iota(2), from_host(std::vector{-1, 1})), {10, 11.5}, "traced control flow");
  check_values(walk(1, 1), {11.5}, "control flow run directly");

  const auto histogram = [](const Array& n) {
    Var counts = zeros({16}, i32);
    loop(0, n, [&](const Array& j) { counts(j % 16) += 1; });
    return counts;
  };
  const Array counts = arrayfun(histogram, from_host(std::vector{1, 18}));
  check(counts.shape() == Shape{16, 2}, "an element's axes come first");
  check_values(counts(range(0, 3), all), {1, 0, 0, 2, 2, 1}, "a local array");
}

void tuples_and_nesting() {
  const Array values = iota(10);
  const auto [sizes, squares] = arrayfun(
      [&](const Array& n) {
        const Array head = values(range(0, n));
        return std::tuple{numel(head), sum(arrayfun([](const Array& x) { return x * x; }, head))};
      },
      iota(4));
  check_values(sizes, {0, 1, 2, 3}, "sizes that depend on the data");
  check_values(squares, {0, 0, 1, 5}, "a nested arrayfun");
}

void misuse() {
  const auto refused = [](const auto& f, std::string_view remedy, const char* what) {
    check_throws([&] { eval(arrayfun(f, iota(3))); }, remedy, what);
  };
  refused(
      [](const Array& n) {
        Array total = n;
        loop(0, n, [&](const Array& j) { total = total + j; });
        return total;
      },
      "Var", "assigning an outer Array in a loop");
  refused(
      [](const Array& n) {
        Var total = 0.0f;
        total = cast(n, f64);
        return total;
      },
      "cast", "giving a Var another type");
  refused([](const Array& n) { return n + iota(n).numel(); }, "numel(",
          "a host size that depends on the data");
  check_throws(
      [] {
        Array escaped;
        eval(arrayfun([&](const Array& n) { return escaped = n; }, iota(3)));
        eval(escaped + 1);
      },
      "arrayfun", "a traced value that escapes");
}

}  // namespace

int main() {
  all_pairs();
  elements();
  windows();
  control_flow();
  tuples_and_nesting();
  misuse();
  std::cout << failures << " wrong answers on " << Device::current().id() << '\n';
  return failures == 0 ? 0 : 1;
}
