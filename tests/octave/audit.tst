%!shared x, on_host
%! on_host = linspace(1e-5, 1e-3, 100);
%! x = gpuArray(on_host);

## The digits and the line are found in whole-array code and in kernels alike.
%!test
%! truth = 0.5 * (sin(on_host / 2) ./ (on_host / 2)).^2;
%! for f = {@() versine(x), @() arrayfun(@versine, x)}
%!   r = weft.audit(f{1});
%!   assert(r.value, gather(f{1}()));
%!   excess = r.digits + log10(abs(r.value - truth) ./ truth);
%!   assert(max(excess) < 2 && abs(median(excess)) < 1);
%!   assert(regexp(r.culprit, '^cos at .*versine.m:2$'), 1);
%!   assert(isfield(r, 'verdict'), false);
%! end

%!test
%! a = reshape(sin(1:600), 20, 30) + 2;
%! g = gpuArray(a);
%! f = @() conv2(g, ones(3) / 9, 'same');
%! reference = conv2(a, ones(3), 'same') / 9;
%! verdict = @(varargin) getfield(weft.audit(f, varargin{:}), 'verdict');
%! assert(verdict(f()), 'identical');
%! assert(verdict(reference, 'seed', 3), 'rounding');
%! assert(verdict(conv2(single(a), ones(3), 'same') / 9), 'single');
%! reference(:, 7) += 1e-9;
%! reference(2, 7) += 1;
%! r = weft.audit(f, reference);
%! assert(r.verdict, 'different');
%! assert(r.absolute, struct('size', 1, 'index', sub2ind([20, 30], 2, 7)), 1e-8);
%! assert(any(regexp(r.report, 'all\sin\scolumn\s7.*element\s\(2,\s7\)')));
%! assert(evalc('weft.audit(f, reference)'), [r.report, "\n"]);

## Realistic pairs of each kind. Only those that use the host may say so, and all of those must.
%!test
%! warning('off', 'all', 'local');
%! warning('off', 'weft:host-fallback', 'local');
%! wrong = {};
%! for seed = 0:4 * full_run()
%!   for kind = {'ties', 'bugs', 'unstable', 'singles', 'honest', 'host'}
%!     rand('state', seed);
%!     randn('state', seed);
%!     cases = audit_cases(kind{1});
%!     for k = 1:4 - 3 * full_run():rows(cases)
%!       [verdicts, f, other] = cases{k, :};
%!       r = weft.audit(f, other, 'seed', seed);
%!       if ~any(strcmp(r.verdict, verdicts)) || any(regexp(r.report, 'ran\son\sthe\shost')) ~= strcmp(kind, 'host')
%!         wrong{end + 1} = sprintf('%s, seed %d: %s\n%s\n', kind{1}, seed, func2str(f), r.report);
%!       end
%!     end
%!   end
%! end
%! assert(isempty(wrong), '%s', [wrong{:}]);

## Subscripts, ranges and counters are doubles, and must survive the noise and the narrowing.
%!function total = window_sum(table, k, n)
%!  row = mod(k - 1, n) + 1;
%!  column = floor((k - 1) / n) + 1;
%!  total = table(row, column) + table((0.1 * 10) * row + (column - 1) * n);
%!  for t = 0:0.1:0.3 * (k / k)
%!    total += table(end + 1 - row, column) * (t + 1) / 3;
%!  end
%!  big = 2^24;
%!  while big < 2^24 + 3
%!    big += 1;
%!  end
%!  total += table(big - 2^24);
%!endfunction
%!test
%! table = reshape(1 ./ (1:49), 7, 7);
%! g = gpuArray(table);
%! r = weft.audit(@() arrayfun(@(k) window_sum(g, k, 7), gpuArray(1:49)), ...
%!                arrayfun(@(k) window_sum(table, k, 7), 1:49) * (1 + eps));
%! assert(r.verdict, 'rounding');
%! assert(min(r.digits) > 14.5);
%! assert(any(regexp(r.report, 'would\sleave\sabout\s7')));

%!test
%! r = weft.audit(@() x .* rand(1, 100) + randn(1, 100, 'gpuArray') / 100 + randn() / 100 + 1);
%! assert(min(r.digits) > 14.5);
%! r = weft.audit(@() (gpuArray(1e-10) + 1) - 1);
%! assert(r.digits, 6.5, 1.5);

## Noise takes some of these below 0, where the root of a real gpuArray is an error.
%!test
%! y = gpuArray(1.1:0.1:9);
%! r = weft.audit(@() sqrt(y .* y ./ y - y + 4 * eps(y)) + 1);
%! assert(min(r.digits) > 6 && max(r.digits) <= 16);

%!error <give a function handle> weft.audit(3)
%!error <computes nothing on a device> weft.audit(@() on_host / 3)
%!error <result must be a full numeric or logical array, not a cell> weft.audit(@() {x / 3})
%!error <other result must be a full numeric or logical array, not a struct> weft.audit(@() x / 3, struct())
%!error <reshape or transpose one to match> weft.audit(@() x / 3, on_host')
%!error <seed must be a non-negative integer> weft.audit(@() x / 3, 'seed', -1)
%!error <out of bound> weft.audit(@() x(101) / 3)
