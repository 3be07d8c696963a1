% What kernels refuse, and what they report.

%!function y = integer_or_double(k)
%!  if k > 2, y = int32(7); else, y = 7; end
%!  y = double(y / 2);
%!endfunction
%!function y = string_or_number(k)
%!  if k > 2, x = 'a'; else, x = 1; end
%!  y = ischar(x);
%!endfunction
%!function y = set_above(k, limit)
%!  if k > limit, x = k; end
%!  y = x;
%!endfunction
%!function y = guarded_by_text(k)
%!  if k > 3, error('test:large', ['too large: ' num2str(k)]); end
%!  y = k;
%!endfunction
%!function y = collects_cells(n)
%!  c = {};
%!  for k = 1:n, c{end+1} = k; end
%!  y = numel(c);
%!endfunction

%!error <int32 on one path and double on another> arrayfun(@integer_or_double, gpuArray(1:4))
%!error <char on one path and double on another> arrayfun(@string_or_number, gpuArray(1:4))
%!error id=weft:unsupported arrayfun(@collects_cells, gpuArray(1:4))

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

%!function r = mask_or_positions(k, settle)
%! m = ones(1, 4);
%! for j = 1:k
%!   m = [1 2 3 4] > 0;
%! end
%! if settle
%!   m = logical(m);
%! end
%! b = 1:4;
%! r = sum(b(m));
%!endfunction
%!error <logical on one path and numeric on another> arrayfun(@(k) mask_or_positions(k, false), gpuArray(0:1))
%!assert(gather(arrayfun(@(k) mask_or_positions(k, true), gpuArray(0:1))), [10 10])

%!function m = mask_above(k)
%! m = ones(1, 4);
%! if k > 0, m = [1 2 3 4] > k; end
%!endfunction
%!test  % moving its elements does not hide that an array is logical on some paths
%! b = 1:4;
%! for move = {@(m) m', @(m) m(1:3), @(m) m(:), @fliplr, @(m) [m(2:4), true], @(m) reshape(m, 2, 2), @sort}
%!   problem = error_from(@() arrayfun(@(k) sum(b(move{1}(mask_above(k)))(:)), gpuArray(0:1)));
%!   assert(~isempty(strfind(problem.message, 'logical on one path and numeric on another')), problem.message);
%!   assert(gather(arrayfun(@(k) islogical(move{1}(mask_above(k))), gpuArray(0:1))), [false true]);
%! end
%! assert(gather(arrayfun(@(k) sum(b(1 + double(mask_above(k)))), gpuArray(0:1))), [8 7]);

%!function y = appended(k, start)
%! r = start;
%! if k > 0, r = int8(100); end
%! r = [r, 100.5];
%! y = double(r(end) * 2);
%!endfunction
%!error <double \[\] on one path and int8 on another> arrayfun(@(k) appended(k, []), gpuArray(0:1))
%!assert(gather(arrayfun(@(k) appended(k, []), gpuArray(1:2))), [127 127])
%!assert(gather(arrayfun(@(k) appended(k, int8([])), gpuArray(0:1))), [127 127])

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
