% A call of arrayfun that repeats an earlier one's trace gives what a new trace would.

%!function [y, traces] = traced(f, varargin)
%!  before = count_of('traces');
%!  y = gather(arrayfun(f, varargin{:}));
%!  traces = count_of('traces') - before;
%!endfunction
%!function f = picking(table, scale)
%!  f = @(k) sum(table(:, k)) * scale;
%!endfunction
%!function f = subtracting(a, b)
%!  f = @(k) a(k) - b(k);
%!endfunction
%!function f = calling(g, data)
%!  f = @(k) g(data, k);
%!endfunction
%!function [y, letter] = two_results(x)
%!  y = x * nargout;
%!  letter = char('a' + x);
%!endfunction
%!function agree_in_turn(g, varargin)
%!  for data = [varargin, varargin]
%!    expected = [g(data{1}, 1), g(data{1}, 2)];
%!    assert(traced(calling(g, data{1}), gpuArray(1:2)), gather(expected), 1e-13);
%!  end
%!endfunction

%!test  % new gpuArrays, a new closure and a new range need no new trace
%! for k = 1:3
%!   table = k * magic(3);
%!   [y, traces] = traced(picking(gpuArray(table), 2), gpuArray(1:3));
%!   assert({y, traces}, {2 * sum(table), double(k == 1)});
%! end
%!test  % so do equal host arrays and a view that stays lazy; each call has a result of its own
%! table = gpuArray(magic(4))';
%! jobs = {@() arrayfun(picking(magic(5), 1), gpuArray([1 3])), @() arrayfun(picking(table, 1), gpuArray([4 2]))};
%! first = cellfun(@(job) job(), jobs, 'UniformOutput', false);
%! before = count_of('traces');
%! second = cellfun(@(job) job(), jobs, 'UniformOutput', false);
%! assert(count_of('traces'), before);
%! second{1}(1) = 0;
%! assert(gather([first{:}, second{:}]), [65 65 34 34 0 65 34 34]);
%!test  % an array that is written in place between calls
%! table = gpuArray([1 2; 3 4]);
%! for k = 1:3
%!   table(1) = 10 * k;
%!   assert(traced(picking(table, 1), gpuArray(1:2)), [10 * k + 3, 6]);
%! end

%!test  % whatever the host knows is part of the call
%! agree_in_turn(@(p, k) 1 / (p * k), 1, 2, 0, -0, single(2), int8(2), 2i, true, 'a', gpuArray(3), gpuArray(4));
%! agree_in_turn(@(p, k) p(k) + numel(p) + 10 * rows(p), [1 2 3], [1 5 3], [1; 5; 3], 1:3, 2:4, 1:4, 1:0.5:2, 'abc', ...
%!               gpuArray(1:3), gpuArray(2:4), gpuArray([1 5 3]), gpuArray([1; 5; 3]), gpuArray(single([1 5 3])), ...
%!               gpuArray([1 5 3])', gpuArray([2 6 4])', gpuArray.ones(1, 3), gpuArray.zeros(1, 3));
%! agree_in_turn(@(p, k) p.a - k * p.b, struct('a', 1, 'b', 2), struct('b', 1, 'a', 2), struct('a', 1, 'b', 3));
%! agree_in_turn(@(p, k) p{1}(k) + numel(p), {@sin}, {@cos}, {@sin, 1}, {@(x) x + 1}, {@(x) x + 2}, {@(x) x - 2}, {[5 6]});
%!test  % which arrays are one
%! [a, b] = deal(gpuArray([5 7]), gpuArray([1 2]));
%! pairs = {a, a; a, b; b, a; b, b};
%! results = cellfun(@(p, q) traced(subtracting(p, q), gpuArray(1:2)), pairs(:, 1), pairs(:, 2), 'UniformOutput', false);
%! assert(vertcat(results{:}), [0 0; 4 5; -4 -5; 0 0]);
%!test  % the number and the kind of the results
%! x = gpuArray([1 2]);
%! for k = 1:2
%!   assert(gather(arrayfun(@two_results, x)), [1 2]);
%!   [y, letters] = arrayfun(@two_results, x);
%!   assert({gather(y), letters}, {[2 4], 'bc'});
%!   assert(class(arrayfun(@two_results, x, 'UniformOutput', false)), 'cell');
%! end
%!test  % the arithmetic mode
%! x = gpuArray([1 1] + 2 ^ -30);
%! job = @() gather(arrayfun(@(v) v * v - 1, x));
%! weft.fast(job);
%! before = count_of('traces');
%! assert({job(), job(), count_of('traces') - before}, {[1 1] * 2 ^ -29, [1 1] * 2 ^ -29, 1});

%!test  % what a trace reads from a gpuArray, or works out from one beforehand, is not kept
%! matrices = cellfun(@(k) gpuArray(k * eye(80) + 1), {1, 2, 3}, 'UniformOutput', false);
%! agree_in_turn(@(m, k) k * sum(m(:)), matrices{:});
%! agree_in_turn(@(m, k) k * max(max(m * m)), matrices{:});
%! agree_in_turn(@(m, k) k * rank(m), gpuArray(eye(3) + 0), gpuArray(ones(3)));
%! agree_in_turn(@(d, k) sum([1 2; 3 4], d)(k), sum(gpuArray([1 0])), sum(gpuArray([1 1])));
%!test  % nor what it learned of the arguments
%! table = gpuArray((1:5000) .^ 2);
%! f = @(k) table(k);
%! for order = {1:5000, 1:5000, 5000:-1:1, [2, 1, 3:5000], [3:5000, 2, 1]}
%!   k = gpuArray([order{1}]);
%!   assert([traced(f, k); traced(f, k); traced(f, k)], repmat(order{1} .^ 2, 3, 1));
%! end
%!test  % random numbers are new each time
%! f = @(v) v * rand();
%! x = gpuArray([1 1]);
%! assert(numel(unique([traced(f, x), traced(f, x), traced(f, x)])), 6);

%!test  % a check that fails in a repeat gives the usual error, and a hope that fails the usual result
%! f = picking(gpuArray(magic(3)), 1);
%! traced(f, gpuArray([1 2]));
%! problem = error_from(@() traced(f, gpuArray([1 4])));
%! assert(problem.identifier, 'Octave:index-out-of-bounds');
%! assert(regexp(problem.message, 'element 2', 'once') > 0);
%! root = @(v) sqrt(v);
%! for x = {[4 9], [4 -9], [16 9], [-1 1]}
%!   assert(traced(root, gpuArray(x{1})), sqrt(x{1}));
%! end
%!test  % a function that comes to hide a builtin, and goes again
%! [folder, cleanup] = temporary_folder();
%! write_text(fullfile(folder, 'cbrt.m'), 'function y = cbrt(x)', 'y = -x;');
%! f = @(v) cbrt(v);
%! warning('off', 'Octave:shadowed-function', 'local');
%! before = traced(f, gpuArray([1 8]));
%! addpath(folder);
%! hidden = traced(f, gpuArray([1 8]));
%! rmpath(folder);
%! assert([before; hidden; traced(f, gpuArray([1 8]))], [1 2; -1 -8; 1 2], 1e-15);

%!test  % a trace keeps no gpuArray alive
%! resident = @() 1024 * str2double(regexp(fileread('/proc/self/status'), 'VmRSS:\s*(\d+)', 'tokens', 'once'){1});
%! data = rand(2 ^ 20, 2);
%! before = resident();
%! for k = 1:40
%!   table = gpuArray(data);
%!   arrayfun(@(v) table(v) + k, gpuArray(1:2 ^ 20));
%! end
%! assert(resident() - before < 2 ^ 28);
