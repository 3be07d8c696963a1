function job = workload_options(n)
% Black-Scholes prices of n calls, as whole-array expressions.
  spot = gpuArray(50 + 100 * noise(n, 0));
  strike = gpuArray(50 + 100 * noise(n, 1));
  years = gpuArray(0.25 + 2 * noise(n, 2));
  job = @() price(spot, strike, years, 0.03, 0.25);
end

function call = price(s, k, t, r, v)
  spread = v * sqrt(t);
  d1 = (log(s ./ k) + (r + v * v / 2) * t) ./ spread;
  d2 = d1 - spread;
  call = s .* erfc(-d1 / sqrt(2)) / 2 - k .* exp(-r * t) .* erfc(-d2 / sqrt(2)) / 2;
end
