function jobs = spellings_nlmeans(n)
% Other ways to write workload_nlmeans.
  padded = gpuArray(single(reshape(noise((n + 20) ^ 2, 0), n + 20, n + 20)));
  opts = struct('patch', 3, 'search', 7, 'h2', 8);
  side = gpuArray(1:n);
  interior = false(n + 20);
  interior(11:end - 10, 11:end - 10) = true;
  centres = gpuArray(find(interior));
  patch = reshape((-3:3)' + (n + 20) * (-3:3), [], 1);
  window = reshape((-7:7)' + (n + 20) * (-7:7), 1, []);
  jobs.four_loops = @() arrayfun(@(r, c) looped(padded, r, c, opts), side', side);
  jobs.linear_offsets = @() arrayfun(@(k) by_offsets(padded, k, patch, window, 8), centres);
  jobs.weight_matrix = @() arrayfun(@(r, c) weighted(padded, r, c), side' + 10, side + 10);
end

function v = looped(img, r, c, opts)
  margin = opts.patch + opts.search;
  r = r + margin;
  c = c + margin;
  total = 0;
  weights = 0;
  for dr = -opts.search:opts.search
    for dc = -opts.search:opts.search
      d2 = 0;
      for p = -opts.patch:opts.patch
        for q = -opts.patch:opts.patch
          d2 = d2 + (img(r + p, c + q) - img(r + dr + p, c + dc + q)) ^ 2;
        end
      end
      w = exp(-d2 / opts.h2);
      total = total + w * img(r + dr, c + dc);
      weights = weights + w;
    end
  end
  v = total / weights;
end

function v = by_offsets(img, k, patch, window, h2)
  own = img(k + patch);
  total = single(0);
  weights = single(0);
  for other = k + window
    d = own - img(other + patch);
    w = exp(-dot(d, d) / h2);
    total += w * img(other);
    weights += w;
  end
  v = total / weights;
end

function v = weighted(img, r, c)
  around = @(i, j, radius) img(i + (-radius:radius), j + (-radius:radius));
  own = around(r, c, 3);
  w = zeros(15, 15, 'single');
  for j = 1:15
    for i = 1:15
      w(i, j) = exp(-sum(sum((own - around(r + i - 8, c + j - 8, 3)) .^ 2)) / 8);
    end
  end
  v = sum(sum(w .* around(r, c, 7))) / sum(sum(w));
end
