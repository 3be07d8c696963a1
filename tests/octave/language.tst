% What kernels refuse, and what they report.

%!function y = set_above(k, limit)
%!  if k > limit, x = k; end
%!  y = x;
%!endfunction
%!function y = guarded_by_text(k)
%!  if k > 3, error('test:large', ['too large: ' num2str(k)]); end
%!  y = k;
%!endfunction

%!assert(gather(arrayfun(@(k) set_above(k, 0), gpuArray(1:4))), 1:4)
%!error <'x' undefined \(element 3> arrayfun(@(k) set_above(k, 2), gpuArray([4 3 2 1]))

%!assert(gather(arrayfun(@guarded_by_text, gpuArray(1:3))), 1:3)
%!error id=test:large arrayfun(@guarded_by_text, gpuArray(1:4))

% Stored subscripts are looked at once. One that only starts out affine, or whole, must still be right.
%!test
%! v = sin(1:6000);
%! for odd = [5000, 17, 17.5]
%!   k = 1:5000;
%!   k(end) = odd;
%!   assert(gather(arrayfun(@(j) v(ceil(j)) + j, gpuArray(k))), v(ceil(k)) + k);
%!   k(1) = 3;
%!   assert(gather(arrayfun(@(j) v(ceil(j)) + j, gpuArray(k))), v(ceil(k)) + k);
%! end

% 64-bit integers keep every bit, also where Octave's own arithmetic does not.
%!test
%! top = gpuArray(intmax('int64') - int64([1 0]));
%! assert(gather([top < 2^63, top == 2^63, 2^63 <= top]), logical([1 1 0 0 0 0]));
%! assert(gather(gpuArray(intmin('int64')) == -2^63));
%! assert(gather(top * -0.75), -3 * bitshift(int64(1), 61) + int64([1 1]));
%!test
%! for f = {@(k) uint64(14695981039346656037) + k, @(k) int64(9007199254740993) + k, @(k) int64(-9007199254740993) + k}
%!   assert(gather(arrayfun(f{1}, gpuArray(1:2))) == arrayfun(f{1}, 1:2));
%! end

%!function y = wraps(n)
%! f = @(x) x;
%! for k = 1:n, f = @(x) f(x) * k; end
%! y = f(1);
%!endfunction
%!error <a handle that wraps its earlier self> arrayfun(@wraps, gpuArray(1:3))

%!function y = deletes_from_nothing(k)
%! v = zeros(1, 0);
%! v(k) = [];
%! y = numel(v);
%!endfunction
%!error <value 2 out of bound 0> arrayfun(@deletes_from_nothing, gpuArray(2:3))

%!function y = decrements_number(k)
%! y = k + (--2);
%!endfunction
%!error <invalid target of an assignment> arrayfun(@decrements_number, gpuArray(1:2))

% An error that tracing finds comes after the checks before it.
%!error <out of bound 3> arrayfun(@(k) [1 2 3](k) + ([1 2] + [1 2 3]), gpuArray(4:5))

%!test  % factors that turn out to be scalars keep the sign of a zero
%! [u, v] = deal([0 2 3], [-1; 5; 7]);
%! assert(gather(arrayfun(@(k) 1 / (u(1:k) * v(1:k)), gpuArray(1:3))), 1 ./ [-0 10 31]);
%! assert(gather(arrayfun(@(k) 1 / min(v(1:k) * u(1:min(k, 1))), gpuArray(1))), -Inf);
%!test  % a sum is never -0, however short
%! assert(gather(arrayfun(@(x) 1 / sum(x) + 1 / sum([x x]), gpuArray([-0 -0]))), [Inf Inf]);
%! assert(gather(1 / sum(gpuArray(-0))), Inf);
%!test  % a double minus the lowest int64 is exact, though Octave 7's is not
%! lowest = intmin('int64');
%! k = [-2, -1025, -1, 0, -2 ^ 63, -2 ^ 64, NaN];
%! expected = [intmax('int64') - [1, 1024, 0, 0], 0, lowest, 0];
%! assert_on_device(k - gpuArray(lowest), expected);
%! assert_on_device(arrayfun(@(x) x - lowest, gpuArray(k)), expected);
%! assert_on_device(arrayfun(@(n) -2 - n, gpuArray([lowest, lowest + 1])), intmax('int64') - [1, 2]);
%! assert(arrayfun(@(x) exact_minus(x, lowest), k), expected);

%!test  % a scalar's cube is rounded once, and an array's twice, as in Octave
%! x = [1 + (1:40) / 41, -0, 1e200, -Inf, NaN];
%! assert_on_device(arrayfun(@(x) 1 / x ^ 3, gpuArray(x)), arrayfun(@(x) 1 / x ^ 3, x));
%! assert_on_device(gpuArray(x) .^ 3, x .^ 3);

%!test  % whole powers of complex numbers are exact, however the exponent arrives
%! assert_like_host(@(n) isreal(1i ^ n) + (1i ^ n == -1), -4:4);
%! assert_on_device(gpuArray([1i, 1 + 1i]) .^ [2 4], [-1 -4]);
%! assert_on_device(1i .^ gpuArray([0:4, 0.5]), 1i .^ [0:4, 0.5], eps);

%!test  % beside text, numbers are cut to a byte
%! warning('off', 'Octave:num-to-str', 'local');
%! assert_like_host(@(x) double(['a', x](2)), [65.6, 300, -1, NaN]);
%! assert_like_host(@(x) ischar('a':x) + 2 * ischar(x:'z'), [100 101]);
%! assert_like_host(@(x) double(['a', int16(x)](2)), [65, 300, -1]);

%!function y = shadows_constant(x)
%!  if x > 2, e = 0.1; end
%!  y = e * x;
%!endfunction
%!test assert_like_host(@shadows_constant, 1:4);

%!test  % Octave gives bsxfun's function columns, which only an element-wise one cannot tell from scalars
%! x = [1 2; 3 4];
%! for f = {@(a, b) a ./ sum(a) .* b, @(a, b) cumsum(a) + b, @(a, b) a - a(1) + b, @(a, b) a / numel(a) + b}
%!   assert(error_from(@() bsxfun(f{1}, gpuArray(x), [1 2])).identifier, 'weft:unsupported');
%! end
%!test
%! table = [3 3 3];
%! assert_on_device(bsxfun(@(a, b) max(a, b) + sum(table(a)), gpuArray([1; 3]), [2 0]), [5 4; 6 6]);

%!test  % a diagonal or permutation matrix spreads no NaN
%! x = [NaN 1 2; 3 4 5; 6 7 Inf];
%! for m = {diag([10 100 2]), eye(3)(:, [2 3 1])}
%!   assert_on_device(m{1} * gpuArray(x), m{1} * x);
%!   assert_on_device(gpuArray(x) * m{1}, x * m{1});
%! end
%! assert_on_device([eye(2) * gpuArray(Inf), gpuArray(NaN) * eye(2), eye(2) / gpuArray(0)], [Inf 0 NaN 0 Inf 0; 0 Inf 0 NaN 0 Inf]);

%!test  % Octave's compiled functions also see that an element is real
%! z = gpuArray([1 + 2i, -3]);
%! assert(gather(cellfun('isreal', {z(1), z(2)})), [false true]);
%! assert(jsonencode(z(2)), '-3');
