function job = workload_lorenz(n)
% n Runge-Kutta runs of 500 steps each, written with small local vectors.
  rhos = gpuArray(5 + 15 * noise(n, 0));
  job = @() arrayfun(@(rho) integrate(rho, 500, 0.005), rhos);
end

function z = integrate(rho, steps, h)
  slope = @(u) [10 * (u(2) - u(1)); u(1) * (rho - u(3)) - u(2); u(1) * u(2) - 8 / 3 * u(3)];
  u = [1; 1; 1];
  for step = 1:steps
    k1 = slope(u);
    k2 = slope(u + h / 2 * k1);
    k3 = slope(u + h / 2 * k2);
    k4 = slope(u + h * k3);
    u = u + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  end
  z = u(3);
end
