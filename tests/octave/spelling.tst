% What is known of a value is used however it reaches a kernel.

%!function step = last_step(f)
%!  steps = weft.explain(f);
%!  step = steps(end);
%!endfunction

%!function is = does(f, operation)
%!  is = any(strcmp([last_step(f).source.operations], operation));
%!endfunction

%!test  % an exponent in a variable gives the products that a literal one does
%! x = [0.1, 1.7, 3, 0, -0, Inf];
%! g = gpuArray(x);
%! for p = {2, single(2), 3, -1, 1}
%!   power = p{1};
%!   raised = @() arrayfun(@(v) sum([v, v] .^ power), g);
%!   assert(gather(raised()), arrayfun(@(v) sum([v, v] .^ power), x));
%!   assert(~does(raised, 'pow'));
%! end
%! exponents = gpuArray([2, 2.5]);
%! assert(gather(arrayfun(@(v) v ^ exponents(1), g)), x .* x);
%! assert(gather(arrayfun(@(v) v ^ exponents(2), g)), x .^ 2.5, -4 * eps);

%!test  % a power of a half is a root, but never -0
%! g = gpuArray([4, 2, -0, Inf, NaN]);
%! assert(1 ./ gather(g .^ 0.5), 1 ./ [2, sqrt(2), 0, Inf, NaN]);
%! assert(~does(@() g .^ 0.5, 'pow'));
%! assert(gather(arrayfun(@(v) v ^ 0.5, gpuArray([4, -4]))), [2, 2i], 4 * eps);

%!test  % regular subscripts read contiguously, whatever their class and however they were made
%! n = 200;
%! img = gpuArray(rand(n + 2, n));
%! expected = gather(img(1:n, :) + img(3:end, :));
%! stored = gpuArray(repmat(2:n + 1, n, 1));
%! for rows = {gpuArray((2:n + 1)'), gpuArray(int32(2:n + 1)'), gpuArray(repmat(uint16(2:n + 1)', 1, n)), stored(1, :)'}
%!   neighbours = @() arrayfun(@(r, c) img(r - 1, c) + img(r + 1, c), rows{1}, gpuArray(1:n));
%!   assert(gather(neighbours()), expected);
%!   assert(~any(strncmp(last_step(neighbours).notes, 'gather', 6)));
%! end

%!test  % subscripts that are regular but for the last are read as they are
%! table = gpuArray(1:300);
%! rows = int32([1:199, 7])';
%! assert(gather(arrayfun(@(r, c) table(r + 1) * c, gpuArray(rows), gpuArray(1:200))), double(rows + 1) * (1:200));

%!test  % a table of offsets keeps reads contiguous, and may still hold what is no whole number
%! x = gpuArray((1:200) .^ 2);
%! shifted = @(offsets) arrayfun(@(k) sum(x(k + offsets)), gpuArray(1:100));
%! offsets = [0:3:60, 5];
%! assert(gather(shifted(offsets)), sum(((1:100) + offsets') .^ 2));
%! assert(~any(strncmp(last_step(@() shifted(offsets)).notes, 'gather', 6)));
%! assert(gather(shifted([1e-30, offsets(2:end)])), sum(((1:100) + offsets') .^ 2));
%! fail('shifted([0.5, offsets(2:end)])', 'x\(1.5\): subscripts must be');

%!test  % a counter that starts inside a row still gives a grid, and errors name the right element
%! n = 40;
%! a = gpuArray(reshape(1:n * n, n, n));
%! swapped = @(ks) arrayfun(@(k) a(floor((k - 1) / n) + 1, mod(k - 1, n) + 1), gpuArray(ks));
%! expected = gather(a)';
%! assert(gather(swapped(57:1500)), expected(57:1500));
%! assert(regexp(last_step(@() swapped(57:1500)).schedule, '^40 x \d+ elements'), 1);
%! fail('swapped(57:1700)', 'element 1545\>');

%!test  % a flattened grid of subscripts is a grid again, unless its end is irregular
%! a = gpuArray(rand(20, 30, 12));
%! [is, js, ks] = ndgrid(2:19, 30:-1:1, 1:12);
%! picked = @(i) arrayfun(@(i, j, k) a(i, j, k), gpuArray(i(:)), gpuArray(js(:)), gpuArray(ks(:)));
%! assert(gather(picked(is)), gather(a)(sub2ind(size(a), is, js, ks))(:));
%! assert(regexp(last_step(@() picked(is)).schedule, '^18 x 30 x 12 elements'), 1);
%! is(end) = 1;
%! assert(gather(picked(is)), gather(a)(sub2ind(size(a), is, js, ks))(:));

%!test  % a counter may be decoded by subtraction, and a row may be a strided range
%! n = 40;
%! a = gpuArray(reshape(1:n * n, n, n));
%! swapped = @() arrayfun(@(k) a((k - mod(k, n)) / n + 1, mod(k, n) + 1), gpuArray(0:n * n - 1));
%! assert(gather(swapped()), reshape(gather(a)', 1, []));
%! assert(regexp(last_step(swapped).schedule, '^40 x 40 elements'), 1);
%! row_sums = @() arrayfun(@(i) sum(a(i:n:end)), gpuArray(1:n)');
%! assert(gather(row_sums()), sum(gather(a), 2));
%! assert(~any(strncmp(last_step(row_sums).notes, 'gather', 6)));
