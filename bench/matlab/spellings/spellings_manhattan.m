function jobs = spellings_manhattan(n)
% Other ways to write workload_manhattan.
  x = gpuArray(reshape(noise(32 * n, 0), 32, n));
  y = gpuArray(reshape(noise(32 * n, 1), 32, n));
  w = gpuArray(noise(32, 2));
  [js, is] = meshgrid(gpuArray(int32(1:n)));
  sets = struct('from', x', 'to', y', 'weights', gather(w)');
  metric = @(p, q) w' * abs(p - q);
  jobs.broadcast = @() sum(abs(permute(x, [2 3 1]) - permute(y, [3 2 1])) .* reshape(w, 1, 1, []), 3);
  jobs.metric_handle = @() arrayfun(@(i, j) metric(x(:, i), y(:, j)), is, js);
  jobs.points_in_rows = @() arrayfun(@(i, j) blocks_apart(sets, i, j), gpuArray(1:n)', gpuArray(1:n));
end

function d = blocks_apart(sets, i, j)
  d = 0;
  for k = 1:length(sets.weights)
    gap = sets.from(i, k) - sets.to(j, k);
    if gap < 0
      gap = -gap;
    end
    d = d + sets.weights(k) * gap;
  end
end
