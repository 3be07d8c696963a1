function job = workload_pairs(n)
% Mean squared difference of every pair among n patches of 49 pixels.
  npix = 49;
  blocks = gpuArray(reshape(noise(npix * n, 0), npix, n));
  counter = gpuArray(1:n * n);
  job = @() arrayfun(@(k) distance(blocks(:, floor((k - 1) / n) + 1), ...
                                   blocks(:, mod(k - 1, n) + 1)), counter);
end

function d = distance(p1, p2)
  [npix, ~] = size(p1);
  d = sum((p1 - p2) .^ 2) / npix;
end
