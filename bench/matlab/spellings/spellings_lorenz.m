function jobs = spellings_lorenz(n)
% Other ways to write workload_lorenz.
  rhos = gpuArray(5 + 15 * noise(n, 0));
  model = struct('sigma', 10, 'beta', 8 / 3, 'start', [1 1 1], 'dt', 0.005, 'duration', 2.5);
  jobs.general_solver = @() arrayfun(@(rho) final_height(rho, model), rhos);
  jobs.stage_matrix = @() arrayfun(@(k) staged(rhos(k), 500, 0.005), gpuArray(1:n)');
  jobs.three_scalars = @() arrayfun(@by_components, rhos, 500, 0.005);
end

function z = final_height(rho, model)
  u = rk4(@(t, u) lorenz_row(t, u, model.sigma, rho, model.beta), model.start, model.dt, model.duration);
  z = u(end);
end

function u = rk4(f, u, h, duration)
  t = 0;
  while t < duration - h / 2
    k1 = f(t, u);
    k2 = f(t + h / 2, u + h / 2 * k1);
    k3 = f(t + h / 2, u + h / 2 * k2);
    k4 = f(t + h, u + h * k3);
    u = u + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    t = t + h;
  end
end

function du = lorenz_row(~, u, sigma, rho, beta)
  du = zeros(size(u));
  du(1) = sigma * (u(2) - u(1));
  du(2) = u(1) * (rho - u(3)) - u(2);
  du(3) = u(1) * u(2) - beta * u(3);
end

function z = staged(rho, steps, h)
  nodes = [0, 0.5, 0.5, 1];
  u = ones(3, 1);
  k = zeros(3, 4);
  for step = 1:steps
    for stage = 1:4
      if stage == 1
        v = u;
      else
        v = u + h * nodes(stage) * k(:, stage - 1);
      end
      k(:, stage) = [10 * (v(2) - v(1)); v(1) * (rho - v(3)) - v(2); v(1) * v(2) - 8 / 3 * v(3)];
    end
    u = u + h / 6 * (k * [1; 2; 2; 1]);
  end
  z = u(3);
end

function z = by_components(rho, steps, h)
  [x, y, z] = deal(1);
  for step = steps:-1:1
    [x1, y1, z1] = rates(x, y, z, rho);
    [x2, y2, z2] = rates(x + h / 2 * x1, y + h / 2 * y1, z + h / 2 * z1, rho);
    [x3, y3, z3] = rates(x + h / 2 * x2, y + h / 2 * y2, z + h / 2 * z2, rho);
    [x4, y4, z4] = rates(x + h * x3, y + h * y3, z + h * z3, rho);
    x += h / 6 * (x1 + 2 * x2 + 2 * x3 + x4);
    y += h / 6 * (y1 + 2 * y2 + 2 * y3 + y4);
    z += h / 6 * (z1 + 2 * z2 + 2 * z3 + z4);
  end
end

function [dx, dy, dz] = rates(x, y, z, rho)
  dx = 10 * (y - x);
  dy = x * (rho - z) - y;
  dz = x * y - 8 / 3 * z;
end
