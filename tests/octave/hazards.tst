% Faults that array libraries commonly have, as an Octave user would meet them. tests/README.md lists them all.

%!test  % empty arrays
%! a = gpuArray([1 2 3]);
%! a(a > 9) = 0;
%! a(a > 9) = 2 * a(a > 9);
%! assert_on_device(a, [1 2 3]);
%! none = a(a > 9);
%! assert_on_device(none, zeros(1, 0));
%! assert(~isempty(strfind(evalc('none'), '1x0')));
%! assert_on_device(arrayfun(@(x) x + sum(a(a > 9)), a), [1 2 3]);

%!function x = overlapping(x)
%!  x += x.';
%!  x(:) = x(end:-1:1);
%!  x(2:end) = x(1:end - 1);
%!  x(:, :) = x.';
%!endfunction
%!test  % the right side is read first, in whole arrays and in local ones
%! assert_on_device(overlapping(gpuArray(magic(9))), overlapping(magic(9)));
%! f = @(k) (1:9) * overlapping([1 2 3; 4 k 6; 7 8 k])(:);
%! assert_on_device(arrayfun(f, gpuArray(1:3)), arrayfun(f, 1:3));

%!test  % an expanded scalar, and the input of an unread result, are copied before they change
%! one = gpuArray(1);
%! a = repmat(one, 1, 100);
%! b = a + 1;
%! a(:) += 1;
%! a(3) += 1;
%! assert_on_device([one, sum(a), sum(b)], [1 201 200]);

%!error <1x3.*1x2> gpuArray(1:3) + gpuArray(1:2)

%!test  % a loop that never reads its result
%! x = y = gpuArray([1 2 3]);
%! before = count_of('compilations');
%! for k = 1:100000, x += y; end
%! assert_on_device(x, 100001 * [1 2 3]);
%! assert(count_of('compilations') - before <= 4);

%!function y = labelled(x, label)
%!  assert(x < 10, 'element of %s is too large', label);
%!  y = x + numel(label);
%!endfunction
%!test  % a label that changes
%! x = gpuArray([1.5 2.5]);
%! before = count_of('compilations');
%! for k = 1:30
%!   label = sprintf('step %d', 7 ^ mod(k, 9));
%!   assert_on_device(arrayfun(@(v) labelled(v, label), x), [1.5 2.5] + numel(label));
%! end
%! assert(count_of('compilations') - before <= 3);

%!test  % more distinct arrays than a kernel has arguments
%! total = 0;
%! for k = 1:300, total += gpuArray(k * [1 2 3 5])(2:3); end
%! assert_on_device(total, 45150 * [2 3]);

%!function at = place_of_least(x)
%!  [~, at] = min(x);
%!endfunction
%!test  % NaN sorts last, and the first of equals wins
%! x = gpuArray([3 NaN 1 2 1]);
%! [sorted, order] = sort(x);
%! [least, at] = min(x);
%! assert_on_device([sorted, order, least, at], [1 1 2 3 NaN, 3 5 4 1 2, 1 3]);
%! assert_on_device(arrayfun(@(k) place_of_least(x * k) + sort(x * k)(4), gpuArray([1 2])), [6 9]);

%!test  % sizes and subscripts past 32 bits
%! long = gpuArray.colon(1, 2 ^ 32 + 2);
%! assert(size(long), [1, 2 ^ 32 + 2]);
%! assert_on_device([long([2 ^ 31 + 1, end]), reshape(long, 2, [])(1, end)], [2 ^ 31 + 1, 2 ^ 32 + 2, 2 ^ 32 + 1]);
%! assert(error_from(@() long(2 ^ 33 + 1)).identifier, 'Octave:index-out-of-bounds');

%!test  % a literal does not bring doubles into a kernel of singles
%! x = gpuArray(single([4 1 7]));
%! steps = weft.explain(@() {x * 0.5, mean(x) / 3, arrayfun(@(v) v * 0.5 + 1, x)});
%! assert(unique([steps.types]), {'f32'});

% A driver's binary may hold a path or a time, so there the sources are compared.
%!function [printed, generated] = under_locale(name)
%!  [folder, cleanup] = temporary_folder();
%!  settings = {['LOCPATH=', getenv('WEFT_LOCALES')], ['LC_ALL=', name], ['WEFT_SOURCE_DIR=', folder], ...
%!              ['WEFT_CACHE_DIR=', merge(strcmp(gpuDevice().ID, 'cpu'), folder, '/dev/null')]};
%!  printed = run_octaves(1, settings, load_package(), ...
%!                        'function y = f(x), y = x * 0.25 + 1234.5; assert(x < 5, "%g gives %.1f", x, y); end', ...
%!                        'disp(any(strfind(fileread("/proc/self/maps"), "de_DE/LC_NUMERIC")))', ...
%!                        'disp(mat2str(arrayfun(@f, gpuArray([1.5 2.5]))))', ...
%!                        'try, arrayfun(@f, gpuArray([1.5 6.5])); catch problem, disp(strtok(problem.message, "(")), end'){1};
%!  generated = cellfun(@fileread, glob({[folder, '/*.cl'], [folder, '/kernels/*/*']}), 'UniformOutput', false);
%!endfunction
%!test  % a user's locale has decimal commas
%! [plain, expected] = under_locale('C');
%! [german, generated] = under_locale('de_DE');
%! assert({plain, german}, strcat({'0', '1'}, {"\n[1234.875 1235.125]\n6.5 gives 1236.1 \n"}));
%! assert(~isempty(expected) && isequal(generated, expected));

%!test  % fused, stepwise and in a kernel, the product is rounded before it is added
%! a = gpuArray([1 1] + 2 ^ -30);
%! c = -gather(a) .^ 2;
%! product = gpuArray(gather(a .* a));
%! assert_on_device([a .* a + c, product + c, arrayfun(@(x, y) x * x + y, a, c)], zeros(1, 6));

%!test  % a real array does not become NaN where Octave's would become complex
%! x = gpuArray([4 -4]);
%! for f = {@sqrt, @log, @(v) v .^ 0.5, @asin}
%!   assert(error_from(@() f{1}(x)).identifier, 'weft:needs-complex');
%! end
%! assert_on_device([sqrt(complex(x)); arrayfun(@sqrt, x)], [2 2i; 2 2i]);
%!test  % that needs no kernel where signs rule it out, and only there
%! [x, y] = deal([4 -4 -0 NaN 0.5], [-1 2 3 -1 -0]);
%! [gx, gy] = deal(gpuArray(x), gpuArray(y));
%! for f = {@(x, y) sqrt(x .^ 2 + y .* y), @(x, y) log(max(x - y, 1e-9)), @(x, y) abs(x) .^ 0.3, ...
%!          @(x, y) log1p(exp(x) / 2), @(x, y) sqrt(single(max(0, x)) .* abs(y))}
%!   before = count_of('launches');
%!   assert_on_device(f{1}(gx, gy), f{1}(x, y), -1e-6);
%!   assert(count_of('launches') - before, 1);
%! end
%! for f = {@(x, y) sqrt(x .* y), @(x, y) log(max(x, -1)), @(x, y) sqrt(max(abs(x), y)), @(x, y) sqrt(min(abs(x), y)), ...
%!          @(x, y) sqrt(1 ./ sqrt(y .* abs(x) .* (y == 0))), @(x, y) sqrt(abs(x) / -2), @(x, y) sqrt(abs(x) / -0), ...
%!          @(x, y) sqrt(abs(x) - 1), @(x, y) log(max(y, NaN)), @(x, y) asin(abs(x)), @(x, y) acosh(abs(x))}
%!   assert(error_from(@() f{1}(gx, gy)).identifier, 'weft:needs-complex');
%! end
%!test  % an array remembers that it is positive until it changes
%! x = [4 0 0.5 NaN Inf];
%! [gx, gy] = deal(gpuArray(x), gpuArray(x + 1));
%! for launches = [2 1]
%!   before = count_of('launches');
%!   assert_on_device(sqrt(gx) + log(gx), sqrt(x) + log(x), -1e-14);
%!   assert(count_of('launches') - before, launches);
%! end
%! assert_on_device(log(gx ./ gy), log(x ./ (x + 1)), -1e-14);
%! gx(2) = -0;
%! assert_on_device(sqrt(gx), sqrt(x));
%! assert(error_from(@() sqrt(gy ./ gx)).identifier, 'weft:needs-complex');
%! gy(gy > 2) = -1;
%! assert(error_from(@() sqrt(gy)).identifier, 'weft:needs-complex');

%!test  % after running out of memory
%! assert(error_from(@() gather(rand(2 ^ 22, 'gpuArray'))).identifier, 'weft:out-of-memory');
%! assert(error_from(@() arrayfun(@(n) median(rand(n, 1)), gpuArray([1 2 ^ 40]))).identifier, 'weft:out-of-memory');
%! assert_on_device(sum(gpuArray(1:4)), 10);

%!test  % what can never be stored is refused before it is searched, which would take hours
%! for f = {@sort, @median, @inv, @eig, @(a) a \ a(:, 1)}
%!   assert(error_from(@() gather(f{1}(rand(2 ^ 22, 'gpuArray')))).identifier, 'weft:out-of-memory');
%! end

%!test  % sizes that would wrap, or be cut short
%! for f = {@(n) zeros(n, n), @(n) zeros(n, 1) + zeros(1, n), @(n) repmat(zeros(n, 1), n, 1), @(n) zeros(n, 1) * zeros(1, n), ...
%!          @(n) kron(ones(n, 1), ones(n, 1)), @(n) 1:n * n, @(n) diag(ones(1, n))}
%!   count = @(n) numel(f{1}(n));
%!   assert_on_device(arrayfun(count, gpuArray([2 3])), [4 9]);
%!   assert(error_from(@() arrayfun(count, gpuArray([2, 2 ^ 32]))).identifier, 'weft:out-of-memory');
%! end
%! table = gpuArray([4 5 6]);
%! assert(error_from(@() arrayfun(@(n) numel(table(1:2 ^ 31:n)), gpuArray([1, 2 ^ 64]))).identifier, 'Octave:index-out-of-bounds');
%! assert(error_from(@() zeros([ones(1, 32), 2], 'gpuArray')).identifier, 'weft:invalid-argument');

%!function y = counted_up(limit)
%!  for y = 1:Inf
%!    if y > limit, break, end
%!  end
%!endfunction
%!test assert_on_device(arrayfun(@counted_up, gpuArray([0 4.5])), [1 5]);

%!function y = recursive(x, depth)
%!  y = x;
%!  if depth > 1, y = 1 + recursive(x, depth - 1); end
%!endfunction
%!test  % calls are inlined as deeply as Octave would make them
%! assert_on_device(arrayfun(@(x) recursive(x, 256), gpuArray([1 2])), [256 257]);
%! fail('arrayfun(@(x) recursive(x, 257), gpuArray([1 2]))', 'recursion of ''recursive''.*256 calls');
%! fail('arrayfun(@(x) recursive(x, x), gpuArray([1 2]))', 'recursion of ''recursive''');

%!function total = over_cells(total, cells)
%!  for each = cells, total += numel(each{1}); end
%!endfunction
%!test  % a loop that is too long to write out
%! cells = repmat({'ab'}, 1, 4097);
%! assert_on_device(arrayfun(@(x) over_cells(x, cells(1:3)), gpuArray([1 2])), [7 8]);
%! fail('arrayfun(@(x) over_cells(x, cells), gpuArray([1 2]))', 'up to 4096 iterations');

%!test  % names and strings are only ever text
%! [top, cleanup] = temporary_folder();
%! folder = fullfile(top, 'awkward "$(exit 1)" `{0}` %s%n #error');
%! mkdir(folder);
%! write_text(fullfile(folder, 'awkward.m'), 'function __kernel = awkward(int, text)', ...
%!            'float.asm = int; KERNEL = float.asm; weft_threads = KERNEL + numel(text);', ...
%!            'if int > 2, error(''awkward:id'', ''{} {0:x} */ %s "%d" %%n'', text, int); end', '__kernel = weft_threads;');
%! text = "awkward\"); */\n#error %n{}\\";
%! save('-binary', file = fullfile(top, 'inputs'), 'folder', 'text');
%! output = run_octave('setenv("WEFT_LOG", "ir,llvm,source");', ...
%!                     load_package(), sprintf('load(''%s''); addpath(folder);', file), ...
%!                     'setenv("WEFT_CACHE_DIR", folder);', ...
%!                     'assert(gather(arrayfun(@(x) awkward(x, text), gpuArray([1 2]))), [1 2] + numel(text));', ...
%!                     'try, arrayfun(@(x) awkward(x, text), gpuArray([1 3])); catch problem, disp(["=>", problem.message]), end');
%! [code, message] = strsplit(output, '=>'){:};
%! assert(~isempty(strfind(code, 'after the passes')) && isempty(strfind(code, 'awkward')));
%! assert(message, sprintf('{} {0:x} */ %s "3" %%n (element 2, at %s:3)\n', text, fullfile(folder, 'awkward.m')));

%!function x = complaining(x, format)
%!  assert(x < 2, format, x);
%!endfunction
%!test  % a format that cannot be followed
%! for format = {'%n', '%2147483648d', '%.5.5d', '%1$s', '%', '%5-d'}
%!   problem = error_from(@() arrayfun(@(x) complaining(x, format{1}), gpuArray([1 2])));
%!   assert(~isempty(strfind(problem.message, format{1})), problem.message);
%! end
