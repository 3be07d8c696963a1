function job = workload_nlmeans(n)
% Non-local means on n x n pixels: 7 x 7 patches, 15 x 15 search window.
  padded = gpuArray(single(reshape(noise((n + 20) ^ 2, 0), n + 20, n + 20)));
  [rs, cs] = ndgrid(11:n + 10, 11:n + 10);
  rs = gpuArray(rs);
  cs = gpuArray(cs);
  job = @() arrayfun(@(r, c) denoise(padded, r, c, 8), rs, cs);
end

function v = denoise(img, r, c, h2)
  patch = img(r - 3:r + 3, c - 3:c + 3);
  total = single(0);
  weights = single(0);
  for j = c - 7:c + 7
    for i = r - 7:r + 7
      d = patch - img(i - 3:i + 3, j - 3:j + 3);
      w = exp(-sum(d(:) .^ 2) / h2);
      total = total + w * img(i, j);
      weights = weights + w;
    end
  end
  v = total / weights;
end
