function jobs = spellings_stencil(n)
% Other ways to write workload_stencil.
  u = gpuArray(reshape(noise(n ^ 3, 0), n, n, n));
  side = gpuArray(1:n);
  moves = [-1 0 0; 1 0 0; 0 -1 0; 0 1 0; 0 0 -1; 0 0 1];
  jobs.table_of_moves = @() arrayfun(@(i, j, k) visit(u, [i, j, k], moves), side', side, reshape(side, 1, 1, n));
  jobs.strides = @() arrayfun(@(p) strided(u, p, n), gpuArray(1:numel(u)));
  jobs.shifted_copies = @() diffuse(u, 0.1);
end

function v = visit(u, at, moves)
  here = u(at(1), at(2), at(3));
  flow = 0;
  for m = 1:rows(moves)
    to = at + moves(m, :);
    if all(to >= 1 & to <= size(u))
      flow = flow + (u(to(1), to(2), to(3)) - here);
    end
  end
  v = here + 0.1 * flow;
end

function v = strided(u, p, n)
  flow = 0;
  for stride = [1, n, n * n]
    position = mod(floor((p - 1) / stride), n);
    if position ~= 0, flow += u(p - stride) - u(p); end
    if position ~= n - 1, flow += u(p + stride) - u(p); end
  end
  v = u(p) + 0.1 * flow;
end

function v = diffuse(u, rate)
  n = size(u, 1);
  before = [1, 1:n - 1];
  after = [2:n, n];
  flow = (u(before, :, :) - u) + (u(after, :, :) - u) ...
       + (u(:, before, :) - u) + (u(:, after, :) - u) ...
       + (u(:, :, before) - u) + (u(:, :, after) - u);
  v = u + rate * flow;
end
