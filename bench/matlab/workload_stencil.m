function job = workload_stencil(n, precision = 'double')
% A step of the heat equation in an insulated cube of side n: each cell tests which neighbours it has.
  u = gpuArray(cast(reshape(noise(n ^ 3, 0), n, n, n), precision));
  [is, js, ks] = ndgrid(1:n);
  is = gpuArray(is);
  js = gpuArray(js);
  ks = gpuArray(ks);
  job = @() arrayfun(@(i, j, k) heat(u, i, j, k), is, js, ks);
end

function v = heat(u, i, j, k)
  n = size(u, 1);
  here = u(i, j, k);
  flow = 0;
  if i > 1, flow = flow + (u(i - 1, j, k) - here); end
  if i < n, flow = flow + (u(i + 1, j, k) - here); end
  if j > 1, flow = flow + (u(i, j - 1, k) - here); end
  if j < n, flow = flow + (u(i, j + 1, k) - here); end
  if k > 1, flow = flow + (u(i, j, k - 1) - here); end
  if k < n, flow = flow + (u(i, j, k + 1) - here); end
  v = here + 0.1 * flow;
end
