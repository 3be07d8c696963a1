function time_steps(sizes, names)
% Prints the time of one turn of eight small loops on gpuArrays, as a multiple of its time on host arrays.
  if nargin < 1, sizes = [100, 3000, 100000]; end
  if nargin < 2, names = {'leapfrog', 'heat', 'lorenz', 'gradients', 'sweep', 'stencil', 'neurons', 'burgers'}; end
  printf('%-10s%s\n', 'elements', sprintf('%21d', sizes));
  for name = names
    printf('%-10s', name{1});
    for n = sizes
      turns = max(round(2e6 / (n + 1000)), 100);
      [host, expected] = least_time(str2func(name{1}), @(x) x, n, turns);
      [device, actual] = least_time(str2func(name{1}), @gpuArray, n, turns);
      assert(actual, expected, 1e-9 * max(abs(expected(:))));
      printf('%9.1f us  %6.2fx ', 1e6 * device / turns, device / host);
    end
    printf('\n');
  end
end

function [seconds, result] = least_time(loop, dev, n, turns)
  seconds = Inf;
  for run = 1:5
    start = tic;
    result = gather(loop(dev, n, turns));
    seconds = min(seconds, toc(start));
  end
end

function p = leapfrog(dev, n, turns)
  p = dev(zeros(n, 1));
  v = p;
  for t = 1:turns
    v(1:end - 1) = v(1:end - 1) + 0.5 * diff(p);
    p(2:end) = p(2:end) + 0.5 * diff(v);
    p(20) = p(20) + sin(t);
  end
end

function u = heat(dev, n, turns)
  u = dev(sin((1:n)'));
  for t = 1:turns
    u(2:end - 1) = u(2:end - 1) + 0.2 * (u(3:end) - 2 * u(2:end - 1) + u(1:end - 2));
    u(1) = 1;
    u(end) = u(end - 1);
  end
end

function x = lorenz(dev, n, turns)
  x = dev(sin((1:n)'));
  y = x + 1;
  z = x + 2;
  dt = 1e-3;
  for t = 1:turns
    a = 10 * (y - x);
    b = x .* (28 - z) - y;
    c = x .* y - 2.7 * z;
    x = x + dt * a;
    y = y + dt * b;
    z = z + dt * c;
  end
end

% The statements of conjugate gradients, damped so that it never converges.
function x = gradients(dev, n, turns)
  d = dev(1 + (1:n)' / n);
  r = dev(sin((1:n)'));
  x = 0 * r;
  p = r;
  rho = r' * r;
  for t = 1:turns
    q = d .* p;
    alpha = 1e-3 * rho / (p' * q);
    x = x + alpha * p;
    r = r - alpha * q;
    next = sum(r .^ 2);
    p = r + 0.5 * (next / rho) * p;
    rho = next;
  end
end

function d = sweep(dev, n, turns)
  d = dev(ones(n, 20));
  w = 0.3 + (1:20) / 100;
  for t = 1:turns
    j = 2 + mod(t, 19);
    d(:, j) = (d(:, j) + 0.7 * d(:, j - 1)) * w(j);
  end
end

function u = stencil(dev, n, turns)
  m = round(sqrt(n));
  u = dev(reshape(sin(1:m * m), m, m));
  i = 2:m - 1;
  for t = 1:turns
    old = u;
    u(i, i) = 0.25 * (old(i + 1, i) + old(i - 1, i) + old(i, i + 1) + old(i, i - 1));
    u(:, 1) = u(:, 2);
    u(end, :) = 1;
  end
end

function w = neurons(dev, n, turns)
  v = dev(sin((1:n)'));
  w = 0 * v;
  for t = 1:turns
    v = v + 0.1 * (1 ./ (1 + v .^ 2) - w + 1);
    fired = v > 1;
    v(fired) = -1;
    w(fired) = w(fired) + 0.1;
    w = 0.9 * sqrt(w .^ 2 + 1e-3);
  end
end

function u = burgers(dev, n, turns)
  u = dev(sin((1:n)'));
  for t = 1:turns
    f = 0.5 * u .^ 2;
    u = 0.5 * ([u(2:end); u(1)] + [u(end); u(1:end - 1)]) - 0.1 * ([f(2:end); f(1)] - [f(end); f(1:end - 1)]);
  end
end
