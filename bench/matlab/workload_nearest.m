function job = workload_nearest(n, precision = 'single')
% For each of n queries, the nearest of n points in 8 dimensions, numbered from 0 as in the other languages.
  points = gpuArray(cast(reshape(noise(8 * n, 0), 8, n), precision));
  queries = gpuArray(cast(reshape(noise(8 * n, 500000), 8, n), precision));
  job = @() arrayfun(@(q) closest(points, queries(:, q)) - 1, gpuArray(1:n));
end

function where = closest(points, query)
  [~, where] = min(sum((points - query) .^ 2, 1));
end
