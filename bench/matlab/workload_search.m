function job = workload_search(n, precision = 'double')
% A Bellman update: the best of n savings for each of n x 16 states, over a broadcast grid.
  wealth = gpuArray(cast(reshape(0.5 + noise(n * 16, 0), 1, n, 16), precision));
  saved = gpuArray(cast(noise(n, 1), precision));
  future = gpuArray(cast(reshape(noise(n * 16, 2), n, 1, 16), precision));
  job = @() max(log(max(wealth - saved, 1e-9)) + 0.95 * future, [], 1);
end
