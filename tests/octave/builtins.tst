% What the differential test cannot ask of the builtins: errors, random numbers and reuse of kernels.

%!function refuses(f, x, text)
%!  for run = {@() gather(f(gpuArray(x))), @() arrayfun(f, gpuArray(x))}
%!    message = error_from(run{1}).message;
%!    assert(~isempty(strfind(message, text)), '%s: %s', func2str(f), message);
%!  end
%!endfunction

%!test refuses(@(n) factorial(n), 2.5, 'non-negative integers');
%!test refuses(@(n) nchoosek(n, 3), 2, 'non-negative integer >= K');
%!test refuses(@(n) gcd(n, 3), 0.5, 'must be integers');
%!test refuses(@(n) bitget(uint8(3), n), 9, 'range [1,8]');
%!test refuses(@(x) nthroot(x, 2), -1, 'odd integer');
%!test refuses(@(k) sub2ind([2 3], k, 1), 3, 'out of range');
%!test refuses(@(k) ind2sub([2 3], k), 1.5, 'not an integer');
%!test refuses(@(k) sum(accumarray([1; k], 1, [2 1])), 3, 'out of range');
%!test refuses(@(n) numel(reshape(1:6, n, [])), 4, 'not divisible');
%!test refuses(@(n) randi(n), 0, 'IMAX >= 1');
%!test refuses(@(x) logical(x), NaN, 'NaN to logical');

%!error id=weft:unsupported arrayfun(@(x) interp1(1:4, [1 4 9 16], x, 'spline'), gpuArray(1:2))
%!error <singular> arrayfun(@(x) sum([1 2; 2 x] \ [1; 1]), gpuArray([3 4]))

%!test  % where Octave 7 is wrong, the documented answer
%! assert(gather(idivide(gpuArray(int32([-7 7])), int32(2))), int32([-3 3]));
%! assert(gather(median(gpuArray(int8([127 11])))), int8(69));
%! assert(gather(bitshift(gpuArray(uint32(65535)), -32)), uint32(0));

%!test  % MATLAB's options, which Octave 7 lacks
%! x = gpuArray([1 NaN; 3 8]);
%! assert(gather([sum(x, 'omitnan'); mean(x, 1, 'omitnan')]), [4 8; 2 8]);
%! assert(gather([sum(x, 'all', 'omitnan'), max(x, [], 'all'), any(x > 7, 'all')]), [12 8 1]);

%!test  % an empty selection in some elements only
%! v = gpuArray([1 5 3]);
%! counts = arrayfun(@(t) numel(max(v(v > t))) + 2 * numel(find(v > t, 1)), gpuArray([0 4 9]));
%! assert(gather(counts), [3 3 0]);

%!function s = walk(n)
%!  s = 0;
%!  for k = 1:n
%!    s = s + randn();
%!  end
%!endfunction

%!test  % random numbers in kernels differ by element and by step, and follow the seed
%! steps = 9 * ones(1, 4000, 'gpuArray');
%! gpurng(5);
%! first = gather(arrayfun(@walk, steps));
%! assert(numel(unique(first)), 4000);
%! assert(var(first), 9, 1);
%! assert(~isequal(gather(arrayfun(@walk, steps)), first));
%! gpurng(5);
%! assert(gather(arrayfun(@walk, steps)), first);

%!test
%! k = gpuArray(1:500);
%! assert(unique(gather(arrayfun(@(n) randi([n, n + 2]) - n, k))), 0:2);
%! assert(gather(arrayfun(@(n) isequal(sort(randperm(5)), 1:5), k)), true(1, 500));
%! assert(class(gather(arrayfun(@(n) rand('single'), k))), 'single');

%!test  % captured numbers and sizes do not shape the kernel
%! for n = 70:90
%!   knots = gpuArray(1:n);
%!   table = gpuArray(sin(1:n));
%!   f = @(k) mod(k - 1, n) + interp1(knots, table, k / 2) + median(table(1:k)) + nchoosek(n, 2);
%!   actual = gather(arrayfun(f, gpuArray(2:n)));
%!   if n == 80, settled = weft.stats(); end
%! end
%! after = weft.stats();
%! assert(after.compilations, settled.compilations);
%! assert(actual(1), 1 + sin(1) + (sin(1) + sin(2)) / 2 + 4005, 1e-12);

%!assert(1 ./ gather(sign(gpuArray([-0 0]))), [Inf Inf])

%!test  % a negative number sorts alike with either zero as its imaginary part
%! z = complex([-1; 1; 0; -1], [0; 0; 1; -0]);
%! [~, order] = sort(gpuArray(z));
%! assert_on_device(order, [2; 3; 1; 4]);
%! assert_on_device(unique(gpuArray(z)), [1; 1i; -1]);
