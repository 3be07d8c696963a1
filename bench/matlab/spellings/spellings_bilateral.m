function jobs = spellings_bilateral(n)
% Other ways to write workload_bilateral.
  img = gpuArray(single(reshape(noise(n * n, 0), n, n)));
  pixels = gpuArray(reshape(1:n * n, n, n));
  opts = struct('radius', 4, 'sigma_space', 3, 'sigma_range', 0.2);
  edge = gpuArray([ones(1, 4), 1:n, n * ones(1, 4)]);
  side = gpuArray.colon(1, n);
  jobs.whole_window = @() arrayfun(@(r, c) windowed(img, r, c, 4), side', side);
  jobs.options_and_ifs = @() arrayfun(@(k) configured(img, k, opts), pixels);
  jobs.border_table = @() arrayfun(@(c, r) tabled(img, edge, r, c), side, side');
end

function v = windowed(img, r, c, radius)
  offsets = -radius:radius;
  near = img(min(max(r + offsets, 1), end), min(max(c + offsets, 1), end));
  [dx, dy] = meshgrid(offsets);
  w = exp(-(dx .^ 2 + dy .^ 2) / 18 - (near - img(r, c)) .^ 2 * 12.5);
  v = sum(sum(w .* near)) / sum(w(:));
end

function v = configured(img, k, opts)
  [r, c] = ind2sub(size(img), k);
  total = 0;
  weights = 0;
  for j = c - opts.radius:c + opts.radius
    for i = r - opts.radius:r + opts.radius
      value = img(inside(i, rows(img)), inside(j, columns(img)));
      w = exp(-((i - r) ^ 2 + (j - c) ^ 2) / (2 * opts.sigma_space ^ 2) ...
              - (value - img(k)) ^ 2 / (2 * opts.sigma_range ^ 2));
      total = total + w * value;
      weights = weights + w;
    end
  end
  v = total / weights;
end

function i = inside(i, last)
  if i < 1
    i = 1;
  elseif i > last
    i = last;
  end
end

function v = tabled(img, edge, r, c)
  centre = img(r, c);
  sums = zeros(1, 2, 'single');
  for p = 0:8
    for q = 0:8
      value = img(edge(r + p), edge(c + q));
      w = exp(-((p - 4) ^ 2 + (q - 4) ^ 2) / 18 - 12.5 * (value - centre) ^ 2);
      sums += w * [value, 1];
    end
  end
  v = sums(1) / sums(2);
end
