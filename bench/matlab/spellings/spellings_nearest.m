function jobs = spellings_nearest(n)
% Other ways to write workload_nearest.
  points = gpuArray(single(reshape(noise(8 * n, 0), 8, n)));
  queries = gpuArray(single(reshape(noise(8 * n, 500000), 8, n)));
  numbers = gpuArray(1:n);
  jobs.best_so_far = @() arrayfun(@(q) scan(points, queries, q), numbers) - 1;
  jobs.inner_arrayfun = @() arrayfun(@(q) argmin(@(p) sumsq(points(:, p) - queries(:, q)), n) - 1, numbers);
  jobs.whole_table = @() from_table(points, queries);
end

function where = scan(points, queries, q)
  best = Inf;
  where = 0;
  for p = 1:size(points, 2)
    d = 0;
    for k = 1:size(points, 1)
      d = d + (points(k, p) - queries(k, q)) ^ 2;
    end
    if d >= best
      continue;
    end
    best = d;
    where = p;
  end
end

function where = argmin(cost, count)
  [~, where] = min(arrayfun(cost, 1:count));
end

function where = from_table(points, queries)
  gaps = bsxfun(@minus, points, permute(queries, [1 3 2]));
  [~, where] = min(squeeze(sum(gaps .* gaps)));
  where = where - 1;
end
