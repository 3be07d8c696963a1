% Functions without a device form.

%!function [result, count, text] = watch(f)
%!  warning('on', 'weft:host-fallback', 'local');
%!  before = count_of('host_fallbacks');
%!  text = evalc('result = f();');
%!  count = count_of('host_fallbacks') - before;
%!endfunction

%!test  % each call is counted, and the first warns
%! x = [0.5 1.5];
%! [result, count, text] = watch(@() besselj(0, gpuArray(x)));
%! assert_on_device(result, besselj(0, x));
%! assert(count, 1);
%! assert(regexp(text, '^warning: besselj has no device form'), 1);
%! [~, id] = lastwarn();
%! assert(id, 'weft:host-fallback');
%! [~, count, text] = watch(@() besselj(0, gpuArray(x)));
%! assert({count, text}, {1, ''});

%!test  % compiled functions, function files, several outputs, sparse operands, and functions with no method
%! a = [4 1; 2 3];
%! forms = {@(x) sqrtm(x), @(x) expm(single(x)), @(x) nthargout(2, @hess, x), @(x) x * sparse(a)};
%! for f = forms
%!   [result, count] = watch(@() f{1}(gpuArray(a)));
%!   assert_on_device(result, f{1}(a));
%!   assert(count, 1);
%! end
%! [result, count] = watch(@() __accumarray_sum__([1 1], gpuArray([2 3])));
%! assert({result, count}, {5, 1});

%!test  % what no gpuArray can hold stays on the host
%! assert(watch(@() sparse(gpuArray([0 1]))), sparse([0 1]));

%!error id=weft:host-fallback besselj(0, gpuArray(1))
%!error id=weft:host-fallback besselj(0, gpuArray(1))

%!test  % the user's own function gets the gpuArray, whatever its name
%! [folder, cleanup] = temporary_folder();
%! write_text(fullfile(folder, 'gradient.m'), 'function y = gradient(x)', 'y = class(x);');
%! warning('off', 'Octave:shadowed-function', 'local');
%! addpath(folder);
%! result = gradient(gpuArray(1));
%! rmpath(folder);
%! assert(result, 'gpuArray');

%!test  % counting is work, although hist can also draw
%! [counts, count] = watch(@() hist(gpuArray([1 2 2 3]), 3));
%! assert({gather(counts), count}, {[1 2 1], 1});

%!test  % a plotting function gets host arrays, without a warning
%! [folder, cleanup] = temporary_folder();
%! write_text(fullfile(folder, 'plot.m'), 'function seen = plot(varargin)', 'seen = varargin;');
%! warning('off', 'Octave:shadowed-function', 'local');
%! addpath(folder);
%! seen = plot(gpuArray(1:3), gpuArray(single([2 4 8])), 'o');
%! rmpath(folder);
%! assert(cellfun(@class, seen, 'UniformOutput', false), {'double', 'single', 'char'});
%! assert(seen{2}, single([2 4 8]));
%!testif ; ~isempty(available_graphics_toolkits())
%! warning('off', 'Octave:gnuplot-graphics', 'local');
%! window = figure('visible', 'off');
%! line = plot(gpuArray(1:3), gpuArray([2 4 8]));
%! assert(get(line, 'ydata'), [2 4 8]);
%! close(window);

%!test  % a newer form that Octave would misread is an error
%! warning('off', 'weft:host-fallback', 'local');
%! g = gpuArray(reshape(1:8, 2, 2, 2));
%! for call = {'range(g, [1 2])', 'nth_element(g, 1, [1 2])'}
%!   fail(call{1}, 'would read only the first element');
%! end
%! for call = {'null(g(:, :, 1), ''rational'')', 'moment(g, 2, ''all'')', 'movmax(g(:), 3, ''omitnan'')', ...
%!             '[~, ~, j] = unique(g(:, :, 1), ''rows'', ''stable'')'}
%!   fail(call{1}, 'lacks the option');
%! end
%! fail('quantile(g(:), 3)', 'count N for a probability');
%! assert(warning('query', 'Octave:array-to-scalar').state, 'off');
%! assert_on_device(union(gpuArray([3 1]), 2, 'stable'), [3 1 2]);
