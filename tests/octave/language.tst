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
