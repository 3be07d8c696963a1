function job = workload_bilateral(n, precision = 'single')
% A bilateral filter of 9 x 9 on n x n pixels, which repeat at the borders.
  img = gpuArray(cast(reshape(noise(n * n, 0), n, n), precision));
  [rs, cs] = ndgrid(1:n);
  rs = gpuArray(rs);
  cs = gpuArray(cs);
  job = @() arrayfun(@(r, c) smooth(img, r, c), rs, cs);
end

function v = smooth(img, r, c)
  [m, n] = size(img);
  total = 0;
  weights = 0;
  for q = -4:4
    for p = -4:4
      value = img(min(max(r + p, 1), m), min(max(c + q, 1), n));
      w = exp(-(p ^ 2 + q ^ 2) / 18 - (value - img(r, c)) ^ 2 * 12.5);
      total = total + w * value;
      weights = weights + w;
    end
  end
  v = total / weights;
end
