function jobs = spellings_mandelbrot(n)
% Other ways to write workload_mandelbrot.
  re = -2 + (0:n - 1) * (2.5 / n);
  im = -1.25 + (0:n - 1) * (2.5 / n);
  [xs, ys] = ndgrid(re, im);
  plane = gpuArray(complex(xs, ys));
  re = gpuArray(xs(:, 1));
  im = gpuArray(ys(1, :));
  limit = 500;
  jobs.complex_with_return = @() arrayfun(@(c) orbit(c, limit), plane);
  jobs.escaped_flag = @() arrayfun(@flagged, re, im, limit);
  jobs.pixel_counter = @() arrayfun(@(k) dwell([re(rem(k, n) + 1), im(fix(k / n) + 1)]), gpuArray(0:n ^ 2 - 1));
end

function count = orbit(c, limit)
  z = c;
  for count = 0:limit - 1
    if real(z) ^ 2 + imag(z) ^ 2 > 4
      return;
    end
    z = z ^ 2 + c;
  end
  count = limit;
end

function count = flagged(x0, y0, limit)
  x = x0;
  y = y0;
  count = 0;
  done = false;
  while ~done
    xx = x ^ 2;
    yy = y ^ 2;
    if xx + yy > 4
      done = true;
    else
      y = 2 * x * y + y0;
      x = xx - yy + x0;
      count++;
      done = count == limit;
    end
  end
end

function count = dwell(c)
  p = c;
  count = 0;
  while true
    if count >= 500 || sum(p .^ 2) > 4, break; end
    p = [p(1) * p(1) - p(2) * p(2), 2 * p(1) * p(2)] + c;
    count = count + 1;
  end
end
