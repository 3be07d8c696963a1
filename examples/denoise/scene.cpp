#include "denoise/scene.h"

#include <weft/weft.h>

#include <algorithm>
#include <cmath>
#include <random>

using namespace weft;

namespace denoise {
namespace {

Array rgb(float red, float green, float blue) { return from_host(std::vector{red, green, blue}); }

/// `a` where `amount` is 0 or less, and `b` where it is 1 or more.
Array blend(const Array& a, const Array& b, const Array& amount) { return a + (b - a) * clamp(amount, 0, 1); }

/// A jagged skyline between about -1 and 1.
Array ridge(const Array& x, int seed) {
  Array height = -1.0f;
  for (int octave = 0; octave < 5; ++octave) {
    height += abs(sin(x * (3 * std::pow(2.1, octave)) + 2.4 * seed * (octave + 1))) * std::pow(0.45, octave);
  }
  return height;
}

}  // namespace

Picture paint_sunset(int width, int height) {
  // Lengths are in picture heights, and axis 0 is left for the colour.
  const Array across = cast(reshape(iota(width), {1, width}), f32) / height;
  const Array down = cast(reshape(iota(height), {1, 1, height}), f32) / height;

  // Below the shore, the same view again: upside down, and rippled.
  constexpr double shore = 0.66;
  const Array depth = maximum(down - shore, 0);
  const Array x = eval(across + 0.06 * depth * sin(9 / (depth + 0.06) + 5 * across));
  const Array y = eval(down - 2.5 * depth);

  const Array from_sun = hypot(x - 0.62 * width / height, y - 0.3);
  Array colour = blend(rgb(52, 58, 124), rgb(226, 116, 122), y / 0.28);
  colour = blend(colour, rgb(246, 196, 128), (y - 0.22) / 0.25);
  colour = blend(colour, rgb(250, 214, 150), exp(-9 * from_sun) * 1.3);
  colour = blend(colour, rgb(252, 242, 208), (0.075 - from_sun) * height);
  for (int layer = 0; layer < 4; ++layer) {
    const Array below_crest = y - (0.36 + 0.075 * layer + (0.1 - 0.018 * layer) * ridge(x, layer + 1));
    const Array rock = blend(rgb(170, 104, 138), rgb(30, 32, 68), static_cast<float>(layer) / 3);
    const Array misty = blend(rock, rgb(232, 160, 150), below_crest * (2.4 - 0.5 * layer));
    colour = eval(blend(colour, misty, below_crest * height));
  }
  colour = blend(colour, colour * rgb(0.8, 0.74, 0.84) + rgb(4, 10, 18), depth * height);
  return {.width = width, .height = height, .colours = 3, .samples = rint(colour).to_vector<std::uint16_t>()};
}

Picture add_noise(Picture picture, double sigma) {
  const double white = picture.white();
  std::mt19937 generator;
  std::normal_distribution<double> noise(0, sigma * white / 255);
  for (std::size_t pixel = 0; pixel < picture.samples.size(); pixel += picture.channels()) {
    for (std::uint16_t& sample : std::span(picture.samples).subspan(pixel, picture.colours)) {
      sample = static_cast<std::uint16_t>(std::clamp(std::round(sample + noise(generator)), 0.0, white));
    }
  }
  return picture;
}

Picture side_by_side(const Picture& left, const Picture& right) {
  const Shape shape{left.channels(), left.width, left.height};
  Picture both = left;
  both.width *= 2;
  both.samples = concatenate({from_host(left.samples, shape), from_host(right.samples, shape)}, 1)
                     .to_vector<std::uint16_t>();
  return both;
}

}  // namespace denoise
