% A name means in a kernel, and for a gpuArray, what it means to the interpreter.

% Puts functions that return a constant on the path until CLEANUP is cleared: FILE, VALUE, FILE, VALUE...
%!function cleanup = define(varargin)
%!  [folder, removal] = temporary_folder();
%!  for pair = reshape(varargin, 2, [])
%!    [place, name] = fileparts(fullfile(folder, pair{1}));
%!    [~] = mkdir(place);
%!    write_text(fullfile(place, [name '.m']), ['function y = ' name '(varargin)'], sprintf('y = %d;', pair{2}));
%!  end
%!  warning('off', 'Octave:shadowed-function', 'local');
%!  addpath(folder);
%!  cleanup = onCleanup(@() {rmpath(folder), removal});
%!endfunction
%!function y = agree(f, x)
%!  y = arrayfun(f, x);
%!  assert_on_device(arrayfun(f, gpuArray(x)), y);
%!endfunction

%!test  % the constructors that the package wraps
%! f = @(x) x + randi(1) + eye(1);
%! assert(agree(f, 1:2), [3 4]);
%! cleanup = define('randi', 40, 'eye', 500);
%! assert(agree(f, 1:2), [541 542]);
%! assert([randi(3, 'gpuArray'), randi(gpuArray(3)), eye(1, 'gpuArray')], [40 40 500]);
%! assert_on_device(gpuArray.randi(1) + gpuArray.eye(1), 2);
%! clear cleanup
%! assert(agree(f, 1:2), [3 4]);

%!test  % methods go by the class that dominates, and outrank builtins and the path
%! f = @(x) cbrt(x);
%! assert(agree(f, [1 8]), [1 2]);
%! cleanup = define('pick', 1, '@double/pick', 2, '@single/pick', 3, '@int8/pick', 4, '@cell/pick', 5, '@char/pick', 6, ...
%!                  '@function_handle/pick', 7, '@double/cbrt', 8, '@single/only_single', 9);
%! assert(agree(f, [1 8]), [8 8]);
%! assert(agree(f, single([1 8])), single([1 2]));
%! calls = {@pick, @(x) pick(), @(x) pick(x > 0), @(x) pick(x > 0, x), @(x) pick(x, single(x)), @(x) pick(single(x), int8(x)), ...
%!          @(x) pick(int16(x), int8(x)), @(x) pick(int8(x), {x}), @(x) pick('a', x), @(x) pick({x}, @sin), ...
%!          @(x) feval('pick', x), @(x) feval(@pick, single(x)), @(x) pick(x * 1i), @(x) only_single(single(x))};
%! assert(cellfun(@(call) agree(call, [1 2])(1), calls), [2 1 1 2 3 4 1 5 6 7 2 3 2 9]);
%! fail('arrayfun(@(x) only_single(x), gpuArray(1:2))', '''only_single'' undefined');

%!function y = pick_either(x)
%!  if x > 1, v = true; else, v = 2; end
%!  y = pick(v);
%!endfunction
%!test  % each element by its own class
%! cleanup = define('@double/pick', 2, '@logical/pick', 3);
%! assert(agree(@pick_either, [1 2]), [2 3]);

%!test  % a private function outranks a method
%! cleanup = define('@double/sign', 2, 'private/sign', 3, 'marker', 0);
%! write_text(fullfile(fileparts(which('marker')), 'signs.m'), 'function y = signs(x)', 'y = sign(x);');
%! assert(agree(@(x) signs(x) + 10 * sign(x), [1 2]), [23 23]);

%!test  % brackets call no function of the user's, but horzcat does
%! cleanup = define('horzcat', 7);
%! g = gpuArray(1);
%! assert([horzcat(g, 2), horzcat(1, 2)], [7 7]);
%! assert(gather([g, 2; 3, 4]), [1 2; 3 4]);

%!test  % a compiled function of the user's is called, or refused, but not replaced
%! [folder, cleanup] = temporary_folder();
%! write_text(fullfile(folder, 'cbrt.c'), '#include "mex.h"', ...
%!            'void mexFunction(int n, mxArray** out, int m, const mxArray** in) { out[0] = mxCreateDoubleScalar(7); }');
%! mex('-o', fullfile(folder, 'cbrt.mex'), fullfile(folder, 'cbrt.c'));
%! warning('off', 'Octave:shadowed-function', 'local');
%! addpath(folder);
%! restore = onCleanup(@() rmpath(folder));
%! assert(cbrt(gpuArray(8)), 7);
%! fail('arrayfun(@(x) cbrt(x), gpuArray(1:2))', '''cbrt'' cannot run in a kernel');

%!test  % the current folder comes first
%! [folder, cleanup] = temporary_folder();
%! write_text(fullfile(folder, 'nthroot.m'), 'function y = nthroot(x, n)', 'y = -x;');
%! warning('off', 'Octave:shadowed-function', 'local');
%! f = @(x) nthroot(x, 2);
%! agree(f, [4 9]);
%! previous = cd(folder);
%! back = onCleanup(@() cd(previous));
%! rehash();
%! assert(agree(f, [4 9]), [-4 -9]);
%! clear back
%! rehash();
%! assert(agree(f, [4 9]), [2 3]);

%!function y = last_product(x)
%!  for k = 1:x, y = k * x; end
%!endfunction
%!test  % with no output asked for, a result that only a loop sets
%! arrayfun(@(x) last_product(x), gpuArray(1:3));
%! assert_on_device(ans, [1 4 9]);
%! fail('arrayfun(@last_product, gpuArray(0:3));', 'returned no value');

%!assert(ismethod(gpuArray(1:3), 'sum') && any(strcmp(methods(gpuArray(1)), 'sum')))
%!assert(ismethod('gpuArray', 'pagemtimes') && ~ismethod(gpuArray(1), 'numel') && ~ismethod('inputParser', 'sum'))

%!test  % an operation runs no interpreted code, even after its function has been cleared
%! x = [1 2; 3 4];
%! through = @mean;
%! clear circshift gather gpuArray
%! profile clear, profile on
%! g = gpuArray(x);
%! y = gather(pagemtimes(circshift(g, 1), abs(g)) + through(g));
%! underlyingType(g);
%! profile off
%! called = {profile('info').FunctionTable.FunctionName};
%! assert(y, x([2 1], :) * x + [2 3]);
%! assert(all(ismember({'abs', 'circshift', 'mean', 'pagemtimes'}, called)));
%! assert(~ismember('__weft__', called), strjoin(called));

%!test  % nor does it scan the path, so a new file counts from when Octave sees it
%! cleanup = define('marker', 0);
%! g = gpuArray(3);
%! square = @(x) pagemtimes(x, x);
%! file = fopen(fullfile(fileparts(which('marker')), 'pagemtimes.m'), 'w');
%! fputs(file, "function y = pagemtimes(a, b)\ny = 7;\nend\n");
%! fclose(file);
%! before = [pagemtimes(g, g), arrayfun(square, g)];
%! rehash();
%! assert(gather([before, pagemtimes(g, g), arrayfun(square, g)]), [9 9 7 7]);

%!test  % a function that is typed in wins while it lasts
%! g = gpuArray(8);
%! assert_on_device(cbrt(g), 2);
%! warning('off', 'Octave:shadowed-function', 'local');
%! eval('function y = cbrt(x), y = 7; end');
%! assert(cbrt(g), 7);
%! clear cbrt
%! assert_on_device(cbrt(g), 2);

%!test  % so do the user's methods of gpuArray, and namesakes of the package's files
%! g = gpuArray(8);
%! cleanup = define('@gpuArray/cbrt', 5, '@gpuArray/extra', 6, 'underlyingType', 7);
%! assert([cbrt(g), extra(g), underlyingType(g), cbrt(8)], [5 6 7 2]);
%! assert(ismethod(g, 'extra') && ismethod(g, 'sum'));
%! clear cleanup
%! assert_on_device(cbrt(g), 2);
%! assert(underlyingType(g), 'double');
