% An element gets what the interpreter gives it alone, whatever other paths and other elements do.

%!function y = either(condition, a, b)
%!  if condition, y = a; else, y = b; end
%!endfunction
%!function y = described(x)
%!  y = sum(double(class(x))) * 1e3 + rows(x) * 10 + columns(x);
%!endfunction
%!shared samples
%! samples = {20240101.5, single(2.5), int8(-100), uint16(300), true, 'c', 2 + 1i};

%!test  % every pair of classes, with both paths taken and with one
%! for a = samples
%!   for b = samples(1:3)
%!     pick = @(k) either(k > 2, a{1}, b{1});
%!     assert_like_host(@(k) [described(pick(k) / 3), double(pick(k) / 3 + k)], 1:4, 'UniformOutput', false);
%!   end
%! end
%!test  % the result has the first element's class
%! for pair = {{1.5, single(2.5)}, {true, 2}, {int8(1), 300.5}, {true, single(2.5)}, {int8(1), int16(300)}}
%!   for k = {[1 1 1], [3 3 3], [1 3 1], [3 1 3]}
%!     assert_like_host(@(k) either(k > 2, pair{1}{:}), k);
%!   end
%! end
%!test
%! assert_like_host(@(k) either(k > 2, single([k 2]), [k; 0.1; 3] > 1), 1:4, 'UniformOutput', false);

%!test  % the members of captured containers
%! s = struct('value', samples);
%! assert_like_host(@(k) double(samples{k} * 1.7), 1:numel(samples));
%! assert_like_host(@(k) described(s(k).value + 1), 1:numel(samples));
%! tables = {[0.1 0.2 0.3], single([4 5]), int32([7; 8; 9; 10]), []};
%! assert_like_host(@(k) double(sum(tables{k} / 3)), 1:4);
%! assert_like_host(@(k) described(cellfun(@(c) c * k, samples([3 1 2]))), 1:2);

%!test  % a long table with one odd member needs no branch for each
%! c = num2cell(1:5000);
%! c{7} = single(7);
%! assert_like_host(@(k) double(c{k} / 3), [1:10, 5000]);

%!function y = total_of(x, n)
%!  s = 0;
%!  for j = 1:n, s = s + x(j); end
%!  y = double((s + 0.1) / 3);
%!endfunction
%!function y = nearest(x, limit)
%!  best = 16777217;
%!  for j = 1:numel(x)
%!    if x(j) < limit, best = min(x(j), best); end
%!  end
%!  y = double(best);
%!endfunction
%!function y = weighted(x, n)
%!  total = zeros(20, 1);
%!  j = 0;
%!  while j < n
%!    total = total + x(1:20)' * ++j;
%!  end
%!  y = double(sum(total + 0.1));
%!endfunction
%!test  % a loop that may not run, or may not assign
%! for x = {single(1:30) / 7, int16(1:30), (1:30) > 4}
%!   assert_like_host(@(n) total_of(x{1}, n), 0:4);
%!   assert_like_host(@(n) nearest(x{1}, n), 0:4);
%!   assert_like_host(@(n) weighted(x{1}, n), 0:4);
%! end

%!function y = appended(k, start, item)
%!  r = start;
%!  for j = 1:k, r = [r, item]; end
%!  r = [r, 100.7];
%!  y = double(r(end) * 2);
%!endfunction
%!function y = filled(k, item)
%!  if k > 0, r(1) = item; end
%!  r(2) = 100.7;
%!  y = double(r(end) * 2) + numel(r);
%!endfunction
%!test  % [] and unset variables have no class to lend
%! for item = {int8(100), single(1), true}
%!   assert_like_host(@(k) appended(k, [], item{1}), 0:2);
%!   assert_like_host(@(k) appended(k, single([]), item{1}), 0:2);
%!   assert_like_host(@(k) described(either(k > 1, [], item{1})), 1:2);
%! end
%! assert_like_host(@(k) filled(k, int8(100)), [1 0 1]);
%! assert_like_host(@(k) described(sum(arrayfun(@single, 1:k))), 0:2);

%!test  % a mask on one path, and positions on another
%! b = [10 20 30 40];
%! for move = {@(m) m, @(m) m', @(m) m(1:3), @fliplr, @(m) [m(2:4), true], @(m) reshape(m, 2, 2), @sort}
%!   assert_like_host(@(k) sum(b(move{1}(either(k > 0, (1:4) > k, ones(1, 4))))(:)), 0:2);
%! end

%!function y = counted(n)
%!  y = 0;
%!  for j = 1:n, y = y + double(j / 2); end
%!endfunction
%!function y = labelled(x)
%!  switch x
%!    case {1, 'a'}, y = 1;
%!    case int8(3), y = 2;
%!    otherwise, y = 3;
%!  end
%!endfunction
%!function y = stored(v, k, x)
%!  s.v = v;
%!  s.v(k) = x;
%!  s.v(end) += 0.6;
%!  y = double(sum(s.v));
%!endfunction
%!test  % ranges, switch, assignment, and functions that ask for the class
%! assert_like_host(@(k) counted(either(k > 2, int32(k), k)), 1:4);
%! assert_like_host(@(k) labelled(either(k > 2, int8(k), 'a')), 1:4);
%! assert_like_host(@(k) stored(either(k > 2, int8(1:20), 1:30), either(k > 1, uint8(k), k), 2.4), 1:4);
%! like = @(x) double(cast(0.1, class(x)) + ones(1, class(x)) / 3) + isfloat(x);
%! assert_like_host(@(k) like(either(k > 2, single(k), either(k > 1, int8(k), k))), 1:4);
%! assert_like_host(@(k) double(merge(k > 2, single(k), k) / 3), 1:4);
%! assert_like_host(@(k) isequal({either(k > 2, single(k / 3), k / 3)}, {k / 3}), 1:4);
%!test  % many variables in one pair of brackets
%! m = @(k, j) either(k > j, single(j), 0.1 * j);
%! f = @(k) [m(k, 1), m(k, 2), m(k, 3), m(k, 4), m(k, 5), m(k, 6), m(k, 7), m(k, 8), m(k, 9), m(k, 10)];
%! assert_like_host(@(k) double(sum(f(k))), [0 1 2 5 11]);
%!test  % an inner arrayfun takes the class of its own first result
%! assert_like_host(@(k) double(sum(arrayfun(@(j) either(j > k, int8(j), j + 0.3), 1:4))), 0:4);

%!function y = best_of(x, limit)
%!  best = [];
%!  for j = 1:numel(x)
%!    if x(j) < limit && (isempty(best) || x(j) > best.value), best = struct('value', x(j), 'at', j); end
%!  end
%!  if isempty(best), y = 0; else, y = best.at; end
%!endfunction
%!function y = first_field(x)
%!  if x > 2, s.a = 1; s.b = 2; elseif x > 1, s.b = 3; s.a = 4; else, s = struct(); end
%!  s.b = 5;
%!  s.a = 6;
%!  names = fieldnames(s);
%!  y = s.(names{1});
%!endfunction
%!test  % containers
%! assert(gather(arrayfun(@(k) +merge(k > 1, 'a', 'bc')(1), gpuArray(1:2))), [98 97]);
%! assert_like_host(@(k) best_of([3 1 4 2], k), 0:5);
%! assert_like_host(@first_field, 1:3);
%! assert_like_host(@(k) numel(either(k > 1, {1, 2}, 'abc')) + ischar(either(k > 2, 'a', 1)), 1:3);

%!function y = listed(n)
%!  c = {};
%!  for k = 1:n, c = [c, {k}]; end
%!  y = numel(c);
%!endfunction
%!error <variable, 'c', that is a 1x7 cell array on one path> arrayfun(@listed, gpuArray(1:4))
%!error <not implemented for 'int8 scalar' by 'int16 scalar'.*element 3>
%! arrayfun(@(k) either(k > 2, int8(k), k) + int16(1), gpuArray(1:4))

%!test  % an element that needs a complex result leaves the others real
%! for f = {@(x) exp(-1 / sqrt(x)), @(x) sqrt(x) * log(x), @(x) 1 / (-sqrt(x)), @(x) x ^ 0.5 * Inf, @(x) sqrt(x) ^ -2, ...
%!          @(x) tan(sqrt(x)), @(x) max(-sqrt(x), -0.5), @(x) csc(sqrt(x)), @(x) 1 / imag(-sqrt(x)), @(x) acos(x / 4) / x}
%!   x = [0, 4, Inf, 0.3, NaN];
%!   alone = arrayfun(@(x) gather(arrayfun(f{1}, gpuArray(x))), x);
%!   assert(gather(arrayfun(f{1}, gpuArray([x, -9])))(1:end-1), alone);
%!   assert(alone, arrayfun(f{1}, x), -1e-14);
%! end

%!test  % a value with no imaginary part is real, and so lies above a branch cut
%! z = [2 + 0.1i, 2, 3];
%! for f = {@sqrt, @log, @angle, @(x) x .^ 0.5, @(x) atan2(imag(x), real(x)), @acosh, @log10}
%!   for part = {2, 2:3, 1:3}
%!     assert_on_device(f{1}(1 - gpuArray(z)(part{1}) .^ 2), f{1}(1 - z(part{1}) .^ 2), 1e-14);
%!     in_kernel = @(k) sum(f{1}(k - z(part{1}) .^ 2));
%!     assert_on_device(arrayfun(in_kernel, gpuArray(1:2)), arrayfun(in_kernel, 1:2), 1e-14);
%!   end
%! end
%! assert_on_device(1 ./ (gpuArray(z) - z), Inf(1, 3));
%! assert(isreal(gpuArray(z) .* conj(z)));

%!test  % but what complex returns is not
%! assert_on_device(sqrt(complex(gpuArray(-4), -0)), -2i);
%! assert(~isreal(complex(gpuArray([1 2]))) && ~isreal(gpuArray(complex([1 2]))));
%! assert(~isreal(gather(complex(gpuArray(single([1 2]))))) && isreal(gather(complex(gpuArray(1)) + 1)));
%! assert_like_host(@(x) sqrt(complex(x, -0)), [-4 -9]);
%! assert_like_host(@(x) isreal(either(x > 1, complex(x, 0), x + 0i)) + 2 * isreal(complex(x, 0) + 1), 1:2);
%! assert_like_host(@(x) complex(x, 0) < 0.5, [-1 0]);
%! assert_like_host(@(k) stored(int8(1:3), 1, [1i, 2.6](k)), [2 2]);

%!test  % a range whose step is infinite
%! assert_like_host(@(n) sum(1:Inf:n) + sum(n:-Inf:1), 0:2);
%! assert_like_host(@(s) sum(1:s:3), [Inf, 2, -Inf]);

%!function s = cleared(v, n)
%!  k = 0;
%!  while true
%!    if k >= n, s = sum(v); return; end
%!    k = k + 1;
%!    v(k) = 0;
%!  end
%!endfunction
%!function y = after_clearing(n)
%!  v = 1:20;
%!  v(n + 10) = 0;
%!  s = cleared(v, n);
%!  v(n + 11) = 100;
%!  y = 1000 * sum(v) + s;
%!endfunction
%!test  % a function that returns from inside a loop has not changed its caller's array
%! assert_like_host(@after_clearing, 0:3);

%!function y = alternating(n, count)
%!  v = zeros(1, count);
%!  for k = 2:count
%!    if mod(k, 2) == 0, v(k) = n; else, v(k) = v(k - 1) + 1; end
%!  end
%!  y = sum(v);
%!endfunction
%!test  % reading on one path what another updates copies nothing; a copy in each iteration would take hours
%! assert(gather(arrayfun(@(n) alternating(n, 2e6 + 1), gpuArray(1:2))), [3e6, 5e6]);

%!test  % learning that an argument holds whole numbers does not change a seed's random numbers
%! table = gpuArray(1:5);
%! k = gpuArray(mod(1:2^16, 5) + 1);
%! gpurng(1);
%! first = gather(arrayfun(@(k) table(k) + rand(), k));
%! gpurng(1);
%! assert(gather(arrayfun(@(k) table(k) + rand(), k)), first);
