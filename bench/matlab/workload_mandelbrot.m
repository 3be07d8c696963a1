function job = workload_mandelbrot(n)
% Escape times on an n x n grid: a loop whose length differs by element.
  [xs, ys] = ndgrid(-2 + (0:n - 1) * (2.5 / n), -1.25 + (0:n - 1) * (2.5 / n));
  xs = gpuArray(xs);
  ys = gpuArray(ys);
  job = @() arrayfun(@(x, y) escape(x, y, 500), xs, ys);
end

function count = escape(x0, y0, limit)
  x = x0;
  y = y0;
  count = 0;
  while count < limit && x * x + y * y <= 4
    next = x * x - y * y + x0;
    y = 2 * x * y + y0;
    x = next;
    count = count + 1;
  end
end
