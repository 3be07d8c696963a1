% Computed subscripts, masked selections and work along one axis, against Octave's own results.

%!function like_octave(f, count, data)
%!  on_device = gpuArray(data);
%!  assert(gather(arrayfun(@(p) f(on_device, p), gpuArray(1:count))), arrayfun(@(p) f(data, p), 1:count), -1e-12);
%!endfunction

%!function y = with_gaps(rows, columns)
%!  y = reshape(mod((1:rows * columns) .^ 2, 101), rows, columns) / 100;
%!  y(y < 0.3) = NaN;
%!  y(2:end, 2) = NaN;
%!  y(1, :) = 0.5;
%!endfunction

%!function s = spread(data, p)
%!  y = data(:, p);
%!  x = y(~isnan(y));
%!  [top, place] = max(x);
%!  s = sum((x - mean(x)) .^ 2) + top * place + x(1) - x(end) + sum(y(y > 0.9)) + numel(x);
%!endfunction

%!function s = filled(data, p)
%!  y = data(:, p);
%!  gap = isnan(y);
%!  y(gap) = mean(y(~gap));
%!  high = y > 0.7;
%!  y(high) = y(high) / 2;
%!  s = sum(abs(diff(y))) + sum(y(y > 0.7)) + median(y(~gap));
%!endfunction

%!function s = moments(data, p)
%!  seen = ~isnan(data(:, p));
%!  t = (1:rows(data))';
%!  design = [t, t .^ 2, 1 ./ t];
%!  x = design(seen, :);
%!  s = [1, 2, 3] * (x' * x) * (x' * data(seen, p));
%!endfunction

%!function v = bilinear(image, p)
%!  x = 1 + mod(p * 0.37, 28);
%!  y = 1 + mod(p * p * 0.11, 18);
%!  i = floor(x);
%!  j = floor(y);
%!  v = (x - i) * (image(i + 1, j) - image(i, j + 1)) + (y - j) * image(i + 30 * j + 1) + image(i, j);
%!endfunction

%!test  % selections of every length, from one element to all
%! for height = [3, 25, 64, 300]
%!   for f = {@spread, @filled, @moments}
%!     like_octave(f{1}, 40, with_gaps(height, 40));
%!   end
%! end

%!test
%! like_octave(@bilinear, 500, reshape(sqrt(1:600), 30, 20));

%!error <out of bound 600>
%! table = gpuArray(1:600);
%! arrayfun(@(x) table(floor(x)) + table(floor(x) + 1), gpuArray(single([3.5, 600.5, 1e20])));

%!test  % a power of one argument is taken once for each of its elements
%! x = linspace(0, 1, 64)';
%! y = linspace(1, 2, 6000);
%! expanded = @() arrayfun(@(a, b) b - a ^ 2.3, gpuArray(x), gpuArray(y));
%! assert(gather(expanded()), y - x .^ 2.3, 4 * eps);
%! steps = weft.explain(expanded);
%! assert(any(strncmp(steps(end).notes, 'each run first does the work', 28)));
