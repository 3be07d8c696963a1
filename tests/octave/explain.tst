% weft.explain, weft.fast and the log of kernels.

%!shared x, y, fused
%! x = gpuArray([1 + 2^-30, 1]);
%! y = gpuArray([1 - 2^-30, 1]);
%! fused = [-2^-60, 0];

%!test  % operations on whole arrays have their lines, and so has a function in a kernel
%! [folder, cleanup] = temporary_folder();
%! write_text(fullfile(folder, 'two_levels.m'), 'function r = two_levels(a)', '  b = sqrt(a);', ...
%!            '  r = arrayfun(@inner, b + 0.5);', 'end', 'function v = inner(v)', '  v = exp(v);', 'end');
%! addpath(folder);
%! a = gpuArray(single(rand(100, 1)));
%! [steps, text] = weft.explain(@() two_levels(a));
%! rmpath(folder);
%! source = [steps.source];
%! line_of = @(name) [source(cellfun(@(names) any(strcmp(names, name)), {source.operations})).line];
%! assert([line_of('sqrt')(end), line_of('add'), line_of('exp')], [2, 3, 6]);
%! assert(regexp(steps(1).notes{1}, 'checks the values that sqrt at .*two_levels.m:2 is given') > 0);
%! step = steps(end);
%! assert({step.name, step.arithmetic, step.types, step.runs, step.bytes_written}, {'kernel', 'strict', {'f32'}, 1, 400});
%! assert(~isempty(strfind(text, 'two_levels.m:6  exp')));
%! assert(~isempty(strfind(text, step.compiler)));

%!test  % it prints without outputs, gives code on request, and waits for what is not returned
%! assert(regexp(evalc('weft.explain(@() x ./ y)'), '^1. kernel on .*1 kernel took'), 1);
%! steps = [weft.explain(@() x ./ y), weft.explain(@() x ./ y, 'code')];
%! assert(cellfun(@isempty, {steps.code}), [true, false]);
%! assert(numel(weft.explain(@() {x ./ y, x - y})), 2);
%! assert(size(weft.explain(@() 1)), [1, 0]);

%!error <give a function handle> weft.explain(1)
%!error <the only option is 'code'> weft.explain(@() 1, 'asm')
%!error <give a function handle> weft.fast('sin', 1)

%!test  % each mode keeps its own kernel, for whole arrays and in arrayfun
%! residual = @(a, b) a .* b - 1;
%! [inside, after] = arrayfun(@(a, b) deal(weft.fast(residual, a, b), residual(2 * a, b / 2)), x, y);
%! assert(gather([inside; after]), [fused; 0, 0]);
%! for f = {residual, @(a, b) arrayfun(residual, a, b)}
%!   for again = 1:2
%!     assert(gather(f{1}(x, y)), [0, 0]);
%!     assert(gather(weft.fast(f{1}, x, y)), fused);
%!   end
%!   step = weft.explain(@() weft.fast(f{1}, x, y));
%!   assert(step.arithmetic, 'fast');
%! end

%!test  % the mode ends with an error, and an expression keeps the mode that it was built in
%! assert(error_from(@() weft.fast(@() error('my:id', 'no'))).identifier, 'my:id');
%! strict = x .* y - 1;
%! assert(weft.fast(@gather, strict), [0, 0]);
%! [largest, place] = weft.fast(@max, y);
%! assert(gather([largest, place]), [1, 2]);
%! assert(evalc('weft.fast(@disp, 1)'), "1\n");

%!test  % another process finds both kernels on disk, and logs them with their lines
%! [folder, cleanup] = temporary_folder();
%! lines = {sprintf('setenv("WEFT_CACHE_DIR", "%s"); setenv("WEFT_LOG", "kernels");', folder), ...
%!          load_package(), ...
%!          'x = gpuArray([1 + 2^-30, 1]); y = gpuArray([1 - 2^-30, 1]);', ...
%!          'function r = residual(x, y), r = x .* y - 1; end', ...
%!          'printf("gives %g\n", [gather(residual(x, y))(1), gather(weft.fast(@residual, x, y))(1)] * 2^60);'};
%! for origin = {'compiled in', 'loaded from disk in'}
%!   output = run_octave(lines{:});
%!   assert(regexp(output, 'gives \S+', 'match'), {'gives 0', 'gives -1'});
%!   assert(regexp(output, ':4  load mul sub\s+arithmetic +(\w+)', 'tokens'), {{'strict'}, {'fast'}});
%!   assert(numel(strfind(output, origin{1})), 2);
%! end
